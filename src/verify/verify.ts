import type { Stepper } from "../engine/stepper.js";
import type { Model } from "../model/model.js";
import { type Check, type CheckOptions, compileChecks, defaultChecks, knownChecks } from "../run/checks.js";
import { loadForTrail, loadModel, UsageError } from "../run/load.js";
import type { Trail, TrailOptions } from "../run/trail.js";
import { warningsOf } from "../run/warnings.js";
import type { Host } from "../store/host.js";
import type { ReadOptions } from "../syntax/parse.js";
import { type Counterexample, retell } from "./counterexample.js";
import { explore, type Statistics } from "./explore.js";
import { Resources } from "./resources.js";
import { type CheckResult, LEAST_HASH_FACTOR, REASONS, type Report, unreachedIn } from "./results.js";
import { chosenStore, type StoreRequest } from "./store-rules.js";
import { shareTime } from "./time-share.js";
import { varietyIn } from "./variety.js";

const DEFAULT_MEMORY_BYTES = 2 ** 32 - 2 ** 16;
/** A small check may still start this long after the time is up, as it costs next to nothing. */
const GRACE_MILLISECONDS = 200;

export interface VerifyOptions extends CheckOptions, StoreRequest {
  /** Threads and large memories come from it. */
  readonly host?: Host;
  /** How many threads a search may use. By default the cores available, or one without a host. */
  readonly threads?: number;
  /** The names of the checks to run, or a function from the default names to those. By default, all that the model has. */
  readonly checks?: readonly string[] | ((defaults: readonly string[]) => readonly string[]);
  /** Whether to use the reductions that cannot change a verdict. True by default. */
  readonly reduce?: boolean;
  /** How many distinct violations each check collects. One by default; `Infinity` is allowed. */
  readonly maxErrors?: number;
  /** What one search may take: at most 16 GiB. By default most of what is available, or 4 GiB without a host. */
  readonly memoryBytes?: number;
  /** For all checks together. Each gets a share. */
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
  const { signal, onProgress, timeoutSeconds = Number.POSITIVE_INFINITY, memoryBytes = DEFAULT_MEMORY_BYTES } = options;
  const end = performance.now() + 1000 * timeoutSeconds;
  const store = chosenStore(options, memoryBytes);
  const resources = new Resources(options.host ?? {}, memoryBytes, options.threads ?? 1);
  const { model, fingerprint: computeFingerprint } = loadModel(source);
  // Hashing needs a WebAssembly memory, which may no longer be had once a large search has found a violation.
  let hashed: Promise<string> | undefined;
  const fingerprint = (): Promise<string> => {
    hashed ??= computeFingerprint();
    return hashed;
  };
  const { stepper, checks } = compileChecks(model, selectChecks(model, source, options.checks), options);

  const reasonToStop = (deadline: number): string | undefined => {
    if (signal?.aborted) return REASONS.interrupted;
    return performance.now() > deadline ? REASONS.time : undefined;
  };

  const runCheck = async (check: Check, deadline: number): Promise<CheckResult> => {
    const { name } = check;
    const tooLate = reasonToStop(end + GRACE_MILLISECONDS);
    if (tooLate) return { ...headOf(check), result: "incomplete", reason: tooLate, counterexamples: [] };
    const pause = async (soFar: Statistics): Promise<string | undefined> => {
      onProgress?.(name, soFar);
      // A signal is only noticed once the event loop has had a turn.
      await new Promise((resolve) => (globalThis.setImmediate ?? setTimeout)(resolve));
      return reasonToStop(deadline);
    };
    const found = await explore(stepper, check, { ...options, store, pause, resources, beforeKernels: fingerprint });
    const common = { ...headOf(check), statistics: found.statistics, reason: found.stopped, counterexamples: [] };
    if (found.counterexamples.length === 0) {
      const estimate = found.stopped ? undefined : found.estimate;
      const reason = (estimate?.hashFactor ?? LEAST_HASH_FACTOR) < LEAST_HASH_FACTOR ? REASONS.table : found.stopped;
      if (reason)
        return { ...common, result: "incomplete", reason, estimate, variety: varietyIn(stepper.layout, found.sample()) };
      if (store !== "exact") return { ...common, result: "not-found", estimate };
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

  const results = await shareTime(checks, end, runCheck).finally(() => resources.release());
  const report = { ...reportOn(source, model, results, stepper), store };
  const { swarmTask: task, swarmTasks, tableBits, hashes } = options;
  if (task === undefined) return report;
  // Tasks may run in different folders, and the fingerprint covers what was included.
  const agreed = { ...trailOptions(source, options), includePaths: undefined, claimFile: undefined, tableBits, hashes };
  return { ...report, swarm: { task, tasks: swarmTasks ?? task, fingerprint: await fingerprint(), options: agreed } };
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
