// From a path of stored states to the steps between them.

import type { Counterexample } from "../../search/explorer.js";
import type { ModelGraph } from "../../store/model-graph.js";
import { type Failure, movesOf, type Path, Round } from "../codegen/round.js";
import { choicesOf, isProcessMove } from "./interpreter.js";
import { neglectedIn, type State, sameState } from "./stepper.js";
import type { Run, TrailStep } from "./trail.js";

const INSTALMENT = 1000;

function stepsOf(path: Path | undefined): TrailStep[] {
  const steps: TrailStep[] = [];
  for (const { mover, partner } of movesOf(path)) if (isProcessMove(mover)) steps.push(choicesOf(mover, partner));
  return steps;
}

/** A long trail repeats a few steps. With one array for each, the garbage collector has little to move. */
function stepSharer(): (step: TrailStep) => TrailStep {
  const byPid: TrailStep[][] = [];
  return (step) => {
    if (step === "spin" || step.length > 2) return step;
    const [pid, guard] = step;
    byPid[pid] ??= [];
    byPid[pid][guard] ??= step;
    return byPid[pid][guard];
  };
}

/** The steps from one stored state to the next, and how the processes then change places under symmetry. */
interface Hop {
  readonly steps: readonly TrailStep[];
  readonly formerPids?: readonly number[];
}

/** With a `label`, the edge must also neglect the same processes. */
function hopBetween(graph: ModelGraph, from: State, to: State, label?: number): Hop {
  const { stepper, rules } = graph;
  const round = new Round(stepper, rules.symmetry ? { ...rules, symmetry: false } : rules, from, () => true);
  while (!round.finished) {
    for (const { state, path, spins } of round.advance(INSTALMENT)) {
      const stored = rules.symmetry ? stepper.representative(rules, state) : { state, formerPids: undefined };
      if (sameState(stored.state, to) && (label === undefined || !graph.fair || graph.labels.of(neglectedIn(state)) === label))
        return { steps: spins ? [...stepsOf(path), "spin"] : stepsOf(path), formerPids: stored.formerPids };
    }
  }
  throw new Error("the stepper does not find a step that the search took");
}

/** Follows who is really who in the sorted states. */
class Identities {
  private pids: readonly number[] = [];

  /** Gives the hop's steps with their real pids. */
  follow({ steps, formerPids = [] }: Hop): readonly TrailStep[] {
    const { pids } = this;
    const realPid = (pid: number): number => pids[pid] ?? pid;
    this.pids = formerPids.map(realPid);
    if (pids.length === 0) return steps;
    return steps.map((step) =>
      step === "spin" ? step : step.map((choice, index) => (index % 2 === 0 ? realPid(choice) : choice)),
    );
  }

  toString(): string {
    return this.pids.join();
  }
}

/** Without a cycle, the run ends with the steps of `failure`, by default the one that stopped the search. */
export function retrace(graph: ModelGraph, { stem, cycle }: Counterexample, failure?: Failure): Run {
  const { stepper, rules } = graph;
  const identities = new Identities();
  if (rules.symmetry)
    identities.follow({ ...stepper.representative(rules, stepper.initial({ ...rules, symmetry: false })), steps: [] });
  let current = graph.stateOf(stem[0]);
  const hopTo = (state: number, label?: number): Hop => {
    const from = current;
    current = graph.stateOf(state);
    return hopBetween(graph, from, current, label);
  };
  const steps: TrailStep[] = [];
  const shared = stepSharer();
  for (let index = 1; index < stem.length; index++)
    for (const step of identities.follow(hopTo(stem[index]))) steps.push(shared(step));
  if (!cycle)
    return {
      steps: steps.concat(identities.follow({ steps: stepsOf((failure ?? graph.failures.get(stem[stem.length - 1]))?.path) })),
    };

  // A cycle of sorted states is a real one once every process is back in its place.
  const hops = cycle.map(({ target, label }) => hopTo(target, label));
  const start = String(identities);
  const laps: TrailStep[][] = [];
  do laps.push(hops.flatMap((hop) => identities.follow(hop)));
  while (String(identities) !== start);
  return { steps: steps.concat(laps.flat()), cycleStart: steps.length };
}
