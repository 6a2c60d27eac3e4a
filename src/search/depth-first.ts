// Depth-first search on an exact store, in the model's order. It reaches each state by the first path that it tries.

import type { Work } from "../budget/work.js";
import type { Counterexample, Explorer } from "./explorer.js";
import type { StateGraph } from "./state-graph.js";

/** The states to expand between two yields. */
const SLICE = 64;
/** On the stack of waiting states, it lies under the successors of each state of the path. */
const BACKTRACK = -1;

/** Its graph must have one thread. */
export class DepthFirst implements Explorer {
  depth = 0;
  private waiting = new Int32Array(0);
  private top = 0;
  private path = new Int32Array(0);
  private length = 0;
  private expanded = new Uint8Array(0);

  /** Successors of a higher `rank` are tried first. */
  constructor(
    private readonly graph: StateGraph,
    private readonly rank: (state: number) => number,
  ) {
    graph.currentStem = () => this.stem;
  }

  get memoryBytes(): number {
    return this.waiting.byteLength + this.path.byteLength + this.expanded.length;
  }

  private get stem(): number[] {
    return Array.from(this.path.subarray(0, this.length));
  }

  private push(state: number): void {
    this.waiting = this.graph.budget.withRoom(this.waiting, this.top + 1);
    this.waiting[this.top++] = state;
  }

  *run(): Work<Counterexample | undefined> {
    const { graph } = this;
    const batch = new Int32Array(1);
    for (let state = graph.initialStates - 1; state >= 0; state--) this.push(state);
    for (let count = 1; this.top > 0; ) {
      const state = this.waiting[--this.top];
      if (state === BACKTRACK) this.length--;
      this.expanded = graph.budget.withRoom(this.expanded, graph.size);
      if (state === BACKTRACK || this.expanded[state]) continue;
      this.expanded[state] = 1;
      this.depth = Math.max(this.depth, this.length);
      this.path = graph.budget.withRoom(this.path, this.length + 1);
      this.path[this.length++] = state;
      batch[0] = state;
      const quick = graph.expand(batch, 1);
      const expansion = quick ?? (yield* graph.resolve(state, "all"));
      if (!expansion) return { stem: this.stem };
      this.push(BACKTRACK);
      const targets = expansion.targets.subarray(0, expansion.ends[0]).filter((target) => !this.expanded[target]);
      const ranked = Array.from(targets, (target) => ({ target, rank: targets.length > 1 ? this.rank(target) : 0 }));
      for (const { target } of ranked.reverse().sort((first, second) => first.rank - second.rank)) this.push(target);
      if (!quick || count++ % SLICE === 0) yield SLICE;
    }
    return undefined;
  }
}
