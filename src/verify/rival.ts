// The symbolic search that runs beside an explicit one. It may spend a small share of what the explicit search is expected to
// cost in all, and more as it finds many states for its work. Work is counted and not timed, so that runs repeat.

import type { Budget } from "../budget/budget.js";
import { LIMITS, LimitReached } from "../budget/budget.js";
import type { Work } from "../budget/work.js";
import type { ExplicitStanding } from "./explore.js";
import type { ReducedExploration } from "./reduced-search.js";
import type { Statistics } from "./statistics.js";
import type { SymbolicSearch } from "./symbolic-search.js";

export interface Attempt {
  readonly search?: SymbolicSearch;
  readonly statistics: Statistics;
  run(maxBytes: () => number): Work<ReducedExploration>;
}

/** The explicit engine's costs on one thread, in operations on diagrams. */
const COST = { transition: 0.08, transitionWord: 0.01, state: 0.2, reorderingFactor: 3 };
/** Its share of what the explicit search is expected to cost. */
const EXPECTED_SHARE = 1 / 24;
/**
 * An expectation may be wrong. While the diagrams find at most a state for each operation, it gives no more than this share of the cost
 * so far, and so many times the cost of starting. That is a fifth of what the explicit search's own start has cost. A count gets more.
 */
const ON_TRUST = { share: 1 / 8, starts: 0.4, countingStarts: 1.5 };
/** Threads divide the explicit search's time by about this power of their number. */
const THREAD_EXPONENT = 0.75;
/**
 * Its work as a multiple of the explicit search's, from the states that it finds for each operation. Those say less if the explicit
 * search leaves out interleavings.
 */
function earnedShare(statesPerWork: number, { reorders, permutations }: ExplicitStanding): number {
  return reorders ? Math.min(2, ((statesPerWork / permutations) ** 0.25 - 1) / 8) : statesPerWork / 6;
}
/** A count has no error for the explicit search to meet early, so the symbolic one gets this many times as much. */
const COUNTING_FACTOR = 4;
/** The explicit search always keeps this much of the work, since it may be about to meet an error. */
const MOST_TIMES_EXPLICIT = 6;
/** A frontier with this share of the states means that the search is about (1 - share)^-this times as large. */
const FRONTIER_EXPONENT = 10;
/** Reductions that reorder leave about this power of the number of reachable states. */
const REDUCED_EXPONENT = 0.6;
const MEMORY_SHARE = 1 / 6;

/** The symbolic search has answered first. */
export class Overtaken extends Error {
  constructor(readonly answer: ReducedExploration) {
    super("the symbolic engine has answered");
  }
}

export class Rival {
  private attempt?: Attempt;
  private work?: Work<ReducedExploration>;
  /** Why it has been dropped. */
  private stopped?: string;
  private standing?: ExplicitStanding;
  /** What earlier explicit searches of the same check have cost. */
  private earlierCost = 0;
  private mostStates = 0;
  private memoryShare = MEMORY_SHARE;

  constructor(
    private readonly newAttempt: () => Attempt,
    private readonly budget: Budget,
    /** What it costs to get going. */
    private readonly startWork: number,
    private readonly counts = false,
  ) {}

  /** Nothing until it has started. */
  get statistics(): Statistics | undefined {
    return this.attempt?.statistics;
  }

  /** What it may have spent by now. */
  private get allowance(): number {
    const { standing, attempt } = this;
    if (!standing) return 0;
    const cost = costOf(standing);
    const most = MOST_TIMES_EXPLICIT * (this.earlierCost + cost);
    if (attempt?.search?.isRetracing) return most;
    const expected = this.earlierCost + cost / (1 - Math.min(0.9, standing.frontier || 0)) ** FRONTIER_EXPONENT;
    const statesPerWork = this.mostStates / Math.max(1, attempt?.search?.work ?? 0);
    const earned = earnedShare(statesPerWork, standing) * cost;
    const starts = this.counts ? ON_TRUST.countingStarts : ON_TRUST.starts;
    const onTrust = ON_TRUST.share * (this.earlierCost + cost) + starts * this.startWork;
    const trusted = Math.min(EXPECTED_SHARE * expected, onTrust * Math.max(1, statesPerWork / standing.permutations));
    return Math.min(most, (this.counts ? COUNTING_FACTOR : 1) * Math.max(trusted, earned));
  }

  /** How many times as far as the explicit search it has ever been. */
  private get lead(): number {
    const { standing, mostStates } = this;
    return standing
      ? (mostStates / standing.permutations) ** (standing.reorders ? REDUCED_EXPONENT : 1) / Math.max(1, standing.states)
      : 0;
  }

  private get isDue(): boolean {
    return this.stopped === undefined && this.allowance >= this.startWork + (this.attempt?.search?.work ?? 0);
  }

  /** Throws `Overtaken` if it finishes. */
  *takeTurn(standing: ExplicitStanding): Work {
    if (this.standing && standing.transitions < this.standing.transitions) this.earlierCost += costOf(this.standing);
    this.standing = standing;
    while (this.isDue) yield* this.advance();
  }

  private *advance(): Work {
    const { budget } = this;
    this.attempt ??= this.newAttempt();
    this.work ??= this.attempt.run(() => this.memoryShare * budget.memoryBytes);
    try {
      const step = this.work.next();
      if (step.done) throw new Overtaken(step.value);
      this.mostStates = Math.max(this.mostStates, this.attempt.search?.states ?? 0);
    } catch (error) {
      if (!(error instanceof LimitReached) || error.message === LIMITS.time || error.message === LIMITS.interrupted) throw error;
      this.stopped = error.message;
      this.drop();
    }
    yield;
  }

  /** After the explicit search has run out of memory: whether this one is further, or has not had its chance. */
  mayGoOnAlone(): boolean {
    if (!this.attempt) return this.standing !== undefined;
    return this.lead > 1 && (this.stopped ?? LIMITS.memory) === LIMITS.memory;
  }

  /** Goes on with all the memory, for as long as it finds states no slower than the explicit search would have. */
  *goOnAlone(): Work {
    const { standing, startWork } = this;
    if (!standing || !this.mayGoOnAlone()) return;
    if (this.stopped) [this.attempt, this.work, this.stopped] = [undefined, undefined, undefined];
    this.memoryShare = 1;
    const cost = costOf(standing);
    const allowance = (): number => Math.max(startWork, this.lead * cost);
    while (this.stopped === undefined && (this.attempt?.search?.work ?? 0) <= allowance()) yield* this.advance();
  }

  /** Gives back its memory. */
  drop(): void {
    this.attempt?.search?.release();
    this.work = undefined;
  }
}

function costOf({ states, transitions, stateWords, threads, reorders }: ExplicitStanding): number {
  const plain = transitions * (COST.transition + COST.transitionWord * stateWords) + states * COST.state;
  return ((reorders ? COST.reorderingFactor : 1) * plain) / threads ** THREAD_EXPONENT;
}
