// The edges that a search has recorded, and the linear passes over them. Each pass yields often, so that it can be stopped.
import type { Budget } from "../../budget/budget.js";
import type { Work } from "../../budget/work.js";
import { inSlices } from "../../budget/work.js";
import { Fairness } from "../../lts/fairness.js";
import type { EdgeLabels } from "../edge-labels.js";
import { ENTRY_HEADER } from "../edge-table.js";
import type { Edge } from "../explorer.js";
import type { StateGraph } from "../state-graph.js";

export const SLICE = 2 ** 16;

/** Passes in memory order give up after this many, or once they have tested this many times the graph's states. That keeps labelling linear. */
const PASSES = { most: 16, tests: 4 };

/** A 1 or a 0 for each state. Numbers that no state has may have either. */
export type StateSet = Uint8Array;

/** A 1 or a 0 for each edge of a graph with labels, at half of its position in the pool. */
export type EdgeSet = Uint8Array;

export interface Predecessors {
  /** Those of a state lie from its bound up to the next state's. */
  readonly bounds: Int32Array;
  readonly sources: Int32Array;
}

export class RecordedGraph {
  /** Above the number of every state. */
  readonly size: number;
  readonly starts: Int32Array;
  readonly pool: Int32Array;
  readonly stride: number;
  readonly labels: EdgeLabels;
  readonly initialStates: number;
  private readonly budget: Budget;
  readonly fairness: Fairness;
  /** What the passes have taken. */
  memoryBytes = 0;
  private reversed?: Predecessors;
  private readonly workspaces: Int32Array[] = [];

  constructor({ edges, size, labels, initialStates, budget, system }: StateGraph) {
    if (!edges) throw new Error("the search has recorded no edges");
    ({ starts: this.starts, pool: this.pool, stride: this.stride } = edges);
    this.size = size;
    this.labels = labels;
    this.initialStates = initialStates;
    this.budget = budget;
    this.fairness = system.fairness ?? new Fairness();
  }

  private allocate(bytes: number): ArrayBuffer {
    const buffer = this.budget.allocate(bytes, () => new ArrayBuffer(bytes));
    this.memoryBytes += bytes;
    return buffer;
  }

  newSet(): StateSet {
    return new Uint8Array(this.allocate(this.size));
  }

  newEdgeSet(): EdgeSet {
    return new Uint8Array(this.allocate(Math.ceil(this.pool.length / 2)));
  }

  /** For an array of its making that the caller no longer holds. */
  release({ byteLength }: StateSet | Int32Array): void {
    this.memoryBytes -= byteLength;
    this.budget.release(byteLength);
  }

  widened(words: Int32Array, count: number): Int32Array {
    const wider = this.newWords(count);
    wider.set(words);
    this.release(words);
    return wider;
  }

  private newWords(count: number = this.size): Int32Array {
    return new Int32Array(this.allocate(4 * count));
  }

  /** A word for each state, left as the last pass that asked for this index left it. */
  workspace(index: number): Int32Array {
    this.workspaces[index] ??= this.newWords();
    return this.workspaces[index];
  }

  *setOf(test: (state: number) => number): Work<StateSet> {
    const set = this.newSet();
    yield* inSlices(this.size, SLICE, (from, to) => {
      for (let state = from; state < to; state++) set[state] = test(state);
    });
    return set;
  }

  edgesOf(state: number, banned?: EdgeSet): Edge[] {
    const { pool, starts, stride } = this;
    const edges: Edge[] = [];
    for (let at = starts[state] + ENTRY_HEADER; at < pool[starts[state]]; at += stride)
      if (!banned?.[at >> 1]) edges.push({ target: pool[at], label: stride === 2 ? pool[at + 1] : 0 });
    return edges;
  }

  /** 1 if the state has an edge into the set. */
  leadsInto(state: number, set: StateSet): number {
    const { pool, stride } = this;
    const start = this.starts[state];
    for (let at = start + ENTRY_HEADER, end = pool[start]; at < end; at += stride) if (set[pool[at]]) return 1;
    return 0;
  }

  *predecessors(): Work<Predecessors> {
    if (this.reversed) return this.reversed;
    const { size, starts, pool, stride } = this;
    const bounds = this.newWords(size + 1);
    yield* inSlices(size, SLICE, (from, to) => {
      for (let state = from; state < to; state++) {
        for (let at = starts[state] + ENTRY_HEADER, end = pool[starts[state]]; at < end; at += stride) bounds[pool[at]]++;
      }
    });
    yield* inSlices(size, SLICE, (from, to) => {
      for (let state = from; state < to; state++) bounds[state + 1] += bounds[state];
    });
    const sources = this.newWords(bounds[size]);
    yield* inSlices(size, SLICE, (from, to) => {
      for (let state = from; state < to; state++) {
        for (let at = starts[state] + ENTRY_HEADER, end = pool[starts[state]]; at < end; at += stride)
          sources[--bounds[pool[at]]] = state;
      }
    });
    this.reversed = { bounds, sources };
    return this.reversed;
  }

