// The components in which a run can stay for ever and be fair. For strong fairness they are split again, as by Emerson and
// Lei (1987). Each split rules out a process, so there are few.
import type { Work } from "../../budget/work.js";
import type { LabelSummary } from "../../lts/fairness.js";
import type { Edge } from "../explorer.js";
import { Components } from "./components.js";
import type { RecordedGraph, StateSet } from "./recorded-graph.js";

function summaryOf(labels: Iterable<number>, graph: RecordedGraph): LabelSummary {
  const sets = [...new Set(labels)].map((label) => graph.labels.bitsOf(label));
  return { all: sets.reduce((all, bits) => all & bits, -1n), any: sets.reduce((any, bits) => any | bits, 0n) };
}

export class FairComponents {
  /** For each state, a number that it shares with the rest of its fair component, or 0. */
  readonly componentOf: Int32Array;

  /** It lasts until the next is made for the same graph. */
  constructor(private readonly graph: RecordedGraph) {
    this.componentOf = graph.workspace(2).fill(0);
  }

  /** Peeling takes the reversed edges of the whole graph, which a small set is not worth. */
  *find(within: StateSet, peels = true): Work<this> {
    const { graph } = this;
    for (let states: StateSet | undefined = within; states; ) {
      let leftOver: StateSet | undefined;
      const components: Components = new Components(graph, (members, all, any) => {
        for (const state of this.judge(members, all, any, components)) {
          leftOver ??= graph.newSet();
          leftOver[state] = 1;
        }
      });
      yield* components.visitAll(states, peels ? graph.size : 0);
      if (states !== within) graph.release(states);
      states = leftOver;
    }
    return this;
  }

  /** Gives the members among which there may still be a fair component, if this is none. */
  private judge(members: Int32Array, all: number, any: number, components: Components): Iterable<number> {
    const { graph, componentOf } = this;
    const summaryFrom = (sources: Iterable<number>): LabelSummary => {
      const labels = new Set<number>();
      for (const state of sources)
        for (const { target, label } of graph.edgesOf(state)) if (components.isInside(target)) labels.add(label);
      return summaryOf(labels, graph);
    };
    // A negative label only names its bits.
    const summary = any < 0 ? summaryFrom(members) : { all: BigInt(all), any: BigInt(any) };
    if (graph.fairness.unmet(summary) !== 0n) return [];
    const passedOver = graph.fairness.passedOver(summary);
    // These processes never move here, so a fair run must keep away from the states in which they could.
    if (passedOver !== 0n) return members.filter((state) => (summaryFrom([state]).any & passedOver) === 0n);
    for (let index = 0; index < members.length; index++) componentOf[members[index]] = members[0] + 1;
    return [];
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
