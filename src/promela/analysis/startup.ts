// Runs the start-up of a model at compile time: the steps of the one process that starts the others, up to its last `run`.
// If those steps are the same in every run, each pid has a known proctype and known arguments.

import { memoize } from "../../text/memoize.js";
import type { Span } from "../../text/source.js";
import { append } from "../model/lists.js";
import type { Action, Channel, Expression, Initialiser, Model, Proctype, Reference, Scope, Statement } from "../model/model.js";
import { LEAVE_D_STEP, type Location, MAX_CHANNELS, MAX_PROCESSES, type Transition, type Variable } from "../model/model.js";
import {
  allTransitions,
  endOf,
  expressionsAt,
  initialValuesOf,
  usesPriorities,
  variablesWrittenIn,
  withOperands,
} from "../model/traverse.js";
import { cellIn, truncated, UNKNOWN, type Valuation, valuationOf, valueIn } from "./concrete.js";
import { reachableBits } from "./loops.js";
import { openersOf, runsBy, runsIn, targetsOf } from "./queries.js";

const MAX_STEPS = 8000;
const MAX_CELLS = 2 ** 20;

/** The cells of each variable of a scope. */
export type Values = ReadonlyMap<Variable, ArrayLike<number>>;

export interface ProcessSnapshot {
  readonly proctype: Proctype;
  readonly location: number;
  readonly values: Values;
}

export interface QueueSnapshot {
  readonly channel: Channel;
  /** The pid of its process, if it is local. */
  readonly owner?: number;
  readonly messages: readonly (readonly number[])[];
}

/** A state as plain data. */
export interface Snapshot {
  readonly globals: Values;
  /** By pid. */
  readonly processes: readonly ProcessSnapshot[];
  /** By the channel's id, less one. */
  readonly queues: readonly QueueSnapshot[];
}

/** Knows the variables of a state that pass a test, as the process with this pid sees them. The claim has no pid. */
export function valuationIn(
  { globals, processes }: Snapshot,
  pid: number | undefined,
  isKnown: (variable: Variable) => boolean,
): Valuation {
  const locals = processes[pid ?? -1]?.values;
  return valuationOf(pid ?? 0, (variable) => (isKnown(variable) ? (globals.get(variable) ?? locals?.get(variable)) : undefined));
}

/** The state after the start-up, if no other process has moved. It has every process that can ever exist. */
export interface Startup extends Snapshot {
  /** The process that starts the others, and for each of its locations whether a `run` still lies ahead. */
  readonly starter?: { readonly pid: number; readonly isStarting: readonly boolean[] };
  /** The first statement of the start-up before which a process that it has started may move. */
  readonly interleavedAt?: Statement;
  /** The first `run` that may reuse the pid of a process that has ended. Only `possibleStartupOf` has one. */
  readonly reusesPidAt?: Statement;
  readonly writes: readonly StartupWrite[];
}

/** A step of the start-up that may change a global. */
export interface StartupWrite {
  readonly variable: Variable;
  readonly statement: Statement;
  /** Where the starter is before it. */
  readonly location: number;
  /** Whether another process that may have moved by then uses the cell. */
  readonly isExposed: boolean;
  /** Whether it comes after `interleavedAt`. */
  readonly isLate: boolean;
}

/** Why an analysis does not apply. `reason` continues a sentence about the statement, or about some other `place`. */
export class Obstacle {
  constructor(
    readonly reason: string,
    readonly statement?: Statement,
    readonly place?: { readonly subject: string; readonly span?: Span },
  ) {}
}

interface Process extends ProcessSnapshot {
  readonly pid: number;
  location: number;
  readonly values: Map<Variable, Int32Array>;
}

/** The references of a proctype, and the variables that it writes. */
const mentionsOf = memoize((proctype: Proctype) => {
  const references = new Map<Variable, Reference[]>();
  const parts = withOperands([...expressionsAt(proctype.locations), ...(proctype.provided ? [proctype.provided] : [])]);
  const stores = allTransitions(proctype.locations).flatMap(({ action }) => targetsOf(action));
  for (const reference of [...stores, ...parts.flatMap((part) => (part.kind === "variable" ? [part.reference] : []))])
    append(references, reference.variable, reference);
  return { references, stores: new Set(stores), written: variablesWrittenIn({ proctypes: [proctype] }) };
});

/** The references with which a process may use a cell of a global, as far as its pid and the locals that never change show. */
function usesOf({ proctype, pid, values }: Process, variable: Variable, cell: number): { readonly writes: boolean }[] {
  const { references, stores, written } = mentionsOf(proctype);
  const known = valuationOf(pid, (local) => (written.has(local) ? undefined : values.get(local)));
  const mayName = (reference: Reference): boolean => [cell, UNKNOWN].includes(cellIn(reference, known));
  return (references.get(variable) ?? []).filter(mayName).map((reference) => ({ writes: stores.has(reference) }));
}

