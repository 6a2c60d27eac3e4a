import type { Stepper } from "../engine/stepper.js";
import type { Model } from "../model/model.js";
import { type Check, type CheckOptions, compileChecks, defaultChecks, knownChecks } from "../run/checks.js";
import { loadModel, UsageError } from "../run/load.js";
import { replayRun } from "../run/replay.js";
import type { Trail, TrailOptions } from "../run/trail.js";
import type { ReadOptions } from "../syntax/parse.js";
import { explore, type Statistics } from "./explore.js";
import { type CheckResult, describeStep, type Report, type Step, truncationWarnings, unreachedIn } from "./results.js";

const DEFAULT_MEMORY_BYTES = 2 ** 32;

export interface VerifyOptions extends CheckOptions {
  /** The names of the checks to run. By default, all that the model has. */
  readonly checks?: readonly string[];
  /** What one search may take. */
  readonly memoryBytes?: number;
  /** For all checks together. */
  readonly timeoutSeconds?: number;
  /** Stops the search. The checks that are not done become `incomplete`. */
  readonly signal?: AbortSignal;
  /** Called about twenty times a second during a search. */
  readonly onProgress?: (check: string, statistics: Statistics) => void;
}

function selectChecks(model: Model, source: ReadOptions, wanted: readonly string[] = []): string[] {
  const known = knownChecks(model);
  const unknown = wanted.find((name) => !known.includes(name));
  if (unknown !== undefined) throw new UsageError(`there is no check named "${unknown}"; the model has ${known.join(", ")}`);
  if (wanted.length > 0) return [...new Set(wanted)];
  if (source.formula !== undefined) return ["safety", "formula"];
  const { claimFile } = source;
  if (!claimFile) return defaultChecks(model);
  const claims = model.properties.filter(({ span }) => span.file.path === claimFile.path).map(({ name }) => name);
  if (claims.length === 0) throw new UsageError(`${claimFile.path} holds no claim`);
  return ["safety", ...claims];
}

function replayed(stepper: Stepper, check: Check, trail: Trail): CheckResult {
  const steps: Step[] = [];
  const { violation } = replayRun(stepper, check, trail, (step) => steps.push(describeStep(step, trail.cycleStart)));
  const { name } = check;
  if (violation) return { name, result: "violated", violation, trail, steps };
  return { name, result: "incomplete", reason: "the trail ends without a violation", trail, steps };
}

function trailOptions({ defines, includePaths, formula, claimFile }: ReadOptions, options: CheckOptions): TrailOptions {
  const { fair, ignoreAssertions, ignoreEndStates } = options;
  return { defines, includePaths, formula, claimFile, fair, ignoreAssertions, ignoreEndStates };
}

/** Runs a model's checks. Throws a `ModelError` or a `UsageError` for bad input. */
export async function verify(source: ReadOptions, options: VerifyOptions = {}): Promise<Report> {
  const deadline = performance.now() + 1000 * (options.timeoutSeconds ?? Number.POSITIVE_INFINITY);
  const { model, fingerprint } = loadModel(source);
  const { stepper, checks } = compileChecks(model, selectChecks(model, source, options.checks), options);
  const results: CheckResult[] = [];
  for (const check of checks) {
    const { name } = check;
    const pause = async (soFar: Statistics): Promise<string | undefined> => {
      options.onProgress?.(name, soFar);
      // A signal is only noticed once the event loop has had a turn.
      await new Promise((resolve) => (globalThis.setImmediate ?? setTimeout)(resolve));
      if (options.signal?.aborted) return "interrupted";
      return performance.now() > deadline ? "out of time" : undefined;
    };
    const {
      statistics,
      counterexamples: [counterexample],
      stopped,
    } = await explore(stepper, check, {
      pause,
      memoryBytes: options.memoryBytes ?? DEFAULT_MEMORY_BYTES,
    });
    if (counterexample) {
      const trail = { fingerprint: await fingerprint(), check: name, options: trailOptions(source, options), ...counterexample };
      const result = replayed(stepper, check, trail);
      if (!result.violation) throw new Error(`the counterexample of ${name} does not replay`);
      results.push({ ...result, statistics });
    } else if (stopped) results.push({ name, result: "incomplete", statistics, reason: stopped });
    else
      results.push({ name, result: "holds", statistics, unreached: name === "safety" ? unreachedIn(model, stepper) : undefined });
  }
  return { model: source.path, checks: results, warnings: [...model.warnings, ...truncationWarnings(stepper)] };
}

/** Replays a trail with the options that it carries, and confirms its violation. Throws like `verify`. */
export async function replay(source: ReadOptions, trail: Trail): Promise<Report> {
  const { defines = [], includePaths = [], formula, claimFile } = trail.options;
  const { model, fingerprint } = loadModel({
    ...source,
    defines: [...defines, ...(source.defines ?? [])],
    includePaths: [...includePaths, ...(source.includePaths ?? [])],
    formula,
    claimFile,
  });
  if ((await fingerprint()) !== trail.fingerprint) {
    throw new UsageError("the model has changed since this trail was made, or it is another model's; verify it again");
  }
  const { stepper, checks } = compileChecks(model, selectChecks(model, source, [trail.check]), trail.options);
  return { model: source.path, checks: [replayed(stepper, checks[0], trail)], warnings: model.warnings };
}
