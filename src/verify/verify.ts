import type { Stepper } from "../engine/stepper.js";
import type { Model } from "../model/model.js";
import { type Check, type CheckOptions, compileChecks, defaultChecks, knownChecks } from "../run/checks.js";
import { loadForTrail, loadModel, UsageError } from "../run/load.js";
import type { Trail, TrailOptions } from "../run/trail.js";
import type { Host } from "../store/host.js";
import type { ReadOptions } from "../syntax/parse.js";
import type { StoreChoice } from "./compiled-search.js";
import { type Counterexample, retell } from "./counterexample.js";
import { explore, type Statistics } from "./explore.js";
import { Resources } from "./resources.js";
import { type CheckResult, type Report, unreachedIn, warningsOf } from "./results.js";

const DEFAULT_MEMORY_BYTES = 2 ** 32 - 2 ** 16;

export interface VerifyOptions extends CheckOptions, StoreChoice {
  /** Threads and large memories come from it. */
  readonly host?: Host;
  /** How many threads a search may use. One by default. */
  readonly threads?: number;
  /** The names of the checks to run, or a function from the default names to those. By default, all that the model has. */
  readonly checks?: readonly string[] | ((defaults: readonly string[]) => readonly string[]);
  /** How many distinct violations each check collects. One by default; `Infinity` is allowed. */
  readonly maxErrors?: number;
  /** Whether to go on, however long it takes, until a finite counterexample is a shortest one. */
  readonly shortest?: boolean;
  /** What one search may take: 4 GiB by default, and at most 16 GiB. */
  readonly memoryBytes?: number;
  /** For all checks together. */
  readonly timeoutSeconds?: number;
  /** Stops the search. The checks that are not done become `incomplete`. */
  readonly signal?: AbortSignal;
  /** Called about twenty times a second during a search. */
  readonly onProgress?: (check: string, statistics: Statistics) => void;
}

function checksByDefault(model: Model, { formula, claimFile }: ReadOptions): string[] {
  const isGiven = (path: string): boolean => path === claimFile?.path;
  const claims = model.properties.filter(({ span }) => isGiven(span.file.path)).map(({ name }) => name);
  if (claimFile && claims.length === 0) throw new UsageError(`${claimFile.path} holds no claim`);
  const given = formula === undefined ? claims : [...claims, "formula"];
  return given.length > 0 ? ["safety", ...given] : defaultChecks(model);
}

function selectChecks(model: Model, source: ReadOptions, choice: VerifyOptions["checks"] = []): string[] {
  const defaults = checksByDefault(model, source);
  const wanted = typeof choice === "function" ? choice(defaults) : choice;
  const known = knownChecks(model);
  const unknown = wanted.find((name) => !known.includes(name));
  if (unknown !== undefined) throw new UsageError(`there is no check named "${unknown}"; choose from ${known.join(", ")}`);
  return wanted.length > 0 ? [...new Set(wanted)] : defaults;
}

function trailOptions({ defines, includePaths, formula, claimFile }: ReadOptions, options: CheckOptions): TrailOptions {
  const { fair, ignoreAssertions, ignoreEndStates, emptyChannels, loseMessages } = options;
  return { defines, includePaths, formula, claimFile, fair, ignoreAssertions, ignoreEndStates, emptyChannels, loseMessages };
}

function headOf({ name, property, rules }: Check): Pick<CheckResult, "name" | "fair" | "property"> {
  return { name, fair: rules.fair, property: property && { kind: property.kind, span: property.span } };
}

function reportOn(source: ReadOptions, model: Model, checks: readonly CheckResult[], stepper: Stepper): Report {
  const proctypes = model.proctypes.map(({ name, statements }) => ({ name, statements: statements.length }));
  return { model: source.path, proctypes, checks, warnings: warningsOf(stepper) };
}

/** Runs a model's checks. Throws a `ModelError` or a `UsageError` for bad input. */
export async function verify(source: ReadOptions, options: VerifyOptions = {}): Promise<Report> {
  const { signal, onProgress, timeoutSeconds = Number.POSITIVE_INFINITY } = options;
  const deadline = performance.now() + 1000 * timeoutSeconds;
  const resources = new Resources(options.host ?? {}, options.memoryBytes ?? DEFAULT_MEMORY_BYTES, options.threads ?? 1);
  const { model, fingerprint } = loadModel(source);
  const { stepper, checks } = compileChecks(model, selectChecks(model, source, options.checks), options);

  const runCheck = async (check: Check): Promise<CheckResult> => {
    const { name } = check;
    if (signal?.aborted) return { ...headOf(check), result: "incomplete", reason: "interrupted", counterexamples: [] };
    const pause = async (soFar: Statistics): Promise<string | undefined> => {
      onProgress?.(name, soFar);
      // A signal is only noticed once the event loop has had a turn.
      await new Promise((resolve) => (globalThis.setImmediate ?? setTimeout)(resolve));
      if (signal?.aborted) return "interrupted";
      return performance.now() > deadline ? "out of time" : undefined;
    };
    const found = await explore(stepper, check, { ...options, pause, resources });
    const common = { ...headOf(check), statistics: found.statistics, reason: found.stopped, counterexamples: [] };
    if (found.counterexamples.length === 0) {
      if (found.stopped) return { ...common, result: "incomplete" };
      return { ...common, result: "holds", unreached: name === "safety" ? unreachedIn(model, stepper) : undefined };
    }
    const header = { fingerprint: await fingerprint(), check: name, options: trailOptions(source, options) };
    const counterexamples = found.counterexamples.map((run): Counterexample => {
      const { violation, trail, story } = retell(stepper, check, { ...header, ...run });
      if (!violation) throw new Error(`the counterexample of ${name} does not replay`);
      return { violation, trail, story };
    });
    return { ...common, result: "violated", ...counterexamples[0], counterexamples };
  };

  const results: CheckResult[] = [];
  try {
    for (const check of checks) results.push(await runCheck(check));
  } finally {
    resources.release();
  }
  return reportOn(source, model, results, stepper);
}

/**
 * Replays a trail with the options that it carries, and confirms its violation. Throws like `verify`.
 * The report has one check, which is `incomplete` if the trail ends without a violation.
 */
export async function replay(source: ReadOptions, trail: Trail): Promise<Report> {
  const { model } = await loadForTrail(source, trail);
  const { stepper, checks } = compileChecks(model, selectChecks(model, source, [trail.check]), trail.options);
  const { violation, story } = retell(stepper, checks[0], trail);
  const common = { ...headOf(checks[0]), trail, story };
  const result: CheckResult = violation
    ? { ...common, result: "violated", violation, counterexamples: [{ violation, trail, story }] }
    : { ...common, result: "incomplete", reason: "the trail ends without a violation", counterexamples: [] };
  return reportOn(source, model, [result], stepper);
}
