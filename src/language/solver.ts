// An engine at work on one model. It keeps what it has found, such as the reachable states, from one question to the next.
import type { Budget } from "../budget/budget.js";
import type { Work } from "../budget/work.js";
import type { Diagnostic } from "../text/diagnostic.js";
import type { ModelCheck } from "./check.js";
import type { Run } from "./interpreter.js";

export interface Answer {
  /** A question that only asks for a `value` holds once that is known. */
  readonly result: "holds" | "violated" | "incomplete";
  /** Why it is `incomplete`, or a line that says what was found, such as "t3 can never fire". */
  readonly message?: string;
  readonly value?: number | "infinite";
  /** The counterexample, or the witness of what holds. A violated invariant, LTL formula or `deadlock-free` must have one. */
  readonly run?: Run;
  /** Whether it is `incomplete` because the states have no end. The explicit engine then looks at some of them. */
  readonly isInfinite?: boolean;
}

export interface SolverStatistics {
  /** Those found so far. */
  readonly states: number | bigint;
  readonly nodes?: number;
  /** These are the explicit engine's. */
  readonly transitions?: number;
  readonly matched?: number;
  readonly depth?: number;
  readonly stateBytes?: number;
  readonly memoryBytes: number;
}

export interface SolverContext {
  readonly budget: Budget;
  /** For what only a search finds, such as a reachable state with no successor. Repeats are dropped. */
  readonly warn: (warning: Diagnostic) => void;
}

/**
 * One piece of work runs at a time, and it should yield every few milliseconds. To share the time among checks, the driver may drop
 * it at a `yield`, which runs its `finally` blocks, and then ask something else. A solver that has thrown is only released.
 */
export interface Solver<Proposition = unknown> {
  readonly statistics: SolverStatistics;
  /** Whether it has so far spent more on each state than the explicit engine would, which then gets as much time. */
  readonly isOutpaced?: boolean;
  count(): Work<bigint | "infinite">;
  answer(check: ModelCheck<Proposition>): Work<Answer>;
  /** Gives its memory back to the budget. */
  release(): void;
}

/** Anything would be true of such a model, which tells its author nothing. */
export const NO_INITIAL_STATE: Answer = { result: "incomplete", message: "the model has no initial state" };
