// From a path of stored states to the steps between them.
import { type Failure, movesOf, type Outcome, type Path, Round } from "../engine/round.js";
import { neglectedIn, sameState } from "../engine/stepper.js";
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
function stepsBetween(graph: ModelGraph, from: number, to: number, label?: number): TrailStep[] {
  const target = graph.stateOf(to);
  const fits = ({ state }: Outcome): boolean =>
    sameState(state, target) && (label === undefined || !graph.fair || graph.labels.of(neglectedIn(state)) === label);
  for (const round = new Round(graph.stepper, graph.rules, graph.stateOf(from), () => true); !round.finished; ) {
    const outcome = round.advance(INSTALMENT).find(fits);
    if (outcome) return [...stepsOf(outcome.path), ...(outcome.spins ? (["spin"] as const) : [])];
  }
  throw new Error("the stepper does not find a step that the search took");
}

/** Without a cycle, the run ends with the steps of `failure`, by default the one that stopped the search. */
export function retrace(graph: ModelGraph, { stem, cycle }: Counterexample, failure?: Failure): Run {
  const last = stem[stem.length - 1];
  const steps = stem.slice(1).flatMap((state, index) => stepsBetween(graph, stem[index], state));
  if (!cycle) return { steps: steps.concat(stepsOf((failure ?? graph.failures.get(last))?.path)) };
  const round = cycle.flatMap(({ target, label }, index) => stepsBetween(graph, cycle[index - 1]?.target ?? last, target, label));
  return { steps: steps.concat(round), cycleStart: steps.length };
}
