// The table that picks a search for each kind of question and store. It knows no language.

import type { LimitReached } from "../budget/budget.js";
import type { TransitionSystem } from "../lts/next-state.js";
import type { CycleSearch } from "../search/breadth-first.js";
import { BreadthFirst } from "../search/breadth-first.js";
import { componentCycleSearch, nestedCycleSearch, quotientCycleSearch } from "../search/cycles.js";
import { DepthFirst } from "../search/depth-first.js";
import { LossyDepthFirst } from "../search/lossy-depth-first.js";
import { Search } from "../search/search.js";
import { StateGraph } from "../search/state-graph.js";
import { Jobs } from "../search/threads/jobs.js";
import { bitstateTable, compactTable, EXACT_TABLE } from "../store/tables/kinds.js";
import type { StoreKind, TableKind } from "../store/tables/table.js";
import type { Resources } from "./resources.js";

const DEFAULT_TABLE_BITS = 2 ** 30;
/** In one cache line, four bits lose fewer states than three anywhere in the table. */
const DEFAULT_HASHES = 4;
/** Of a small allowance, the share at which compression is considered. */
const COMPRESSION_SHARE = 1 / 8;
const PROBE_SHARE = 1 / 8;
/** Leaves room for the names that a cycle search gives one state. */
const SALTS_PER_TASK = 1024;
const SMALL_SHORTENING_EFFORT = 256;
/** A probe beside the search of a quotient needs code of its own, which fewer states are not worth. */
const QUOTIENT_PROBE_STATES = 100_000;

/**
 * `cycle` asks for an accepting cycle that is at most weakly fair, and `quotient-cycle` for a weakly fair one where edges permute the
 * processes. `whole-graph` only asks that every edge is recorded.
 */
export type Question = "reachability" | "cycle" | "quotient-cycle" | "strongly-fair-cycle" | "whole-graph";

interface Strategy {
  /** A depth-first search has one thread, and a lossy store unless it is `exact-depth-first`. */
  readonly order: "breadth-first" | "depth-first" | "exact-depth-first";
  readonly recordsEdges?: boolean;
  readonly seekCycle?: CycleSearch;
  /** Whether a probe runs beside it, and its counterexamples are shortened. */
  readonly probes?: boolean;
  readonly shortens?: boolean;
}

const REACHABILITY: Strategy = { order: "breadth-first", probes: true };
const IN_MODEL_ORDER: Strategy = { order: "exact-depth-first" };
const SWARM_TASK: Strategy = { order: "depth-first", shortens: true };

/** A question that has no entry for a kind of store cannot be answered on it. */
const STRATEGIES: Readonly<Record<Question, Partial<Record<"exact" | "lossy" | "swarm", Strategy>>>> = {
  reachability: { exact: REACHABILITY, lossy: REACHABILITY, swarm: SWARM_TASK },
  cycle: {
    exact: { order: "breadth-first", recordsEdges: true, seekCycle: nestedCycleSearch, probes: true, shortens: true },
    lossy: { order: "depth-first", probes: true, shortens: true },
    swarm: SWARM_TASK,
  },
  "quotient-cycle": { exact: { order: "breadth-first", recordsEdges: true, seekCycle: quotientCycleSearch, probes: true } },
  "strongly-fair-cycle": { exact: { order: "breadth-first", recordsEdges: true, seekCycle: componentCycleSearch, probes: true } },
  "whole-graph": { exact: { order: "breadth-first", recordsEdges: true } },
};

export function needsExactStore(question: Question): boolean {
  return STRATEGIES[question].lossy === undefined;
}

/** Only a breadth-first search knows how deep its states lie. */
export function canBoundDepth(question: Question, { store = "exact", swarmTask }: StoreChoice): boolean {
  return swarmTask === undefined && STRATEGIES[question][store === "exact" ? "exact" : "lossy"]?.order === "breadth-first";
}

export interface StoreChoice {
  /** `exact` by default. The others may take a new state for an old one, and so miss errors. */
  readonly store?: StoreKind;
  /** The size of the bit table: by default 2^30 bits, or half of the memory if that is less. */
  readonly tableBits?: number;
  /** The bits that a state sets in it: 4 by default. */
  readonly hashes?: number;
  /** Which of a swarm's searches to be, from 1. Each is depth first, on one thread, with a hash and an order of its own. */
  readonly swarmTask?: number;
  /** Whether a search for errors compresses its states from the start, and not only once memory is short. */
  readonly compress?: boolean;
}

export interface SearchTuning {
  /** A search starts another worker thread each time that it expects this many more states. */
  readonly statesPerWorker: number;
  /** When the states take this many words, an exact store sees whether compressing them would pay. Before that, time matters more. */
  readonly compressionWords: number;
}

