// Which options can go with the values of an expression, a count, random runs and the symbolic engine.
// One that would be ignored is refused.

import type { ReadOptions } from "../promela/syntax/parse.js";
import { listOf } from "../text/one-or-many.js";
import { UsageError } from "../text/usage-error.js";
import type { CountRequest } from "./count.js";
import type { EngineRequest } from "./engine-choice.js";
import { ENGINES, needsExplicitEngine } from "./engine-choice.js";
import type { RunsRequest } from "./random-runs.js";
import type { SearchGoal } from "./search-goal.js";
import type { StoreRequest } from "./store-rules.js";
import type { ValuesRequest } from "./values.js";

type Question = ValuesRequest & RunsRequest & CountRequest & EngineRequest & StoreRequest & SearchGoal;

/** Throws a `UsageError`. */
export function refuseBadQuestion(source: ReadOptions, request: Question): void {
  const { values, where, runs, seed, maxSteps, store = "exact", swarmTask, count, engine = "auto" } = request;
  const refuse = (message: string): never => {
    throw new UsageError(message);
  };
  if (where !== undefined && values === undefined) refuse("where needs values, the expression to ask about");
  if (runs === undefined && (seed ?? maxSteps) !== undefined) refuse("seed and maxSteps belong to runs");
  if (runs !== undefined && !(Number.isSafeInteger(runs) && runs >= 1))
    refuse(`runs needs a whole number from 1 up, not ${runs}`);
  if (!Number.isSafeInteger(seed ?? 0)) refuse("the seed must be an integer");
  if (!(Number.isInteger(maxSteps ?? 0) && (maxSteps ?? 0) >= 0)) refuse("maxSteps must be a whole number, 0 or more");
  if (values !== undefined && runs !== undefined) refuse("random runs cannot find the values of an expression");
  if (!ENGINES.includes(engine)) refuse(`engine needs auto, explicit or symbolic, not "${engine}"`);
  const question = (["values", "runs"] as const).find((name) => request[name] !== undefined);
  const explicit = question ?? needsExplicitEngine(request);
  if (engine === "symbolic" && explicit) refuse(`the symbolic engine cannot go with ${explicit}`);
  if (count && explicit && explicit !== "maxStates") refuse(`count cannot go with ${explicit}`);
  if (store !== "exact" || swarmTask !== undefined) {
    if (values !== undefined) refuse("the values of an expression need the exact store");
    if (runs !== undefined) refuse("random runs store no states, so they take no store and no swarm");
  }
  const { formula, ctlFormula, claimFile, propertiesFile } = source;
  const hasProperty = [formula, ctlFormula, claimFile, propertiesFile].some((given) => listOf<unknown>(given).length > 0);
  if (hasProperty && (values !== undefined || count))
    refuse(`no property is checked along with ${count ? "a count" : "the values of an expression"}`);
}
