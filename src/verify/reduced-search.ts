// Searches a reduced model in place of the user's, and tells what it finds in terms of the user's.

import type { Check } from "../promela/checks.js";
import { DEFAULT_TUNING } from "../promela/codegen/tuning.js";
import { carryOver, compileReduced } from "../promela/interpreter/reduced-check.js";
import type { Stepper } from "../promela/interpreter/stepper.js";
import type { Model } from "../promela/model/model.js";
import type { ReductionName } from "../promela/reduce/reduce.js";

import { type Retelling, retell } from "./counterexample.js";
import { type Exploration, explore, type Supervision } from "./explore.js";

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

export async function exploreReduced(whole: Whole, check: Check, supervision: Supervision): Promise<ReducedExploration> {
  const { maxErrors = 1, shortest } = supervision;
  const reduced = compileReduced(whole.model, check, { everyError: maxErrors > 1, shortest });
  const found = await explore(reduced.stepper, reduced.check, supervision);
  const reductions = found.backedOff
    ? { used: reduced.used.filter((name) => name !== "partial order"), withheld: "it would cost more time than it saves" }
    : { used: reduced.used, withheld: reduced.obstacle };
  if (found.counterexamples.length === 0) return { ...found, reductions };

  // Such reductions put in steps that have nothing to do with the error.
  const reorders = reduced.used.some((name) => REORDERING.includes(name));
  const { resources, pause, beforeKernels, tuning = DEFAULT_TUNING } = supervision;
  if (reorders && maxErrors === 1 && found.statistics.states <= tuning.plainTrailStates) {
    const plain = await explore(whole.stepper, check, {
      resources,
      pause,
      beforeKernels,
      tuning,
      maxStates: tuning.plainTrailStates,
    });
    if (plain.counterexamples.length > 0) return { ...found, counterexamples: plain.counterexamples, reductions };
  }
  const real = found.counterexamples.map((run) => carryOver(whole.stepper, check, reduced.stepper, run, retell));
  const shown = real.flatMap((each) => (each?.replay.violation || each?.replay.witness ? [each] : []));
  if (shown.length === real.length)
    return { ...found, counterexamples: shown.map(({ run }) => run), retellings: shown.map(({ replay }) => replay), reductions };
  const withheld = "the reduced model's counterexample does not carry over";
  return { ...(await explore(whole.stepper, check, supervision)), reductions: { used: [], withheld } };
}
