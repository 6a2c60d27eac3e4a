// Makes a counterexample shorter by searching the graph around it, again and again while that pays.

import { inSlices, type Work } from "../budget/work.js";
import { stronglyConnectedComponents } from "../logic/components.js";
import { Fairness } from "../lts/fairness.js";
import { Region } from "../lts/next-state.js";
import type { Counterexample } from "./explorer.js";
import { fairCycleThrough, summaryOfEdges } from "./fair-cycle.js";
import { Neighbourhood, UNKNOWN_LABEL } from "./neighbourhood.js";
import type { StateGraph } from "./state-graph.js";

const MAX_PASSES = 8;
const WORTHWHILE_GAIN = 0.1;
/** The first pass takes in every stored state of a graph up to this size. */
const WHOLE_GRAPH_STATES = 500_000;
const STATES_PER_STEP = 4;
const STEPS_PER_SLICE = 4096;
/** About what a neighbourhood takes for each step of the counterexample. */
const BYTES_PER_STEP = 400;

export function lengthOf({ stem, cycle }: Counterexample): number {
  return stem.length - 1 + (cycle?.length ?? 0);
}

export function hasRoomToShorten(graph: StateGraph, found: Counterexample): boolean {
  return BYTES_PER_STEP * lengthOf(found) <= graph.budget.availableBytes;
}

const fairnessOf = ({ system }: StateGraph): Fairness => system.fairness ?? new Fairness();

function stemTo(area: Neighbourhood, wanted: (node: number) => boolean): number[] {
  const roots = Array.from({ length: area.graph.initialStates }, (_, node) => node);
  const start = roots.find(wanted);
  const path = start === undefined ? area.shortestPath(roots, wanted) : { start, edges: [] };
  if (!path) throw new Error("the neighbourhood lacks the counterexample that it was made from");
  return [path.start].concat(path.edges.map(({ target }) => target));
}

function* shortLasso(area: Neighbourhood): Work<Counterexample> {
  const { graph, states } = area;
  const accepts = (node: number): boolean => graph.regionOf(states[node]) === Region.accepting;
  const onCycles = (node: number): boolean => graph.regionOf(states[node]) !== Region.outside;
  const successors = (node: number): number[] => (onCycles(node) ? area.successorsOf(node).map(({ target }) => target) : []);
  const componentOf = new Map<number, ReadonlySet<number>>();
  for (const nodes of stronglyConnectedComponents(states.length, successors)) {
    if (!nodes.some(accepts)) continue;
    const members = new Set(nodes);
    const inner = nodes.flatMap((node) => area.successorsOf(node).filter(({ target }) => members.has(target)));
    if (inner.length > 0 && fairnessOf(graph).isFair(summaryOfEdges(inner, graph.labels)))
      for (const node of nodes) componentOf.set(node, members);
  }

  const stem = stemTo(area, (node) => componentOf.has(node) && accepts(node));
  const start = stem[stem.length - 1];
  const cycle = yield* fairCycleThrough(start, fairnessOf(graph), graph.labels, function* (from, wanted) {
    yield;
    const path = area.shortestPath([from], wanted, componentOf.get(start));
    if (!path) throw new Error("a fair component lacks a fair cycle");
    return path.edges;
  });

  // The stem may meet the cycle before it gets to the accepting state.
  const positions = new Map(cycle.map(({ target }, position) => [target, position + 1]));
  const entry = stemTo(area, (node) => positions.has(node));
  const turn = positions.get(entry[entry.length - 1]) ?? 0;
  return { stem: entry, cycle: [...cycle.slice(turn), ...cycle.slice(0, turn)] };
}

function* improve(graph: StateGraph, { stem, cycle }: Counterexample, effort: number, wholeGraph: boolean): Work<Counterexample> {
  // Without the requests that the cycle does not grant, its component is fair as a whole.
  const granted = summaryOfEdges(cycle ?? [], graph.labels).any >> 1n;
  const area = new Neighbourhood(graph, fairnessOf(graph).requests & ~granted);
  yield* inSlices(stem.length - 1, STEPS_PER_SLICE, (from, to) => {
    for (let index = from; index < to; index++) area.connect(stem[index], stem[index + 1], UNKNOWN_LABEL);
  });
  const last = stem[stem.length - 1];
  if (cycle)
    yield* inSlices(cycle.length, STEPS_PER_SLICE, (from, to) => {
      for (let index = from; index < to; index++)
        area.connect(cycle[index - 1]?.target ?? last, cycle[index].target, cycle[index].label);
    });
  if (wholeGraph) for (let state = 0; state < graph.size; state++) area.nodeOf(state);
  yield* area.grow(area.states.length + effort);
  if (!cycle) area.violations.add(area.nodeOf(last));
  const found = cycle ? yield* shortLasso(area) : { stem: stemTo(area, (node) => area.violations.has(node)) };
  return {
    stem: found.stem.map((node) => area.states[node]),
    cycle: found.cycle?.map(({ target, label }) => ({ target: area.states[target], label })),
  };
}

/** Each pass expands at least `effort` states beyond the counterexample's own, and tells `onShorter` of any gain. */
export function* shorten(
  graph: StateGraph,
  found: Counterexample,
  effort: number,
  onShorter: (shorter: Counterexample) => void,
): Work {
  for (let pass = 0, best = found; pass < MAX_PASSES; pass++) {
    const before = lengthOf(best);
    const wholeGraph = pass === 0 && graph.size <= WHOLE_GRAPH_STATES;
    best = yield* improve(graph, best, Math.max(effort, Math.min(WHOLE_GRAPH_STATES, STATES_PER_STEP * before)), wholeGraph);
    if (lengthOf(best) < before) onShorter(best);
    if (lengthOf(best) >= before * (1 - WORTHWHILE_GAIN)) return;
  }
}
