// The sender of a rendezvous puts its offer in globals and shows it to every process that waits at a receive.
// This file finds the receives that accept it. handshake.ts makes the joint successors.

import type { Effect, Int } from "../../../wasm/code.js";
import { both, leaveWith, type Mutable, sequence, steps, when } from "../../../wasm/control.js";
import { constantOf, equal, int, less, notEqual, select } from "../../../wasm/integers.js";
import { load } from "../../../wasm/memory.js";
import type { Callable } from "../../../wasm/module.js";
import { openersOf } from "../../analysis/queries.js";
import type { Location, Reference, Transition } from "../../model/model.js";
import { eachProcess, type Frame, inFrame } from "../layout/frames.js";
import type { ProcessLayout } from "../layout/layout.js";
import { fixedQueue, isRendezvous } from "./channels.js";
import { whenProvided } from "./choices.js";
import { matches, onChannel, read } from "./expressions.js";
import { type Receive, type Send, withMessage } from "./messages.js";
import { atProcessLocation, type ProcessSite } from "./parts.js";
import { isAt } from "./remote.js";
import { calleeSite, finalValue, globalArray, memoised, processFunction, setGlobalArray } from "./support.js";
import type { Site, Target } from "./target.js";

/** A `probe` only asks whether there is a receiver. It has globals of its own, because it can occur within a real offer. */
type Purpose = "offer" | "probe";

/** `offset` and `flip` say which bits of the state move the sender on, and `resets` numbers its dead variables' resets. */
const OFFER_GLOBALS = ["channel", "arity", "pid", "mover", "offset", "flip", "statement", "resets"] as const;
type OfferGlobals = Record<(typeof OFFER_GLOBALS)[number], Mutable>;

export function offerGlobals({ module }: Target, purpose: Purpose): OfferGlobals {
  return Object.fromEntries(OFFER_GLOBALS.map((name) => [name, module.global(`${purpose} ${name}`)])) as OfferGlobals;
}

export function mayRendezvous(site: Site, { channel }: { readonly channel: Reference }): boolean {
  const { layout } = site.target;
  return layout.system.usesRendezvous && (fixedQueue(layout, read(site, channel))?.type.capacity ?? 0) === 0;
}

/** A receive that may take an offer: a transition itself, or one of the first statements of its `d_step`. */
export interface Listener {
  readonly transition: Transition;
  readonly receive: Receive;
  /** The id of its channel, if that is constant. */
  readonly id?: number;
}

function listenersOf(site: Site, outer: Transition): Listener[] {
  return openersOf(outer).flatMap((transition) => {
    const { action } = transition;
    if (action.kind !== "receive" || action.copy || !mayRendezvous(site, action)) return [];
    return [{ transition, receive: action, id: constantOf(read(site, action.channel)) }];
  });
}

/** The listeners of a process, indexed by location and then by transition. */
const listenersIn = memoised((target: Target) =>
  memoised((process: ProcessLayout) => {
    let listeners: Listener[][][] = [];
    // This code is only inspected, never run. Its pid must not look like a constant.
    inFrame(target.layout, process, load(0), (frame) => {
      const site = calleeSite(target, load(0), frame);
      listeners = process.proctype.locations.map(({ transitions }) => transitions.map((outer) => listenersOf(site, outer)));
      return steps();
    });
    return listeners;
  }),
);

const listensTo = (listener: Listener, id?: number): boolean =>
  id === undefined || listener.id === undefined || listener.id === id;

/** The offer as a receiver's code reads it. */
export class Offer {
  readonly globals: OfferGlobals;
  readonly channel: Int;
  readonly arity: Int;

  /** `id` is the channel on offer, if this code is for one channel only. */
  constructor(
    private readonly target: Target,
    private readonly purpose: Purpose,
    id?: number,
  ) {
    this.globals = offerGlobals(target, purpose);
    this.channel = id === undefined ? this.globals.channel.value : int(id);
    this.arity = id === undefined ? this.globals.arity.value : int(target.layout.queues[id - 1].fields.length);
  }

  field(index: number): Int {
    return select(less(index, this.arity), globalArray(this.target, this.purpose, index + 1)[index].value, 0);
  }

