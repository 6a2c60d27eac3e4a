// Reads processes, variables and channels from an unpacked state.

import { ANY, exactly, type Range } from "../analysis/intervals.js";
import { RangeEvaluator } from "../analysis/range-evaluator.js";
import type { Snapshot, Values } from "../analysis/startup.js";
import { columnOf, type Layout, type ScopeLayout } from "../codegen/layout/layout.js";
import type { Channel, Expression, Location, Proctype, Reference, Scope, Variable } from "../model/model.js";
import type { State } from "./stepper.js";

const NO_VARIABLES: ReadonlySet<Variable> = new Set();
const NO_RANGES: ReadonlyMap<Variable, Range> = new Map();

export interface ProcessView {
  readonly pid: number;
  readonly proctype: Proctype;
  readonly location: Location;
}

export interface ChannelContent {
  readonly id: number;
  readonly channel: Channel;
  /** The pid of its process, if it is local. */
  readonly owner?: number;
  readonly messages: readonly (readonly number[])[];
}

/** The number that encodes the proctype and the location of a process. */
export function codeOf(layout: Layout, state: State, pid: number): number {
  return layout.processes[0].code.valueIn(state, layout.frameOffsets[pid] / 4);
}

export function processIn(layout: Layout, state: State, pid: number): ProcessView {
  return processAt(layout, pid, codeOf(layout, state, pid));
}

export function processAt(layout: Layout, pid: number, at: number): ProcessView {
  const { proctype, firstCode } = layout.processes[layout.system.proctypeByCode[at]];
  return { pid, proctype, location: proctype.locations[at - firstCode] };
}

export function processesIn(layout: Layout, state: State): ProcessView[] {
  const processes: ProcessView[] = [];
  for (let pid = 0, count = layout.processCount.valueIn(state, 0); pid < count; pid++)
    processes.push(processIn(layout, state, pid));
  return processes;
}

export function priorityOf(layout: Layout, state: State, pid: number): number {
  return layout.processes[0].priority.valueIn(state, layout.frameOffsets[pid] / 4);
}

export function scopeOf(layout: Layout, process?: ProcessView): readonly [ScopeLayout, firstWord: number] {
  return process ? [layout.processes[process.proctype.id], layout.frameOffsets[process.pid] / 4] : [layout.globals, 0];
}

/** The cells of a global, or of a local of `process`. */
export function valuesIn(layout: Layout, state: State, variable: Variable, process?: ProcessView): number[] {
  const [scope, firstWord] = scopeOf(layout, process);
  const column = columnOf(scope, variable);
  return Array.from({ length: variable.cells }, (_, cell) => column.valueIn(state, firstWord, cell));
}

/** The cell that a reference denotes for a process, and its value. Both are NaN if a subscript is unknown or out of range. */
export function lookUp(
  layout: Layout,
  state: State,
  process: ProcessView,
  reference: Reference,
): { cell: number; value: number } {
  const read = (inner: Reference): Range => {
    const { value } = lookUp(layout, state, process, inner);
    return Number.isNaN(value) ? ANY : exactly(value);
  };
  const subscriptOf = (index: Expression): number => {
    if (index.kind === "constant") return index.value;
    if (index.kind === "pid") return process.pid;
    if (index.kind === "variable") return lookUp(layout, state, process, index.reference).value;
    const evaluator = new RangeEvaluator(NO_VARIABLES, read);
    evaluator.pid = exactly(process.pid);
    const { min, max } = evaluator.evaluate(index, NO_RANGES);
    return min === max ? min : Number.NaN;
  };
  const { variable, subscripts } = reference;
  const cell = subscripts.reduce((outer, { index, length }) => {
    const value = subscriptOf(index);
    return value >= 0 && value < length ? outer * length + value : Number.NaN;
  }, 0);
  const [scope, firstWord] = scopeOf(layout, variable.owner === undefined ? undefined : process);
  return { cell, value: Number.isNaN(cell) ? cell : columnOf(scope, variable).valueIn(state, firstWord, cell) };
}

/** All channels that exist, in the order of their ids. */
export function channelsIn(layout: Layout, state: State): ChannelContent[] {
  const contents: ChannelContent[] = [];
  for (const process of [undefined, ...processesIn(layout, state)]) {
    const [{ queues }, firstWord] = scopeOf(layout, process);
    const { channels } = process?.proctype.locals ?? layout.system.model.globals;
    for (const [index, { length, fields }] of queues.entries()) {
      const messages = Array.from({ length: length.valueIn(state, firstWord) }, (_, slot) =>
        fields.map((field) => field.valueIn(state, firstWord, slot)),
      );
      contents.push({ id: contents.length + 1, channel: channels[index], owner: process?.pid, messages });
    }
  }
  return contents;
}

export function snapshotOf(layout: Layout, state: State): Snapshot {
  const valuesOf = ({ variables }: Scope, process?: ProcessView): Values =>
    new Map(variables.map((variable) => [variable, valuesIn(layout, state, variable, process)]));
  return {
    globals: valuesOf(layout.system.model.globals),
    processes: processesIn(layout, state).map((process) => {
      const { proctype, location } = process;
      return { proctype, location: proctype.locations.indexOf(location), values: valuesOf(proctype.locals, process) };
    }),
    queues: channelsIn(layout, state),
  };
}
