// When a check's states are kept in sorted runs: from the start, with a work folder or on request, or else once memory has run out.

import type { Check } from "../promela/checks.js";
import { BreadthFirst } from "../search/breadth-first.js";
import { Search } from "../search/search.js";
import type { SearchFolder } from "../search/sorted/folder.js";
import type { Handover } from "../search/sorted/handover.js";
import { sizesFor, workspaceBytes } from "../search/sorted/sizes.js";
import { SortedSearch } from "../search/sorted/sorted-search.js";
import { Salvage } from "../store/salvage.js";
import type { Resources } from "./resources.js";
import type { SearchGoal } from "./search-goal.js";
import { type Question, type SearchPlan, type StoreChoice, sideGraph } from "./strategy.js";

/** Each level costs as much as some hundred states, and wider states than this have no room in a page's dictionary. */
const WORTHWHILE = { levelStates: 256, words: 4096 };

/** A sorted search makes garbage, for which the heap grows. */
const HEAP = { bytes: 48 * 2 ** 20, share: 1 / 16 };

/** Why a search cannot be a sorted one, to follow "because". */
export function obstacleToSorting(question: Question, request: SearchGoal & StoreChoice): string | undefined {
  const { store = "exact", maxErrors = 1, maxDepth, inModelOrder, readsStates } = request;
  if (question === "whole-graph" || readsStates) return "it needs the whole graph";
  if (question !== "reachability") return "it looks for cycles";
  if (store !== "exact") return "its store is lossy";
  if (maxErrors !== 1 || inModelOrder) return "it collects several violations";
  return maxDepth === undefined ? undefined : "it is bounded in depth";
}

/** What an exact search leaves unused, so that a sorted one can take over. */
export function handoverBytes(words: number, { budget, pool }: Resources): number {
  if (words > WORTHWHILE.words) return 0;
  const sizes = sizesFor(words, budget.memoryBytes, pool.threads, false);
  const bytes = workspaceBytes(sizes, pool.threads) + pool.threads * sizes.sortBytes;
  return bytes < budget.memoryBytes / 4 ? bytes + Math.min(HEAP.bytes, HEAP.share * budget.memoryBytes) : 0;
}

/** For an exact search that has run out of memory: whether compression would take it much further. */
export function mayHandOver({ graph, explorer }: Search<unknown>): boolean {
  return graph.stored > WORTHWHILE.levelStates * (explorer.depth + 1) && graph.system.layout.stateWords <= WORTHWHILE.words;
}

function handoverOf({ graph, explorer }: Search<unknown>): Handover | undefined {
  return explorer instanceof BreadthFirst
    ? { graph, explorer, salvage: new Salvage(graph.store, graph.expander.set) }
    : undefined;
}

/** `before` is an exact search of the same plan, which is of no use afterwards. */
export function planSortedSearch<Violation>(
  plan: SearchPlan<Violation>,
  resources: Resources,
  { config }: Pick<Check, "config">,
  { folder, before }: { readonly folder?: SearchFolder; readonly before?: Search<Violation> },
): [Search<Violation>, SortedSearch<Violation>] {
  const { budget, host, pool } = resources;
  const explorer = new SortedSearch(plan.newSystem(), {
    budget,
    host,
    threads: pool.threads,
    newGraph: () => sideGraph(plan, resources, "small"),
    propositions: config.observed?.map(({ id }) => id) ?? [],
    folder,
    handover: before && handoverOf(before as Search<unknown>),
  });
  resources.stopsLater(() => explorer.stop());
  const secondGraph = () => sideGraph(plan, resources, "probe");
  const options = { ordered: true, probes: true, shortensInPlace: false, shortest: plan.shortest, secondGraph };
  return [new Search(explorer.graph, explorer, options), explorer];
}
