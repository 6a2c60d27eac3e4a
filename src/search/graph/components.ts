// Strongly connected components in typed arrays. Breadth-first passes follow the order in which the states lie in memory, and are
// several times faster than a depth-first search. So they peel off components while that wastes little, and Tarjan's algorithm
// (1972) takes the rest, which keeps the whole linear.
import type { Work } from "../../budget/work.js";
import { ENTRY_HEADER } from "../edge-table.js";
import { type EdgeSet, type Predecessors, type RecordedGraph, SLICE, type StateSet } from "./recorded-graph.js";

// A state's mark. Between these lie those of the states that are being worked on.
const WAITING = 0;
const FINISHED = 2 ** 31 - 1;
const REACHES_PIVOT = 1;
const MEMBER = 2;

// The words of a stack frame. Each visit to the graph misses the cache, so the frame keeps all that the way back needs.
const CURSOR = 0;
const END = 1;
/** Among the open states, from 1. It serves as the visit number, since only open states are ever compared. */
const POSITION = 2;
const LINK = 3;
const ALL = 4;
const ANY = 5;
const FRAME = 6;

/** No label that is its own bits has all of them. */
const NO_EDGES = -1;

/** Hears of a component with a cycle, and the bits that all the labels within it have and that any has. */
export type Listener = (members: Int32Array, all: number, any: number) => void;

export class Components {
  private readonly marks: Int32Array;
  private readonly open: Int32Array;
  private opened = 0;
  private stack: Int32Array = new Int32Array(0);
  private top = -FRAME;
  private root = 0;

  constructor(
    private readonly graph: RecordedGraph,
    private readonly listener: Listener,
    /** The edges to leave out. */
    private readonly banned?: EdgeSet,
  ) {
    this.open = graph.workspace(0);
    this.marks = graph.workspace(1);
  }

  /** Only for the listener to ask, of the target of an edge from its component. */
  isInside(state: number): boolean {
    return this.marks[state] !== WAITING && this.marks[state] !== FINISHED;
  }

  /** `peeling` is how many visits the breadth-first passes may waste. */
  *visitAll(within: StateSet, peeling: number): Work {
    const { graph, marks } = this;
    for (let state = 0; state < graph.size; state++) marks[state] = within[state] ? WAITING : FINISHED;
    // The reversed edges do not say which are banned.
    if (peeling > 0 && !this.banned) yield* this.peel(yield* graph.predecessors(), peeling);
    for (; this.root < graph.size; yield) this.searchDepthFirst();
    graph.release(this.stack);
  }

  private close(states: Int32Array, from: number, to: number, all: number, any: number): void {
    if (all !== NO_EDGES || any !== 0) this.listener(states.subarray(from, to), all, any);
    for (let member = from; member < to; member++) this.marks[states[member]] = FINISHED;
  }

  /** A pivot's component is what it reaches among the states that reach it. Few others reach the one with the lowest number. */
  private *peel({ bounds, sources }: Predecessors, allowance: number): Work {
    const { graph, marks, open: behind } = this;
    const { size, starts, pool, stride } = graph;
    const ahead = graph.workspace(3);
    let [behindHead, behindTail, aheadHead, aheadTail, all, any, wasted] = [0, 0, 0, 0, NO_EDGES, 0, 0];
    const stepBack = (state: number): void => {
      for (let at = bounds[state], end = bounds[state + 1]; at < end; at++) {
        if (marks[sources[at]] !== WAITING) continue;
        marks[sources[at]] = REACHES_PIVOT;
        behind[behindTail++] = sources[at];
      }
    };
    const stepForth = (state: number): void => {
      for (let at = starts[state] + ENTRY_HEADER, end = pool[starts[state]]; at < end; at += stride) {
        if (!this.isInside(pool[at])) continue;
        const label = stride === 2 ? pool[at + 1] : 0;
        all &= label;
        any |= label;
        if (marks[pool[at]] === MEMBER) continue;
        marks[pool[at]] = MEMBER;
        ahead[aheadTail++] = pool[at];
      }
    };
    const finish = (): void => {
      for (let index = 0; index < behindTail; index++) if (marks[behind[index]] !== MEMBER) marks[behind[index]] = WAITING;
      wasted += behindTail - aheadTail;
      this.close(ahead, 0, aheadTail, all, any);
      behindHead = behindTail = aheadHead = aheadTail = any = 0;
      all = NO_EDGES;
    };
    const advance = (): void => {
      for (let left = SLICE; left > 0 && this.root < size && wasted < allowance; left--) {
        if (behindHead < behindTail) stepBack(behind[behindHead++]);
        else if (aheadHead < aheadTail) stepForth(ahead[aheadHead++]);
        else if (behindTail > 0) finish();
        else if (marks[this.root] === FINISHED) this.root++;
        else {
          behind[behindTail++] = ahead[aheadTail++] = this.root;
          marks[this.root] = MEMBER;
        }
      }
    };
    for (; this.root < size && wasted < allowance; yield) advance();
  }

  private enter(state: number): void {
    const { graph } = this;
    this.top += FRAME;
    const { top } = this;
    if (top === this.stack.length) this.stack = graph.widened(this.stack, 2 * (top + FRAME));
    const { stack } = this;
    this.open[this.opened++] = state;
    stack[top + CURSOR] = graph.starts[state] + ENTRY_HEADER;
    stack[top + END] = graph.pool[graph.starts[state]];
    stack[top + POSITION] = stack[top + LINK] = this.marks[state] = this.opened;
    stack[top + ALL] = NO_EDGES;
    stack[top + ANY] = 0;
  }

  private searchDepthFirst(): void {
    const { marks, banned } = this;
    const { size, pool, stride } = this.graph;
    for (let left = SLICE; left > 0 && this.root < size; left--) {
      const { stack, top } = this;
      if (top < 0) {
        if (marks[this.root] === WAITING) this.enter(this.root);
        else this.root++;
        continue;
      }
      const end = stack[top + END];
      let at = stack[top + CURSOR];
      // An edge to a waiting state is looked at again on the way back. One to an open state stays in its component.
      for (; at < end; at += stride) {
        if (banned?.[at >> 1]) continue;
        if (marks[pool[at]] === WAITING) break;
        const label = stride === 2 ? pool[at + 1] : 0;
        if (marks[pool[at]] !== FINISHED) this.absorb(marks[pool[at]], label, label);
      }
      stack[top + CURSOR] = at;
      if (at < end) this.enter(pool[at]);
      else this.leave();
    }
  }

  private absorb(link: number, all: number, any: number): void {
    const { stack, top } = this;
    if (link < stack[top + LINK]) stack[top + LINK] = link;
    stack[top + ALL] &= all;
    stack[top + ANY] |= any;
  }

  private leave(): void {
    const { stack, top } = this;
    this.top -= FRAME;
    if (stack[top + LINK] < stack[top + POSITION]) this.absorb(stack[top + LINK], stack[top + ALL], stack[top + ANY]);
    else {
      this.close(this.open, stack[top + POSITION] - 1, this.opened, stack[top + ALL], stack[top + ANY]);
      this.opened = stack[top + POSITION] - 1;
    }
  }
}
