import { Region, type StateGraph } from "../store/graph.js";
import { type EdgeTable, EdgeWriter, edgeBytes, emptied, joined } from "./edge-table.js";
import type { Counterexample } from "./explorer.js";
import { type EdgeSource, NestedSearch } from "./nested.js";

/** How far past a wanted state to look for others to expand with it. */
const LOOK_AHEAD = 96;

/**
 * Edges on demand. Asking for one state's also expands the states numbered just after it, so a depth-first search
 * gets the speed of batches, and its second pass expands nothing.
 */
export class RecordedEdges implements EdgeSource {
  readonly nested: NestedSearch;
  readonly fair: boolean;
  expanded = 0;
  violation = -1;
  private readonly writer: EdgeWriter;
  private readonly batch = new Int32Array(LOOK_AHEAD);

  /** `leave` hears of each edge to a state that lies on no cycle. */
  constructor(
    private readonly graph: StateGraph,
    readonly table: EdgeTable,
    leave?: (state: number) => void,
  ) {
    this.fair = graph.fair;
    this.writer = new EdgeWriter(emptied(table), graph.fair, leave);
    this.nested = new NestedSearch(this);
  }

  get memoryBytes(): number {
    return edgeBytes(this.table) + this.nested.memoryBytes;
  }

  /** What the nested search has come upon. */
  get found(): Counterexample | undefined {
    const { cycle } = this.nested;
    if (cycle) return { stem: this.graph.stemOf(cycle[cycle.length - 1].target), cycle };
    return this.violation >= 0 ? { stem: this.graph.stemOf(this.violation) } : undefined;
  }

  firstNeglected(label: number, pid: number): number {
    return this.graph.firstNeglected(label, pid);
  }

  of(state: number): number {
    if (!this.table.starts[state]) this.expandFrom(state);
    return this.table.starts[state];
  }

  private expandFrom(first: number): void {
    const { graph, batch } = this;
    const { starts } = this.table;
    let count = 0;
    for (let state = first, end = Math.min(graph.size, first + LOOK_AHEAD); state < end; state++) {
      if (!starts[state] && graph.regionOf(state) !== Region.outside) batch[count++] = state;
    }
    let expansion = graph.expand(batch, count);
    while (expansion.status === "partial") expansion = joined(expansion, graph.expand(batch, 1));
    for (let index = 0; index < expansion.count; index++)
      this.writer.record(batch[index], graph.regionOf(batch[index]), expansion, index);
    this.expanded += expansion.count;
    if (expansion.status === "violation") this.violation = first;
  }
}
