// What a verification tells its work folder, and its user about that folder.

import { type Check, isCtl } from "../promela/checks.js";
import type { TrailOptions } from "../promela/interpreter/trail.js";
import { asReachability } from "../promela/model/ctl.js";
import type { Host } from "../search/host.js";
import type { Job, WorkFolder } from "../search/sorted/folder.js";
import { UsageError } from "../text/usage-error.js";
import type { EngineRequest } from "./engine-choice.js";
import { questionOf } from "./explore.js";
import type { RunsRequest } from "./random-runs.js";
import type { ReducedExploration } from "./reduced-search.js";
import type { SearchGoal } from "./search-goal.js";
import type { Session } from "./session.js";
import { obstacleToSorting } from "./sorted-plan.js";
import type { StoreChoice } from "./strategy.js";
import type { ValuesRequest } from "./values.js";

export interface WorkRequest {
  /** Keeps the searches for errors in this folder: they spill past the memory limit, and the same call resumes them. */
  readonly workFolder?: string;
  /** With `workFolder`: hears at the start of each check that cannot use it, and why. */
  readonly onStaysInMemory?: (check: string, reason: string) => void;
  /** @internal If this process is the first of several tasks. */
  readonly job?: Job;
}

type Request = WorkRequest & EngineRequest & StoreChoice & SearchGoal & RunsRequest & ValuesRequest;

export function openWork({ workFolder, job }: WorkRequest, host?: Host): WorkFolder | undefined {
  if (workFolder === undefined) return undefined;
  if (!host?.openWork) throw new UsageError("a work folder needs files, which this platform lacks");
  return host.openWork(workFolder, job);
}

/** All that decides the searches and their answers. Paths are left out, since the fingerprint covers what was read from them. */
export function identityOf(
  model: string,
  checks: readonly Check[],
  { includePaths: _folders, claimFile: _claims, propertiesFile: _properties, ...agreed }: TrailOptions,
  options: Request & { readonly reduce?: boolean; readonly count?: boolean; readonly finiteClaims?: boolean },
): Record<string, unknown> {
  const { reduce = true, shortest, count, finiteClaims, store, maxErrors = 1, maxDepth, runs } = options;
  const bounds = { maxErrors: String(maxErrors), maxDepth: maxDepth?.toString(), runs };
  const given = Object.entries({ ...agreed, shortest, count, finiteClaims, store, ...bounds });
  const used = given.filter(([, value]) => value && !(Array.isArray(value) && value.length === 0));
  return { model, checks: checks.map(({ name }) => name), reduce, ...Object.fromEntries(used) };
}

export function announceUnkept(checks: readonly Check[], request: Request): void {
  const { onStaysInMemory, engine, runs, values } = request;
  if (values !== undefined) onStaysInMemory?.("values", "it needs the whole graph");
  const sharesGraph = checks.some((check) => isCtl(check) && !asReachability(check.property.formula));
  const common = runs !== undefined ? "random runs store no states" : engine === "symbolic" ? "it is symbolic" : undefined;
  for (const check of values === undefined ? checks : []) {
    const reason = common ?? obstacleToSorting(sharesGraph && isCtl(check) ? "whole-graph" : questionOf(check.config), request);
    if (reason) onStaysInMemory?.(check.name, reason);
  }
}

type Answer = Pick<ReducedExploration, "counterexamples" | "statistics" | "reductions">;

/**
 * Searches, unless the folder has a counterexample from an earlier run. A probe, a random run or the symbolic engine may have
 * found that, and could take as long again.
 */
export async function searchOnce(
  session: Session,
  check: Check,
  goal: SearchGoal | undefined,
  search: () => Promise<ReducedExploration>,
): Promise<ReducedExploration> {
  const { work, choice } = session.options;
  const request = { ...session.options.goal, ...goal, ...choice };
  if (!work || obstacleToSorting(questionOf(check.config), request)) return search();
  const kept = work.answerOf(check.name) as Answer | undefined;
  if (kept) return { ...kept, stepper: session.stepper };
  const found = await search();
  const { counterexamples, statistics, reductions, stopped } = found;
  if (counterexamples.length === 0 || (stopped && request.shortest)) return found;
  work.settle(check.name, {
    counterexamples,
    statistics: { ...statistics, resumedStates: statistics.states },
    reductions: reductions && { used: reductions.used, withheld: reductions.withheld },
  } satisfies Answer);
  return found;
}
