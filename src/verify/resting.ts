// Resting at a `progress` label counts as progress. This looks for a run that passes the check for that reason alone.

import type { Work } from "../budget/work.js";
import { Region } from "../lts/next-state.js";
import type { CheckConfig } from "../promela/analysis/check-config.js";
import type { ProcessView } from "../promela/interpreter/inspect.js";
import { processesIn } from "../promela/interpreter/inspect.js";
import { choicesOf } from "../promela/interpreter/interpreter.js";
import type { Outcome } from "../promela/interpreter/macro-step.js";
import { movesOf } from "../promela/interpreter/macro-step.js";
import type { State, Stepper } from "../promela/interpreter/stepper.js";
import { WorkExhausted } from "../promela/interpreter/stepper.js";
import { StepperSystem } from "../promela/next-state/stepper-system.js";
import { BreadthFirst } from "../search/breadth-first.js";
import { componentCycleSearch } from "../search/cycles.js";
import { StateGraph } from "../search/state-graph.js";
import { Jobs } from "../search/threads/jobs.js";
import { EXACT_TABLE } from "../store/tables/kinds.js";
import type { ModelGraph } from "./model-graph.js";
import { stateOf } from "./model-graph.js";
import type { Resources } from "./resources.js";

/** A process that stays at a progress label all through an infinite run in which nobody leaves one, if `work` is enough to find it. */
export function* restingProcess(
  stepper: Stepper,
  progress: CheckConfig,
  work: number,
  resources: Resources,
): Work<ProcessView | undefined> {
  const config: CheckConfig = { ...progress, cycles: "any" };
  const restingIn = (state: State): ProcessView[] =>
    processesIn(stepper.layout, state).filter(({ location }) => location.progress);
  // No cycle may have an edge on which a process moves from a progress label.
  const regionOf = (source: State, { path }: Outcome): number => {
    const resting = restingIn(source).map(({ pid }) => pid);
    const isResting = (choice: number, index: number): boolean => index % 2 === 0 && resting.includes(choice);
    return movesOf(path).some(({ mover, partner }) => choicesOf(mover, partner).some(isResting))
      ? Region.outside
      : Region.accepting;
  };
  const system = new StepperSystem(stepper, config, stepper.initial(config), regionOf);
  const options = {
    budget: resources.budget,
    arena: resources.arenasOf("small", 1),
    table: EXACT_TABLE,
    threads: 1,
    recordsEdges: true,
  };
  const graph = new StateGraph(system, options) as ModelGraph;
  yield* graph.start();
  stepper.workLimit = stepper.work + work;
  try {
    yield* new BreadthFirst(graph, new Jobs(graph)).run();
  } catch (error) {
    if (!(error instanceof WorkExhausted)) throw error;
  } finally {
    stepper.workLimit = Number.POSITIVE_INFINITY;
  }
  const start = (yield* componentCycleSearch(graph))?.cycle?.at(-1)?.target;
  return start === undefined ? undefined : restingIn(stateOf(graph, start))[0];
}
