// Searches a reduced model in place of the user's, and tells what it finds in terms of the user's.

import { LimitReached } from "../budget/budget.js";
import type { Check } from "../promela/checks.js";
import { carryOver, compileReduced } from "../promela/interpreter/reduced-check.js";
import type { Stepper } from "../promela/interpreter/stepper.js";
import type { Run } from "../promela/interpreter/trail.js";
import type { Model } from "../promela/model/model.js";
import type { ReductionName } from "../promela/reduce/reduce.js";
import { type Retelling, retell } from "./counterexample.js";
import type { SearchContext, SearchGoal } from "./explore.js";
import { type Exploration, explore, whileRetracing } from "./explore.js";
import { DEFAULT_TUNING } from "./tuning.js";

const REORDERING: readonly ReductionName[] = ["step merging", "partial order", "symmetry"];

export interface ReductionSummary {
  /** Those that had something to work on. */
  readonly used: readonly ReductionName[];
  /** Why there was no partial-order reduction, unless there was nothing for it to do. */
  readonly withheld?: string;
}

export interface ReducedExploration extends Exploration {
  readonly reductions?: ReductionSummary;
  /** Of the counterexamples, if they have been replayed on the whole model already. */
  readonly retellings?: readonly Retelling[];
}

/** The user's model. Its stepper is only built if it is asked for. */
export interface Whole {
  readonly model: Model;
  readonly stepper: Stepper;
}

export async function exploreReduced(
  whole: Whole,
  check: Check,
  goal: SearchGoal,
  context: SearchContext,
): Promise<ReducedExploration> {
  const { maxErrors = 1, everyState, shortest } = goal;
  const {
    resources: { budget },
    tuning = DEFAULT_TUNING,
  } = context;
  const reduced = await compileReduced(whole.model, check, { everyError: maxErrors > 1, everyState, shortest }, budget);
  const found = await explore(reduced.stepper, reduced.check.config, goal, context);
  const reductions = found.backedOff
    ? { used: reduced.used.filter((name) => name !== "partial order"), withheld: "it would cost more time than it saves" }
    : { used: reduced.used, withheld: reduced.obstacle };
  if (found.counterexamples.length === 0) return { ...found, reductions };

  // Such reductions put in steps that have nothing to do with the error.
  const reorders = reduced.used.some((name) => REORDERING.includes(name));
  let { stopped } = found;
  const shown: { readonly run: Run; readonly replay: Retelling }[] = [];
  try {
    if (reorders && maxErrors === 1 && found.statistics.states <= tuning.plainTrailStates) {
      const plain = await explore(
        whole.stepper,
        check.config,
        { maxStates: tuning.plainTrailStates },
        { ...context, choice: {} },
      );
      if (plain.counterexamples.length > 0) return { ...found, counterexamples: plain.counterexamples, reductions };
    }
    for (const run of found.counterexamples) {
      const real = await budget.run(carryOver(whole.stepper, check, reduced.stepper, run, retell));
      if (real?.replay.violation || real?.replay.witness) shown.push(real);
    }
  } catch (error) {
    if (!(error instanceof LimitReached)) throw error;
    stopped = whileRetracing(error);
  }
  if (shown.length === found.counterexamples.length || stopped !== found.stopped)
    return {
      ...found,
      counterexamples: shown.map(({ run }) => run),
      retellings: shown.map(({ replay }) => replay),
      stopped,
      reductions,
    };
  const withheld = "the reduced model's counterexample does not carry over";
  return { ...(await explore(whole.stepper, check.config, goal, context)), reductions: { used: [], withheld } };
}
