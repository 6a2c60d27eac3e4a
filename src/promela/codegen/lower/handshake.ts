// The joint step of a rendezvous. The receiver's code makes the successor, and moves the sender on as its offer says.

import type { Effect, Int } from "../../../wasm/code.js";
import { bind, block, jump, type Mutable, sequence, steps, when } from "../../../wasm/control.js";
import { add, int, xor } from "../../../wasm/integers.js";
import { load, store } from "../../../wasm/memory.js";
import type { Transition } from "../../model/model.js";
import { addressIn, type Frame } from "../layout/frames.js";
import { finishDStep } from "./actions.js";
import { endStep } from "./atomic.js";
import { byRank } from "./choices.js";
import { noteMover } from "./conditions.js";
import { noteOptions, noteSenderOptions } from "./fair-options.js";
import { announce, deliver, withArity } from "./messages.js";
import { broadcast, type Listener, makeOffer, type Offer, offerGlobals, type Response } from "./offers.js";
import { resetAfter, resetSender } from "./resets.js";
import { moverOf, type Site } from "./target.js";

/** Applies the send and the receive to the successor. `outer` is the receive itself, or the `d_step` that it opens. */
function exchange(successor: Site, offer: Offer, outer: Transition, { transition, receive }: Listener): Effect {
  const { target, state } = successor;
  const { offset, flip, pid, resets, statement } = offer.globals;
  const site = { ...successor, statement: transition.statement };
  const values = receive.patterns.map((_, index) => offer.field(index));
  return withArity(site, offer.arity, values.length, () =>
    steps(
      bind(add(state, offset.value), (word) => store(word, 0, xor(load(word), flip.value))),
      noteMover(target, state, pid.value),
      resetSender(target, state, pid.value, resets.value),
      target.coverOffer(statement.value),
      target.cover(outer.statement),
      transition === outer ? steps() : target.cover(transition.statement),
      announce(site, "send", offer.channel, values),
      deliver(site, receive, offer.channel, (index) => values[index]),
      outer.action.kind === "d_step" ? finishDStep(site, outer.action.body, transition.target) : steps(),
      resetAfter(site, outer),
    ),
  );
}

/** Adds a successor at `out` for each transition of the receiver that accepts the offer. */
const HANDSHAKE: Response = {
  purpose: "offer",
  codeAt(outer, out, offer, { transitions }, listening) {
    const { target, state, frame } = outer;
    return byRank(target, out, transitions, (transition, index) => {
      if (listening[index].length === 0) return steps();
      const label = { mover: offer.globals.mover.value, partner: moverOf(frame.pid, index) };
      return target.attempt(state, out, label, (abandon) => {
        const site = { ...outer, abandon };
        const complete = (listener: Listener, done: Effect): Effect =>
          steps(
            target.begin(out.value, state),
            noteSenderOptions(target, offer.globals.statement.value, offer.globals.pid.value, state, out.value),
            noteOptions(target, transition.statement, frame.pid, state, out.value),
            exchange({ ...site, state: out.value }, offer, transition, listener),
            endStep(target, frame, out, transition, label),
            done,
          );
        return block((end) =>
          sequence(
            listening[index].map((listener) => when(offer.isAcceptedBy(site, listener), () => complete(listener, jump(end)))),
          ),
        );
      });
    });
  },
};

/** Adds a successor for each receiver, if the send is on a rendezvous channel. */
export function offerSend(outer: Site, frame: Frame, out: Mutable, from: number, transition: Transition, mover: Int): Effect {
  const { action, statement } = transition;
  if (action.kind !== "send") return steps();
  const { target, state } = outer;
  const offer = offerGlobals(target, "offer");
  const { code, firstCode } = frame.process;
  const { resettingSends } = target.layout.system;
  const [offset, flip] = code.flip(firstCode + from, firstCode + transition.target);
  return makeOffer({ ...outer, statement }, frame, action, "offer", (id) =>
    steps(
      offer.offset.set(addressIn(int(offset), frame)),
      offer.flip.set(int(flip)),
      offer.mover.set(mover),
      offer.statement.set(int(statement.id)),
      resettingSends.size > 0 ? offer.resets.set(int(resettingSends.get(transition) ?? 0)) : steps(),
      out.set(broadcast(target, HANDSHAKE, id, state, out.value)),
    ),
  );
}
