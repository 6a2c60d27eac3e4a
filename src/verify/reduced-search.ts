// Searches a reduced model in place of the user's, and tells what it finds in terms of the user's.

import { LimitReached } from "../budget/budget.js";
import { type Check, isCtl } from "../promela/checks.js";
import { FairCheck } from "../promela/interpreter/fair-check.js";
import { carryOver, type ReducedCheck, reducedCheck, reduceInTurns } from "../promela/interpreter/reduced-check.js";
import type { Stepper } from "../promela/interpreter/stepper.js";
import type { Run } from "../promela/interpreter/trail.js";
import type { Model } from "../promela/model/model.js";
import type { ReductionName } from "../promela/reduce/reduce.js";
import { isRefuted } from "../promela/reduce/symmetry/assumptions.js";
import type { Span } from "../text/source.js";
import { type Retelling, retell } from "./counterexample.js";
import type { SearchContext } from "./explore.js";
import { type Exploration, explore, WHILE_RETRACING, whileRetracing } from "./explore.js";
import type { SearchGoal } from "./search-goal.js";
import { DEFAULT_TUNING } from "./tuning.js";

const REORDERING: readonly ReductionName[] = ["step merging", "partial order", "symmetry"];

export interface ReductionSummary {
  /** Those that had something to work on. */
  readonly used: readonly ReductionName[];
  /** Why there was no partial-order reduction, unless there was nothing for it to do. */
  readonly withheld?: string;
  /** What keeps some processes that look alike from being interchangeable. */
  readonly asymmetry?: { readonly message: string; readonly span?: Span };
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

async function exploreCompiled(reduced: ReducedCheck, goal: SearchGoal, context: SearchContext): Promise<ReducedExploration> {
  const found = await explore(reduced.stepper, reduced.check.config, goal, context);
  const reductions = found.backedOff
    ? { used: reduced.used.filter((name) => name !== "partial order"), withheld: "it would cost more time than it saves" }
    : { used: reduced.used, withheld: goal.maxDepth === undefined ? reduced.obstacle : "the search is bounded in depth" };
  if (!reduced.asymmetry) return { ...found, reductions };
  const {
    reason,
    statement,
    place = { subject: statement ? `\`${statement.text}\`` : "a declaration", span: statement?.span },
  } = reduced.asymmetry;
  return { ...found, reductions: { ...reductions, asymmetry: { message: `${place.subject} ${reason}`, span: place.span } } };
}

function refutesSymmetry({ stepper, counterexamples, stopped }: ReducedExploration, { config }: Check): boolean {
  const { symmetry } = stepper.system.reductions;
  const listsUnreached = counterexamples.length === 0 && !stopped && (config.assertions || config.endStates || !config.claim);
  return symmetry !== undefined && isRefuted(symmetry.assumptions, stepper.profile.executed(), listsUnreached);
}

/** Whether a search that ignored fairness has answered the fair check too. Only a cycle can be unfair. */
function settlesFairCheck({ hasCycle, counterexamples, stopped }: Exploration): boolean {
  return !hasCycle && counterexamples.every(({ cycleStart }) => cycleStart === undefined) && !stopped?.endsWith(WHILE_RETRACING);
}

/** Its counterexamples are runs of the reduced model. */
export async function searchReduced(
  model: Model,
  check: Check,
  goal: SearchGoal,
  context: SearchContext,
): Promise<ReducedExploration> {
  const found = await searchAssuming(true, model, check, goal, context);
  return refutesSymmetry(found, check) ? searchAssuming(false, model, check, goal, context) : found;
}

async function searchAssuming(
  testsAssumptions: boolean,
  model: Model,
  check: Check,
  goal: SearchGoal,
  given: SearchContext,
): Promise<ReducedExploration> {
  const { maxErrors = 1, everyState, shortest } = goal;
  const { resources, choice: { store = "exact" } = {}, tuning = DEFAULT_TUNING, work } = given;
  const demands = { everyError: maxErrors > 1, everyState, shortest, testsAssumptions };
  const context = { ...given, work: work && { ...work, name: JSON.stringify(demands) } };
  const { budget } = resources;
  const reduced = await reduceInTurns(model, check, demands, budget);
  if (!check.config.fair && !check.config.fairOptions)
    return exploreCompiled(reducedCheck(reduced, check, budget), goal, context);

  const fair = new FairCheck(model, check, reduced, store === "exact", budget);
  // What holds on all runs holds on the fair ones.
  if (tuning.triesUnfair && !isCtl(check) && fair.isWorthTrying) {
    const found = await exploreCompiled(await fair.onAllRuns(demands), { ...goal, skipsCycleTrail: true }, context);
    if (settlesFairCheck(found)) return found;
  }
  return exploreCompiled(fair.onFairRuns(), goal, context);
}

/** Turns the counterexamples of a reduced search into those of the user's model. */
export async function onWholeModel(
  whole: Whole,
  check: Check,
  found: ReducedExploration,
  goal: SearchGoal,
  context: SearchContext,
): Promise<ReducedExploration> {
  if (found.counterexamples.length === 0) return found;
  const { maxErrors = 1 } = goal;
  const {
    resources: { budget },
    tuning = DEFAULT_TUNING,
  } = context;
  // Such reductions put in steps that have nothing to do with the error.
  const reorders = found.reductions?.used.some((name) => REORDERING.includes(name));
  let { stopped } = found;
  const shown: { readonly run: Run; readonly replay: Retelling }[] = [];
  try {
    if (reorders && maxErrors === 1 && found.statistics.states <= tuning.plainTrailStates) {
      const plain = await explore(
        whole.stepper,
        check.config,
        { maxStates: tuning.plainTrailStates },
        { ...context, choice: {}, work: undefined },
      );
      if (plain.counterexamples.length > 0) return { ...found, counterexamples: plain.counterexamples };
    }
    for (const run of found.counterexamples) {
      const real = await budget.run(carryOver(whole.stepper, check, run, retell));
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
    };
  const withheld = "the reduced model's counterexample does not carry over";
  return { ...(await explore(whole.stepper, check.config, goal, context)), reductions: { used: [], withheld } };
}
