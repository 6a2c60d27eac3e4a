import { expect, test } from "vitest";
import { seedsFor } from "../effort.js";
import { randomModel } from "./random-model.js";
import { COUNTING, ENGINES, runCheck } from "./run-check.js";

const seeds = seedsFor(1, 10);

function summary({ result, states, transitions, violations, run, stepper }, { check }) {
  expect(violations).not.toContain(undefined);
  if (result !== "holds") return { result, length: check ? 0 : Math.sign(run?.steps.length) };
  const covered = check ? {} : { reached: stepper.profile.executed().size, truncated: stepper.profile.truncations().length };
  return { result, states, transitions, ...covered };
}

test.each(seeds)("every engine gives the same answers for random model %i", { timeout: 60_000 }, async (seed) => {
  const text = randomModel(seed);
  const fair = seed % 2 === 0;
  for (const options of [COUNTING, {}, { check: "property", fair }, { check: seed % 3 ? "progress" : "acceptance", fair }]) {
    const reference = await runCheck(text, { ...options, tuning: ENGINES.stepper, maxStates: 20_000 });
    if (reference.result === "incomplete") {
      expect(reference.stopped).toBe("too many states");
      continue;
    }
    for (const tuning of [ENGINES.kernel, ENGINES.refitting, ENGINES.shared]) {
      expect(summary(await runCheck(text, { ...options, tuning }), options)).toEqual(summary(reference, options));
    }
  }
});
