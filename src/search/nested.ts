// Nested depth-first search after Schwoon and Esparza (2005), with the all-red shortcut of Gaiser and Schwoon (2009).
// Weak fairness is Choueka's counter. It is kept in the search alone, so no state is stored or expanded twice for it.
import type { Budget } from "../budget/budget.js";
import type { EdgeLabels } from "./edge-labels.js";
import type { Edges } from "./edge-table.js";
import { ENTRY_HEADER } from "./edge-table.js";
import type { Edge } from "./explorer.js";

const WHITE = 0;
/** On the stack of the first search. */
const CYAN = 1;
const BLUE = 2;
/** On no accepting cycle, or on the stack of the second search. */
const RED = 3;
const COUNTERS_PER_PAGE = 4;

// The words of a stack frame.
const STATE = 0;
/** 0 while waiting for an accepting state, then one more than the pid whose move is due. */
const COUNTER = 1;
const CURSOR = 2;
const END = 3;
const FLAGS = 4;
const FRAME = 5;

const ACCEPTS = 1;
const ALL_RED = 2;
const SECOND_SEARCH = 4;
const SEED = 8;
/** Following a recorded edge costs about this share of an expansion. */
const EDGES_PER_STATE = 4;

/** The counters that have a bit in `Edges.safe`. */
const SHARED_COUNTERS = 8;

/** A call of `advance` with this much work takes about a millisecond. */
export const NESTED_SLICE = 4096;

/** The fairness counter after an edge with this label. `accepts` is about the edge's source, with its counter. */
export function nextCounter(labels: EdgeLabels, counter: number, accepts: boolean, label: number): number {
  return counter > 0 || accepts ? labels.firstNeglected(label, Math.max(0, counter - 1)) + 1 : 0;
}

export class NestedSearch {
  /** The root of the current search. */
  root = -1;
  /** The state whose edges must be recorded before it can go on, or -1. */
  wanted = -1;
  private endRoot = 0;
  private pool: Int32Array;
  private starts: Int32Array;
  private safe: Uint8Array;
  private readonly stride: number;
  /** Two bits for each state and counter. */
  private readonly pages: Uint8Array[] = [];
  private stack = new Int32Array(64 * FRAME);
  private top = -FRAME;
  /** The frames of the cycle that it has found. */
  private found?: { readonly first: number; readonly last: number; edges?: Edge[] };

  /**
   * Searches on other threads may share `edges.safe`. Each marks only what it has proved, so none can mislead another.
   * One that works `onDemand` waits for the edges of a state that has no entry. Any other takes it to have none.
   */
  constructor(
    private readonly edges: Edges,
    private readonly labels: EdgeLabels,
    private readonly budget: Budget,
    private readonly onDemand = false,
  ) {
    ({ pool: this.pool, starts: this.starts, safe: this.safe, stride: this.stride } = edges);
  }

  get hasCycle(): boolean {
    return this.found !== undefined;
  }

  /** Its last edge leads to where its first starts. It is built on demand, as it may take more memory than the search did. */
  get cycle(): Edge[] | undefined {
    const { found, stack, pool, stride } = this;
    if (!found || found.edges) return found?.edges;
    const length = (found.last - found.first) / FRAME + 1;
    found.edges = Array.from({ length }, (_, index) => {
      if (index % NESTED_SLICE === NESTED_SLICE - 1) this.budget.check();
      const taken = stack[found.first + index * FRAME + CURSOR] - stride;
      return { target: pool[taken], label: stride === 2 ? pool[taken + 1] : 0 };
    });
    return found.edges;
  }

  get busy(): boolean {
    return !this.found && (this.top >= 0 || this.root + 1 < this.endRoot);
  }

  get memoryBytes(): number {
    return this.pages.reduce((sum, page) => sum + page.length, this.stack.byteLength);
  }

  private colourOf(state: number, counter: number): number {
    if (counter < SHARED_COUNTERS && (this.safe[state] >> counter) & 1) return RED;
    const index = counter >> 2;
    if (index >= this.pages.length || state >= this.pages[index].length) return WHITE;
    return (this.pages[index][state] >> (2 * (counter % COUNTERS_PER_PAGE))) & 3;
  }

