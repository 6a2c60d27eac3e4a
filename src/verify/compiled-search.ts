// Puts together the graphs and the explorers that suit a check, a kind of store and a number of threads.
import type { Specialiser } from "../promela/codegen/specialiser.js";
import type { Tuning } from "../promela/codegen/tuning.js";
import type { State } from "../promela/interpreter/stepper.js";
import { BreadthFirst } from "../search/breadth-first.js";
import { DepthFirst } from "../search/depth-first.js";
import type { Counterexample, MainExplorer } from "../search/explorer.js";
import { needsSurvey, seekFairCycle } from "../search/graph/survey.js";
import { LossyDive } from "../search/lossy-dive.js";
import { type Finding, type Party, Search } from "../search/search.js";
import { type CycleSeeker, Sweep } from "../search/sweep.js";
import { CompiledGraph } from "../store/compiled-graph.js";
import type { ModelGraph } from "../store/model-graph.js";
import { bitstateTable, compactTable, exactTable } from "../store/tables/kinds.js";
import type { StoreKind, Table } from "../store/tables/table.js";
import type { Collector } from "./collector.js";
import type { Quarters, Resources } from "./resources.js";

const DEFAULT_TABLE_BITS = 2 ** 30;
/** In one cache line, four bits lose fewer states than three anywhere in the table. */
const DEFAULT_HASHES = 4;
/** Of a small allowance, the share at which compression is considered. */
const COMPRESSION_SHARE = 1 / 8;
/** Leaves room for the names that a cycle search gives one state. */
const SALTS_PER_TASK = 1024;

export interface StoreChoice {
  /** `exact` by default. The others may take a new state for an old one, and so miss errors. */
  readonly store?: StoreKind;
  /** The size of the bit table: by default 2^30 bits, or half of the memory if that is less. */
  readonly tableBits?: number;
  /** The bits that a state sets in it: 4 by default. */
  readonly hashes?: number;
  /** Which of a swarm's searches to be, from 1. Each is depth first, on one thread, with a hash and an order of its own. */
  readonly swarmTask?: number;
}

export interface Ingredients extends StoreChoice {
  readonly specialiser: Specialiser;
  readonly sample: readonly State[];
  readonly resources: Resources;
  readonly collector: Collector;
  readonly tuning: Tuning;
  readonly shortest?: boolean;
}

export function bytesOf(party: Party<ModelGraph> | undefined): number {
  return party ? party.graph.memoryBytes + party.explorer.memoryBytes : 0;
}

function tableOf(
  { store = "exact", tableBits, hashes = DEFAULT_HASHES }: StoreChoice,
  quarters: Quarters,
  threads: number,
): Table {
  const words = quarters.space().memory.buffer.byteLength / 4;
  if (store === "bitstate")
    return bitstateTable(words, tableBits ?? Math.min(DEFAULT_TABLE_BITS, 4 * Math.min(quarters.bytes, 4 * words)), hashes);
  return store === "compact" ? compactTable(words, threads, quarters.bytes / 4) : exactTable(words);
}

export function compiledSearch(ingredients: Ingredients): Search<ModelGraph> {
  const { specialiser, sample, resources, collector, tuning, shortest, store = "exact", swarmTask } = ingredients;
  const cycles = specialiser.rules.cycles !== undefined;
  const dives = swarmTask !== undefined || (cycles && store !== "exact");
  const threads = dives ? 1 : resources.threads;
  // The probe and the shortening of lassos know only weak fairness.
  const surveys = needsSurvey(specialiser.rules);
  const sweeps = !dives && (!cycles || threads > 1 || surveys);
  let search: Search<ModelGraph> | undefined;

  const graphIn = (quarters: Quarters, choice: StoreChoice, lanes: number, othersBytes: () => number): CompiledGraph =>
    new CompiledGraph(specialiser, quarters.memory, sample, {
      space: quarters.space(),
      compression:
        quarters === resources.main && store === "exact"
          ? {
              fromWords: Math.min(tuning.compressionWords, (COMPRESSION_SHARE * resources.memoryBytes) / 4),
              spaceFor: (turn) => quarters.space(1 + turn),
            }
          : undefined,
      table: tableOf(choice, quarters, lanes),
      threads: lanes,
      salt: SALTS_PER_TASK * (choice.swarmTask ?? 0),
      allowance: () => Math.min(quarters.bytes, resources.memoryBytes - othersBytes()),
    });
  const graph = collector.watch(
    graphIn(resources.main, ingredients, threads, () => bytesOf(search?.probe) + (search?.main.explorer.memoryBytes ?? 0)),
    !dives,
  );
  const edges = cycles && !dives ? resources.main.edges : undefined;
  const seeker: CycleSeeker | undefined = surveys
    ? (table) => seekFairCycle(graph, table, resources.memoryBytes - bytesOf(search?.main))
    : undefined;
  const mainExplorer = (): MainExplorer => {
    if (dives) return new LossyDive(graph, (swarmTask ?? 1) - 1);
    return sweeps ? new Sweep(graph, resources.crew, tuning.statesPerWorker, edges, seeker) : new BreadthFirst(graph, edges);
  };

  let sideGraph: CompiledGraph | undefined;
  const side = (): CompiledGraph => {
    sideGraph ??= collector.watch(
      graphIn(resources.probe, {}, 1, () => bytesOf(search?.main)),
      false,
    );
    return sideGraph;
  };
  const transplant = ({ stem, cycle }: Counterexample): Finding<ModelGraph> => {
    const copy = side();
    collector.close();
    const numbers = copy.import(graph, [...stem, ...(cycle ?? []).map(({ target }) => target)]);
    const failure = cycle ? undefined : graph.failures.get(stem[stem.length - 1]);
    if (failure) copy.failures.set(numbers[stem.length - 1], failure);
    const edgesInCopy = cycle?.map(({ label }, index) => ({
      target: numbers[stem.length + index],
      label: copy.labels.copy(graph.labels, label),
    }));
    return { graph: copy, counterexample: { stem: numbers.slice(0, stem.length), cycle: edgesInCopy } };
  };
  const makeProbe = (): Party<ModelGraph> => ({
    graph: side(),
    explorer: new DepthFirst(side(), cycles ? resources.probe.edges : undefined),
  });

  search = new Search<ModelGraph>(
    { graph, explorer: mainExplorer() },
    {
      ordered: (!cycles && !dives) || surveys,
      shortest,
      makeProbe: swarmTask === undefined && !surveys ? makeProbe : undefined,
      transplant: dives || sweeps ? transplant : undefined,
    },
  );
  return search;
}
