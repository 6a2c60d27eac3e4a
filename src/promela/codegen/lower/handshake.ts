// Rendezvous: the sender puts its offer in globals, and each process that can answer makes the joint successor.

import type { Effect, Int } from "../../../wasm/code.js";
import {
  after,
  bind,
  block,
  both,
  jump,
  leaveWith,
  type Mutable,
  mutable,
  sequence,
  steps,
  when,
} from "../../../wasm/control.js";
import { add, constantOf, equal, int, less, notEqual, select, xor } from "../../../wasm/integers.js";
import { load, store } from "../../../wasm/memory.js";
import type { Callable } from "../../../wasm/module.js";
import type { Location, Reference, Transition } from "../../model/model.js";
import { addressIn, eachProcess, type Frame, inFrame } from "../layout/frames.js";
import type { Unit } from "../layout/layout.js";
import { finishDStep } from "./actions.js";
import { endStep } from "./atomic.js";
import { fixedQueue, isRendezvous } from "./channels.js";
import { noteMover } from "./conditions.js";
import { matches, onChannel, read } from "./expressions.js";
import { announce, deliver, type Receive, type Send, withArity, withMessage } from "./messages.js";
import { byRank, moverOf, whenProvided } from "./moves.js";
import { atProcessLocation, type ProcessSite } from "./parts.js";
import { isAt } from "./remote.js";
import { resetAfter, resetSender } from "./resets.js";
import { bank, calleeSite, fillBank, unitFunction } from "./support.js";
import type { Site, Target } from "./target.js";

/** A `probe` only asks whether there is a receiver. It has globals of its own, as it can occur within a real offer. */
type Purpose = "offer" | "probe";

function offerGlobals(
  { module }: Target,
  purpose: Purpose,
): Record<"channel" | "arity" | "pid" | "mover" | "offset" | "flip" | "statement" | "resets", Mutable> {
  const global = (name: string): Mutable => module.global(`${purpose} ${name}`);
  return {
    channel: global("channel"),
    arity: global("arity"),
    pid: global("pid"),
    mover: global("mover"),
    offset: global("offset"),
    flip: global("flip"),
    statement: global("statement"),
    resets: global("resets"),
  };
}

export function mayRendezvous(site: Site, { channel }: { readonly channel: Reference }): boolean {
  const { layout } = site.target;
  return layout.system.usesRendezvous && (fixedQueue(layout, read(site, channel))?.type.capacity ?? 0) === 0;
}

/** A receive that may take an offer: a transition itself, or one of the first statements of its `d_step`. */
interface Listener {
  readonly transition: Transition;
  readonly receive: Receive;
  /** Its channel, if that is constant. */
  readonly id?: number;
}

function listenersOf(site: Site, outer: Transition): Listener[] {
  const firsts = outer.action.kind === "d_step" ? outer.action.body[0].transitions : [outer];
  return firsts.flatMap((transition) => {
    const { action } = transition;
    if (action.kind !== "receive" || action.copy || !mayRendezvous(site, action)) return [];
    return [{ transition, receive: action, id: constantOf(read(site, action.channel)) }];
  });
}

const listenerCache = new WeakMap<Target, Map<Unit, Listener[][][]>>();

/** By location, then by transition. */
function listenersIn(target: Target, unit: Unit): Listener[][][] {
  const cache = listenerCache.get(target) ?? new Map<Unit, Listener[][][]>();
  listenerCache.set(target, cache);
  if (!cache.has(unit)) {
    // This code is only inspected, never run. Its pid must not look like a constant.
    inFrame(target.layout, unit, load(0), (frame) => {
      const site = calleeSite(target, load(0), frame);
      cache.set(
        unit,
        unit.proctype.locations.map(({ transitions }) => transitions.map((transition) => listenersOf(site, transition))),
      );
      return steps();
    });
  }
  return cache.get(unit) ?? [];
}

const hears = (listener: Listener, id?: number): boolean => id === undefined || listener.id === undefined || listener.id === id;

class Answer {
  private readonly offer: ReturnType<typeof offerGlobals>;
  private readonly channel: Int;
  private readonly arity: Int;

  /** `id` is the channel on offer, if this code is for one channel only. */
  constructor(
    private readonly site: Site,
    private readonly frame: Frame,
    private readonly purpose: Purpose,
    id?: number,
  ) {
    this.offer = offerGlobals(site.target, purpose);
    this.channel = id === undefined ? this.offer.channel.value : int(id);
    this.arity = id === undefined ? this.offer.arity.value : int(site.target.layout.queues[id - 1].fields.length);
  }

  private field(index: number): Int {
    return select(less(index, this.arity), bank(this.site.target, this.purpose, index + 1)[index].value, 0);
  }

  private accepts(outer: Site, { transition, receive }: Listener): Int {
    const site = { ...outer, statement: transition.statement };
    return both(equal(read(site, receive.channel), this.channel), () =>
      matches(site, receive.patterns, (index) => this.field(index)),
    );
  }

  private receive(successor: Site, outer: Transition, { transition, receive }: Listener): Effect {
    const { target, state } = successor;
    const site = { ...successor, statement: transition.statement };
    const values = receive.patterns.map((_, index) => this.field(index));
    const exchange = (): Effect =>
      steps(
        bind(add(state, this.offer.offset.value), (word) => store(word, 0, xor(load(word), this.offer.flip.value))),
        noteMover(target, state, this.offer.pid.value),
        resetSender(target, state, this.offer.pid.value, this.offer.resets.value),
        target.coverOffer(this.offer.statement.value),
        target.cover(outer.statement),
        transition === outer ? steps() : target.cover(transition.statement),
        announce(site, "send", this.channel, values),
        deliver(site, receive, this.channel, (index) => values[index]),
        outer.action.kind === "d_step" ? finishDStep(site, outer.action.body, transition.target) : steps(),
        resetAfter(site, outer),
      );
    return withArity(site, this.arity, values.length, exchange);
  }

