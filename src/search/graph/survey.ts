// Searches that record the edges and then judge them as a whole, where the nested search will not do.
import type { Rules } from "../../promela/analysis/rules.js";
import { type Expansion, Region } from "../../store/graph.js";
import type { ModelGraph } from "../../store/model-graph.js";
import { type EdgeTable, EdgeWriter, edgeBytes, emptied, joined } from "../edge-table.js";
import type { Counterexample, MainExplorer } from "../explorer.js";
import { FairComponents } from "./fair-components.js";
import { RecordedGraph, type Work } from "./recorded-graph.js";

export function needsSurvey(rules: Rules): boolean {
  return rules.cycles !== undefined && (rules.strongFair === true || rules.recordsGraph === true);
}

/** A fair cycle through an accepting state, among the edges recorded so far. */
export function* seekFairCycle(graph: ModelGraph, table: EdgeTable, allowedBytes: number): Work<Counterexample | undefined> {
  if (graph.rules.recordsGraph) return undefined;
  const recorded = new RecordedGraph(graph, table, allowedBytes);
  const components = yield* new FairComponents(recorded).find(yield* recorded.setOf((state) => Math.sign(table.starts[state])));
  const start = components.componentOf.findIndex(
    (component, state) => component > 0 && graph.regionOf(state) === Region.accepting,
  );
  return start < 0 ? undefined : { cycle: yield* components.cycleThrough(start), stem: graph.stemOf(start) };
}

/** Breadth first, a state at a time. A large graph takes a `Sweep` instead. */
export class Survey implements MainExplorer {
  found?: Counterexample;
  finished = false;
  depth = 0;
  readonly frontier = 0;
  private readonly writer: EdgeWriter;
  private readonly steps: Work<void> = this.run();

  /** It judges what it has once `goesOn` says no. */
  constructor(
    private readonly graph: ModelGraph,
    private readonly table: EdgeTable,
    private readonly goesOn: () => boolean = () => true,
  ) {
    this.writer = new EdgeWriter(emptied(table), graph.fair);
  }

  get memoryBytes(): number {
    return edgeBytes(this.table);
  }

  advance(): void {
    this.finished = this.steps.next().done === true;
  }

  private *run(): Work<void> {
    const { graph } = this;
    for (let state = 0, levelEnd = 1; state < graph.size; state++) {
      if (state === levelEnd) [this.depth, levelEnd] = [this.depth + 1, graph.size];
      let whole: Expansion | undefined;
      for (; (!whole || whole.status === "partial") && this.goesOn(); yield) whole = joined(whole, graph.expandByStepper(state));
      if (!whole) break;
      if (whole.status === "violation") {
        this.found = { stem: graph.stemOf(state) };
        return;
      }
      if (graph.regionOf(state) !== Region.outside) this.writer.record(state, graph.regionOf(state), whole, 0);
    }
    this.found = yield* seekFairCycle(graph, this.table, Number.POSITIVE_INFINITY);
  }
}
