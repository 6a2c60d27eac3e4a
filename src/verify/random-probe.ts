// Random runs beside a search that is slow to reach a deep error: a symbolic one, or one whose frontier is exploding. The depth-first
// probe of the latter can stay for good in a part of the graph that has no error. Work is counted and not timed, and the seed is
// fixed, so that a verification repeats.

import { LIMITS, LimitReached } from "../budget/budget.js";
import type { Work } from "../budget/work.js";
import type { Check } from "../promela/checks.js";
import { retell } from "./counterexample.js";
import { GRACE_MILLISECONDS, type Turns } from "./explore.js";
import { withPlatformLimits } from "./platform-limits.js";
import { canWalk, DEFAULT_STEPS, RandomRunner, type Steps, stepsOfRun } from "./random-runs.js";
import type { ReducedExploration } from "./reduced-search.js";
import type { SearchGoal } from "./search-goal.js";
import type { Session } from "./session.js";
import { DEFAULT_TUNING } from "./tuning.js";

/** The runs get so many steps for each transition of one thread, times the fourth power of the frontier's share of the states. */
const STEPS_PER_TRANSITION = 2;
/** They get so many for each operation on diagrams at first. Later their steps grow as the square root of the operations. */
const STEPS_PER_OPERATION = { first: 0.5, firstOperations: 4_000_000 };
/** What any code for the runs costs is about what this many statements add. */
const OVERHEAD_STATEMENTS = 200;
/** After a run has failed, the search may grow by this factor to find a shortest trail. */
const GROWTH_FOR_SHORTEST = 1.25;
const RUN_FAILED = "a random run has failed";

class RandomProbe {
  /** A run that violates the check. */
  failure?: { readonly runner: RandomRunner; readonly steps: Steps };
  private readonly walking: Work;
  /** The steps that the explicit search has let the runs take by now. */
  private allowance = 0;
  /** The allowance at which they go on. */
  private due: number;
  private transitions = 0;
  /** Those that the symbolic search has. */
  private symbolicAllowance = 0;
  /** The explicit search's states and the symbolic one's operations. They stay as they were when a run failed. */
  private readonly progress = { states: 0, work: 0 };

  constructor(
    private readonly session: Session,
    private readonly check: Check,
  ) {
    const { tuning = DEFAULT_TUNING } = session.options;
    this.due = tuning.randomProbeSteps * (OVERHEAD_STATEMENTS + session.model.statements.length);
    this.walking = withPlatformLimits(this.walk());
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

  /** Each ends its search with a `LimitReached`, some time after a run has failed. */
  readonly turns: Turns = {
    takeTurn: ({ states, transitions, threads, frontier }) => {
      this.allowance += (STEPS_PER_TRANSITION * frontier ** 4 * Math.max(0, transitions - this.transitions)) / threads;
      this.transitions = transitions;
      return this.takeTurn("states", states);
    },
    takeSymbolicTurn: (work) => {
      const { first, firstOperations } = STEPS_PER_OPERATION;
      this.symbolicAllowance = first * Math.min(work, Math.sqrt(work * firstOperations));
      return this.takeTurn("work", work);
    },
  };

  private *takeTurn(figure: "states" | "work", value: number): Work {
    if (!this.failure) this.progress[figure] = value;
    else if (value > GROWTH_FOR_SHORTEST * this.progress[figure]) throw new LimitReached(RUN_FAILED);
    for (; this.due < this.allowance + this.symbolicAllowance; yield) if (!this.advance()) this.due = Number.POSITIVE_INFINITY;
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
  const found = await session.search(check, deadline, goal, options.reduce, probe.turns);
  if (!probe.failure || found.counterexamples.length > 0) return found;
  const { stepper, statistics, reductions } = found;
  budget.until(budget.end, GRACE_MILLISECONDS);
  const steps = await probe.failure.runner.shortened(check, probe.failure.steps);
  return { stepper, statistics, reductions, counterexamples: [{ steps }] };
}
