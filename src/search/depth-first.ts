import { Region, type StateGraph } from "../store/graph.js";
import { withRoom } from "../store/growing.js";
import type { EdgeTable } from "./edge-table.js";
import type { Counterexample, Explorer } from "./explorer.js";
import type { NestedSearch } from "./nested.js";
import { RecordedEdges } from "./recorded-edges.js";

/** Dives in SPIN's order, to reach the deep errors of a graph that is too large to finish. */
export class DepthFirst implements Explorer {
  found?: Counterexample;
  depth = 0;
  private readonly edges?: RecordedEdges;
  private readonly nested?: NestedSearch;
  private readonly single = new Int32Array(1);
  private expanded = new Uint8Array(1);
  /** Pairs of a state and its depth. */
  private stack = new Int32Array(2);
  private top = 2;

  constructor(
    private readonly graph: StateGraph,
    /** With it, it seeks cycles. */
    table?: EdgeTable,
  ) {
    this.edges = table && new RecordedEdges(graph, table, (state) => this.push(state, this.depth));
    this.nested = this.edges?.nested;
  }

  get finished(): boolean {
    return this.found !== undefined || (this.top === 0 && !this.nested?.busy);
  }

  get memoryBytes(): number {
    return this.expanded.byteLength + this.stack.byteLength + (this.edges?.memoryBytes ?? 0);
  }

  private push(state: number, depth: number): void {
    if (state < this.expanded.length && this.expanded[state]) return;
    this.stack = withRoom(this.stack, this.top + 2);
    this.stack[this.top++] = state;
    this.stack[this.top++] = depth;
  }

  advance(states: number): void {
    const { nested } = this;
    for (let left = states; left > 0 && !this.finished; ) {
      if (nested?.busy) {
        left -= nested.advance(left);
        this.found = this.edges?.found;
      } else left -= this.visitNext();
    }
  }

  private visitNext(): number {
    const { graph, nested } = this;
    const depth = this.stack[--this.top];
    const state = this.stack[--this.top];
    this.expanded = withRoom(this.expanded, graph.size);
    if (this.expanded[state]) return 0;
    if (nested && graph.regionOf(state) !== Region.outside) {
      nested.start(state);
      return 1;
    }
    this.depth = Math.max(this.depth, depth);
    this.single[0] = state;
    const { ends, targets, status } = graph.expand(this.single, 1);
    if (status === "violation") this.found = { stem: graph.stemOf(state) };
    if (status === "partial") this.push(state, depth);
    else this.expanded[state] = 1;
    for (let index = ends[0] - 1; index >= 0; index--) this.push(targets[index], depth + 1);
    return status === "partial" ? Number.POSITIVE_INFINITY : 1;
  }
}
