// Continues the run of a trail as a simulation.

import { UsageError } from "../../text/usage-error.js";
import { type Check, compileChecks, knownChecks } from "../checks.js";
import { type Reader, stdinOf } from "../interpreter/stdin.js";
import type { Stepper } from "../interpreter/stepper.js";
import type { Trail, TrailStep } from "../interpreter/trail.js";
import { loadForTrail } from "../load.js";
import type { ReadOptions } from "../syntax/parse.js";
import { type Setup, Simulation } from "./simulation.js";

export async function compileForTrail(
  source: ReadOptions,
  trail: Trail,
  walks = false,
): Promise<{ stepper: Stepper; own: Check; safety: Check }> {
  const { model } = await loadForTrail(source, trail);
  if (!knownChecks(model).includes(trail.check)) throw new UsageError(`the model has no check named "${trail.check}"`);
  const { stepper, checks } = compileChecks(model, [trail.check, "safety"], trail.options, walks);
  return { stepper, own: checks[0], safety: checks[1] };
}

/** The steps before any atomic sequence that loops for ever. */
function plainSteps({ steps }: Trail): readonly TrailStep[] {
  return steps.includes("spin") ? steps.slice(0, steps.indexOf("spin")) : steps;
}

/** A simulation at the end of the trail. `reader` supplies `STDIN` once the trail's own input is used up. */
export async function resume(source: ReadOptions, trail: Trail, seed: number | undefined, reader: Reader): Promise<Simulation> {
  const { stepper, own, safety } = await compileForTrail(source, trail, true);
  const follow = ({ name, config }: Check): Simulation => {
    const setup: Setup = { stepper, config, header: async () => ({ ...trail, check: name }) };
    const simulation = new Simulation(setup, seed);
    for (const step of plainSteps(trail)) simulation.take(simulation.find(step));
    return simulation;
  };
  let simulation: Simulation;
  try {
    simulation = follow(safety);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    // The trail of another check may pass through a failed assertion.
    simulation = follow(own);
  }
  const stdin = stdinOf(stepper.system.model);
  if (stdin) stdin.input.reader = reader;
  return simulation;
}
