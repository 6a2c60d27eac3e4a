// The components in which a run can stay for ever and be fair. Under pairs they are split again, as by Emerson and
// Lei (1987). Each split rules out a pair, so there are few.
import type { Work } from "../../budget/work.js";
import { ENTRY_HEADER } from "../edge-table.js";
import type { Edge } from "../explorer.js";
import { fairCycleThrough, summaryOf } from "../fair-cycle.js";
import { Components } from "./components.js";
import type { EdgeSet, RecordedGraph, StateSet } from "./recorded-graph.js";

export class FairComponents {
  /** For each state, a number that it shares with the rest of its fair component, or 0. */
  readonly componentOf: Int32Array;
  /** The edges within components that no fair cycle has. Most requests are made by all edges of a state, which is then dropped whole. */
  private banned?: EdgeSet;

  /** It lasts until the next is made for the same graph. */
  constructor(private readonly graph: RecordedGraph) {
    this.componentOf = graph.workspace(2).fill(0);
  }

  /** Peeling takes the reversed edges of the whole graph, which a small set is not worth. */
  *find(within: StateSet, peels = true): Work<this> {
    const { graph } = this;
    for (let states: StateSet | undefined = within; states; ) {
      let leftOver: StateSet | undefined;
      const components: Components = new Components(
        graph,
        (members, all, any) => {
          for (const state of this.judge(members, all, any, components)) {
            leftOver ??= graph.newSet();
            leftOver[state] = 1;
          }
        },
        this.banned,
      );
      yield* components.visitAll(states, peels ? graph.size : 0);
      if (states !== within) graph.release(states);
      states = leftOver;
    }
    return this;
  }

  /** Gives the members among which there may still be a fair component, if this is none. */
  private judge(members: Int32Array, all: number, any: number, components: Components): Iterable<number> {
    const { graph, componentOf } = this;
    // A negative label only names its bits.
    const summary =
      any < 0 ? summaryOf(this.labelsIn(members, components), graph.labels) : { all: BigInt(all), any: BigInt(any) };
    const passedOver = graph.fairness.passedOver(summary);
    if ((graph.fairness.unmet(summary) | (passedOver & summary.all)) !== 0n) return [];
    if (passedOver !== 0n) return this.avoiding(passedOver, members, components);
    for (let index = 0; index < members.length; index++) componentOf[members[index]] = members[0] + 1;
    return [];
  }

  /** Visits the position in the pool of each edge that stays in the component. The graph must have labels. */
  private eachInnerEdge(state: number, components: Components, visit: (at: number) => void): void {
    const { pool, starts } = this.graph;
    for (let at = starts[state] + ENTRY_HEADER, end = pool[starts[state]]; at < end; at += 2)
      if (components.isInside(pool[at]) && !this.banned?.[at >> 1]) visit(at);
  }

  private labelsIn(members: Int32Array, components: Components): Set<number> {
    const labels = new Set<number>();
    const add = (at: number): void => void labels.add(this.graph.pool[at + 1]);
    for (const state of members) this.eachInnerEdge(state, components, add);
    return labels;
  }

  /** These requests are never granted here, so a fair run must keep off the edges that make them. Gives the members that have another. */
  private avoiding(requests: bigint, members: Int32Array, components: Components): Int32Array {
    const { graph } = this;
    const known = new Map<number, boolean>();
    const isRequest = (label: number): boolean => {
      const answer = known.get(label) ?? (graph.labels.bitsOf(label) & requests) !== 0n;
      known.set(label, answer);
      return answer;
    };
    const requesting: number[] = [];
    let others = 0;
    const sort = (at: number): void => {
      if (isRequest(graph.pool[at + 1])) requesting.push(at);
      else others++;
    };
    return members.filter((state) => {
      requesting.length = others = 0;
      this.eachInnerEdge(state, components, sort);
      if (others === 0) return false;
      for (const at of requesting) {
        this.banned ??= graph.newEdgeSet();
        this.banned[at >> 1] = 1;
      }
      return true;
    });
  }

  /** Gives back the memory that only `cycleThrough` still needs. */
  release(): void {
    if (this.banned) this.graph.release(this.banned);
  }

  /** A short fair cycle through a state of a fair component. */
  cycleThrough(start: number): Work<Edge[]> {
    const { graph, componentOf, banned } = this;
    const inside = (state: number): boolean => componentOf[state] === componentOf[start];
    return fairCycleThrough(start, graph.fairness, graph.labels, (from, wanted) =>
      graph.shortestPath(from, (target, label) => inside(target) && wanted(target, label), inside, banned),
    );
  }
}
