import { Region, type StateGraph } from "../store/graph.js";
import type { EdgeTable } from "./edge-table.js";
import type { Counterexample, MainExplorer } from "./explorer.js";
import type { NestedSearch } from "./nested.js";
import { RecordedEdges } from "./recorded-edges.js";

const MAX_BATCH = 512;

/**
 * Expands states in batches, in the order of their numbers, so the store is also the queue.
 * Where cycles count, it leaves the states that can lie on one to the nested search.
 */
export class BreadthFirst implements MainExplorer {
  found?: Counterexample;
  private readonly edges?: RecordedEdges;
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
    /** With it, it seeks cycles. */
    table?: EdgeTable,
  ) {
    this.edges = table && new RecordedEdges(graph, table);
    this.nested = this.edges?.nested;
  }

  get finished(): boolean {
    const rootsLeft = this.nested !== undefined && (this.nested.busy || this.nextRoot < this.graph.size);
    return this.found !== undefined || (this.next === this.graph.size && !rootsLeft);
  }

  get depth(): number {
    return Math.max(this.level, this.nested?.depth ?? 0);
  }

  get memoryBytes(): number {
    return this.edges?.memoryBytes ?? 0;
  }

  get frontier(): number {
    return 1 - (this.next + (this.edges?.expanded ?? 0)) / this.graph.size;
  }

  advance(states: number): void {
    const { nested } = this;
    for (let left = states; left > 0 && !this.finished; ) {
      if (nested?.busy) {
        left -= nested.advance(left);
        this.found = this.edges?.found;
      } else if (nested && this.nextRoot < this.next) {
        for (; this.nextRoot < this.next && !nested.busy; this.nextRoot++) {
          if (this.graph.regionOf(this.nextRoot) !== Region.outside) nested.start(this.nextRoot);
        }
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
    if (status === "violation") this.found = { stem: graph.stemOf(batch[0]) };
    if (status === "partial") return Number.POSITIVE_INFINITY;
    this.batchSize = done < count ? done : Math.min(MAX_BATCH, this.batchSize + 8);
    this.next = done === count ? end : batch[done];
    return done;
  }
}