  isAcceptedBy(outer: Site, { transition, receive }: Listener): Int {
    const site = { ...outer, statement: transition.statement };
    return both(equal(read(site, receive.channel), this.channel), () =>
      matches(site, receive.patterns, (index) => this.field(index)),
    );
  }
}

/** What the receivers do with an offer. */
export interface Response {
  readonly purpose: Purpose;
  /** The code for a receiver at this location. `listening` is indexed by transition. */
  codeAt(site: ProcessSite, result: Mutable, offer: Offer, location: Location, listening: readonly Listener[][]): Effect;
}

function receiverFunction(target: Target, frame: Frame, response: Response, id: number | undefined): Callable<"i32"> {
  const { purpose } = response;
  const name = `receive ${purpose} ${id ?? "any"}`;
  const listeningAt = (index: number): Listener[][] =>
    listenersIn(target)(frame.process)[index].map((listeners) => listeners.filter((listener) => listensTo(listener, id)));
  const hasCode = (index: number): boolean => listeningAt(index).flat().length > 0;
  const codeAt = (site: ProcessSite, out: Mutable, index: number): Effect =>
    response.codeAt(site, out, new Offer(target, purpose, id), frame.process.proctype.locations[index], listeningAt(index));
  return processFunction(target, frame, [name, 2, "i32"], (own, state, first) =>
    finalValue(first, (out) => {
      const site = { ...calleeSite(target, state), frame: own };
      const respond = (): Effect => atProcessLocation(site, out, { name, hasCode, codeAt });
      return whenProvided(site, purpose === "offer" ? out : undefined, respond);
    }),
  );
}

/** Shows the offer to every other process. Gives the response's `result`, which begins as `start`. */
export function broadcast(target: Target, response: Response, id: number | undefined, source: Int, start: Int): Int {
  const { purpose } = response;
  const offer = offerGlobals(target, purpose);
  return target.module.function(`${purpose} ${id ?? "any"}`, 2, "i32", (state, first) =>
    finalValue(first, (out) => {
      const ask = (frame: Frame): Effect => {
        const listeners = listenersIn(target)(frame.process).map((location) => location.flat());
        const waiting = listeners.map((here) => here.some((listener) => listensTo(listener, id)));
        // A copy of the code per channel would repeat the receives whose channel varies.
        const only = listeners.flat().every((listener) => listener.id !== undefined) ? id : undefined;
        return when(
          both(isAt(target, state, frame, waiting), () => notEqual(frame.pid, offer.pid.value)),
          () => out.set(receiverFunction(target, frame, response, only)(state, out.value)),
        );
      };
      const selector = purpose === "offer" ? target.groups : undefined;
      return selector?.eachReceiver(state, ask) ?? eachProcess(target.layout, state, "falling", ask);
    }),
  )(source, start);
}

/** If the send is on a rendezvous channel, fills in its offer and runs `body`, with the channel's id if that is constant. */
export function makeOffer(site: Site, frame: Frame, send: Send, purpose: Purpose, body: (id?: number) => Effect): Effect {
  if (!mayRendezvous(site, send)) return steps();
  const { target } = site;
  const offer = offerGlobals(target, purpose);
  return onChannel(site, send.channel, (channel) =>
    when(isRendezvous(channel), () =>
      withMessage(site, send, channel, (values) =>
        steps(
          setGlobalArray(target, purpose, values),
          offer.channel.set(channel.id),
          offer.arity.set(int(values.length)),
          offer.pid.set(frame.pid),
          body(fixedQueue(target.layout, channel.id) && constantOf(channel.id)),
        ),
      ),
    ),
  );
}

const PROBE: Response = {
  purpose: "probe",
  codeAt: (site, _result, offer, _location, listening) =>
    sequence(listening.flat().map((listener) => when(offer.isAcceptedBy(site, listener), () => leaveWith(int(1))))),
};

/** Runs `found` if the send is on a rendezvous channel and has a receiver. */
export function probeSend(outer: Site, frame: Frame, { action, statement }: Transition, found: Effect): Effect {
  if (action.kind !== "send") return steps();
  return makeOffer({ ...outer, statement }, frame, action, "probe", (id) =>
    when(broadcast(outer.target, PROBE, id, outer.state, int(0)), () => found),
  );
}
