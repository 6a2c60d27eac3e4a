// From a path of stored states to the steps between them.

import { LongList } from "../../budget/long-list.js";
import type { Work } from "../../budget/work.js";
import { bitsOf } from "../../lts/fairness.js";
import type { CheckConfig } from "../analysis/check-config.js";
import { type Failure, isFailure, macroStep, type Outcome, smallStep, sorted, stepsOf } from "./macro-step.js";
import { RealRun } from "./real-run.js";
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
      if (permutation && formerPids?.some((former, pid) => former !== (permutation[pid] ?? pid))) continue;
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

export function* retrace(stepper: Stepper, config: CheckConfig, { stem, cycle, failure }: StatePath): Work<Run> {
  const plain = config.symmetry ? { ...config, symmetry: false } : config;
  const { symmetry } = stepper.system.reductions;
  const real = config.symmetry && symmetry ? new RealRun(stepper, plain, symmetry) : undefined;
  real?.sort(stepper.representative(config, stepper.initial(plain)).formerPids);
  const steps = new LongList<TrailStep>(stepper.budget);
  const shared = stepSharer();
  const take = (taken: readonly TrailStep[]): void => {
    for (const step of taken) steps.push(shared(step));
  };
  take(real?.removeEnded() ?? []);
  let current = stem.at(0);
  function* hopTo(state: State, label?: bigint, permutation?: readonly number[]): Work<void> {
    const hop = yield* hopBetween(stepper, config, plain, current, state, label, permutation);
    take(real ? yield* real.follow(current, hop.steps) : hop.steps);
    real?.sort(hop.formerPids ?? []);
    current = state;
  }
  // A long trail mostly has one way on, and unpacking the next state would take longer than that step.
  let only: Outcome | undefined;
  for (let index = 1; index < stem.length; index++) {
    const isDue = index % HOPS_PER_YIELD === 0;
    only = (only || isDue) && index < stem.length - 1 ? onlyOutcomeOf(stepper, config, current) : undefined;
    if (only) {
      current = only.state;
      take(stepsOf(only.path));
    } else yield* hopTo(stem.at(index));
    if (isDue || !only) yield;
  }
  if (!cycle) {
    take(real ? yield* real.follow(current, stepsOf(failure?.path)) : stepsOf(failure?.path));
    return { steps: steps.toArray() };
  }

  // A cycle of sorted states may take several laps to come back to the same real state.
  const [start, cycleStart] = [real?.keyOf(current), steps.length];
  do for (let index = 0; index < cycle.length; index++, yield) yield* hopTo(...cycle.at(index));
  while (real?.keyOf(current) !== start);
  return { steps: steps.toArray(), cycleStart };
}