class Machine {
  readonly globals = new Map<Variable, Int32Array>();
  readonly processes: Process[] = [];
  readonly queues: (QueueSnapshot & { readonly messages: number[][] })[] = [];
  readonly writes = new Map<string, StartupWrite>();
  reusesPidAt?: Statement;
  interleavedAt?: Statement;
  /** The other processes that may have moved by now. */
  private readonly rivals = new Set<Process>();
  private location = 0;
  private mayHaveRemoved = false;
  private statement?: Statement;
  private declaration?: Statement;
  private steps = 0;
  private cells = 0;

  constructor(private readonly model: Model) {
    this.createScope(model.globals, this.globals);
    for (const proctype of model.initialProcesses) this.create(proctype, []);
  }

  runStartup(starter: Process, isStarting: readonly boolean[]): void {
    const { locations, provided } = starter.proctype;
    const isPreemptive = provided !== undefined || usesPriorities(this.model);
    for (let hasControl = false; isStarting[starter.location]; ) {
      const at = locations[starter.location];
      [this.location, this.statement] = [starter.location, at.transitions[0].statement];
      if (!hasControl) this.letOthersMove(starter);
      const [transition, ...others] = this.executable(at, starter);
      if (!transition || others.length > 0) this.refuse("waits or makes a choice before every process is started");
      this.perform(transition, starter);
      starter.location = transition.target;
      hasControl = transition.keepsControl && !isPreemptive;
    }
  }

  private refuse(reason: string): never {
    throw new Obstacle(reason, this.statement ?? this.declaration);
  }

  private known(value: number): number {
    return Number.isNaN(value) ? this.refuse("has a value that is not known before the search") : value;
  }

  private letOthersMove(starter: Process): void {
    for (const process of this.processes) if (process !== starter) this.rivals.add(process);
    if (this.processes.length > this.model.initialProcesses.length) this.interleavedAt ??= this.statement;
    const top = this.processes[this.processes.length - 1];
    this.mayHaveRemoved ||= top !== starter && endOf(top.proctype) >= 0;
  }

  private cellsOf(variable: Variable, process?: Process): Int32Array | undefined {
    return (variable.owner === undefined ? this.globals : process?.values)?.get(variable);
  }

  private read(expression: Expression, process?: Process): number {
    if (expression.kind === "pid") return process?.pid ?? 0;
    if (expression.kind === "run") {
      const args = expression.args.map((argument) => this.value(argument, process));
      if (this.mayHaveRemoved) this.reusesPidAt ??= this.statement;
      return this.create(this.model.proctypes[expression.proctype], args);
    }
    if (expression.kind !== "variable") return UNKNOWN;
    const { variable } = expression.reference;
    const cell = cellIn(expression.reference, (inner) => this.read(inner, process));
    return this.rivalUses(variable, cell).some(({ writes }) => writes)
      ? UNKNOWN
      : (this.cellsOf(variable, process)?.[cell] ?? UNKNOWN);
  }

  private rivalUses(variable: Variable, cell: number): ReturnType<typeof usesOf> {
    this.model.checkpoint();
    return variable.owner === undefined ? [...this.rivals].flatMap((rival) => usesOf(rival, variable, cell)) : [];
  }

  private value(expression: Expression, process?: Process): number {
    return this.known(valueIn(expression, (inner) => this.read(inner, process)));
  }

  private write(variable: Variable, cell: number, value: number, process?: Process): void {
    const cells = this.cellsOf(variable, process) as Int32Array;
    const kept = truncated(value, variable.type);
    const { statement, location } = this;
    if (variable.owner === undefined && statement) {
      const uses = this.rivalUses(variable, cell);
      const write = { variable, statement, location, isExposed: uses.length > 0, isLate: this.interleavedAt !== undefined };
      if (cells[cell] !== kept || uses.some(({ writes }) => writes))
        this.writes.set(`${variable.id} ${location} ${write.isExposed} ${write.isLate}`, write);
    }
    cells[cell] = kept;
  }

  private initialise({ variable, values, cyclic }: Initialiser, process?: Process): void {
    const used = values.slice(0, variable.cells);
    for (const [first, expression] of used.entries()) {
      const value = this.value(expression, process);
      const step = cyclic ? used.length : first === used.length - 1 ? 1 : variable.cells;
      for (let cell = first; cell < variable.cells; cell += step) this.write(variable, cell, value, process);
    }
  }

  private createScope(scope: Scope, values: Map<Variable, Int32Array>, process?: Process, args: readonly number[] = []): void {
    this.model.checkpoint();
    for (const { cells } of scope.variables) this.cells += cells;
    if (this.cells > MAX_CELLS) this.refuse("makes the state too large to work out");
    for (const variable of scope.variables) values.set(variable, new Int32Array(variable.cells));
    for (const [index, value] of args.entries()) {
      const parameter = (process as Process).proctype.parameters[index];
      this.write(parameter.variable, this.known(cellIn(parameter, () => UNKNOWN)), value, process);
    }
    for (const channel of scope.channels)
      this.write(channel.variable, channel.cell, this.queues.push({ channel, owner: process?.pid, messages: [] }), process);
    if (runsIn(initialValuesOf(scope)).length > 0) this.refuse("starts a process in a declaration");
    for (const initialiser of scope.initialisers) {
      this.declaration = initialiser.statement;
      this.initialise(initialiser, process);
    }
  }