  /** Visits the source of every edge into a seed. Each source for which `visit` gives true becomes a seed, and must do so only once. */
  private *spreadBackwards(isSeed: (state: number) => boolean, visit: (source: number) => boolean): Work {
    const { bounds, sources } = yield* this.predecessors();
    const queue = this.workspace(0);
    let [head, tail] = [0, 0];
    yield* inSlices(this.size, SLICE, (from, to) => {
      for (let state = from; state < to; state++) if (isSeed(state)) queue[tail++] = state;
    });
    const advance = (limit: number): void => {
      for (; head < tail && head < limit; head++) {
        for (let at = bounds[queue[head]], end = bounds[queue[head] + 1]; at < end; at++)
          if (visit(sources[at])) queue[tail++] = sources[at];
      }
    };
    for (; head < tail; yield) advance(head + SLICE);
  }

  /**
   * Flips each state whose value is `open` if its having an edge into the set says otherwise, newest first. Returns whether it reached
   * the fixed point. Most edges lead to newer states, so a few passes in memory order usually do, and spare reversing the edges.
   */
  private *settle(set: StateSet, open: number, through?: StateSet): Work<boolean> {
    const { size } = this;
    let [tests, flips] = [0, 1];
    const pass = (from: number, to: number): void => {
      for (let state = size - 1 - from; state >= size - to; state--) {
        if (set[state] !== open || (through !== undefined && through[state] === 0)) continue;
        tests++;
        if (this.leadsInto(state, set) === open) continue;
        set[state] = 1 - open;
        flips++;
      }
    };
    for (let passes = 0; flips > 0; passes++) {
      if (passes === PASSES.most || tests > PASSES.tests * size) return false;
      flips = 0;
      yield* inSlices(size, SLICE, pass);
    }
    return true;
  }

  /** Adds to `set` the states that have a path to it, all of whose earlier states are in `through`. */
  *addReaching(set: StateSet, through?: StateSet): Work<StateSet> {
    if (yield* this.settle(set, 0, through)) return set;
    yield* this.spreadBackwards(
      (state) => set[state] === 1,
      (source) => {
        if (set[source] === 1 || (through !== undefined && through[source] === 0)) return false;
        set[source] = 1;
        return true;
      },
    );
    return set;
  }

  /** The states that have an infinite path within a set. */
  *stayingIn(given: StateSet): Work<StateSet> {
    const { starts, pool, stride } = this;
    const within = this.newSet();
    within.set(given);
    if (yield* this.settle(within, 1)) return within;
    const exits = this.workspace(1);
    const staying = yield* this.setOf((state) => {
      exits[state] = 0;
      if (within[state] === 0) return 0;
      for (let at = starts[state] + ENTRY_HEADER, end = pool[starts[state]]; at < end; at += stride)
        exits[state] += within[pool[at]];
      return Math.min(1, exits[state]);
    });
    yield* this.spreadBackwards(
      (state) => within[state] > staying[state],
      (source) => {
        if (staying[source] === 0 || --exits[source] > 0) return false;
        staying[source] = 0;
        return true;
      },
    );
    this.release(within);
    return staying;
  }

  /** About `count` states of a set: those that are nearest to one of them. */
  nearest(from: number, within: StateSet, count: number): StateSet {
    const near = this.newSet();
    const queue = [from];
    near[from] = 1;
    for (let head = 0; head < queue.length && queue.length < count; head++) {
      for (const { target } of this.edgesOf(queue[head])) {
        if (within[target] === 0 || near[target] === 1) continue;
        near[target] = 1;
        queue.push(target);
      }
    }
    return near;
  }

  /** The shortest path of at least one edge that ends with a wanted one, and has only `allowed` states between. There must be one. */
  *shortestPath(
    from: number,
    wanted: (target: number, label: number) => boolean,
    allowed: (state: number) => boolean,
    banned?: EdgeSet,
  ): Work<Edge[]> {
    const { starts, pool, stride } = this;
    const [queue, parents] = [this.workspace(0), this.workspace(1).fill(-1)];
    let [head, tail] = [0, 1];
    queue[0] = parents[from] = from;
    const advance = (limit: number): Edge | undefined => {
      for (; head < tail && head < limit; head++) {
        const state = queue[head];
        for (let at = starts[state] + ENTRY_HEADER, end = pool[starts[state]]; at < end; at += stride) {
          if (banned?.[at >> 1]) continue;
          const target = pool[at];
          const label = stride === 2 ? pool[at + 1] : 0;
          if (wanted(target, label)) return { target, label };
          if (parents[target] >= 0 || !allowed(target)) continue;
          parents[target] = state;
          queue[tail++] = target;
        }
      }
      return undefined;
    };
    for (; head < tail; yield) {
      const last = advance(head + SLICE);
      if (!last) continue;
      const path = [last];
      for (let state = queue[head]; state !== from; state = parents[state])
        if (path.push(this.edgesOf(parents[state], banned).filter(({ target }) => target === state)[0]) % SLICE === 0) yield;
      return path.reverse();
    }
    throw new Error("the recorded graph lacks a path that its labelling promised");
  }
}
