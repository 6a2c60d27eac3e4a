// Nested depth-first search after Schwoon and Esparza (2005), with the all-red shortcut of Gaiser and Schwoon (2009).
// Weak fairness is Choueka's counter. It lives in the search alone, so no state is stored or expanded twice for it.
import { Region, type StateGraph } from "../store/graph.js";
import { withRoom } from "../store/growing.js";
import { type Counterexample, type Edge, stemOf } from "./explorer.js";
import { RecordedEdges } from "./recorded-edges.js";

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
/** Following a recorded edge costs about this share of an expansion. */
const EDGES_PER_STATE = 4;

export class NestedSearch {
  found?: Counterexample;
  depth = 0;
  private readonly edges: RecordedEdges;
  /** Two bits for each state and counter. */
  private readonly pages: Uint8Array[] = [];
  private stack = new Int32Array(64 * FRAME);
  private top = -FRAME;

  constructor(
    private readonly graph: StateGraph,
    leave?: (state: number) => void,
  ) {
    this.edges = new RecordedEdges(graph, leave);
  }

  get busy(): boolean {
    return this.top >= 0;
  }

  get expanded(): number {
    return this.edges.expanded;
  }

  get memoryBytes(): number {
    return this.pages.reduce((sum, page) => sum + page.length, this.edges.memoryBytes + this.stack.byteLength);
  }

  private colourOf(state: number, counter: number): number {
    const index = counter >> 2;
    if (index >= this.pages.length || state >= this.pages[index].length) return WHITE;
    return (this.pages[index][state] >> (2 * (counter % COUNTERS_PER_PAGE))) & 3;
  }

  private paint(state: number, counter: number, colour: number): void {
    const index = counter >> 2;
    while (this.pages.length <= index) this.pages.push(new Uint8Array(0));
    if (state >= this.pages[index].length) this.pages[index] = withRoom(this.pages[index], this.graph.size);
    const page = this.pages[index];
    const shift = 2 * (counter % COUNTERS_PER_PAGE);
    page[state] = (page[state] & ~(3 << shift)) | (colour << shift);
  }

  /** Begins a search from this state, unless it can lie on no cycle or has been searched. */
  start(state: number): void {
    if (this.graph.regionOf(state) !== Region.outside && this.colourOf(state, 0) === WHITE) this.enter(state, 0, CYAN);
  }

  private enter(state: number, counter: number, colour: number): void {
    const start = this.edges.of(state);
    const { pool } = this.edges;
    this.paint(state, counter, colour);
    this.top += FRAME;
    const { top } = this;
    if (top + FRAME > this.stack.length) this.stack = withRoom(this.stack, top + FRAME);
    if (top > this.depth * FRAME) this.depth = top / FRAME;
    const { stack } = this;
    stack[top + STATE] = state;
    stack[top + COUNTER] = counter;
    stack[top + CURSOR] = start + 2;
    stack[top + END] = pool[start];
    stack[top + FLAGS] = (counter === 0 && pool[start + 1] ? ACCEPTS : 0) | (colour === RED ? SECOND_SEARCH : ALL_RED);
  }

  /** Returns the work done, in states. */
  advance(states: number): number {
    const { edges, graph } = this;
    const { stride } = edges;
    const budget = states * EDGES_PER_STATE;
    let followed = 0;
    for (; followed < budget && this.top >= 0 && edges.violation < 0; followed++) {
      const { stack, top } = this;
      const cursor = stack[top + CURSOR];
      if (cursor === stack[top + END]) {
        this.backtrack();
        continue;
      }
      stack[top + CURSOR] = cursor + stride;
      const flags = stack[top + FLAGS];
      const target = edges.pool[cursor];
      const waiting = stack[top + COUNTER];
      const counts = stride === 2 && (waiting > 0 || (flags & ACCEPTS) !== 0);
      const counter = counts ? graph.firstNeglected(edges.pool[cursor + 1], Math.max(0, waiting - 1)) + 1 : 0;
      const colour = this.colourOf(target, counter);
      if (colour === RED) continue;
      if (colour === WHITE) this.enter(target, counter, CYAN);
      else if (
        colour === CYAN &&
        (flags & (ACCEPTS | SECOND_SEARCH) || (counter === 0 && graph.regionOf(target) === Region.accepting))
      ) {
        this.closeCycle(target, counter);
      } else if (flags & SECOND_SEARCH) this.enter(target, counter, RED);
      else stack[top + FLAGS] = flags & ~ALL_RED;
    }
    if (edges.violation >= 0) this.stop({ stem: stemOf(graph, edges.violation) });
    return 1 + Math.floor(followed / EDGES_PER_STATE);
  }

  private backtrack(): void {
    const { stack, top } = this;
    const flags = stack[top + FLAGS];
    if ((flags & (ACCEPTS | ALL_RED | SECOND_SEARCH)) === ACCEPTS) {
      stack[top + CURSOR] = this.edges.of(stack[top + STATE]) + 2;
      stack[top + FLAGS] = ACCEPTS | SECOND_SEARCH;
      return;
    }
    const red = (flags & (ALL_RED | SECOND_SEARCH)) !== 0;
    this.paint(stack[top + STATE], stack[top + COUNTER], red ? RED : BLUE);
    this.top -= FRAME;
    if (!red && this.top >= 0) stack[this.top + FLAGS] &= ~ALL_RED;
  }

  private closeCycle(state: number, counter: number): void {
    const { stack, edges } = this;
    let first = this.top;
    while (stack[first + STATE] !== state || stack[first + COUNTER] !== counter) first -= FRAME;
    const cycle: Edge[] = [];
    for (let frame = first; frame <= this.top; frame += FRAME) {
      const taken = stack[frame + CURSOR] - edges.stride;
      cycle.push({ target: edges.pool[taken], label: edges.stride === 2 ? edges.pool[taken + 1] : 0 });
    }
    this.stop({ stem: stemOf(this.graph, state), cycle });
  }

  private stop(found: Counterexample): void {
    this.found = found;
    this.top = -FRAME;
  }
}
