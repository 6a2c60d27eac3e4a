// A depth-first search beside the main one, for the deep errors of a graph that is too large to finish. It proves nothing.
// It takes turns in the model's order and in the reverse, since one order often meets at once what the other takes millions of states to reach.
import type { Work } from "../budget/work.js";
import { Region } from "../lts/next-state.js";
import { componentCycleSearch, lassoOf } from "./cycles.js";
import { EdgeWriter, type Expansion } from "./edge-table.js";
import type { Counterexample, Explorer } from "./explorer.js";
import { NestedSearch } from "./nested.js";
import type { StateGraph } from "./state-graph.js";

const TURN_STATES = 48;
/** With a state that the nested search wants, it expands those numbered just after it, for the speed of a batch. */
const LOOK_AHEAD = 96;
/** A batch of one costs far more than a state in a full batch does, and counts as this many. */
const LONE_WORK = 3;
/** A state that needs the slow path counts as this many. */
const SLOW_WORK = 16;
/** Under fairness pairs, components are sought whenever the states with recorded edges have grown by this factor. */
const COMPONENT_SEARCHES = { first: 64, growth: 2 };

interface Stack {
  readonly reversed: boolean;
  /** Its bit in `expanded`. */
  readonly bit: number;
  states: Int32Array;
  top: number;
}

export class Probe implements Explorer {
  readonly depth = 0;
  private readonly nested?: NestedSearch;
  private readonly writer?: EdgeWriter;
  private readonly batch = new Int32Array(LOOK_AHEAD);
  private readonly stacks: Stack[] = [false, true].map((reversed, index) => ({
    reversed,
    bit: 1 << index,
    states: new Int32Array(0),
    top: 0,
  }));
  private expanded = new Uint8Array(0);
  private recorded = 0;
  private nextComponentSearch = COMPONENT_SEARCHES.first;

  constructor(private readonly graph: StateGraph) {
    const { edges } = graph;
    // The nested search cannot judge pairs.
    const hasPairs = (graph.system.fairness?.requests ?? 0n) !== 0n;
    this.writer = edges && new EdgeWriter(edges, hasPairs ? undefined : (state) => this.pushOnBoth(state));
    this.nested = hasPairs ? undefined : edges && new NestedSearch(edges, graph.labels, graph.budget, true);
  }

  get memoryBytes(): number {
    return this.stacks.reduce(
      (sum, { states }) => sum + states.byteLength,
      this.expanded.length + (this.nested?.memoryBytes ?? 0),
    );
  }

  private push(stack: Stack, state: number): void {
    if (state < this.expanded.length && this.expanded[state] & stack.bit) return;
    stack.states = this.graph.budget.withRoom(stack.states, stack.top + 1);
    stack.states[stack.top++] = state;
  }

  private pushOnBoth(state: number): void {
    for (const stack of this.stacks) this.push(stack, state);
  }

  *run(): Work<Counterexample | undefined> {
    const { graph, nested, batch, writer } = this;
    for (let state = graph.initialStates - 1; state >= 0; state--) this.pushOnBoth(state);
    for (let turn = 0; ; turn++) {
      const stack = this.stacks[turn % 2];
      let work = 0;
      while (work < TURN_STATES) {
        if (nested?.busy) work += nested.advance(TURN_STATES);
        else if (stack.top === 0) return undefined;
        if (nested?.cycle) return yield* lassoOf(graph, nested.cycle);
        const isNested = nested?.busy === true;
        const count = isNested ? this.batchFrom(nested.wanted) : this.pop(stack);
        if (count === 0) continue;
        const quick = graph.expand(batch, count);
        const expansion = quick ?? (yield* graph.resolve(batch[0], "some"));
        if (!expansion) return { stem: yield* graph.stemOf(batch[0]) };
        work += quick ? Math.max(LONE_WORK, quick.count) : SLOW_WORK;
        if (isNested && writer)
          for (let index = 0; index < expansion.count; index++) yield* graph.record(batch[index], expansion, index, writer);
        else this.pushSuccessors(stack, expansion, !nested && writer !== undefined);
        const found = !nested && writer ? yield* this.recordForComponents(batch[0], expansion, writer) : undefined;
        if (found) return found;
      }
      yield work;
    }
  }

  private pushSuccessors(stack: Stack, { ends, targets, regions }: Expansion, prefersCycles: boolean): void {
    for (let pass = 0; pass <= Number(prefersCycles); pass++) {
      for (let index = 0; index < ends[0]; index++) {
        const at = stack.reversed ? index : ends[0] - 1 - index;
        if (!prefersCycles || pass === Number(regions[at] !== Region.outside)) this.push(stack, targets[at]);
      }
    }
  }

  private *recordForComponents(state: number, expansion: Expansion, writer: EdgeWriter): Work<Counterexample | undefined> {
    const { graph } = this;
    if (graph.regionOf(state) === Region.outside || graph.edges?.starts[state]) return undefined;
    yield* graph.record(state, expansion, 0, writer);
    if (++this.recorded < this.nextComponentSearch) return undefined;
    this.nextComponentSearch *= COMPONENT_SEARCHES.growth;
    return yield* componentCycleSearch(graph);
  }

  /** Makes the top state of the stack the batch, unless it is done or is one for the nested search. Returns the size of the batch. */
  private pop(stack: Stack): number {
    const { graph, nested } = this;
    if (stack.top === 0) return 0;
    const state = stack.states[--stack.top];
    this.expanded = graph.budget.withRoom(this.expanded, graph.size);
    if (this.expanded[state] & stack.bit) return 0;
    this.expanded[state] |= stack.bit;
    this.batch[0] = state;
    if (!nested || graph.regionOf(state) === Region.outside) return 1;
    nested.addRoots(state, state + 1);
    return 0;
  }

  private batchFrom(first: number): number {
    const { graph, batch } = this;
    if (first < 0 || !graph.edges) return 0;
    const { starts } = graph.edges;
    let count = 0;
    for (let state = first, end = Math.min(graph.size, first + LOOK_AHEAD); state < end; state++)
      if (!starts[state] && graph.regionOf(state) !== Region.outside) batch[count++] = state;
    return count;
  }
}
