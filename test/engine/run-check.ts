import { DEFAULT_TUNING } from "../../src/engine/tuning.js";
import { compileChecks } from "../../src/run/checks.js";
import { loadModel } from "../../src/run/load.js";
import { replayRun } from "../../src/run/replay.js";
import { explore } from "../../src/verify/explore.js";

/** Every way that the engine can run a model. Without scouting, each new value makes it refit and convert the store. */
export const ENGINES = {
  stepper: { ...DEFAULT_TUNING, smallWork: Number.POSITIVE_INFINITY },
  kernel: { ...DEFAULT_TUNING, smallWork: 0, scoutingWork: 300 },
  refitting: { ...DEFAULT_TUNING, smallWork: 0, scoutingWork: 0 },
  shared: { smallWork: 0, scoutingWork: 30, specialisedTransitions: Number.NEGATIVE_INFINITY },
};

export const COUNTING = { ignoreAssertions: true, ignoreEndStates: true };

/** Runs one check, and replays each counterexample. */
export async function runCheck(
  text,
  { check = "safety", tuning = DEFAULT_TUNING, maxStates = 1e9, supervision = {}, ...options } = {},
) {
  const { model } = loadModel({ path: "model.pml", text });
  const { stepper, checks } = compileChecks(model, [check], options);
  const pause = async ({ states }) => (states > maxStates ? "too many states" : undefined);
  const { statistics, counterexamples, stopped } = await explore(stepper, checks[0], {
    memoryBytes: 2 ** 30,
    pause,
    tuning,
    ...supervision,
  });
  const violations = counterexamples.map((run) => replayRun(stepper, checks[0], run).violation);
  const result = violations.length > 0 ? "violated" : stopped ? "incomplete" : "holds";
  return { ...statistics, result, stopped, violations, kind: violations[0]?.kind, run: counterexamples[0], stepper };
}
