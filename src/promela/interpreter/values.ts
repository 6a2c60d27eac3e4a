// States and steps in the model's own terms: names, values, messages and printed text.

import { memoize } from "../../text/memoize.js";
import { type Column, WORD_BITS } from "../codegen/layout/column.js";
import type { Layout, ScopeLayout } from "../codegen/layout/layout.js";
import { Note } from "../codegen/lower/target.js";
import type { Channel, ChannelType, ScalarType, Statement, Variable } from "../model/model.js";
import { allTransitions } from "../model/traverse.js";
import { type ChannelContent, channelsIn, type ProcessView, processIn, scopeOf } from "./inspect.js";
import { formatPrint, type Print } from "./print-format.js";
import type { HeardNote, State } from "./stepper.js";

/** Such as `a[1].b[2]`. */
export function cellName({ path, cells }: Variable, cell: number): string {
  if (path.length === 1) return path[0].length === undefined ? path[0].name : `${path[0].name}[${cell}]`;
  let stride = cells;
  const parts = path.map(({ name, length }) => {
    if (length === undefined) return name;
    stride /= length;
    return `${name}[${Math.floor(cell / stride) % length}]`;
  });
  return parts.join(".");
}

/** An mtype by its name, anything else as a number. */
export function formatValue({ symbols }: ScalarType, value: number): string {
  return symbols?.[value - 1] ?? String(value);
}

/** Such as `ack,1`. */
export function formatMessage({ fields }: ChannelType, values: readonly number[]): string {
  return values.map((value, field) => formatValue(fields[field], value)).join(",");
}

/** A channel is named after the variable that it was declared with. */
export function channelName({ variable, cell }: Channel): string {
  return cellName(variable, cell);
}

/** Such as `[msg,0][ack,1]`, and nothing for an empty channel. */
export function formatContents({ channel, messages }: ChannelContent): string {
  return messages.map((message) => `[${formatMessage(channel.type, message)}]`).join("");
}

export interface Change {
  readonly variable: Variable;
  readonly cell: number;
  readonly value: number;
  /** The owner, if the variable is a local. */
  readonly process?: ProcessView;
}

/** A variable, and the words of its frame that it lies in. */
interface Extent {
  readonly variable: Variable;
  readonly column: Column;
  readonly start: number;
  readonly end: number;
}

const extentsIn = memoize(({ columns }: ScopeLayout): Extent[] =>
  [...columns].map(([variable, column]) => {
    const start = column.flip(0, 0)[0] / 4;
    return { variable, column, start, end: start + Math.ceil(column.bits / WORD_BITS) };
  }),
);

/** Looks only into the words that differ, so a step in a wide state stays cheap. */
function addChanges(changes: Change[], layout: Layout, before: State, after: State, process?: ProcessView): void {
  const [scope, firstWord] = scopeOf(layout, process);
  const isNew = firstWord >= before.length;
  for (const { variable, column, start, end } of extentsIn(scope)) {
    const perWord = column.bits > WORD_BITS ? WORD_BITS / column.width : column.cells;
    for (let word = start; word < end; word++) {
      if (!isNew && before[firstWord + word] === after[firstWord + word]) continue;
      const first = (word - start) * perWord;
      for (let cell = first; cell < Math.min(first + perWord, column.cells); cell++) {
        const value = column.valueIn(after, firstWord, cell);
        if (value !== (isNew ? 0 : column.valueIn(before, firstWord, cell))) changes.push({ variable, cell, value, process });
      }
    }
  }
}

function differIn(before: State, after: State, start: number, end: number): boolean {
  if (start >= before.length) return true;
  for (let word = start; word < end; word++) if (before[word] !== after[word]) return true;
  return false;
}

/** The cells that differ: globals, then locals by pid. Those of a new process count if they are not zero. */
export function changesBetween(layout: Layout, before: State, after: State): Change[] {
  const changes: Change[] = [];
  const { frameOffsets, processCount } = layout;
  addChanges(changes, layout, before, after);
  for (let pid = 0, count = processCount.valueIn(after, 0); pid < count; pid++) {
    if (differIn(before, after, frameOffsets[pid] / 4, frameOffsets[pid + 1] / 4))
      addChanges(changes, layout, before, after, processIn(layout, after, pid));
  }
  return changes;
}

export interface PrintEvent {
  readonly kind: "print";
  readonly statement: Statement;
  readonly text: string;
}

export interface MessageEvent {
  readonly kind: "send" | "receive";
  readonly statement: Statement;
  readonly channelId: number;
  readonly channel: Channel;
  readonly values: readonly number[];
}

export type StepEvent = PrintEvent | MessageEvent;

/** Turns the notes of a move into what it printed, sent and received. Make one for each model. */
export class EventDecoder {
  private readonly prints: ReadonlyMap<Statement, Print>;

  constructor(private readonly layout: Layout) {
    const { proctypes, properties } = layout.system.model;
    const claims = properties.flatMap((property) => (property.kind === "never" ? [property.claim] : []));
    const transitions = [...proctypes, ...claims].flatMap(({ locations }) => allTransitions(locations));
    this.prints = new Map(transitions.flatMap(({ statement, action }) => (action.kind === "print" ? [[statement, action]] : [])));
  }

  /** `after` is the state of the move. A note that a fault cut short is left out. */
  eventsOf(notes: readonly HeardNote[], after: State): StepEvent[] {
    const events: StepEvent[] = [];
    for (let at = 0; at < notes.length; ) {
      const { note, statement, value } = notes[at++];
      const values: number[] = [];
      while (notes[at]?.note === Note.value) values.push(notes[at++].value);
      if (note === Note.print) {
        const print = this.prints.get(statement);
        if (print?.args.length === values.length) events.push({ kind: "print", statement, text: formatPrint(print, values) });
      } else {
        const channel = this.channelOf(value, after);
        const kind = note === Note.send ? "send" : "receive";
        if (channel) events.push({ kind, statement, channelId: value, channel, values });
      }
    }
    return events;
  }

  printOf(statementId: number): Print {
    const print = this.prints.get(this.layout.system.model.statements[statementId]);
    if (!print) throw new Error("a statement other than printf has printed");
    return print;
  }

  channelOf(id: number, state: State): Channel | undefined {
    return this.layout.system.model.globals.channels[id - 1] ?? channelsIn(this.layout, state)[id - 1]?.channel;
  }
}
