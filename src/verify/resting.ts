// Resting at a `progress` label counts as progress. This looks for a run that passes the check for that reason alone.

import type { Rules } from "../promela/analysis/rules.js";
import { Header } from "../promela/codegen/layout/unpacked.js";
import { movesOf, type Outcome } from "../promela/codegen/round.js";
import { Region } from "../promela/codegen/system.js";
import { type ProcessView, processesIn } from "../promela/interpreter/inspect.js";
import { choicesOf } from "../promela/interpreter/interpreter.js";
import type { Stepper } from "../promela/interpreter/stepper.js";
import { newEdgeTable } from "../search/edge-table.js";
import type { Work } from "../search/graph/recorded-graph.js";
import { Survey } from "../search/graph/survey.js";
import { SmallGraph } from "../store/small-graph.js";

const EDGE_BYTES = 2 ** 26;

/** Keeps off its cycles every edge on which a process moves from a progress label. */
class RestingGraph extends SmallGraph {
  override regionOf(): number {
    return Region.accepting;
  }

  restingIn(state: number): ProcessView[] {
    return processesIn(this.stepper.layout, this.stateOf(state)).filter(({ location }) => location.progress);
  }

  protected override add(outcomes: readonly Outcome[], parent: number): Int32Array {
    const resting = this.size === 0 ? [] : this.restingIn(parent).map(({ pid }) => pid);
    const isResting = (choice: number, index: number): boolean => index % 2 === 0 && resting.includes(choice);
    for (const { state, path } of outcomes) {
      if (movesOf(path).some(({ mover, partner }) => choicesOf(mover, partner).some(isResting)))
        state[Header.region] = Region.outside;
    }
    return super.add(outcomes, parent);
  }
}

/** A process that stays at a progress label all through an infinite run in which nobody leaves one, if `work` is enough to find it. */
export function* restingProcess(stepper: Stepper, progress: Rules, work: number): Work<ProcessView | undefined> {
  const rules: Rules = { ...progress, cycles: "any" };
  const graph = new RestingGraph(stepper, rules, stepper.initial(rules));
  const limit = stepper.work + work;
  const survey = new Survey(graph, newEdgeTable(EDGE_BYTES), () => stepper.work < limit);
  for (; !survey.finished; yield) survey.advance();
  const start = survey.found?.cycle?.at(-1)?.target;
  return start === undefined ? undefined : graph.restingIn(start)[0];
}
