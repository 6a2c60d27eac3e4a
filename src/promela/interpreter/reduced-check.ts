// A check of a reduced model, and the way from its runs back to those of the user's model.

import type { Budget } from "../../budget/budget.js";
import type { Work } from "../../budget/work.js";
import { UsageError } from "../../text/usage-error.js";
import { factsAbout } from "../analysis/facts.js";
import { type Check, stepperFor } from "../checks.js";
import { System } from "../codegen/system.js";
import type { Model } from "../model/model.js";
import { type Demands, type Reduced, reduce } from "../reduce/reduce.js";
import type { Stepper } from "./stepper.js";
import type { Run } from "./trail.js";

export interface ReducedCheck extends Pick<Reduced, "used" | "obstacle" | "asymmetry"> {
  readonly stepper: Stepper;
  readonly check: Check;
}

export async function reduceInTurns(whole: Model, check: Check, demands: Demands, budget: Budget): Promise<Reduced> {
  // On a large model each of these takes long enough for the event loop to need a turn.
  factsAbout(whole);
  await budget.pause();
  const reduced = reduce(whole, check.config, check.property, demands);
  await budget.pause();
  return reduced;
}

export async function compileReduced(whole: Model, check: Check, demands: Demands, budget: Budget): Promise<ReducedCheck> {
  return reducedCheck(await reduceInTurns(whole, check, demands, budget), check, budget);
}

export function reducedCheck(
  { model, reductions, used, obstacle, asymmetry }: Reduced,
  check: Check,
  budget: Budget,
): ReducedCheck {
  const system = new System(
    model,
    check.config.claim ? [check.config.claim.automaton] : [],
    check.config.cycles !== undefined,
    reductions,
  );
  const switches = { stubborn: used.includes("partial order"), symmetry: used.includes("symmetry") };
  return {
    stepper: stepperFor(system, { budget }),
    check: { ...check, config: { ...check.config, ...switches, claim: system.claims[0] } },
    used,
    obstacle,
    asymmetry,
  };
}

/** Throws a `UsageError` if the steps do not fit the model. */
type Replayer<Result> = (stepper: Stepper, check: Check, run: Run) => Work<Result>;

function* withReplay<Result>(
  stepper: Stepper,
  check: Check,
  run: Run,
  replayer: Replayer<Result>,
): Work<{ readonly run: Run; readonly replay: Result } | undefined> {
  try {
    return { run, replay: yield* replayer(stepper, check, run) };
  } catch (error) {
    if (error instanceof UsageError) return undefined;
    throw error;
  }
}

/**
 * The run of the whole model that a run of the reduced one stands for. There is none where an endless `atomic`
 * only comes back to the same state because a variable was dropped.
 */
export function* carryOver<Result>(
  whole: Stepper,
  check: Check,
  run: Run,
  replayer: Replayer<Result>,
): ReturnType<typeof withReplay<Result>> {
  const { steps, cycleStart } = run;
  const direct = yield* withReplay(whole, check, run, replayer);
  if (direct || cycleStart === undefined) return direct;
  // A dead variable may enter the cycle with a value that it never has again.
  return yield* withReplay(whole, check, { steps: steps.concat(steps.slice(cycleStart)), cycleStart: steps.length }, replayer);
}
