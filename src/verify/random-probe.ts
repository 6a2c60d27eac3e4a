// Random runs beside a search whose frontier is exploding. The search stays shallow, and its depth-first probe can stay for good in
// a part of the graph that has no error. Work is counted and not timed, and the seed is fixed, so that a verification repeats.

import { LIMITS, LimitReached } from "../budget/budget.js";
import type { Work } from "../budget/work.js";
import type { Check } from "../promela/checks.js";
import { retell } from "./counterexample.js";
import { type ExplicitStanding, GRACE_MILLISECONDS, type SearchGoal } from "./explore.js";
import { canWalk, DEFAULT_STEPS, RandomRunner, type Steps, stepsOfRun } from "./random-runs.js";
import type { ReducedExploration } from "./reduced-search.js";
import type { Session } from "./session.js";
import { DEFAULT_TUNING } from "./tuning.js";

/** The runs get so many steps for each transition of one thread, times the fourth power of the frontier's share of the states. */
const STEPS_PER_TRANSITION = 2;
/** What any code for the runs costs is about what this many statements add. */
const OVERHEAD_STATEMENTS = 200;
/** After a run has failed, the search may grow by this factor to find a shortest trail. */
const GROWTH_FOR_SHORTEST = 1.25;
const RUN_FAILED = "a random run has failed";

class RandomProbe {
  /** A run that violates the check. */
  failure?: { readonly runner: RandomRunner; readonly steps: Steps };
  private readonly walking: Work;
  /** The steps that the runs may have taken by now. */
  private allowance = 0;
  /** The allowance at which they go on. */
  private due: number;
  private transitions = 0;
  private mostStates = Number.POSITIVE_INFINITY;

  constructor(
    private readonly session: Session,
    private readonly check: Check,
  ) {
    const { tuning = DEFAULT_TUNING } = session.options;
    this.due = tuning.randomProbeSteps * (OVERHEAD_STATEMENTS + session.model.statements.length);
    this.walking = this.walk();
  }

  private *walk(): Work {
    const { session, check } = this;
    const runner = new RandomRunner(session, [check], { runs: Number.MAX_SAFE_INTEGER, seed: 1, maxSteps: DEFAULT_STEPS });
    const walker = runner.newRunner();
    for (const _ of walker.work()) {
      // A run costs something even if it takes no step.
      const { steps, runs } = runner.tally;
      this.due = steps + runs;
      yield;
    }
    if (runner.failedRun === undefined) return;
    const steps = yield* stepsOfRun(walker, runner.failedRun);
    if ((yield* retell(session.stepper, check, { steps })).violation) this.failure = { runner, steps };
  }

  /** Ends the search with a `LimitReached`, some time after a run has failed. */
  *takeTurn({ states, transitions, threads, frontier }: ExplicitStanding): Work {
    if (states > this.mostStates) throw new LimitReached(RUN_FAILED);
    this.allowance += (STEPS_PER_TRANSITION * frontier ** 4 * Math.max(0, transitions - this.transitions)) / threads;
    this.transitions = transitions;
    for (; this.due < this.allowance; yield) {
      if (this.advance()) continue;
      this.due = Number.POSITIVE_INFINITY;
      if (this.failure) this.mostStates = GROWTH_FOR_SHORTEST * states;
    }
  }

  /** Returns whether the runs go on. A limit that only they have met does not stop the search. */
  private advance(): boolean {
    try {
      return !this.walking.next().done;
    } catch (error) {
      if (!(error instanceof LimitReached) || error.message === LIMITS.time || error.message === LIMITS.interrupted) throw error;
      return false;
    }
  }
}

/** As `session.search`. Random runs join in if they can make the check, and any one counterexample will do. */
export async function searchWithRandomRuns(
  session: Session,
  check: Check,
  deadline: number,
  goal?: SearchGoal,
): Promise<ReducedExploration> {
  const { budget, options } = session;
  const request = { ...options.goal, ...goal, ...options.choice };
  const { maxErrors = 1, shortest, inModelOrder, swarmTask } = request;
  if (!canWalk(check) || maxErrors > 1 || shortest || inModelOrder || swarmTask !== undefined)
    return session.search(check, deadline, goal);
  const probe = new RandomProbe(session, check);
  const found = await session.search(check, deadline, goal, options.reduce, (standing) => probe.takeTurn(standing));
  if (!probe.failure || found.counterexamples.length > 0) return found;
  const { stepper, statistics, reductions } = found;
  budget.until(budget.end, GRACE_MILLISECONDS);
  const steps = await probe.failure.runner.shortened(check, probe.failure.steps);
  return { stepper, statistics, reductions, counterexamples: [{ steps }] };
}
