// Where each part of a state lies, given a plan of what to make room for.

import type { Range } from "../../analysis/intervals.js";
import type { ChannelType, Proctype, Scope, Variable } from "../../model/model.js";
import type { System } from "../system.js";
import { Column } from "./column.js";
import { Packer } from "./packer.js";
import type { Quantity } from "./quantities.js";

export interface Plan {
  rangeOf(quantity: Quantity, pid?: number): Range;
  /** The proctypes that each pid may have. */
  readonly slots: readonly (readonly Proctype[])[];
  /** Whether each pid gets code of its own, with constant offsets. Otherwise instances share their proctype's code. */
  readonly specialised: boolean;
  /** The values of globals that no step writes. */
  readonly constants: ReadonlyMap<Variable, readonly number[]>;
  readonly claimCodes: Range;
  readonly followsTrace: boolean;
  /** Words to leave free at the start. */
  readonly headerWords: number;
  /** Makes the columns that can change, in place of bit fields. */
  readonly newColumn?: (range: Range, cells: number, packer: Packer, quantity?: Quantity) => Column;
}

/** A channel. Each field of its messages is a column, oldest message first, with the unused cells erased. */
export interface Queue {
  /** Index into `Layout.queues`. */
  readonly index: number;
  readonly type: ChannelType;
  readonly length: Column;
  readonly fields: readonly Column[];
  readonly local: boolean;
}

export interface ScopeLayout {
  readonly columns: ReadonlyMap<Variable, Column>;
  readonly queues: readonly Queue[];
}

/** A proctype as laid out for one pid, or for all if its code is shared. Without a process there, its bits are zero. */
export interface ProcessLayout extends ScopeLayout {
  readonly name: string;
  readonly proctype: Proctype;
  readonly pid?: number;
  /** Holds `firstCode` plus the location, or 0 for no process. All the layouts of a pid share this column. */
  readonly code: Column;
  readonly firstCode: number;
  readonly priority: Column;
}

export interface Layout {
  readonly system: System;
  readonly plan: Plan;
  readonly words: number;
  readonly globals: ScopeLayout;
  readonly processCount: Column;
  readonly last: Column;
  readonly trace: Column;
  readonly claim: Column;
  readonly processes: readonly ProcessLayout[];
  readonly processesByPid: readonly (readonly ProcessLayout[])[];
  /** With shared code, the byte offset of each pid's frame, then that of the end of the last. */
  readonly frameOffsets: readonly number[];
  /** The global channels come first, in the order of their ids. */
  readonly queues: readonly Queue[];
}

const UNUSED: Range = { min: 0, max: 0 };
const DEFAULT_PRIORITY: Range = { min: 1, max: 1 };

class LayoutBuilder {
  readonly queues: Queue[] = [];

  constructor(
    private readonly system: System,
    private readonly plan: Plan,
  ) {}

  column(range: Range, cells: number, packer: Packer, quantity?: Quantity): Column {
    return this.plan.newColumn?.(range, cells, packer, quantity) ?? new Column(range, cells, packer.place, quantity);
  }

  observed(quantity: Quantity, packer: Packer, pid?: number, cells: number = quantity.cells): Column {
    return this.column(this.plan.rangeOf(quantity, pid), cells, packer, quantity);
  }

  private variable(variable: Variable, packer: Packer, pid?: number): Column {
    const quantity = this.system.quantities.variables[variable.id];
    const values = this.plan.constants.get(variable);
    if (!values) return this.observed(quantity, packer, pid);
    return new Column(UNUSED, variable.cells, packer.place, quantity, (cell) => this.system.tables.lookup(values, cell));
  }

  scope(scope: Scope, packer: Packer, pid?: number): ScopeLayout {
    const columns = new Map(scope.variables.map((variable) => [variable, this.variable(variable, packer, pid)]));
    const queues = scope.channels.map(({ type }) => {
      const quantities = this.system.quantities.channels[type.id];
      const depth = Math.min(type.capacity, this.plan.rangeOf(quantities.length).max);
      const queue: Queue = {
        index: this.queues.length,
        type,
        length: this.column({ min: 0, max: depth }, 1, packer, quantities.length),
        fields: quantities.fields.map((field) => this.observed(field, packer, undefined, depth)),
        local: scope !== this.system.model.globals,
      };
      this.queues.push(queue);
      return queue;
    });
    return { columns, queues };
  }

  /** Lays out the proctypes that may occupy one frame, over each other. */
  frame(proctypes: readonly Proctype[], packer: Packer, pid?: number): { processes: ProcessLayout[]; words: number[] } {
    const { system } = this;
    let codes = 0;
    const firstCodes = proctypes.map(({ locations }) => {
      codes += locations.length;
      return codes - locations.length + 1;
    });
    const code = this.column({ min: 0, max: codes }, 1, packer);
    const priority = system.usesPriorities
      ? this.observed(system.quantities.priority, packer, pid)
      : new Column(DEFAULT_PRIORITY, 1, packer.place);
    const words: number[] = [];
    const processes = packer.overlay([...proctypes.entries()], ([index, proctype], own) => {
      const name = `${proctype.name}:${pid ?? "any"}`;
      const scope = this.scope(proctype.locals, own, pid);
      words.push(own.words);
      return { ...scope, name, proctype, pid, code, firstCode: firstCodes[index], priority };
    });
    return { processes, words };
  }
}

export function layOut(system: System, plan: Plan): Layout {
  const { model, quantities } = system;
  const builder = new LayoutBuilder(system, plan);
  const packer = new Packer(new Array<number>(plan.headerWords).fill(32));
  const traceCodes = plan.followsTrace && model.trace ? { min: 0, max: model.trace.locations.length } : UNUSED;
  const common = {
    system,
    plan,
    globals: builder.scope(model.globals, packer),
    processCount: builder.observed(quantities.processCount, packer),
    last: system.usesLast ? builder.observed(quantities.last, packer) : new Column(UNUSED, 1, packer.place),
    trace: builder.column(traceCodes, 1, packer),
    claim: builder.column(plan.claimCodes, 1, packer),
    queues: builder.queues,
  };
  if (plan.specialised) {
    const processesByPid = plan.slots.map((proctypes, pid) => builder.frame(proctypes, packer, pid).processes);
    return { ...common, words: Math.max(1, packer.words), processes: processesByPid.flat(), processesByPid, frameOffsets: [] };
  }
  const { processes, words } = builder.frame(model.proctypes, new Packer());
  const frameOffsets = [4 * packer.words];
  for (const [pid, proctypes] of plan.slots.entries()) {
    frameOffsets.push(frameOffsets[pid] + 4 * Math.max(...proctypes.map(({ id }) => words[id])));
  }
  const processesByPid = plan.slots.map((proctypes) => proctypes.map(({ id }) => processes[id]));
  return { ...common, words: frameOffsets[plan.slots.length] / 4, processes, processesByPid, frameOffsets };
}

export function columnOf(scope: ScopeLayout, variable: Variable): Column {
  const column = scope.columns.get(variable);
  if (!column) throw new Error(`${variable.path[0].name} is not in this scope`);
  return column;
}

export function columnsOf({ columns, queues }: ScopeLayout): Column[] {
  return [...columns.values(), ...queues.flatMap(({ length, fields }) => [length, ...fields])];
}
