// Depth-first search on a lossy table, which can only say whether it has met a state. Cycles take the nested search of
// Courcoubetis, Vardi, Wolper and Yannakakis (1992), which needs no more than that. The stack's states are the only records.
import { seededRandom } from "../promela/codegen/random.js";
import type { CompiledGraph } from "../store/compiled-graph.js";
import { type Expansion, Region } from "../store/graph.js";
import { withRoom } from "../store/growing.js";
import { joined } from "./edge-table.js";
import type { Counterexample, Edge, MainExplorer } from "./explorer.js";
import { nextCounter } from "./nested.js";

// The words of a stack frame. A state's successors are the records from FIRST on.
const STATE = 0;
const COUNTER = 1;
const FIRST = 2;
const COUNT = 3;
const TRIED = 4;
const START = 5;
const FRAME = 6;

export class LossyDive implements MainExplorer {
  found?: Counterexample;
  depth = 0;
  readonly frontier = 1;
  states = 1;
  private stack = new Int32Array(64 * FRAME);
  private top = -FRAME;
  /** By record: the label of the edge that led to it. */
  private labels = new Int32Array(64);
  /** The frame of the accepting state whose second search is running. */
  private seed = -1;
  private started = false;
  private readonly single = new Int32Array(1);
  private readonly random: (bound: number) => number;

  /** `order` 0 tries moves in SPIN's order, 1 in reverse, and any other number in an order of its own. */
  constructor(
    private readonly graph: CompiledGraph,
    private readonly order: number,
  ) {
    graph.filters = false;
    this.random = seededRandom(order);
  }

  get finished(): boolean {
    return this.found !== undefined || (this.started && this.top < 0);
  }

  get memoryBytes(): number {
    return this.stack.byteLength + this.labels.byteLength;
  }

  advance(states: number): void {
    if (!this.started) this.enter(0, 0);
    this.started = true;
    for (let left = states; left > 0 && !this.finished; left--) {
      if (this.stack[this.top + TRIED] < this.stack[this.top + COUNT]) this.tryNext();
      else this.backtrack();
    }
  }

  private regionOf(state: number): number {
    return this.graph.rules.cycles ? this.graph.regionOf(state) : Region.outside;
  }

  private stemTo(frame: number): number[] {
    return Array.from({ length: frame / FRAME + 1 }, (_, index) => this.stack[index * FRAME + STATE]);
  }

  private enter(state: number, counter: number): void {
    const { graph, single } = this;
    const first = graph.size;
    single[0] = state;
    let expansion: Expansion = graph.expand(single, 1);
    while (expansion.status === "partial") expansion = joined(expansion, graph.expand(single, 1));
    const count = expansion.ends[0];
    if (graph.fair) {
      this.labels = withRoom(this.labels, first + count);
      this.labels.set(expansion.labels.subarray(0, count), first);
    }
    this.top += FRAME;
    const { top } = this;
    const stack = withRoom(this.stack, top + FRAME);
    this.stack = stack;
    stack[top + STATE] = state;
    stack[top + COUNTER] = counter;
    stack[top + FIRST] = first;
    stack[top + COUNT] = count;
    stack[top + TRIED] = 0;
    stack[top + START] = this.order > 1 ? this.random(2 * count) : this.order * (2 * count - 1);
    this.depth = Math.max(this.depth, top / FRAME);
    if (expansion.status === "violation") this.found = { stem: this.stemTo(top) };
  }

  /** A start past the count goes backwards. */
  private successor(frame: number, tried: number): number {
    const { stack } = this;
    const [count, start] = [stack[frame + COUNT], stack[frame + START]];
    return stack[frame + FIRST] + ((start < count ? start + tried : start - tried) % count);
  }

  private accepts(frame: number): boolean {
    return this.stack[frame + COUNTER] === 0 && this.regionOf(this.stack[frame + STATE]) === Region.accepting;
  }

  private tryNext(): void {
    const { graph, stack, top, seed } = this;
    const target = this.successor(top, stack[top + TRIED]++);
    const inside = this.regionOf(target) !== Region.outside;
    const counter = graph.fair && inside ? nextCounter(graph, stack[top + COUNTER], this.accepts(top), this.labels[target]) : 0;
    if (seed < 0) {
      if (!graph.visit(target, 2 * counter)) return;
      if (counter === 0) this.states++;
      this.enter(target, counter);
    } else if (counter === 0 && graph.equal(target, stack[seed + STATE])) this.closeCycle(target);
    else if (inside && graph.visit(target, 2 * counter + 1)) this.enter(target, counter);
  }

  private backtrack(): void {
    const { stack, top } = this;
    if (this.seed < 0 && this.accepts(top)) {
      this.seed = top;
      stack[top + TRIED] = 0;
      return;
    }
    if (this.seed === top) this.seed = -1;
    this.graph.store.truncate(stack[top + FIRST]);
    this.top -= FRAME;
  }

  private closeCycle(last: number): void {
    const { seed, stack, graph } = this;
    const edgeTo = (target: number): Edge => ({ target, label: graph.fair ? this.labels[target] : 0 });
    const cycle = this.stemTo(this.top)
      .slice(seed / FRAME + 1)
      .map(edgeTo);
    this.found = { stem: this.stemTo(seed), cycle: [...cycle, { ...edgeTo(last), target: stack[seed + STATE] }] };
  }
}