export interface SearchPlan<Violation> {
  readonly question: Question;
  /** Called for each graph that the search needs. */
  readonly newSystem: () => TransitionSystem<Violation>;
  /** For `quotient-cycle`: the system without its symmetry, which the probe explores. */
  readonly newProbeSystem?: () => TransitionSystem<Violation>;
  readonly choice: StoreChoice;
  readonly tuning: SearchTuning;
  /** Whether to go on, however long it takes, until a finite counterexample is a shortest one. */
  readonly shortest?: boolean;
  /** How many steps deep to search. The strategy must be breadth first. */
  readonly maxDepth?: number;
  /** With it, an exact search for reachability is depth first, tries the successors of a higher rank first, and keeps its paths. */
  readonly rank?: (graph: StateGraph<Violation>, state: number) => number;
  /** Whether it will be given up after a few thousand states. It then has one thread, and probes only for cycles. */
  readonly isSmall?: boolean;
  /** Whether another search will take over from one that this limit has stopped. */
  readonly hasSequel?: (limit: LimitReached) => boolean;
  /** Hears of each graph, and of whether its states are in order of depth. */
  readonly onGraph?: (graph: StateGraph<Violation>, ordered: boolean) => void;
}

function tableOf(
  { store = "exact", tableBits, hashes = DEFAULT_HASHES }: StoreChoice,
  threads: number,
  memoryBytes: number,
): TableKind {
  if (store === "bitstate") return bitstateTable(tableBits ?? Math.min(DEFAULT_TABLE_BITS, 4 * memoryBytes), hashes);
  return store === "compact" ? compactTable(threads) : EXACT_TABLE;
}

/** An exact graph beside the main one, with the arenas of the probe or of the search on the stepper. */
export function sideGraph<Violation>(
  plan: SearchPlan<Violation>,
  resources: Resources,
  name: "probe" | "small",
): StateGraph<Violation> {
  const graph = new StateGraph((plan.newProbeSystem ?? plan.newSystem)(), {
    budget: resources.budget,
    arena: resources.arenasOf(name, name === "probe" ? PROBE_SHARE : 1),
    table: EXACT_TABLE,
    threads: 1,
    recordsEdges: plan.question !== "reachability",
  });
  plan.onGraph?.(graph, false);
  return graph;
}

export function planSearch<Violation>(plan: SearchPlan<Violation>, resources: Resources): Search<Violation> {
  const { question, newSystem, choice, tuning, shortest, isSmall, onGraph, rank } = plan;
  const { store = "exact", swarmTask } = choice;
  const usual = STRATEGIES[question][swarmTask !== undefined ? "swarm" : store === "exact" ? "exact" : "lossy"];
  const strategy = rank && usual === REACHABILITY && store === "exact" && !shortest ? IN_MODEL_ORDER : usual;
  if (!strategy) throw new Error(`the ${store} store cannot answer the question ${question}`);
  const { budget, pool } = resources;
  const isDepthFirst = strategy.order === "depth-first";
  const threads = strategy.order !== "breadth-first" || isSmall ? 1 : pool.threads;
  const compressionWords = Math.min(tuning.compressionWords, (COMPRESSION_SHARE * budget.memoryBytes) / 4);

  const graph = new StateGraph(newSystem(), {
    budget,
    arena: resources.arenasOf(isSmall ? "small" : "main", 1),
    table: tableOf(choice, threads, budget.memoryBytes),
    threads,
    salt: SALTS_PER_TASK * (swarmTask ?? 0),
    compressionWords: store === "exact" && !isSmall ? compressionWords : undefined,
    recordsEdges: strategy.recordsEdges,
    appends: isDepthFirst,
  });
  onGraph?.(graph, !isDepthFirst);
  const explorer = isDepthFirst
    ? new LossyDepthFirst(graph, (swarmTask ?? 1) - 1)
    : rank && strategy === IN_MODEL_ORDER
      ? new DepthFirst(graph, (state) => rank(graph, state))
      : new BreadthFirst(
          graph,
          new Jobs(graph, threads > 1 ? pool : undefined, tuning.statesPerWorker),
          strategy.seekCycle,
          plan.maxDepth,
          plan.hasSequel,
        );
  return new Search(graph, explorer, {
    ordered: !strategy.shortens,
    probes:
      strategy.probes === true &&
      plan.maxDepth === undefined &&
      (!isSmall || question === "cycle" || question === "strongly-fair-cycle"),
    probesAfter: question === "quotient-cycle" ? QUOTIENT_PROBE_STATES : 0,
    shortensInPlace: store === "exact" && threads === 1,
    secondGraph: () => sideGraph(plan, resources, "probe"),
    hasSequel: plan.hasSequel,
    shortest,
    shorteningEffort: isSmall ? SMALL_SHORTENING_EFFORT : undefined,
  });
}
