// Which engine a search may use.

import type { SearchGoal } from "./search-goal.js";
import type { StoreChoice } from "./strategy.js";

export const ENGINES = ["auto", "explicit", "symbolic"] as const;
export type Engine = (typeof ENGINES)[number];

export interface EngineRequest {
  /** By default `auto`: the explicit engine, and on large models the symbolic one by turns with it. */
  readonly engine?: Engine;
}

/** The first of a request's options that only the explicit engine can obey. */
export function needsExplicitEngine(request: SearchGoal & StoreChoice): keyof (SearchGoal & StoreChoice) | undefined {
  const { maxErrors = 1, store = "exact" } = request;
  if (maxErrors !== 1) return "maxErrors";
  if (store !== "exact") return "store";
  return (["swarmTask", "maxDepth", "maxStates", "inModelOrder", "readsStates"] as const).find(
    (name) => (request[name] ?? false) !== false,
  );
}
