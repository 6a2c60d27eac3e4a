// Applies to a model the reductions that cannot change the verdict of one check.

import { type CheckConfig, constraintsOf } from "../analysis/check-config.js";
import { ConeOfInfluence } from "../analysis/cone-of-influence.js";
import { Conflicts } from "../analysis/conflicts.js";
import { factsAbout } from "../analysis/facts.js";
import {
  observedOnlyBy,
  observerOf,
  whyEveryRunCounts,
  whyEveryStepIsVisible,
  whyStutteringMatters,
} from "../analysis/observer.js";
import type { Obstacle } from "../analysis/startup.js";
import { conditionsInAll } from "../model/conditions.js";
import type { Model, Property } from "../model/model.js";
import { usesPriorities } from "../model/traverse.js";
import { mergeSteps } from "./merge.js";
import type { Reductions } from "./reductions.js";
import { globalAndPrinted, resetDeadVariables } from "./resets.js";
import { Slicer } from "./slice.js";
import { StubbornTableBuilder } from "./stubborn.js";
import { findSymmetry } from "./symmetry/find.js";
import { mergesAlike, withStickyImages } from "./symmetry/proviso.js";

export type ReductionName = "slicing" | "dead variables" | "step merging" | "partial order" | "symmetry" | "shared search";

export interface Reduced {
  /** It has the locations and guards of the whole model, under the same indexes. */
  readonly model: Model;
  readonly reductions: Reductions;
  /** The reductions that applied. */
  readonly used: readonly ReductionName[];
  /** Why there is no partial-order reduction, if it would be unsound. */
  readonly obstacle?: string;
  /** Why some processes that look alike are not interchangeable. */
  readonly asymmetry?: Obstacle;
  /** Whether fairness to the processes may have made some steps conflict. */
  readonly heedsBlocking?: boolean;
}

export interface Demands {
  /** Whether the search goes on after an error. */
  readonly everyError?: boolean;
  /** Whether failing states must stay apart if they differ in a global that is read, or in a value that is printed. */
  readonly everyState?: boolean;
  /** Whether a counterexample must have the fewest steps. */
  readonly shortest?: boolean;
  /** Whether the caller tests the assumptions of symmetry after the search. */
  readonly testsAssumptions?: boolean;
}

export function reduce(whole: Model, config: CheckConfig, property: Property | undefined, demands: Demands): Reduced {
  const used: ReductionName[] = [];
  const facts = factsAbout(whole);
  if (!facts) return { model: whole, reductions: {}, used, obstacle: "an expression is nested too deeply" };
  const observer = { ...observerOf(whole, facts, config, demands.everyError), prints: demands.everyState };
  const sliced = new Slicer(observedOnlyBy(whole, config), facts, observer, new ConeOfInfluence(whole, facts, observer));
  if (sliced.dropped) used.push("slicing");
  let model = resetDeadVariables(sliced.model, demands.everyState ? globalAndPrinted(whole) : undefined);
  if (model !== sliced.model) used.push("dead variables");

  // The reductions above preserve bisimulation. Those below leave out or permute runs.
  const everyRun =
    whyEveryRunCounts(config, property) ??
    (demands.shortest ? "the counterexample must be a shortest one" : whyEveryStepIsVisible(model, facts, observer));
  const stuttering = whyStutteringMatters(property);
  const priorities = usesPriorities(model) ? "the model has priorities" : undefined;
  // A rendezvous can hand control to a process of lower priority, whose `atomic` any enabled step then preempts, even a local one.
  const seesReadiness = priorities && model.channelTypes.some(({ capacity }) => capacity === 0);
  const obstacle = everyRun ?? stuttering ?? (seesReadiness ? "the model has priorities and rendezvous" : undefined);
  const constraining = conditionsInAll(constraintsOf(whole, config));
  const asked = property?.kind === "ltl" ? property.premises.map(({ condition }) => condition) : [];
  const premises = model.conditions.filter((condition) => asked.includes(condition) && !constraining.includes(condition));
  const latitude = { premises, ignoresStuttering: !stuttering, mayAssume: demands.testsAssumptions ?? false };
  const mayPermute = !everyRun && !priorities && !demands.everyError && !demands.everyState;
  const { symmetry, obstacle: asymmetry, ...found } = mayPermute ? findSymmetry(model, facts, latitude) : { model };
  model = found.model;
  let stubborn: Reductions["stubborn"];
  let heedsBlocking = false;
  if (!obstacle) {
    const conflicts = new Conflicts(model, facts, observer, priorities !== undefined);
    heedsBlocking = conflicts.heedsBlocking;
    const merged = mergeSteps(conflicts);
    if (!symmetry || mergesAlike(merged, symmetry)) {
      if (merged !== model) used.push("step merging");
      model = merged;
      const isConcurrent = model.initialProcesses.length > 1 || conflicts.instances.runs.some((runs) => runs.size > 0);
      if (isConcurrent) stubborn = new StubbornTableBuilder(model, conflicts).tables;
      if (stubborn && symmetry) stubborn = withStickyImages(stubborn, symmetry);
    }
  }
  if (stubborn) used.push("partial order");
  if (symmetry) used.push("symmetry");
  return { model, reductions: { stubborn, symmetry }, used, obstacle, asymmetry, heedsBlocking };
}
