import { Region, type StateGraph } from "../store/graph.js";
import { type Counterexample, type Explorer, stemOf } from "./explorer.js";
import { NestedSearch } from "./nested.js";

const MAX_BATCH = 512;

/**
 * Expands states in batches, in the order of their numbers, so the store is also the queue.
 * Where cycles count, it leaves the states that can lie on one to the nested search.
 */
export class BreadthFirst implements Explorer {
  found?: Counterexample;
  private readonly nested?: NestedSearch;
  private readonly batch = new Int32Array(MAX_BATCH);
  /** Follows what the graph takes at once, since filling in more is wasted. */
  private batchSize = MAX_BATCH;
  private next = 0;
  private nextRoot = 0;
  private level = 0;
  private levelEnd = 1;

  constructor(
    private readonly graph: StateGraph,
    seeksCycles: boolean,
  ) {
    if (seeksCycles) this.nested = new NestedSearch(graph);
  }

  get finished(): boolean {
    const rootsLeft = this.nested !== undefined && (this.nested.busy || this.nextRoot < this.graph.size);
    return this.found !== undefined || (this.next === this.graph.size && !rootsLeft);
  }

  get depth(): number {
    return Math.max(this.level, this.nested?.depth ?? 0);
  }

  get memoryBytes(): number {
    return this.nested?.memoryBytes ?? 0;
  }

  /** The share of the stored states that still wait to be expanded. It stays high while the graph is exploding. */
  get frontier(): number {
    return 1 - (this.next + (this.nested?.expanded ?? 0)) / this.graph.size;
  }

  advance(states: number): void {
    const { nested } = this;
    for (let left = states; left > 0 && !this.finished; ) {
      if (nested?.busy) {
        left -= nested.advance(left);
        this.found = nested.found;
      } else if (nested && this.nextRoot < this.next) {
        while (this.nextRoot < this.next && !nested.busy) nested.start(this.nextRoot++);
      } else left -= this.expandBatch();
    }
  }

  private expandBatch(): number {
    const { graph, batch, nested } = this;
    if (this.next === this.levelEnd) {
      this.level++;
      this.levelEnd = graph.size;
    }
    const first = this.next;
    const end = Math.min(this.levelEnd, first + this.batchSize);
    let count = 0;
    for (let state = first; state < end; state++) if (!nested || graph.regionOf(state) === Region.outside) batch[count++] = state;
    if (count === 0) {
      this.next = end;
      return 1;
    }
    const { count: done, status } = graph.expand(batch, count);
    if (status === "violation") this.found = { stem: stemOf(graph, batch[0]) };
    if (status === "partial") return Number.POSITIVE_INFINITY;
    this.batchSize = done < count ? done : Math.min(MAX_BATCH, this.batchSize + 8);
    this.next = done === count ? end : batch[done];
    return done;
  }
}
