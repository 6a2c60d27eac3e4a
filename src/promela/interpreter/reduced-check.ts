// A check of a reduced model, and the way from its runs back to those of the user's model.

import type { Budget } from "../../budget/budget.js";
import type { Work } from "../../budget/work.js";
import { UsageError } from "../../text/usage-error.js";
import { constraintsOf } from "../analysis/check-config.js";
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

export async function compileReduced(whole: Model, check: Check, demands: Demands, budget: Budget): Promise<ReducedCheck> {
  // On a large model each of these takes long enough for the event loop to need a turn.
  factsAbout(whole);
  await budget.pause();
  const reduced = reduce(whole, check.config, check.property, demands);
  await budget.pause();
  return reducedCheck(reduced, check, budget);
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

/** The check on all runs that meet its constraints, whether they are fair to the processes and options or not. */
export function withoutFairness(model: Model, check: Check): Check {
  const hasPairs = constraintsOf(model, check.config).some(({ request }) => request);
  return { ...check, config: { ...check.config, fair: false, strongFair: false, fairOptions: false, hasPairs } };
}

/**
 * The check under fairness to the processes or to options, with the reductions that stay sound. `unfair` is the same check without it.
 * Only an `exact` store can follow the permutations of symmetry.
 */
export async function compileFair(
  whole: Model,
  check: Check,
  demands: Demands,
  unfair: ReducedCheck | undefined,
  exact: boolean,
  budget: Budget,
): Promise<ReducedCheck> {
  const { strongFair, hasPairs, fairOptions } = check.config;
  // Fairness to the processes only adds conflicts on channels.
  const reduced =
    unfair && !fairOptions && whole.channelTypes.length === 0 ? unfair : await compileReduced(whole, check, demands, budget);
  const { stepper, used, obstacle } = reduced;
  const seesOrder = strongFair || stepper.system.usesPriorities;
  const stubborn = reduced.check.config.stubborn && !seesOrder;
  const symmetry = reduced.check.config.symmetry && !strongFair && !hasPairs && exact;
  const reason = strongFair ? "strong fairness sees the order of steps" : "fairness under priorities sees the order of steps";
  return {
    stepper,
    asymmetry: reduced.asymmetry,
    check: { ...check, config: { ...check.config, claim: reduced.check.config.claim, stubborn, symmetry } },
    used: used.filter((name) => (name !== "partial order" || stubborn) && (name !== "symmetry" || symmetry)),
    obstacle: obstacle ?? (seesOrder && used.includes("partial order") ? reason : undefined),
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