  private handshake(out: Mutable, transition: Transition, index: number, listeners: readonly Listener[]): Effect {
    const { target, state } = this.site;
    const label = { mover: this.offer.mover.value, partner: moverOf(this.frame.pid, index) };
    return target.attempt(state, out, label, (abandon) => {
      const site = { ...this.site, abandon };
      const complete = (listener: Listener): Effect =>
        steps(
          target.begin(out.value, state),
          this.receive({ ...site, state: out.value }, transition, listener),
          endStep(target, this.frame, out, transition, label),
        );
      return block((done) =>
        sequence(listeners.map((listener) => when(this.accepts(site, listener), () => steps(complete(listener), jump(done))))),
      );
    });
  }

  /** Adds the successors at `out`. A probe leaves its function with 1 instead. `listening` is by transition. */
  code(out: Mutable, { transitions }: Location, listening: readonly Listener[][]): Effect {
    if (this.purpose === "probe")
      return sequence(listening.flat().map((listener) => when(this.accepts(this.site, listener), () => leaveWith(int(1)))));
    return byRank(this.site.target, out, transitions, (transition, index) =>
      listening[index].length === 0 ? steps() : this.handshake(out, transition, index, listening[index]),
    );
  }
}

function answerFunction(target: Target, frame: Frame, purpose: Purpose, id: number | undefined): Callable<"i32"> {
  const name = `answer ${purpose} ${id ?? "any"}`;
  const listeningAt = (index: number): Listener[][] =>
    listenersIn(target, frame.unit)[index].map((listeners) => listeners.filter((listener) => hears(listener, id)));
  const hasCode = (index: number): boolean => listeningAt(index).flat().length > 0;
  const codeAt = (site: ProcessSite, out: Mutable, index: number): Effect =>
    new Answer(site, site.frame, purpose, id).code(out, frame.unit.proctype.locations[index], listeningAt(index));
  return unitFunction(target, frame, [name, 2, "i32"], (own, state, first) =>
    mutable(first, (out) => {
      const site = { ...calleeSite(target, state), frame: own };
      const answer = (): Effect => atProcessLocation(site, out, { name, hasCode, codeAt });
      return after(whenProvided(site, purpose === "offer" ? out : undefined, answer), out.value);
    }),
  );
}

/** Shows the offer to every other process. Gives the new `out`; for a probe, 1 if one of them would take it. */
function broadcast(target: Target, purpose: Purpose, id: number | undefined, source: Int, start: Int): Int {
  const offer = offerGlobals(target, purpose);
  return target.module.function(`${purpose} ${id ?? "any"}`, 2, "i32", (state, first) =>
    mutable(first, (out) => {
      const ask = (frame: Frame): Effect => {
        const listeners = listenersIn(target, frame.unit).map((location) => location.flat());
        const waiting = listeners.map((here) => here.some((listener) => hears(listener, id)));
        // A copy of the code per channel would repeat the receives whose channel varies.
        const only = listeners.flat().every((listener) => listener.id !== undefined) ? id : undefined;
        return when(
          both(isAt(target, state, frame, waiting), () => notEqual(frame.pid, offer.pid.value)),
          () => out.set(answerFunction(target, frame, purpose, only)(state, out.value)),
        );
      };
      return after(eachProcess(target.layout, state, "falling", ask), out.value);
    }),
  )(source, start);
}

function makeOffer(site: Site, frame: Frame, send: Send, purpose: Purpose, body: (id?: number) => Effect): Effect {
  if (!mayRendezvous(site, send)) return steps();
  const { target } = site;
  const offer = offerGlobals(target, purpose);
  return onChannel(site, send.channel, (channel) =>
    when(isRendezvous(channel), () =>
      withMessage(site, send, channel, (values) =>
        steps(
          fillBank(target, purpose, values),
          offer.channel.set(channel.id),
          offer.arity.set(int(values.length)),
          offer.pid.set(frame.pid),
          body(fixedQueue(target.layout, channel.id) && constantOf(channel.id)),
        ),
      ),
    ),
  );
}

/** Adds a successor for each receiver, if the send is on a rendezvous channel. */
export function offerSend(outer: Site, frame: Frame, out: Mutable, from: number, transition: Transition, mover: Int): Effect {
  const { action, statement } = transition;
  if (action.kind !== "send") return steps();
  const { target, state } = outer;
  const offer = offerGlobals(target, "offer");
  const { code, firstCode } = frame.unit;
  const { resettingSends } = target.layout.system;
  const [offset, flip] = code.flip(firstCode + from, firstCode + transition.target);
  return makeOffer({ ...outer, statement }, frame, action, "offer", (id) =>
    steps(
      offer.offset.set(addressIn(int(offset), frame)),
      offer.flip.set(int(flip)),
      offer.mover.set(mover),
      offer.statement.set(int(statement.id)),
      resettingSends.size > 0 ? offer.resets.set(int(resettingSends.get(transition) ?? 0)) : steps(),
      out.set(broadcast(target, "offer", id, state, out.value)),
    ),
  );
}

/** Runs `found` if the send is on a rendezvous channel and has a receiver. */
export function probeSend(outer: Site, frame: Frame, { action, statement }: Transition, found: Effect): Effect {
  if (action.kind !== "send") return steps();
  return makeOffer({ ...outer, statement }, frame, action, "probe", (id) =>
    when(broadcast(outer.target, "probe", id, outer.state, int(0)), () => found),
  );
}
