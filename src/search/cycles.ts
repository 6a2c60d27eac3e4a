// The ways to look for an accepting cycle among the edges that a breadth-first search has recorded so far.
// A state that has not been expanded yet counts as having no edges.
import type { Work } from "../budget/work.js";
import { Region } from "../lts/next-state.js";
import { EdgeLabels } from "./edge-labels.js";
import type { Edges } from "./edge-table.js";
import type { Counterexample, Edge } from "./explorer.js";
import { FairComponents } from "./graph/fair-components.js";
import { fairQuotientCycle } from "./graph/quotient-cycles.js";
import { RecordedGraph } from "./graph/recorded-graph.js";
import { NESTED_SLICE, NestedSearch } from "./nested.js";
import type { StateGraph } from "./state-graph.js";
import type { Jobs } from "./threads/jobs.js";
import { Job, ROOTS_PER_ITEM } from "./threads/work-queue.js";

type Roots = readonly [from: number, to: number];

export function* lassoOf(graph: StateGraph, cycle: readonly Edge[]): Work<Counterexample> {
  return { stem: yield* graph.stemOf(cycle[cycle.length - 1].target), cycle };
}

/** With this many bits in a label, the fairness counter makes a nested search several times as long. */
const MANY_LABEL_BITS = 6;

class IgnoredLabels extends EdgeLabels {
  override firstNeglected(): number {
    return -1;
  }
}

/** The graphs that are known to have an accepting cycle, fair or not. */
const cyclic = new WeakSet<StateGraph>();

function* searchFrom(graph: StateGraph, edges: Edges, labels: EdgeLabels, [from, to]: Roots): Work<NestedSearch> {
  const nested = new NestedSearch(edges, labels, graph.budget);
  for (nested.addRoots(from, to); nested.busy; ) yield nested.advance(NESTED_SLICE);
  nested.release();
  return nested;
}

/** It knows weak fairness only. */
export function* nestedCycleSearch(graph: StateGraph, jobs: Jobs): Work<Counterexample | undefined> {
  const { edges, size } = graph;
  if (!edges) return undefined;
  // What an earlier search proved does not hold for the larger graph.
  edges.safe.fill(0, 0, size);
  if (graph.layout.labelBits >= MANY_LABEL_BITS && !cyclic.has(graph)) {
    if (!(yield* searchFrom(graph, edges, new IgnoredLabels(), [0, size])).hasCycle) return undefined;
    cyclic.add(graph);
    edges.safe.fill(0, 0, size);
  }
  let roots: Roots | undefined = [0, size];
  const items = Math.ceil(size / ROOTS_PER_ITEM);
  if (jobs.shares(items)) {
    // The threads only say where to look: at the root of a cycle, or everywhere if one of them ran out of memory.
    roots = undefined;
    yield* jobs.run(Job.cycles, items);
    jobs.forEachReport((_, from, to) => {
      if (!roots || to - from > roots[1] - roots[0]) roots = [from, Math.min(size, to)];
    });
  }
  if (!roots) return undefined;
  const nested = yield* searchFrom(graph, edges, graph.labels, roots);
  if (!nested.cycle && roots[1] - roots[0] < size) throw new Error("the cycle that a worker found is not there");
  return nested.cycle && (yield* lassoOf(graph, nested.cycle));
}

/** It knows weak fairness, on a graph whose edges permute the processes. */
export function* quotientCycleSearch(graph: StateGraph): Work<Counterexample | undefined> {
  const cycle = yield* fairQuotientCycle(graph);
  return cycle && (yield* lassoOf(graph, cycle));
}

/** It knows strong fairness too. */
export function* componentCycleSearch(graph: StateGraph): Work<Counterexample | undefined> {
  const recorded = new RecordedGraph(graph);
  const components = yield* new FairComponents(recorded).find(
    yield* recorded.setOf((state) => Math.sign(recorded.starts[state])),
  );
  const start = components.componentOf.findIndex(
    (component, state) => component > 0 && graph.regionOf(state) === Region.accepting,
  );
  const cycle = start < 0 ? undefined : yield* components.cycleThrough(start);
  graph.budget.release(recorded.memoryBytes);
  return cycle && (yield* lassoOf(graph, cycle));
}
