import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { inject } from "vitest";
import { Budget } from "../../src/budget/budget.js";
import { nodeHost } from "../../src/node/host.js";
import { defineChecks, stepperFor } from "../../src/promela/checks.js";
import { replayRun } from "../../src/promela/interpreter/replay.js";
import { loadModel } from "../../src/promela/load.js";
import { explore } from "../../src/verify/explore.js";
import { Resources } from "../../src/verify/resources.js";
import { DEFAULT_TUNING } from "../../src/verify/tuning.js";

export { COUNTING, ENGINES } from "./engines.js";

export const hostForTests = () => nodeHost(pathToFileURL(join(inject("buildFolder"), "dist", "worker.cjs")));

/** Runs one check, and replays each counterexample. */
export async function runCheck(
  text,
  {
    check = "safety",
    tuning = DEFAULT_TUNING,
    maxStates = 1e9,
    search = {},
    threads = 1,
    host = threads > 1 ? hostForTests() : {},
    memoryBytes = 2 ** 28,
    ...options
  } = {},
) {
  const { model } = loadModel({ path: "model.pml", text });
  const { system, checks } = defineChecks(model, [check], options);
  const budget = new Budget({ memoryBytes });
  const stepper = stepperFor(system, { budget });
  const resources = new Resources(budget, host, threads);
  const { shortest, maxErrors, ...choice } = search;
  let workers = 0;
  const exploring = explore(stepper, checks[0].config, { shortest, maxErrors, maxStates }, { resources, choice, tuning });
  const { statistics, counterexamples, stopped, estimate } = await exploring.finally(() => {
    workers = resources.pool.size;
    return resources.pool.stop();
  });
  const violations = counterexamples.map((run) => replayRun(stepper, checks[0], run).violation);
  const result = violations.length > 0 ? "violated" : stopped ? "incomplete" : "holds";
  return {
    ...statistics,
    result,
    stopped,
    estimate,
    workers,
    violations,
    kind: violations[0]?.kind,
    run: counterexamples[0],
    stepper,
  };
}
