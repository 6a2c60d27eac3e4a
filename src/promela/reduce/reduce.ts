// Applies to a model the reductions that cannot change the verdict of one check.

import { ConeOfInfluence } from "../analysis/cone-of-influence.js";
import { Conflicts } from "../analysis/conflicts.js";
import { factsAbout } from "../analysis/facts.js";
import { focusOf, watchedOnlyBy, whyEveryRunCounts, whyEveryStepShows, whyStutteringMatters } from "../analysis/focus.js";
import type { Rules } from "../analysis/rules.js";
import type { Expression, Model, Property } from "../model/model.js";
import { allExpressions, operandsOf, usesPriorities } from "../model/traverse.js";
import { mergeSteps } from "./merge.js";
import type { Reductions } from "./reductions.js";
import { resetDeadVariables } from "./resets.js";
import { Slicer } from "./slice.js";
import { stubbornTables } from "./stubborn.js";
import { symmetricGroups } from "./symmetry.js";

/** The passes recurse over expressions. */
const MAX_DEPTH = 500;

export type ReductionName = "slicing" | "dead variables" | "step merging" | "partial order" | "symmetry";

export interface Reduced {
  /** It has the locations and guards of the whole model, under the same indexes. */
  readonly model: Model;
  readonly reductions: Reductions;
  /** Those that found something to work on. */
  readonly used: readonly ReductionName[];
  /** Why there is no partial-order reduction, if it would be unsound. */
  readonly obstacle?: string;
}

export interface Demands {
  /** Whether the search goes on after an error. */
  readonly everyError?: boolean;
  /** Whether a counterexample must have the fewest steps. */
  readonly shortest?: boolean;
}

/** Every check of a model asks. */
const tooDeep = new WeakMap<Model, boolean>();

function isTooDeep(model: Model): boolean {
  const depths = new Map<Expression, number>();
  return allExpressions(model).some((expression) => {
    const depth = depths.get(expression) ?? 0;
    for (const operand of operandsOf(expression)) depths.set(operand, depth + 1);
    return depth > MAX_DEPTH;
  });
}

/** The variables and message fields that the check depends on. Without an answer, all of them do. */
export function influenceOn(model: Model, rules: Rules): ConeOfInfluence | undefined {
  if (!tooDeep.has(model)) tooDeep.set(model, isTooDeep(model));
  if (tooDeep.get(model)) return undefined;
  const facts = factsAbout(model);
  return new ConeOfInfluence(model, facts, focusOf(model, facts, rules));
}

export function reduce(whole: Model, rules: Rules, property: Property | undefined, demands: Demands): Reduced {
  const used: ReductionName[] = [];
  const influence = influenceOn(whole, rules);
  if (!influence) return { model: whole, reductions: {}, used, obstacle: "an expression is nested too deeply" };
  const facts = factsAbout(whole);
  const focus = focusOf(whole, facts, rules, demands.everyError);
  const sliced = new Slicer(watchedOnlyBy(whole, rules), facts, focus, influence);
  if (sliced.dropped) used.push("slicing");
  let model = resetDeadVariables(sliced.model);
  if (model !== sliced.model) used.push("dead variables");

  // The rest changes which runs there are.
  const everyRun =
    whyEveryRunCounts(rules, property) ??
    (demands.shortest ? "the counterexample must be a shortest one" : whyEveryStepShows(model, facts, focus));
  const stuttering = whyStutteringMatters(property);
  const priorities = usesPriorities(model) ? "the model has priorities" : undefined;
  const obstacle = everyRun ?? stuttering ?? priorities;
  const symmetry = everyRun || priorities || demands.everyError ? [] : symmetricGroups(model, !stuttering);
  let stubborn: Reductions["stubborn"];
  // A handshake can give control to a process of lower priority, which one that is ready for a private step interrupts.
  const seesReadiness = priorities && model.channelTypes.some(({ capacity }) => capacity === 0);
  if (!everyRun && !stuttering && !seesReadiness) {
    const conflicts = new Conflicts(model, facts, focus, priorities !== undefined);
    model = mergeSteps(conflicts);
    if (model !== conflicts.model) used.push("step merging");
    const isConcurrent = model.initialProcesses.length > 1 || conflicts.instances.runs.some((runs) => runs.size > 0);
    if (isConcurrent && !priorities) stubborn = stubbornTables(model, conflicts);
  }
  if (stubborn) used.push("partial order");
  if (symmetry.length > 0) used.push("symmetry");
  return { model, reductions: { stubborn, symmetry }, used, obstacle };
}
