// Finds the send behind each receive.

import type { MessageEvent } from "../../promela/interpreter/values.js";
import type { Model, Statement } from "../../promela/model/model.js";
import { allTransitions } from "../../promela/model/traverse.js";

export interface Origin {
  readonly lane: number;
  readonly step: number;
}

/** Equal messages leave a channel in the order of their arrival, even with sorted sends and random receives. */
export class MessageOrigins {
  /** By channel id, then by the message's fields. A message that no recorded step has sent has no origin. */
  private readonly waiting: Map<string, (Origin | undefined)[]>[] = [];
  private readonly copying: ReadonlySet<Statement>;

  constructor({ proctypes }: Model) {
    const transitions = proctypes.flatMap(({ locations }) => allTransitions(locations));
    const copies = transitions.filter(({ action }) => action.kind === "receive" && action.copy);
    this.copying = new Set(copies.map(({ statement }) => statement));
  }

  private equalsOf(channelId: number, values: readonly number[]): (Origin | undefined)[] {
    this.waiting[channelId] ??= new Map();
    const equals = this.waiting[channelId].get(String(values)) ?? [];
    this.waiting[channelId].set(String(values), equals);
    return equals;
  }

  send(channelId: number, values: readonly number[], origin?: Origin): void {
    this.equalsOf(channelId, values).push(origin);
  }

  receive({ channelId, values, statement }: MessageEvent): Origin | undefined {
    const equals = this.equalsOf(channelId, values);
    return this.copying.has(statement) ? equals[0] : equals.shift();
  }

  /** The channels of a process go with it, and their ids are used again. */
  keepChannels(count: number): void {
    this.waiting.length = count + 1;
  }
}
