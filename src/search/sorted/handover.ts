// Brings the states of an exact store that has run out of memory into the runs of a sorted search.
import type { Work } from "../../budget/work.js";
import { successorWordsOf } from "../../lts/next-state.js";
import { copyWords } from "../../lts/vectors.js";
import type { Salvage } from "../../store/salvage.js";
import { type Run, statesIn } from "../../store/sorted/page.js";
import type { BreadthFirst } from "../breadth-first.js";
import type { StateGraph } from "../state-graph.js";
import type { Converter } from "./conversion.js";
import type { Item } from "./items.js";
import { united } from "./merging.js";
import { addLevel, pagesOf, type Standing } from "./standing.js";
import type { Steps } from "./steps.js";

/** No less than what a record takes while it is sorted. */
const SORTED_WORDS = { perWord: 1.25, more: 5 };

/** An exact search that cannot go on. */
export interface Handover {
  readonly graph: StateGraph;
  readonly explorer: BreadthFirst;
  readonly salvage: Salvage;
}

/** Some states of an exact store, which have one depth. */
interface Stretch {
  readonly from: number;
  readonly to: number;
  readonly depth: number;
}

/** The states of the levels that the exact search has found in full, in the order found. */
function stretchesOf({ graph, explorer }: Handover): Stretch[] {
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

/** Makes runs of an exact store's states. The main thread reads those, and all threads sort them. */
class StretchSorter {
  /** An item takes so many records as fit in the room for sorting. */
  private readonly itemWords: number;
  readonly records: Int32Array;
  private filled = 0;

  constructor(
    private readonly steps: Steps,
    private readonly nextState: Converter,
    private readonly handover: Handover,
  ) {
    const recordWords = nextState.layout.stateWords + 1;
    this.itemWords =
      recordWords * Math.ceil(steps.sizes.sortBytes / 4 / (SORTED_WORDS.perWord * recordWords + SORTED_WORDS.more));
    const bytes = 4 * (steps.threads * this.itemWords + nextState.maxSources * recordWords);
    this.records = new Int32Array(handover.graph.budget.allocate(bytes, () => new SharedArrayBuffer(bytes)));
  }

  private append(states: Int32Array, count: number, stride: number, depth: number): void {
    const { records } = this;
    const words = this.nextState.layout.stateWords;
    for (let at = 0; at < count * stride; at += stride, this.filled += words + 1) {
      copyWords(states, at, records, this.filled, words);
      records[this.filled + words] = depth;
    }
  }

  private *sort(end: number): Work<Run[]> {
    const { records, itemWords } = this;
    const items: Item[] = [];
    for (let at = 0; at < end; at += itemWords)
      items.push({ kind: "sort", records: records.subarray(at, Math.min(end, at + itemWords)) });
    const results = yield* this.steps.run(items);
    records.copyWithin(0, end, this.filled);
    this.filled -= end;
    return results.flatMap(({ runs }) => runs);
  }

  /** It gives the pool the memory of the store's records as it passes them, up to the lowest number that is still needed after it. */
  *runsOf(stretches: readonly Stretch[], lowestAfter: number): Work<Run[]> {
    const { steps, nextState } = this;
    const { graph, salvage } = this.handover;
    const { set } = graph.expander;
    const { layout, maxSources } = nextState;
    const states = new Int32Array(maxSources * set.readWords);
    const stepWords = steps.threads * this.itemWords;
    const runs: Run[] = [];
    const lowest = [...stretches.map(({ from }) => from), lowestAfter];
    for (let index = stretches.length - 1; index >= 0; index--) lowest[index] = Math.min(lowest[index], lowest[index + 1]);
    for (const [index, { from, to, depth }] of stretches.entries()) {
      for (let first = from; first < to; first += maxSources) {
        const count = Math.min(maxSources, to - first);
        set.read(first, count, states, 0);
        if (graph.layout === layout) this.append(states, count, set.readWords, depth);
        else {
          nextState.convert(graph.layout, states, count, set.readWords);
          this.append(nextState.successors, count, successorWordsOf(layout), depth);
        }
        for (const slab of salvage.below(Math.min(first + count, lowest[index + 1]))) steps.pool.add(slab);
        while (this.filled >= stepWords) runs.push(...(yield* this.sort(stepWords)));
        yield;
      }
    }
    return [...runs, ...(yield* this.sort(this.filled))];
  }
}

/** Gives the standing the levels that the exact search has found in full, if it knows them, and the pool all of its memory. */
export function* takeOver(standing: Standing, steps: Steps, nextState: Converter, handover: Handover): Work {
  const stretches = stretchesOf(handover);
  const addRest = (): void => {
    for (const slab of handover.salvage.rest()) steps.pool.add(slab);
  };
  if (stretches.length === 0) return addRest();
  const { levelEnds, levelStartTransitions } = handover.explorer;
  for (const [depth, end] of levelEnds.entries()) addLevel(standing, end - (levelEnds[depth - 1] ?? 0));
  standing.transitions = levelStartTransitions;
  const latest = stretches.splice(stretches.findIndex(({ depth }) => depth === standing.depth));
  const lowest = latest.reduce((least, { from }) => Math.min(least, from), Number.POSITIVE_INFINITY);
  const sorter = new StretchSorter(steps, nextState, handover);
  const visited = yield* sorter.runsOf(stretches, lowest);
  const frontier = yield* sorter.runsOf(latest, Number.POSITIVE_INFINITY);
  addRest();
  steps.pool.add({ buffer: sorter.records.buffer, offset: 0, bytes: sorter.records.byteLength });
  standing.visited = [yield* united(steps, visited, nextState.layout.stateWords)];
  standing.frontier = yield* united(steps, frontier, nextState.layout.stateWords);
  if (statesIn(pagesOf(standing)) !== standing.states) throw new Error("the handover has lost a state");
}