  private paint(state: number, counter: number, colour: number): void {
    const index = counter >> 2;
    while (this.pages.length <= index) this.pages.push(new Uint8Array(0));
    if (state >= this.pages[index].length) this.pages[index] = this.budget.withRoom(this.pages[index], state + 1);
    const page = this.pages[index];
    const shift = 2 * (counter % COUNTERS_PER_PAGE);
    page[state] = (page[state] & ~(3 << shift)) | (colour << shift);
  }

  /** It must not be busy. */
  addRoots(from: number, to: number): void {
    this.root = from - 1;
    this.endRoot = to;
  }

  release(): void {
    for (const values of [this.stack, ...this.pages]) this.budget.releaseArray(values);
  }

  private waitsFor(state: number): boolean {
    if (this.onDemand && this.starts[state] === 0) this.wanted = state;
    return this.wanted >= 0;
  }

  private enter(state: number, counter: number, colour: number): void {
    const start = this.starts[state];
    const { pool } = this;
    this.paint(state, counter, colour);
    this.top += FRAME;
    const { top } = this;
    if (top + FRAME > this.stack.length) this.stack = this.budget.withRoom(this.stack, top + FRAME);
    const { stack } = this;
    stack[top + STATE] = state;
    stack[top + COUNTER] = counter;
    stack[top + CURSOR] = start + ENTRY_HEADER;
    stack[top + END] = pool[start];
    stack[top + FLAGS] = (counter === 0 && pool[start + 1] ? ACCEPTS : 0) | (colour === RED ? SECOND_SEARCH : ALL_RED);
  }

  /** Returns the work done, in states. */
  advance(states: number): number {
    ({ pool: this.pool, starts: this.starts, safe: this.safe } = this.edges);
    const { labels, pool, starts, stride } = this;
    const most = states * EDGES_PER_STATE;
    this.wanted = -1;
    let followed = 0;
    for (; followed < most; followed++) {
      const { stack, top } = this;
      if (top < 0) {
        if (!this.busy || this.waitsFor(this.root + 1)) break;
        if (starts[++this.root] !== 0 && this.colourOf(this.root, 0) === WHITE) this.enter(this.root, 0, CYAN);
        continue;
      }
      const cursor = stack[top + CURSOR];
      if (cursor === stack[top + END]) {
        this.backtrack();
        continue;
      }
      const target = pool[cursor];
      if (this.waitsFor(target)) break;
      stack[top + CURSOR] = cursor + stride;
      const flags = stack[top + FLAGS];
      const counter = stride === 2 ? nextCounter(labels, stack[top + COUNTER], (flags & ACCEPTS) !== 0, pool[cursor + 1]) : 0;
      const colour = this.colourOf(target, counter);
      if (colour === RED) continue;
      if (colour === WHITE) this.enter(target, counter, CYAN);
      else if (colour === CYAN && (flags & (ACCEPTS | SECOND_SEARCH) || (counter === 0 && pool[starts[target] + 1] === 1))) {
        this.closeCycle(target, counter);
      } else if (flags & SECOND_SEARCH) this.enter(target, counter, RED);
      else stack[top + FLAGS] = flags & ~ALL_RED;
    }
    return 1 + Math.floor(followed / EDGES_PER_STATE);
  }

  private backtrack(): void {
    const { stack, top } = this;
    const flags = stack[top + FLAGS];
    if ((flags & (ACCEPTS | ALL_RED | SECOND_SEARCH)) === ACCEPTS) {
      stack[top + CURSOR] = this.starts[stack[top + STATE]] + ENTRY_HEADER;
      stack[top + FLAGS] = ACCEPTS | SECOND_SEARCH | SEED;
      return;
    }
    const red = (flags & (ALL_RED | SECOND_SEARCH)) !== 0;
    this.paint(stack[top + STATE], stack[top + COUNTER], red ? RED : BLUE);
    // Within a second search, a state may still lead to one on the stack.
    const proved = (flags & (ALL_RED | SEED)) !== 0;
    if (proved && stack[top + COUNTER] < SHARED_COUNTERS) this.safe[stack[top + STATE]] |= 1 << stack[top + COUNTER];
    this.top -= FRAME;
    if (!red && this.top >= 0) stack[this.top + FLAGS] &= ~ALL_RED;
  }

  private closeCycle(state: number, counter: number): void {
    const { stack } = this;
    let first = this.top;
    while (stack[first + STATE] !== state || stack[first + COUNTER] !== counter) first -= FRAME;
    this.found = { first, last: this.top };
    this.top = -FRAME;
  }
}
