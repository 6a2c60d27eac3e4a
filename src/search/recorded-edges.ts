import { type Expansion, Region, type StateGraph } from "../store/graph.js";
import { withRoom } from "../store/growing.js";

/** How far past a wanted state to look for others to expand with it. */
const LOOK_AHEAD = 96;

/**
 * The edges among the states that can lie on a cycle. Asking for one state's edges also expands the states numbered just
 * after it, so a depth-first search gets the speed of batches, and its second pass expands nothing.
 */
export class RecordedEdges {
  /** For each state: the index of its end, whether it accepts, then its targets, each followed by a label if there are any. */
  pool = new Int32Array(1024);
  /** The words that each edge takes. */
  readonly stride: number;
  expanded = 0;
  /** A state with a violation, once one is met. */
  violation = -1;
  private starts = new Int32Array(1024);
  private top = 1;
  private readonly batch = new Int32Array(LOOK_AHEAD);

  /** `leave` hears of each edge to a state that lies on no cycle. */
  constructor(
    private readonly graph: StateGraph,
    private readonly leave?: (state: number) => void,
  ) {
    this.stride = graph.fair ? 2 : 1;
  }

  get memoryBytes(): number {
    return this.pool.byteLength + this.starts.byteLength;
  }

  /** Where the state's part of `pool` starts. */
  of(state: number): number {
    if (state >= this.starts.length || this.starts[state] === 0) this.expandFrom(state);
    return this.starts[state];
  }

  private expandFrom(first: number): void {
    const { graph, batch } = this;
    const starts = withRoom(this.starts, graph.size);
    this.starts = starts;
    let count = 0;
    for (let state = first, end = Math.min(graph.size, first + LOOK_AHEAD); state < end; state++) {
      if (starts[state] === 0 && graph.regionOf(state) !== Region.outside) batch[count++] = state;
    }
    let expansion = graph.expand(batch, count);
    for (let index = 0; index < expansion.count; index++) {
      const start = this.top;
      this.top += 2;
      this.append(expansion, index);
      while (expansion.status === "partial") {
        expansion = graph.expand(batch, 1);
        this.append(expansion, 0);
      }
      this.pool[start] = this.top;
      this.pool[start + 1] = Number(graph.regionOf(batch[index]) === Region.accepting);
      starts[batch[index]] = start;
    }
    this.expanded += expansion.count;
    if (expansion.status === "violation") this.violation = first;
  }

  private append({ ends, targets, labels }: Expansion, source: number): void {
    const { graph, stride } = this;
    const from = source === 0 ? 0 : ends[source - 1];
    const pool = withRoom(this.pool, this.top + stride * (ends[source] - from));
    this.pool = pool;
    for (let index = from; index < ends[source]; index++) {
      const target = targets[index];
      if (graph.regionOf(target) === Region.outside) {
        this.leave?.(target);
        continue;
      }
      pool[this.top] = target;
      if (stride === 2) pool[this.top + 1] = labels[index];
      this.top += stride;
    }
  }
}
