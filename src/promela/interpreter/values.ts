// States and steps in the model's own terms: names, values, messages and printed text.

import { type Column, WORD_BITS } from "../codegen/layout/column.js";
import { columnOf, type Layout, type ScopeLayout } from "../codegen/layout/layout.js";
import { Note } from "../codegen/lower/target.js";
import type { Channel, ChannelType, Location, ScalarType, Statement, Variable } from "../model/model.js";
import { type ChannelContent, channelsIn, type ProcessView, processIn } from "./inspect.js";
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

/** The variable that it was declared with. */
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
  /** Whose local it is. */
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
  const compare = (variables: readonly Variable[], scope: ScopeLayout, firstWord: number, process?: ProcessView): void => {
    for (const variable of variables) {
      const column = columnOf(scope, variable);
      for (const cell of changedCells(column, firstWord, before, after)) {
        changes.push({ variable, cell, value: column.valueIn(after, firstWord, cell), process });
      }
    }
  };
  compare(layout.system.model.globals.variables, layout.globals, 0);
  const count = layout.processCount.valueIn(after, 0);
  for (let pid = 0; pid < count; pid++) {
    const process = processIn(layout, after, pid);
    compare(process.proctype.locals.variables, layout.units[process.proctype.id], layout.frameOffsets[pid] / 4, process);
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

function printsIn(locations: readonly Location[]): [Statement, Print][] {
  return locations.flatMap(({ transitions }) =>
    transitions.flatMap(({ statement, action }): [Statement, Print][] => {
      if (action.kind === "d_step") return printsIn(action.body);
      return action.kind === "print" ? [[statement, action]] : [];
    }),
  );
}

/** Turns the notes of a move into what it printed, sent and received. Make one for each model. */
export class Narrator {
  private readonly prints: ReadonlyMap<Statement, Print>;

  constructor(private readonly layout: Layout) {
    const { proctypes, properties } = layout.system.model;
    const claims = properties.flatMap((property) => (property.kind === "never" ? [property.claim] : []));
    this.prints = new Map([...proctypes, ...claims].flatMap(({ locations }) => printsIn(locations)));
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
    if (!print) throw new Error("a statement that is no printf has printed");
    return print;
  }

  channelOf(id: number, state: State): Channel | undefined {
    return this.layout.system.model.globals.channels[id - 1] ?? channelsIn(this.layout, state)[id - 1]?.channel;
  }
}
