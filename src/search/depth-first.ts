import { Region, type StateGraph } from "../store/graph.js";
import { withRoom } from "../store/growing.js";
import type { EdgeTable } from "./edge-table.js";
import type { Counterexample, Explorer } from "./explorer.js";
import { RecordedEdges } from "./recorded-edges.js";

interface Dive {
  readonly reversed: boolean;
  /** Its bit in `expanded`. */
  readonly bit: number;
  /** Pairs of a state and its depth. */
  stack: Int32Array;
  top: number;
}

/**
 * Dives for the deep errors of a graph that is too large to finish. It takes turns in SPIN's order and in the reverse,
 * since an error that one order takes millions of states to reach, the other often meets at once.
 */
export class DepthFirst implements Explorer {
  found?: Counterexample;
  depth = 0;
  private readonly edges?: RecordedEdges;
  private readonly single = new Int32Array(1);
  private readonly dives: Dive[] = [false, true].map((reversed, index) => ({
    reversed,
    bit: 1 << index,
    stack: new Int32Array(2),
    top: 2,
  }));
  private expanded = new Uint8Array(1);

  constructor(
    private readonly graph: StateGraph,
    /** With it, it seeks cycles. */
    table?: EdgeTable,
  ) {
    const leave = (state: number): void => {
      for (const dive of this.dives) this.push(dive, state, this.depth);
    };
    this.edges = table && new RecordedEdges(graph, table, leave);
  }

  /** Either dive covers the whole graph. */
  get finished(): boolean {
    return this.found !== undefined || (!this.edges?.nested.busy && (this.dives[0].top === 0 || this.dives[1].top === 0));
  }

  get memoryBytes(): number {
    return this.dives.reduce(
      (sum, { stack }) => sum + stack.byteLength,
      this.expanded.byteLength + (this.edges?.memoryBytes ?? 0),
    );
  }

  private push(dive: Dive, state: number, depth: number): void {
    if (state < this.expanded.length && this.expanded[state] & dive.bit) return;
    dive.stack = withRoom(dive.stack, dive.top + 2);
    dive.stack[dive.top++] = state;
    dive.stack[dive.top++] = depth;
  }

  advance(states: number): void {
    const { edges } = this;
    for (const dive of this.dives) {
      for (let left = states / this.dives.length; left > 0 && !this.finished; ) {
        if (edges?.nested.busy) {
          left -= edges.nested.advance(left);
          this.found = edges.found;
        } else left -= this.visitNext(dive);
      }
    }
  }

  private visitNext(dive: Dive): number {
    const { graph, edges } = this;
    const depth = dive.stack[--dive.top];
    const state = dive.stack[--dive.top];
    this.expanded = withRoom(this.expanded, graph.size);
    if (this.expanded[state] & dive.bit) return 0;
    if (edges && graph.regionOf(state) !== Region.outside) {
      edges.nested.start(state);
      return 1;
    }
    this.depth = Math.max(this.depth, depth);
    this.single[0] = state;
    const { ends, targets, status } = graph.expand(this.single, 1);
    if (status === "violation") this.found = { stem: graph.stemOf(state) };
    if (status === "partial") this.push(dive, state, depth);
    else this.expanded[state] |= dive.bit;
    const count = ends[0];
    for (let index = 0; index < count; index++) this.push(dive, targets[dive.reversed ? index : count - 1 - index], depth + 1);
    return status === "partial" ? Number.POSITIVE_INFINITY : 1;
  }
}
