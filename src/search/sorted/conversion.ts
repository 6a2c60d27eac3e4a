// Brings states into the runs of a sorted search: from pages in a former layout, or from an exact store that has run out of memory.
import type { Work } from "../../budget/work.js";
import { type NextState, type SlowPath, successorWordsOf, type VectorLayout } from "../../lts/next-state.js";
import { copyWords } from "../../lts/vectors.js";
import type { Salvage } from "../../store/salvage.js";
import type { Page, Run } from "../../store/sorted/page.js";
import type { BreadthFirst } from "../breadth-first.js";
import type { StateGraph } from "../state-graph.js";
import type { Steps } from "./steps.js";

/** An exact search that cannot go on. */
export interface Handover {
  readonly graph: StateGraph;
  readonly explorer: BreadthFirst;
  readonly salvage: Salvage;
}

/** Some states of an exact store, which have one depth. */
export interface Stretch {
  readonly from: number;
  readonly to: number;
  readonly depth: number;
}

type Converter = NextState & SlowPath<unknown>;

export function* convertPages(steps: Steps, nextState: Converter, former: VectorLayout, pages: readonly Page[]): Work<Run[]> {
  const [formerWords, words] = [former.stateWords, nextState.layout.stateWords];
  const { successors, maxSources } = nextState;
  const stride = successorWordsOf(nextState.layout);
  const converted = new Int32Array(maxSources * (words + 1));
  const gatherer = steps.worker.gather();
  for (const page of pages) {
    for (const records of steps.worker.workspace.read({ words: formerWords, inputs: [[page]] }, maxSources)) {
      const count = records.length / (formerWords + 1);
      nextState.convert(former, records, count, formerWords + 1);
      for (let index = 0; index < count; index++) {
        copyWords(successors, index * stride, converted, index * (words + 1), words);
        converted[index * (words + 1) + words] = records[index * (formerWords + 1) + formerWords];
      }
      gatherer.add(converted, count, words + 1);
    }
    yield;
  }
  return gatherer.finish();
}

/** The states of the levels that the exact search has found in full, in the order found. */
export function stretchesOf({ graph, explorer }: Handover): Stretch[] {
  const { levelEnds } = explorer;
  const stretches: Stretch[] = [];
  let [passed, depth] = [0, 0];
  for (const [first, end] of graph.reached()) {
    for (let from = first; from < end && depth < levelEnds.length; ) {
      const to = Math.min(end, from + levelEnds[depth] - passed);
      stretches.push({ from, to, depth });
      passed += to - from;
      from = to;
      if (passed === levelEnds[depth]) depth++;
    }
  }
  return depth === levelEnds.length ? stretches : [];
}

/** It gives the pool the memory of the records as it passes them, up to the lowest number that is still needed after it. */
export function* convertStretches(
  steps: Steps,
  nextState: Converter,
  { graph, salvage }: Handover,
  stretches: readonly Stretch[],
  lowestAfter: number,
): Work<Run[]> {
  const { set } = graph.expander;
  for (const slab of salvage.below(0)) steps.pool.add(slab);
  const states = new Int32Array(nextState.maxSources * set.readWords);
  const gatherer = steps.worker.gather();
  const lowest = stretches.map(({ from }) => from);
  lowest.push(lowestAfter);
  for (let index = stretches.length - 1; index >= 0; index--) lowest[index] = Math.min(lowest[index], lowest[index + 1]);
  for (const [index, { from, to, depth }] of stretches.entries()) {
    for (let first = from; first < to; first += nextState.maxSources) {
      const count = Math.min(nextState.maxSources, to - first);
      set.read(first, count, states, 0);
      if (graph.layout === nextState.layout) gatherer.add(states, count, set.readWords, depth);
      else {
        nextState.convert(graph.layout, states, count, set.readWords);
        gatherer.add(nextState.successors, count, successorWordsOf(nextState.layout), depth);
      }
      for (const slab of salvage.below(Math.min(first + count, lowest[index + 1]))) steps.pool.add(slab);
      yield;
    }
  }
  return gatherer.finish();
}
