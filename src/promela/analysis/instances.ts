// How many processes each proctype can have, and which of their expressions stand for their pid.

import { type Expression, MAX_PROCESSES, type Model, type Proctype, type Transition, type Variable } from "../model/model.js";
import { variablesWrittenIn } from "../model/traverse.js";
import { isWithin, type Range, rangeOfType } from "./intervals.js";
import { edgesOf, loopsAmong } from "./loops.js";
import { type RunExpression, runsBy, runsIn, scalarIn, withoutOffset } from "./queries.js";

const SEVERAL = 2;

export class Instances {
  readonly written: ReadonlySet<Variable>;
  /** By proctype: each `run` in it, and whether one process may execute that more than once. */
  readonly runs: readonly ReadonlyMap<RunExpression, boolean>[];
  private counts: number[];
  /** The locals that keep the value of their initialiser. */
  private readonly fixed = new Map<Variable, Expression>();

  constructor(private readonly model: Model) {
    this.written = variablesWrittenIn(model);
    this.runs = model.proctypes.map((proctype) => {
      const edges = edgesOf(proctype);
      const atCreation = runsIn(proctype.locals.initialisers.flatMap(({ values }) => values));
      const all = [...atCreation, ...edges.flatMap(({ transition }) => runsBy(transition))];
      const onLoops = all.length > 0 ? loopsAmong(edges).flat() : [];
      const repeated = new Set(onLoops.flatMap(({ transition }) => runsBy(transition)));
      return new Map(all.map((run) => [run, repeated.has(run)]));
    });
    this.counts = [];
    for (let next = this.recount(); next.join() !== this.counts.join(); next = this.recount()) this.counts = next;
    for (const { variable, values } of model.proctypes.flatMap(({ locals }) => locals.initialisers))
      if (!this.written.has(variable) && values.length === 1) this.fixed.set(variable, values[0]);
  }

  private recount(): number[] {
    const counts = this.model.proctypes.map(() => 0);
    for (const { id } of this.model.initialProcesses) counts[id]++;
    for (const [id, runs] of this.runs.entries())
      for (const [run, repeats] of runs) counts[run.proctype] += (this.counts[id] ?? 0) * (repeats ? SEVERAL : 1);
    return counts.map((count) => Math.min(SEVERAL, count));
  }

  exists({ id }: Proctype): boolean {
    return this.counts[id] > 0;
  }

  /** Whether more than one of its processes may be created in a run. */
  hasSeveral({ id }: Proctype): boolean {
    return this.counts[id] >= SEVERAL;
  }

  isStarted({ id }: Proctype): boolean {
    return this.runs.some((runs) => [...runs.keys()].some((run) => run.proctype === id));
  }

  pidsOf(proctype: Proctype): Range {
    const { initialProcesses } = this.model;
    const first = initialProcesses.indexOf(proctype);
    if (first >= 0 && !this.isStarted(proctype)) return { min: first, max: initialProcesses.lastIndexOf(proctype) };
    // A process has a higher pid than its creator.
    return { min: first === 0 ? 0 : 1, max: MAX_PROCESSES - 1 };
  }

  /** The ids of the proctypes that a transition can start, directly or through the processes that it starts. */
  startedBy(transition: Transition): number[] {
    const started = new Set(runsBy(transition).map(({ proctype }) => proctype));
    for (const id of started) for (const run of this.runs[id].keys()) started.add(run.proctype);
    return [...started];
  }

  /** The c for which the expression is always `_pid + c`, if there is one. */
  pidOffsetOf(expression: Expression): number | undefined {
    const [rest, offset] = withoutOffset(expression);
    if (Math.abs(offset) > MAX_PROCESSES) return undefined;
    if (rest.kind === "pid") return offset;
    const variable = scalarIn(rest);
    const value = variable && this.fixed.get(variable);
    const inner = value && this.pidOffsetOf(value);
    if (variable?.owner === undefined || inner === undefined) return undefined;
    const pids = this.pidsOf(this.model.proctypes[variable.owner]);
    return isWithin({ min: pids.min + inner, max: pids.max + inner }, rangeOfType(variable.type)) ? inner + offset : undefined;
  }
}
