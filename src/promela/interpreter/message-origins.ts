// Finds the send behind each receive.

import type { Model, Statement } from "../model/model.js";
import { allTransitions } from "../model/traverse.js";
import type { ChannelContent } from "./inspect.js";
import type { MessageEvent } from "./values.js";

type Key = string | number;

const keyOf = (values: readonly number[]): Key => (values.length === 1 ? values[0] : values.join());

/** Equal messages leave a channel in the order of their arrival, even with sorted sends and random receives. */
export class MessageOrigins<Origin> {
  /** By channel id, then by the message's fields. A message that no recorded step has sent has no origin. */
  private readonly waiting: Map<Key, (Origin | undefined)[]>[] = [];
  private readonly copying: ReadonlySet<Statement>;

  constructor({ proctypes }: Model) {
    const transitions = proctypes.flatMap(({ locations }) => allTransitions(locations));
    const copies = transitions.filter(({ action }) => action.kind === "receive" && action.copy);
    this.copying = new Set(copies.map(({ statement }) => statement));
  }

  private equalsOf(channelId: number, key: Key): (Origin | undefined)[] {
    this.waiting[channelId] ??= new Map();
    const equals = this.waiting[channelId].get(key) ?? [];
    if (equals.length === 0) this.waiting[channelId].set(key, equals);
    return equals;
  }

  send(channelId: number, values: readonly number[], origin?: Origin): void {
    this.equalsOf(channelId, keyOf(values)).push(origin);
  }

  receive({ channelId, values, statement }: MessageEvent): Origin | undefined {
    const key = keyOf(values);
    const equals = this.equalsOf(channelId, key);
    // A long run may send ever new messages.
    if (equals.length <= 1 && !this.copying.has(statement)) this.waiting[channelId].delete(key);
    return this.copying.has(statement) ? equals[0] : equals.shift();
  }

  /** For steps that it has not heard: the newest origins of each message are kept, as far as the channels still hold it. */
  resume(channels: readonly ChannelContent[]): void {
    const earlier = this.waiting.splice(0);
    for (const { id, messages } of channels) {
      for (const values of messages.toReversed())
        this.equalsOf(id, keyOf(values)).unshift(earlier[id]?.get(keyOf(values))?.pop());
    }
  }

  /** The channels of a process go with it, and their ids are used again. */
  keepChannels(count: number): void {
    this.waiting.length = count + 1;
  }
}
