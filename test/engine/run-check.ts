import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { inject } from "vitest";
import { nodeHost } from "../../src/node/host.js";
import { compileChecks } from "../../src/promela/checks.js";
import { DEFAULT_TUNING } from "../../src/promela/codegen/tuning.js";
import { replayRun } from "../../src/promela/interpreter/replay.js";
import { loadModel } from "../../src/promela/load.js";
import { explore } from "../../src/verify/explore.js";
import { Resources } from "../../src/verify/resources.js";

/** Every way that the engine can run a model. Without scouting, each new value makes it refit and convert the store. */
export const ENGINES = {
  stepper: { ...DEFAULT_TUNING, smallWork: Number.POSITIVE_INFINITY },
  kernel: { ...DEFAULT_TUNING, smallWork: 0, scoutingWork: 300 },
  refitting: { ...DEFAULT_TUNING, smallWork: 0, scoutingWork: 0, compressionWords: 200 },
  shared: { ...DEFAULT_TUNING, smallWork: 0, scoutingWork: 30, specialisedTransitions: Number.NEGATIVE_INFINITY },
};

export const hostForTests = () => nodeHost(pathToFileURL(join(inject("buildFolder"), "dist", "worker.cjs")));

export const COUNTING = { ignoreAssertions: true, ignoreEndStates: true };

/** Runs one check, and replays each counterexample. */
export async function runCheck(
  text,
  {
    check = "safety",
    tuning = DEFAULT_TUNING,
    maxStates = 1e9,
    supervision = {},
    threads = 1,
    host = threads > 1 ? hostForTests() : {},
    memoryBytes = 2 ** 28,
    ...options
  } = {},
) {
  const { model } = loadModel({ path: "model.pml", text });
  const { stepper, checks } = compileChecks(model, [check], options);
  const pause = async ({ states }) => (states > maxStates ? "too many states" : undefined);
  const resources = new Resources(host, memoryBytes, threads);
  const exploring = explore(stepper, checks[0], { resources, pause, tuning, ...supervision });
  const { statistics, counterexamples, stopped, estimate } = await exploring.finally(() => resources.release());
  const violations = counterexamples.map((run) => replayRun(stepper, checks[0], run).violation);
  const result = violations.length > 0 ? "violated" : stopped ? "incomplete" : "holds";
  return {
    ...statistics,
    result,
    stopped,
    estimate,
    workers: resources.workerMemories.length,
    violations,
    kind: violations[0]?.kind,
    run: counterexamples[0],
    stepper,
  };
}
