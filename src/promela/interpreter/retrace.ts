// From a path of stored states to the steps between them.

import { LongList } from "../../budget/long-list.js";
import type { Work } from "../../budget/work.js";
import { bitsOf } from "../../lts/fairness.js";
import type { CheckConfig } from "../analysis/check-config.js";
import { choicesOf, isProcessMove } from "./interpreter.js";
import { type Failure, isFailure, macroStep, movesOf, type Outcome, type Path, smallStep, sorted } from "./macro-step.js";
import type { Sequence } from "./state-list.js";
import type { Stepper } from "./stepper.js";
import { neglectedIn, type State, sameState } from "./stepper.js";
import type { Run, TrailStep } from "./trail.js";

const HOPS_PER_YIELD = 64;

/** The stored states of a counterexample. An edge of the cycle has its label, if labels count. */
export interface StatePath {
  readonly stem: Sequence<State>;
  readonly cycle?: Sequence<readonly [target: State, label?: bigint, formerPids?: readonly number[]]>;
  /** Without a cycle, the run ends with the steps of this one. */
  readonly failure?: Failure;
}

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

/** With a `label`, the edge must also neglect the same processes, and with a `permutation` put them in the same places. */
function* hopBetween(
  stepper: Stepper,
  config: CheckConfig,
  plain: CheckConfig,
  from: State,
  to: State,
  label?: bigint,
  permutation?: readonly number[],
): Work<Hop> {
  for (const endings of macroStep(stepper, plain, from)) {
    for (const unsorted of endings) {
      const ending = sorted(stepper, config, unsorted);
      if (isFailure(ending)) continue;
      const { state, path, spins, formerPids } = ending;
      if (permutation && formerPids?.some((former, pid) => former !== permutation[pid])) continue;
      if (sameState(state, to) && (label === undefined || bitsOf(neglectedIn(state)) === label))
        return { steps: spins ? [...stepsOf(path), "spin"] : stepsOf(path), formerPids };
    }
    yield;
  }
  throw new Error("the stepper does not find a step that the search took");
}

function onlyOutcomeOf(stepper: Stepper, config: CheckConfig, from: State): Outcome | undefined {
  const endings = config.symmetry ? undefined : smallStep(stepper, config, from);
  return endings?.length === 1 && !isFailure(endings[0]) ? endings[0] : undefined;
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

export function* retrace(stepper: Stepper, config: CheckConfig, { stem, cycle, failure }: StatePath): Work<Run> {
  const plain = config.symmetry ? { ...config, symmetry: false } : config;
  const identities = new Identities();
  if (config.symmetry) identities.follow({ ...stepper.representative(config, stepper.initial(plain)), steps: [] });
  const steps = new LongList<TrailStep>(stepper.budget);
  const shared = stepSharer();
  const take = (hop: Hop): void => {
    for (const step of identities.follow(hop)) steps.push(shared(step));
  };
  let current = stem.at(0);
  const hopTo = (state: State, label?: bigint, permutation?: readonly number[]): Work<Hop> => {
    const from = current;
    current = state;
    return hopBetween(stepper, config, plain, from, state, label, permutation);
  };
  // A long trail mostly has one way on, and unpacking the next state would take longer than that step.
  let only: Outcome | undefined;
  for (let index = 1; index < stem.length; index++) {
    const isDue = index % HOPS_PER_YIELD === 0;
    only = (only || isDue) && index < stem.length - 1 ? onlyOutcomeOf(stepper, config, current) : undefined;
    if (only) current = only.state;
    take(only ? { steps: stepsOf(only.path) } : yield* hopTo(stem.at(index)));
    if (isDue || !only) yield;
  }
  if (!cycle) {
    take({ steps: stepsOf(failure?.path) });
    return { steps: steps.toArray() };
  }

  // A cycle of sorted states is a real one once every process is back in its place.
  const [start, cycleStart] = [String(identities), steps.length];
  do for (let index = 0; index < cycle.length; index++, yield) take(yield* hopTo(...cycle.at(index)));
  while (String(identities) !== start);
  return { steps: steps.toArray(), cycleStart };
}
