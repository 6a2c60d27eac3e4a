// The strongly connected components in which a run can stay for ever and be fair: Tarjan's algorithm (1972) on typed arrays,
// repeated for strong fairness as by Emerson and Lei (1987). Each repeat drops a process, so there are few.
import type { LabelSummary } from "../../engine/fairness.js";
import { withRoom } from "../../store/growing.js";
import { ENTRY_HEADER } from "../edge-table.js";
import type { Edge } from "../explorer.js";
import { type RecordedGraph, SLICE, type StateSet, type Work } from "./recorded-graph.js";

const UNVISITED = 0;
/** Above every visit number, so an edge into a finished component never lowers a link. */
const FINISHED = 2 ** 31 - 1;

// The words of a stack frame. Each visit to the graph misses the cache, so the frame keeps all that the way back needs.
const CURSOR = 0;
const END = 1;
/** Among the open states, from 1. It serves as the visit number, since only open states are ever compared. */
const POSITION = 2;
const LINK = 3;
/** The bits that all labels have, and that any has, of the edges at and below this state that stay in its component. */
const ALL = 4;
const ANY = 5;
const FRAME = 6;
/** No label that is its own bits has all of them. */
const NO_EDGES = -1;

function summaryOf(labels: Iterable<number>, graph: RecordedGraph): LabelSummary {
  const sets = [...new Set(labels)].map((label) => graph.labels.bitsOf(label));
  return { all: sets.reduce((all, bits) => all & bits, -1n), any: sets.reduce((any, bits) => any | bits, 0n) };
}

export class FairComponents {
  /** For each state, a number that it shares with the rest of its fair component, or 0. */
  readonly componentOf: Int32Array;
  /** Only there so that the compiler keeps the reads in `enter`. */
  touched = 0;
  private readonly links: Int32Array;
  private readonly open: Int32Array;
  private opened = 0;
  private stack = new Int32Array(64 * FRAME);
  private top = -FRAME;
  private root = 0;
  /** What is left of the components that had to drop some states. */
  private leftOver: Int32Array[] = [];

  /** It lasts until the next is made for the same graph. */
  constructor(private readonly graph: RecordedGraph) {
    this.open = graph.workspace(0);
    this.links = graph.workspace(1);
    this.componentOf = graph.workspace(2).fill(0);
  }

  *find(within: StateSet): Work<this> {
    const { links, graph } = this;
    for (let state = 0; state < graph.size; state++) links[state] = within[state] ? UNVISITED : FINISHED;
    do {
      for (const states of this.leftOver.splice(0)) for (const state of states) links[state] = UNVISITED;
      for (this.root = 0; this.root < graph.size; yield) this.advance();
    } while (this.leftOver.length > 0);
    return this;
  }

  private enter(state: number): void {
    const { starts, pool, stride } = this.graph;
    const { links } = this;
    this.top += FRAME;
    const { top } = this;
    if (top + FRAME > this.stack.length) this.stack = withRoom(this.stack, top + FRAME);
    const { stack } = this;
    this.open[this.opened++] = state;
    stack[top + CURSOR] = starts[state] + ENTRY_HEADER;
    stack[top + END] = pool[starts[state]];
    stack[top + POSITION] = stack[top + LINK] = links[state] = this.opened;
    stack[top + ALL] = NO_EDGES;
    stack[top + ANY] = 0;
    // Reading what the successors will need, with no branch between, lets the cache misses overlap.
    let touched = 0;
    for (let at = stack[top + CURSOR], end = stack[top + END]; at < end; at += stride)
      touched ^= links[pool[at]] ^ starts[pool[at]];
    this.touched = touched;
  }

  private advance(): void {
    const { links } = this;
    const { size, pool, stride } = this.graph;
    for (let left = SLICE; left > 0 && this.root < size; left--) {
      const { stack, top } = this;
      if (top < 0) {
        if (links[this.root] === UNVISITED) this.enter(this.root);
        else this.root++;
        continue;
      }
      const end = stack[top + END];
      let at = stack[top + CURSOR];
      // An edge to an unvisited state is looked at again on the way back.
      for (; at < end && links[pool[at]] !== UNVISITED; at += stride) {
        if (links[pool[at]] === FINISHED) continue;
        const label = stride === 2 ? pool[at + 1] : 0;
        this.absorb(links[pool[at]], label, label);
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
    const { stack, top, links, open, opened } = this;
    const all = stack[top + ALL];
    const any = stack[top + ANY];
    this.top -= FRAME;
    if (stack[top + LINK] < stack[top + POSITION]) {
      this.absorb(stack[top + LINK], all, any);
      return;
    }
    const first = stack[top + POSITION] - 1;
    if (all !== NO_EDGES || any !== 0) {
      const members = open.subarray(first, opened);
      // A negative label only names its bits.
      this.judge(members, any < 0 ? summaryOf(this.labelsWithin(members), this.graph) : { all: BigInt(all), any: BigInt(any) });
    }
    for (let member = first; member < opened; member++) links[open[member]] = FINISHED;
    this.opened = first;
  }

  /** An edge from the component that is being closed stays inside unless its target is finished. */
  private *labelsWithin(members: Iterable<number>): Generator<number> {
    for (const state of members) {
      for (const { target, label } of this.graph.edgesOf(state)) if (this.links[target] !== FINISHED) yield label;
    }
  }

  private judge(members: Int32Array, summary: LabelSummary): void {
    const { graph, componentOf } = this;
    if (graph.fairness.unmet(summary) !== 0n) return;
    const passedOver = graph.fairness.passedOver(summary);
    if (passedOver === 0n) {
      for (let index = 0; index < members.length; index++) componentOf[members[index]] = members[0] + 1;
      return;
    }
    // These processes never move here, so a fair run must keep away from the states in which they could.
    this.leftOver.push(members.filter((state) => (summaryOf(this.labelsWithin([state]), graph).any & passedOver) === 0n));
  }

  /** A short fair cycle through a state of a fair component. */
  *cycleThrough(start: number): Work<Edge[]> {
    const { graph, componentOf } = this;
    const { fairness, labels } = graph;
    const inside = (state: number): boolean => componentOf[state] === componentOf[start];
    const summarise = (edges: readonly Edge[]): LabelSummary =>
      summaryOf(
        edges.map(({ label }) => label),
        graph,
      );
    const shortest = yield* graph.shortestPath(start, (target) => target === start, inside);
    let summary = summarise(shortest);
    if (fairness.isFair(summary)) return shortest;
    for (let cycle: Edge[] = [], at = start; ; ) {
      const lacking = fairness.isFair(summary) ? undefined : summary;
      if (!lacking && at === start) return cycle;
      const wanted = (target: number, label: number): boolean =>
        lacking ? inside(target) && fairness.helps(lacking, labels.bitsOf(label)) : target === start;
      cycle = cycle.concat(yield* graph.shortestPath(at, wanted, inside));
      at = cycle[cycle.length - 1].target;
      summary = summarise(cycle);
    }
  }
}