  private create(proctype: Proctype, args: readonly number[]): number {
    const process: Process = { pid: this.processes.length, proctype, location: 0, values: new Map() };
    this.processes.push(process);
    this.createScope(proctype.locals, process.values, process, args);
    if (this.processes.length > MAX_PROCESSES || this.queues.length > MAX_CHANNELS) this.refuse("starts too many processes");
    return process.pid;
  }

  /** Only a send that nobody can have come before, into a buffer with room. */
  private queueFor(action: Extract<Action, { kind: "send" }>, process: Process): (typeof this.queues)[number] {
    const queue = this.queues[this.value({ kind: "variable", reference: action.channel }, process) - 1];
    const type = queue?.channel.type;
    const fits = type && queue.messages.length < type.capacity && type.fields.length === action.values.length;
    return fits && !action.sorted && this.rivals.size === 0 ? queue : this.refuse("sends before every process is started");
  }

  private executable({ transitions }: Location, process: Process): Transition[] {
    const found: Transition[] = [];
    const isOpen = ({ action }: Transition): boolean =>
      action.kind === "condition" ? this.value(action.value, process) !== 0 : action.kind !== "else" || found.length === 0;
    for (const transition of transitions) {
      if (transition.rank > 0) this.refuse("can be interrupted before every process is started");
      if (transition.action.kind === "d_step" && openersOf(transition).some(({ action }) => action.kind === "else"))
        this.refuse("makes a choice before every process is started");
      if (openersOf(transition).some(isOpen)) found.push(transition);
    }
    return found;
  }

  private perform({ action, statement }: Transition, process: Process): void {
    this.statement = statement;
    if (++this.steps > MAX_STEPS) this.refuse("takes too long before every process is started");
    if (action.kind === "assign") {
      const cell = this.known(cellIn(action.target, (inner) => this.read(inner, process)));
      this.write(action.target.variable, cell, this.value(action.value, process), process);
    } else if (action.kind === "initialise") {
      for (const initialiser of action.initialisers) this.initialise(initialiser, process);
    } else if (action.kind === "evaluate") {
      for (const value of action.values) this.value(value, process);
    } else if (action.kind === "assert") {
      if (!this.value(action.value, process)) this.refuse("fails");
    } else if (action.kind === "send") {
      const { messages, channel } = this.queueFor(action, process);
      messages.push(action.values.map((value, field) => truncated(this.value(value, process), channel.type.fields[field])));
    } else if (action.kind === "d_step") {
      for (let at = 0; at !== LEAVE_D_STEP; ) {
        const [next = this.refuse("blocks")] = this.executable(action.body[at], process);
        this.perform(next, process);
        at = next.target;
      }
    } else if (action.kind === "print") {
      if (runsIn(action.args.map(({ value }) => value)).length > 0) this.refuse("starts a process in a `printf`");
    } else if (action.kind !== "condition" && action.kind !== "else") this.refuse("comes before every process is started");
  }
}

function firstRunIn({ locations }: Proctype): Transition | undefined {
  return locations.flatMap(({ transitions }) => transitions).find((transition) => runsBy(transition).length > 0);
}

function runStartup(model: Model): Startup {
  const machine = new Machine(model);
  const starts = memoize(firstRunIn);
  const process = machine.processes.find(({ proctype }) => starts(proctype));
  let starter: Startup["starter"];
  if (process) {
    const runsAhead = reachableBits(
      process.proctype,
      (transition) => BigInt(runsBy(transition).length > 0),
      () => true,
    );
    starter = { pid: process.pid, isStarting: runsAhead.map(Boolean) };
    machine.runStartup(process, starter.isStarting);
  }
  const second = machine.processes.find((other) => other !== process && starts(other.proctype));
  if (second) throw new Obstacle("is in a second process that starts others", starts(second.proctype)?.statement);
  const { globals, processes, queues, interleavedAt, reusesPidAt, writes } = machine;
  return { globals, processes, queues, starter, interleavedAt, reusesPidAt, writes: [...writes.values()] };
}

/** Like `startupOf`, but for the runs in which no process is removed during the start-up. */
export const possibleStartupOf = memoize((model: Model): Startup | Obstacle => {
  try {
    return runStartup(model);
  } catch (error) {
    if (error instanceof Obstacle) return error;
    throw error;
  }
});

/** It recurses over expressions, so it is only for a model that has `Facts`. */
export function startupOf(model: Model): Startup | Obstacle {
  const startup = possibleStartupOf(model);
  if (startup instanceof Obstacle || !startup.reusesPidAt) return startup;
  return new Obstacle("may reuse the pid of a process that has ended; put every `run` into one `atomic`", startup.reusesPidAt);
}
