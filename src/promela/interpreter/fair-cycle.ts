// Judges whether the cycle of a trail is as fair as its check demands.

import type { LabelSummary } from "../../lts/fairness.js";
import { positionOf } from "../../text/source.js";
import { UsageError } from "../../text/usage-error.js";
import type { CheckConfig } from "../analysis/check-config.js";
import type { System } from "../codegen/system.js";
import { labelBitsOf } from "../codegen/vector-layout.js";
import type { Condition, Constraint } from "../model/model.js";

/** `values` has those of each condition in the states that a run repeats. */
export function firstUnmet(
  constraints: readonly Constraint[],
  values: ReadonlyMap<Condition, boolean[]>,
): Constraint | undefined {
  const recurs = (condition: Condition): boolean => values.get(condition)?.includes(true) ?? false;
  return constraints.find(({ request, response }) => (!request || recurs(request)) && !recurs(response));
}

export function refuseUnmet({ span }: Pick<Constraint, "span">): never {
  throw new UsageError(`the trail's cycle never meets the fairness constraint on line ${positionOf(span).line}`);
}

/** Whether a process could move all through a cycle and never does. `config` is the one that wrote the labels. */
export function isStarved(system: System, config: CheckConfig, { all }: LabelSummary, pid: number): boolean {
  return ((all >> BigInt(labelBitsOf(system).processBit(config, pid))) & 1n) === 1n;
}

/** Throws a `UsageError` if the cycle is unfair to an option, or to a process if those count. */
export function refuseUnfairLabels(system: System, config: CheckConfig, labels: LabelSummary, processesCount: boolean): void {
  const bits = labelBitsOf(system);
  const fairness = bits.fairnessFor(config);
  const owed = fairness.unmet(labels) | fairness.passedOver(labels);
  const isOwed = (bit: number): boolean => ((owed >> BigInt(bit)) & 1n) === 1n;
  const option = system.model.fairOptions.find((option) => bits.optionBits(config, option).some(isOwed));
  if (option) refuseUnmet(option);
  if (processesCount && owed !== 0n) throw new UsageError("the trail's cycle is not fair");
}
