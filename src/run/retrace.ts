// From a path of stored states to the steps between them.
import { type Failure, movesOf, type Outcome, type Path, Round } from "../engine/round.js";
import { neglectedIn, type State, sameState } from "../engine/stepper.js";
import type { Counterexample } from "../search/explorer.js";
import type { ModelGraph } from "../store/model-graph.js";
import { choicesOf } from "./interpreter.js";
import type { Run, TrailStep } from "./trail.js";

const INSTALMENT = 1000;

function stepsOf(path: Path | undefined): TrailStep[] {
  return movesOf(path)
    .map(({ mover, partner }) => choicesOf(mover, partner))
    .filter((choices) => choices.length > 0);
}

/** With a `label`, the edge must also neglect the same processes. */
function stepsBetween(graph: ModelGraph, from: State, to: State, label?: number): TrailStep[] {
  const fits = ({ state }: Outcome): boolean =>
    sameState(state, to) && (label === undefined || !graph.fair || graph.labels.of(neglectedIn(state)) === label);
  for (const round = new Round(graph.stepper, graph.rules, from, () => true); !round.finished; ) {
    const outcome = round.advance(INSTALMENT).find(fits);
    if (outcome) return outcome.spins ? [...stepsOf(outcome.path), "spin"] : stepsOf(outcome.path);
  }
  throw new Error("the stepper does not find a step that the search took");
}

/** Without a cycle, the run ends with the steps of `failure`, by default the one that stopped the search. */
export function retrace(graph: ModelGraph, { stem, cycle }: Counterexample, failure?: Failure): Run {
  let current = graph.stateOf(stem[0]);
  const goTo = (state: number, label?: number): TrailStep[] => {
    const from = current;
    current = graph.stateOf(state);
    return stepsBetween(graph, from, current, label);
  };
  const steps = stem.slice(1).flatMap((state) => goTo(state));
  if (!cycle) return { steps: steps.concat(stepsOf((failure ?? graph.failures.get(stem[stem.length - 1]))?.path)) };
  return { steps: steps.concat(cycle.flatMap(({ target, label }) => goTo(target, label))), cycleStart: steps.length };
}
