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

// The words of a stack frame.
const STATE = 0;
const CURSOR = 1;
/** Where the state lies among the open ones. */
const POSITION = 2;
const FRAME = 3;

/** Gathers labels without making a big integer of each. */
class Summary {
  private all = -1;
  private any = 0;
  private readonly wide = new Set<number>();

  add(label: number): void {
    if (label < 0) this.wide.add(label);
    else {
      this.all &= label;
      this.any |= label;
    }
  }

  bitsIn({ labels }: RecordedGraph): LabelSummary {
    const wide = [...this.wide].map((label) => labels.bitsOf(label));
    return {
      all: wide.reduce((all, bits) => all & bits, BigInt(this.all)),
      any: wide.reduce((any, bits) => any | bits, BigInt(this.any)),
    };
  }
}

export class FairComponents {
  /** For each state, a number that it shares with the rest of its fair component, or 0. */
  readonly componentOf: Int32Array;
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
    this.top += FRAME;
    const { top } = this;
    if (top + FRAME > this.stack.length) this.stack = withRoom(this.stack, top + FRAME);
    this.stack[top + STATE] = state;
    this.stack[top + CURSOR] = this.graph.starts[state] + ENTRY_HEADER;
    this.stack[top + POSITION] = this.opened;
    this.open[this.opened++] = state;
    // Open states are only ever compared with each other, so a position serves as the visit number.
    this.links[state] = this.opened;
  }

  private advance(): void {
    const { links } = this;
    const { size, starts, pool, stride } = this.graph;
    for (let left = SLICE; left > 0 && this.root < size; left--) {
      const { stack, top } = this;
      if (top < 0) {
        if (links[this.root] === UNVISITED) this.enter(this.root);
        else this.root++;
        continue;
      }
      const state = stack[top + STATE];
      const end = pool[starts[state]];
      let at = stack[top + CURSOR];
      let link = links[state];
      for (; at < end && links[pool[at]] !== UNVISITED; at += stride) link = Math.min(link, links[pool[at]]);
      links[state] = link;
      // The same edge is looked at again on the way back.
      stack[top + CURSOR] = at;
      if (at < end) this.enter(pool[at]);
      else {
        this.top -= FRAME;
        if (link === stack[top + POSITION] + 1) this.close(link - 1);
      }
    }
  }

  /** The component is the open states from `first` on, so an edge from it stays inside unless its target is finished. */
  private close(first: number): void {
    const { graph, links, open, opened } = this;
    const { starts, pool, stride } = graph;
    let summary: Summary | undefined;
    for (let member = first; member < opened && !(summary && stride === 1); member++) {
      for (let at = starts[open[member]] + ENTRY_HEADER, end = pool[starts[open[member]]]; at < end; at += stride) {
        if (links[pool[at]] === FINISHED) continue;
        summary ??= new Summary();
        summary.add(stride === 2 ? pool[at + 1] : 0);
      }
    }
    if (summary) this.judge(open.subarray(first, opened), summary.bitsIn(graph));
    for (let member = first; member < opened; member++) links[open[member]] = FINISHED;
    this.opened = first;
  }

  private judge(members: Int32Array, summary: LabelSummary): void {
    const { graph, links, componentOf } = this;
    if (graph.fairness.unmet(summary) !== 0n) return;
    const passedOver = graph.fairness.passedOver(summary);
    if (passedOver === 0n) {
      for (let index = 0; index < members.length; index++) componentOf[members[index]] = members[0] + 1;
      return;
    }
    // These processes never move here, so a fair run must keep away from the states in which they could.
    const neglects = ({ target, label }: Edge): boolean =>
      links[target] !== FINISHED && (graph.labels.bitsOf(label) & passedOver) !== 0n;
    this.leftOver.push(members.filter((state) => !graph.edgesOf(state).some(neglects)));
  }

  /** A short fair cycle through a state of a fair component. */
  *cycleThrough(start: number): Work<Edge[]> {
    const { graph, componentOf } = this;
    const { fairness, labels } = graph;
    const inside = (state: number): boolean => componentOf[state] === componentOf[start];
    const summaryOf = (edges: readonly Edge[]): LabelSummary => {
      const summary = new Summary();
      for (const { label } of edges) summary.add(label);
      return summary.bitsIn(graph);
    };
    const shortest = yield* graph.shortestPath(start, (target) => target === start, inside);
    let summary = summaryOf(shortest);
    if (fairness.isFair(summary)) return shortest;
    for (let cycle: Edge[] = [], at = start; ; ) {
      const lacking = fairness.isFair(summary) ? undefined : summary;
      if (!lacking && at === start) return cycle;
      const wanted = (target: number, label: number): boolean =>
        lacking ? inside(target) && fairness.helps(lacking, labels.bitsOf(label)) : target === start;
      cycle = cycle.concat(yield* graph.shortestPath(at, wanted, inside));
      at = cycle[cycle.length - 1].target;
      summary = summaryOf(cycle);
    }
  }
}
