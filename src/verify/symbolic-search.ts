// Runs one check on the symbolic engine, as work that can take turns with another search.

import type { Budget } from "../budget/budget.js";
import { LimitReached } from "../budget/budget.js";
import type { Work } from "../budget/work.js";
import type { CheckConfig } from "../promela/analysis/check-config.js";
import { fairCyclesOf, observerOf } from "../promela/groups/observer.js";
import { PromelaGroups } from "../promela/groups/promela-groups.js";
import { macroStep } from "../promela/interpreter/macro-step.js";
import { RandomWalkSampler } from "../promela/interpreter/sampler.js";
import type { State, Stepper } from "../promela/interpreter/stepper.js";
import type { Run } from "../promela/interpreter/trail.js";
import { fittingFor } from "../promela/next-state/specialiser.js";
import { EMPTY } from "../symbolic/diagrams/forest.js";
import { earlyStopFor } from "../symbolic/early-stop.js";
import { OrderRace } from "../symbolic/order-race.js";
import type { StateSpace } from "../symbolic/state-space.js";
import type { SymbolicRun } from "../symbolic/violations.js";
import { ObservedSpace, pathToFailure } from "../symbolic/violations.js";
import { withPlatformLimits } from "./platform-limits.js";
import type { Statistics } from "./statistics.js";
import { NO_STATISTICS } from "./statistics.js";
import { failureIn, SymbolicGraph, stateAt, stepsOf } from "./symbolic-graph.js";
import type { Tuning } from "./tuning.js";

/** What generating the code for one statement of one process counts as, in operations on diagrams. */
const STATEMENT_WORK = 400;

/** A counterexample, or the states in which there is none. */
export type SymbolicAnswer =
  { readonly run: Run; readonly graph?: undefined } | { readonly run?: undefined; readonly graph: SymbolicGraph };

export interface SymbolicOptions {
  /** Whether it goes on after errors, and reports none. */
  readonly counts?: boolean;
  /** Whether a finite counterexample must be a shortest one. */
  readonly shortest?: boolean;
  /** What its diagrams may take at present. */
  readonly maxBytes: () => number;
}

export class SymbolicSearch {
  /** Whether it knows that there is a violation, and only lacks the way there. */
  isRetracing = false;
  private race?: OrderRace;
  private earlierWork = 0;
  private exactStates?: bigint;
  private readonly started = performance.now();
  private readonly budget: Budget;

  /** Nothing else may use the stepper. */
  constructor(
    readonly stepper: Stepper,
    private readonly config: CheckConfig,
    private readonly tuning: Tuning,
    private readonly options: SymbolicOptions,
  ) {
    this.budget = stepper.budget;
  }

  /** In operations on diagrams. */
  get work(): number {
    return this.earlierWork + (this.race?.work ?? 0);
  }

  /** Those found so far. */
  get states(): number {
    return this.exactStates === undefined ? (this.race?.states ?? 0) : Number(this.exactStates);
  }

  get statistics(): Statistics {
    const { race, states, exactStates = BigInt(Math.min(states, Number.MAX_VALUE)) } = this;
    return {
      ...NO_STATISTICS,
      engine: "symbolic",
      states,
      exactStates: Number.isSafeInteger(states) ? undefined : exactStates.toString(),
      nodes: race?.nodes ?? 0,
      memoryBytes: race?.bytes ?? 0,
      seconds: (performance.now() - this.started) / 1000,
    };
  }

  /** Gives the memory of its diagrams back to the budget. */
  release(): void {
    this.race?.release();
  }

  run(): Work<SymbolicAnswer> {
    return withPlatformLimits(this.withRoom());
  }

  /** Starts again whenever a process turns up that the code has no room for. */
  private *withRoom(): Work<SymbolicAnswer> {
    const { stepper, config, tuning } = this;
    const initial = stepper.initial(config);
    if (stepper.faultOf(initial)) return { run: { steps: [] } };
    const fitting = fittingFor(stepper, config, initial, Number.POSITIVE_INFINITY);
    const sampler = new RandomWalkSampler(stepper, config);
    for (let recent = initial; ; ) {
      if (stepper.system.runnable.length > 0) sampler.walk([recent], tuning.samplingWork / 4);
      const fitted = fitting.refit(false);
      this.earlierWork +=
        (this.race?.work ?? 0) +
        STATEMENT_WORK * fitted.processes.reduce((sum, { proctype }) => sum + proctype.statements.length, 0);
      [this.race, this.exactStates] = [undefined, undefined];
      yield;
      const groups = new PromelaGroups(stepper, config, fitted, initial);
      const answer = yield* this.search(groups);
      if (!(answer instanceof Int32Array)) return answer;
      // The stepper's records then show what room is needed.
      for (const _ of macroStep(stepper, { ...config, claim: undefined }, answer)) {
        if (!fitting.isSufficient()) break;
        yield;
      }
      if (fitting.isSufficient()) throw new LimitReached("one step of the model is too large for diagrams");
      this.release();
      recent = answer;
    }
  }

  /** Gives a state if one of its successors has no room. */
  private *search(groups: PromelaGroups): Work<SymbolicAnswer | State> {
    const { config } = this;
    const { counts, shortest, maxBytes } = this.options;
    const observer = observerOf(groups);
    const race = new OrderRace(groups, this.budget, this.tuning, counts ? undefined : earlyStopFor(observer, shortest), maxBytes);
    this.race = race;
    const space = yield* race.run();
    groups.reportCoverage();
    this.exactStates = space.diagrams.sets.exactSize(space.reachable);
    if (space.hasStoppedAtFailure) return yield* this.retrace(groups, space, pathToFailure(space));
    if (space.isCutShort) return stateAt(groups, space, [0, ...space.pick(space.where(space.reachable, "lackingRoom"))]);
    const observed = new ObservedSpace(space, observer, fairCyclesOf(groups));
    yield* observed.explore();
    if (observed.reachable !== observed.product.at(0, space.reachable))
      this.exactStates = space.diagrams.sets.exactSize(observed.reachable);
    const failing = counts ? EMPTY : observed.failingStates;
    if (failing !== EMPTY) return yield* this.retrace(groups, space, observed.runTo(failing));
    const lasso = config.cycles && !config.recordsGraph ? yield* observed.findCycle(() => this.beginRetracing()) : undefined;
    return lasso ? { run: yield* stepsOf(groups, space, lasso) } : { graph: new SymbolicGraph(groups, observed) };
  }

  private beginRetracing(): void {
    this.isRetracing = true;
  }

  private *retrace(groups: PromelaGroups, space: StateSpace, finding: Work<SymbolicRun>): Work<SymbolicAnswer> {
    this.beginRetracing();
    const path = yield* finding;
    const failure = yield* failureIn(groups, stateAt(groups, space, path.stem[path.stem.length - 1]));
    if (!failure) throw new Error("the stepper does not meet a failure that the symbolic search has found");
    return { run: yield* stepsOf(groups, space, path, failure) };
  }
}
