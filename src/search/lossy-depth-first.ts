// Depth-first search on a lossy table, which can only say whether it has met a state. Cycles take the nested search of
// Courcoubetis, Vardi, Wolper and Yannakakis (1992), which needs no more than that. The stack's states are the only records.

import type { Work } from "../budget/work.js";
import { Region } from "../lts/next-state.js";
import { seededRandom } from "../lts/random.js";
import type { Expansion } from "./edge-table.js";
import type { Counterexample, Edge, Explorer } from "./explorer.js";
import { nextCounter } from "./nested.js";
import type { StateGraph } from "./state-graph.js";

// The words of a stack frame. A state's successors are the records from FIRST on.
const STATE = 0;
const COUNTER = 1;
const FIRST = 2;
const COUNT = 3;
const TRIED = 4;
const START = 5;
const FRAME = 6;

/**
 * The counter of a plain search, which starts a nested one that stays inside the region at each accepting state. One nested
 * search over all states would be led out and back in, and its second search would then hide cycles that are still on the stack.
 */
const PLAIN = -1;

/** The moves to try between two yields. */
const SLICE = 256;

/** Its graph must append. */
export class LossyDepthFirst implements Explorer {
  depth = 0;
  states = 0;
  private found?: Counterexample;
  private stack = new Int32Array(64 * FRAME);
  private top = -FRAME;
  /** By record: the label of the edge that led to it. */
  private labels = new Int32Array(64);
  /** The frame of the accepting state whose second search is running. */
  private seed = -1;
  /** A state to enter that needs the slow path, with its counter; or the table, which needs room. */
  private blocked?: readonly [state: number, counter: number] | "table";
  private readonly single = new Int32Array(1);
  private readonly random: (bound: number) => number;
  private readonly firstCounter: number;

  /** `order` 0 tries moves in the model's order, 1 in reverse, and any other number in an order of its own. */
  constructor(
    private readonly graph: StateGraph,
    private readonly order: number,
  ) {
    this.random = seededRandom(order);
    this.firstCounter = graph.layout.hasRegions && !graph.system.hasSeparateRegions ? PLAIN : 0;
  }

  get memoryBytes(): number {
    return this.stack.byteLength + this.labels.byteLength;
  }

  *run(): Work<Counterexample | undefined> {
    const { graph } = this;
    for (let initial = 0; !this.found; ) {
      const { blocked } = this;
      this.blocked = undefined;
      if (blocked === "table") yield* graph.makeRoom();
      else if (blocked) {
        const expansion = yield* graph.resolve(blocked[0], "all");
        if (!expansion) return { stem: [...this.stemTo(this.top), blocked[0]] };
        this.push(...blocked, expansion);
      } else if (this.top >= 0) yield this.advance();
      else if (initial === graph.initialStates) break;
      else if (this.enterIfNew(initial, this.firstCounter, false)) initial++;
    }
    return this.found;
  }

  private advance(): number {
    let tried = 0;
    for (; tried < SLICE && this.top >= 0 && !this.blocked && !this.found; tried++) {
      if (this.stack[this.top + TRIED] < this.stack[this.top + COUNT]) this.tryNext();
      else this.backtrack();
    }
    return tried;
  }

  private stemTo(frame: number): number[] {
    return Array.from({ length: frame / FRAME + 1 }, (_, index) => this.stack[index * FRAME + STATE]);
  }

  /** Returns whether it is new, or nothing if the table must have room before it can tell. */
  private visit(state: number, counter: number, isSecondSearch: boolean): boolean | undefined {
    const { graph } = this;
    const name = 2 * (counter - this.firstCounter) + Number(isSecondSearch);
    const isNew = graph.store.records.tableIsFull ? undefined : graph.expander.set.visit(state, name);
    if (isNew === undefined) this.blocked = "table";
    if (isNew && name === 0) this.states++;
    return isNew;
  }

  /** Returns false if it must be tried again. */
  private enterIfNew(state: number, counter: number, isSecondSearch: boolean): boolean {
    const { graph, single } = this;
    const isNew = this.visit(state, counter, isSecondSearch);
    if (!isNew) return isNew === false;
    single[0] = state;
    const expansion = graph.expand(single, 1);
    if (expansion) this.push(state, counter, expansion);
    else this.blocked = [state, counter];
    return true;
  }

  private push(state: number, counter: number, expansion: Expansion): void {
    const { graph } = this;
    const count = expansion.ends[0];
    const first = graph.size - count;
    if (graph.hasLabels) {
      this.labels = graph.budget.withRoom(this.labels, first + count);
      this.labels.set(expansion.labels.subarray(0, count), first);
    }
    this.top += FRAME;
    const { top } = this;
    const stack = graph.budget.withRoom(this.stack, top + FRAME);
    this.stack = stack;
    stack[top + STATE] = state;
    stack[top + COUNTER] = counter;
    stack[top + FIRST] = first;
    stack[top + COUNT] = count;
    stack[top + TRIED] = 0;
    stack[top + START] = this.order > 1 ? this.random(2 * count) : this.order * (2 * count - 1);
    this.depth = Math.max(this.depth, top / FRAME);
  }

  /** A start past the count goes backwards. */
  private successor(frame: number, tried: number): number {
    const { stack } = this;
    const [count, start] = [stack[frame + COUNT], stack[frame + START]];
    return stack[frame + FIRST] + ((start < count ? start + tried : start - tried) % count);
  }

  private accepts(frame: number): boolean {
    return this.stack[frame + COUNTER] === 0 && this.graph.regionOf(this.stack[frame + STATE]) === Region.accepting;
  }

  private tryNext(): void {
    const { graph, stack, top, seed } = this;
    const target = this.successor(top, stack[top + TRIED]);
    if (stack[top + COUNTER] === PLAIN) {
      if (this.enterIfNew(target, PLAIN, false)) this.stack[top + TRIED]++;
      return;
    }
    const staysInside = seed >= 0 || this.firstCounter === PLAIN;
    const inside = this.graph.regionOf(target) !== Region.outside;
    const counter =
      graph.hasLabels && inside ? nextCounter(graph.labels, stack[top + COUNTER], this.accepts(top), this.labels[target]) : 0;
    if (seed >= 0 && counter === 0 && graph.expander.set.equal(target, stack[seed + STATE])) this.closeCycle(target);
    // The stack may have been replaced by a longer one.
    else if ((staysInside && !inside) || this.enterIfNew(target, counter, seed >= 0)) this.stack[top + TRIED]++;
  }

  private backtrack(): void {
    const { stack, top } = this;
    if (stack[top + COUNTER] === PLAIN && this.graph.regionOf(stack[top + STATE]) === Region.accepting) {
      const isNew = this.visit(stack[top + STATE], 0, false);
      if (isNew) stack[top + COUNTER] = stack[top + TRIED] = 0;
      if (isNew !== false) return;
    }
    if (this.seed < 0 && this.accepts(top)) {
      this.seed = top;
      stack[top + TRIED] = 0;
      return;
    }
    if (this.seed === top) this.seed = -1;
    this.graph.store.records.truncate(stack[top + FIRST]);
    this.top -= FRAME;
  }

  private closeCycle(last: number): void {
    const { seed, stack, graph } = this;
    const edgeTo = (target: number): Edge => ({ target, label: graph.hasLabels ? this.labels[target] : 0 });
    const cycle = this.stemTo(this.top)
      .slice(seed / FRAME + 1)
      .map(edgeTo);
    this.found = { stem: this.stemTo(seed), cycle: [...cycle, { ...edgeTo(last), target: stack[seed + STATE] }] };
  }
}
