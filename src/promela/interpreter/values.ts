// States and steps in the model's own terms: names, values, messages and printed text.

import { type Column, WORD_BITS } from "../codegen/layout/column.js";
import { columnOf, type Layout } from "../codegen/layout/layout.js";
import { Note } from "../codegen/lower/target.js";
import type { Channel, ChannelType, ScalarType, Statement, Variable } from "../model/model.js";
import { allTransitions } from "../model/traverse.js";
import { type ChannelContent, channelsIn, type ProcessView, processesIn, scopeOf } from "./inspect.js";
import { formatPrint, type Print } from "./print-format.js";
import type { HeardNote, State } from "./stepper.js";

/** Such as `a[1].b[2]`. */
export function cellName({ path, cells }: Variable, cell: number): string {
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

/** Looks only into the words that differ, so a step in a wide state stays cheap. */
function changedCells(column: Column, firstWord: number, before: State, after: State): number[] {
  const start = firstWord + column.flip(0, 0)[0] / 4;
  const end = start + Math.ceil(column.bits / WORD_BITS);
  if (firstWord >= before.length) {
    return Array.from({ length: column.cells }, (_, cell) => cell).filter((cell) => column.valueIn(after, firstWord, cell) !== 0);
  }
  const cells: number[] = [];
  for (let word = start; word < end; word++) {
    if (before[word] === after[word]) continue;
    const perWord = column.bits > WORD_BITS ? WORD_BITS / column.width : column.cells;
    const first = (word - start) * perWord;
    for (let cell = first; cell < Math.min(first + perWord, column.cells); cell++) {
      if (column.valueIn(before, firstWord, cell) !== column.valueIn(after, firstWord, cell)) cells.push(cell);
    }
  }
  return cells;
}

/** The cells that one step changed: globals, then locals by pid. Those of a new process count if they are not zero. */
export function changesBetween(layout: Layout, before: State, after: State): Change[] {
  const changes: Change[] = [];
  for (const process of [undefined, ...processesIn(layout, after)]) {
    const [scope, firstWord] = scopeOf(layout, process);
    for (const variable of (process?.proctype.locals ?? layout.system.model.globals).variables) {
      const column = columnOf(scope, variable);
      for (const cell of changedCells(column, firstWord, before, after))
        changes.push({ variable, cell, value: column.valueIn(after, firstWord, cell), process });
    }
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
