// Sending and receiving. offers.ts and handshake.ts build a rendezvous from the same pieces.

import type { Code, CodeType, Effect, Int } from "../../../wasm/code.js";
import { after, bind, bindAll, both, either, forRange, search, sequence, steps, when } from "../../../wasm/control.js";
import { constantOf, greater, int, less, not, notEqual } from "../../../wasm/integers.js";
import type { Action } from "../../model/model.js";
import { type ChannelView, isRendezvous } from "./channels.js";
import { assign, evaluate, firstMatch, hasMatch, onChannel } from "./expressions.js";
import { errorIf } from "./support.js";
import { Note, type Site } from "./target.js";
import { followTrace } from "./trace.js";

export type Send = Extract<Action, { kind: "send" }>;
export type Receive = Extract<Action, { kind: "receive" }>;

export function withArity(site: Site, arity: Int, count: number, body: () => Effect): Effect {
  const describe = (fields: number): string =>
    `the channel's messages have ${fields} field${fields === 1 ? "" : "s"}, not ${count}`;
  const wrong = notEqual(arity, count);
  return steps(errorIf(site, wrong, describe, arity), constantOf(wrong) === 1 ? steps() : body());
}

/** Reports a message to replay, and to the model's trace if it was `taken` rather than copied. */
export function announce(site: Site, direction: "send" | "receive", id: Int, values: readonly Int[], taken = true): Effect {
  const { target, state, statement } = site;
  const notes = statement
    ? [
        target.note(state, Note[direction], statement, id),
        ...values.map((value) => target.note(state, Note.value, statement, value)),
      ]
    : [];
  return sequence([...notes, taken ? followTrace(site, direction, id, values) : steps()]);
}

export function withMessage(site: Site, send: Send, channel: ChannelView, body: (values: readonly Int[]) => Effect): Effect {
  return withArity(site, channel.arity, send.values.length, () =>
    bindAll(channel.truncate(send.values.map((value) => evaluate(site, value))), body),
  );
}

function guarded<R extends CodeType>(site: Site, channel: ChannelView, mistake: string | undefined, result: Code<R>): Code<R> {
  return mistake ? after(errorIf(site, isRendezvous(channel), mistake), result) : result;
}

/** It is always false for a rendezvous channel. */
function hasRoom(channel: ChannelView): Int {
  return less(channel.length, channel.capacity);
}

export function canSend(site: Site, send: Send): Int {
  const mistake = site.inDStep ? "a `d_step` cannot send on a rendezvous channel" : undefined;
  const { loseMessages } = site.target.switches;
  const accepts = (channel: ChannelView): Int => either(hasRoom(channel), () => both(loseMessages, () => channel.capacity));
  return onChannel(site, send.channel, (channel) => guarded(site, channel, mistake, accepts(channel)));
}

export function canReceive(site: Site, { channel: reference, patterns, random, copy }: Receive): Int {
  const mistake = copy ? "a rendezvous channel holds no message to copy" : undefined;
  return onChannel(site, reference, (channel) => guarded(site, channel, mistake, hasMatch(site, channel, patterns, random)));
}

/** The slot of the first message that is lexicographically greater. */
function sortedSlot(channel: ChannelView, values: readonly Int[]): Int {
  const isGreater = (slot: Int): Int =>
    search(0, (found) =>
      sequence(
        values.map((value, field) =>
          bind(channel.field(slot, field), (queued) => when(notEqual(queued, value), () => found(greater(queued, value)))),
        ),
      ),
    );
  return bind(channel.length, (length) =>
    search(length, (found) => forRange(0, length, (slot) => when(isGreater(slot), () => found(slot)))),
  );
}

export function performSend(site: Site, send: Send): Effect {
  return onChannel(site, send.channel, (channel) =>
    withMessage(site, send, channel, (values) =>
      when(
        either(not(site.target.switches.loseMessages), () => hasRoom(channel)),
        () =>
          steps(
            send.sorted ? bind(sortedSlot(channel, values), (slot) => channel.insert(values, slot)) : channel.insert(values),
            announce(site, "send", channel.id, values),
          ),
      ),
    ),
  );
}

/** Assigns the fields of a message, left to right. The receive must have as many. */
export function deliver(site: Site, { patterns, copy }: Receive, id: Int, field: (index: number) => Int): Effect {
  const wanted = (index: number): boolean => site.target.hearsMessages || patterns[index].kind === "store";
  return bindAll(
    patterns.map((_, index) => (wanted(index) ? field(index) : int(0))),
    (values) =>
      sequence([
        ...patterns.map((pattern, index) =>
          pattern.kind === "store" ? assign(site, pattern.target, () => values[index]) : steps(),
        ),
        announce(site, "receive", id, values, !copy),
      ]),
  );
}

export function performReceive(site: Site, receive: Receive): Effect {
  return onChannel(site, receive.channel, (channel) => {
    const take = (slot?: Int): Effect =>
      steps(
        withArity(site, channel.arity, receive.patterns.length, () =>
          deliver(site, receive, channel.id, (field) => channel.field(slot ?? int(0), field)),
        ),
        receive.copy ? steps() : channel.remove(slot),
      );
    return receive.random && channel.length.max > 1 ? bind(firstMatch(site, channel, receive.patterns), take) : take();
  });
}
