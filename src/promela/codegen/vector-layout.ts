// How a check's states and labels look to a search.
import { Fairness } from "../../lts/fairness.js";
import type { VectorLayout } from "../../lts/next-state.js";
import type { CheckConfig } from "../analysis/check-config.js";
import type { Model } from "../model/model.js";
import { MAX_PROCESSES } from "../model/model.js";

export function hasLabels({ fair, constrained = false }: CheckConfig): boolean {
  return fair || constrained;
}

export function fairnessOf({ fairness }: Model, { strongFair = false }: CheckConfig): Fairness {
  return new Fairness(fairness.length, strongFair, MAX_PROCESSES);
}

/** For states that have room for this many processes. */
export function vectorLayoutOf({ fairness }: Model, config: CheckConfig, stateWords: number, processes: number): VectorLayout {
  const processBits = config.fair ? processes * (config.strongFair ? 2 : 1) : 0;
  return {
    stateWords,
    hasRegions: config.cycles !== undefined,
    labelBits: hasLabels(config) ? fairness.length + processBits : 0,
  };
}
