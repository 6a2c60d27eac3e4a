import { type Check, type CheckOptions, compileChecks, defineChecks, isCtl, stepperFor } from "../promela/checks.js";
import type { Truncation } from "../promela/codegen/marks.js";
import type { Stepper } from "../promela/interpreter/stepper.js";
import type { Trail, TrailOptions } from "../promela/interpreter/trail.js";
import { allWarnings, warningsOf } from "../promela/interpreter/warnings.js";
import { loadForTrail, loadModel, recordedOptions } from "../promela/load.js";
import type { Model } from "../promela/model/model.js";
import type { ReadOptions } from "../promela/syntax/parse.js";
import type { Host } from "../store/host.js";
import { retell } from "./counterexample.js";
import { CtlChecks, withTruths } from "./ctl-checks.js";
import { EmptyPasses } from "./empty-passes.js";
import { falseExclusives } from "./exclusives.js";
import { explore, type Statistics } from "./explore.js";
import { FairRun } from "./fair-run.js";
import { exploreReduced } from "./reduced-search.js";
import { Resources } from "./resources.js";
import { type CheckResult, headOf, LEAST_HASH_FACTOR, REASONS, type Report, resultOfTrails, unreachedIn } from "./results.js";
import { type CheckChoice, refuseUnknownChecks, selectChecks } from "./select-checks.js";
import type { SearchLimits, Session } from "./session.js";
import { chosenStore, refuseUnsuitedStore, type StoreRequest } from "./store-rules.js";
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
  /** The checks to run, beside any formula or claim file. By default, all that the model has. */
  readonly checks?: CheckChoice;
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

function trailOptions(source: ReadOptions, options: CheckOptions): TrailOptions {
  const { fair, strongFair, ignoreAssertions, ignoreEndStates, emptyChannels, loseMessages } = options;
  const flags = { fair, strongFair, ignoreAssertions, ignoreEndStates, emptyChannels, loseMessages };
  return { ...recordedOptions(source), ...flags };
}

function reportOn(source: ReadOptions, model: Model, checks: readonly CheckResult[], warnings: Report["warnings"]): Report {
  const proctypes = model.proctypes.map(({ name, statements }) => ({ name, statements: statements.length }));
  return { model: source.path, proctypes, checks, warnings };
}

/** Runs a model's checks. Throws a `ModelError` or a `UsageError` for bad input. */
export async function verify(source: ReadOptions, options: VerifyOptions = {}): Promise<Report> {
  const { signal, onProgress, timeoutSeconds = Number.POSITIVE_INFINITY, memoryBytes = DEFAULT_MEMORY_BYTES } = options;
  const end = performance.now() + 1000 * timeoutSeconds;
  const store = chosenStore(options, memoryBytes);
  const resources = new Resources(options.host ?? {}, memoryBytes, options.threads ?? 1);
  const loaded = loadModel(source);
  const { model } = loaded;
  // Hashing needs a WebAssembly memory, which may no longer be had once a large search has found a violation.
  let hashed: Promise<string> | undefined;
  const fingerprint = (): Promise<string> => {
    hashed ??= loaded.fingerprint();
    return hashed;
  };
  const { system, checks } = defineChecks(model, selectChecks(loaded, options.checks), options);
  let stepper: Stepper | undefined;
  const truncations: Truncation[] = [];
  refuseUnsuitedStore(checks, { ...options, store });

  const reasonToStop = (deadline: number): string | undefined => {
    if (signal?.aborted) return REASONS.interrupted;
    return performance.now() > deadline ? REASONS.time : undefined;
  };

  const session: Session = {
    model,
    get stepper() {
      stepper ??= stepperFor(system);
      return stepper;
    },
    request: { ...options, store },
    memoryBytes: resources.memoryBytes,
    end,
    async pause({ name }, deadline, soFar) {
      onProgress?.(name, soFar);
      // A signal is only noticed once the event loop has had a turn.
      await new Promise((resolve) => (globalThis.setImmediate ?? setTimeout)(resolve));
      return reasonToStop(deadline);
    },
    async search(check, deadline, limits) {
      const pause = (soFar: Statistics): Promise<string | undefined> => session.pause(check, deadline, soFar);
      const supervision = { ...options, ...limits, store, pause, resources, beforeKernels: fingerprint };
      if (supervision.reduce === false) return explore(session.stepper, check, supervision);
      const found = await exploreReduced(session, check, supervision);
      truncations.push(...found.graph.stepper.marks.truncations());
      return found;
    },
    trailOf: async ({ name }, run) => ({
      fingerprint: await fingerprint(),
      check: name,
      options: trailOptions(source, options),
      ...run,
    }),
  };
  const emptyPasses = new EmptyPasses(session);

  const runCheck = async (check: Check, deadline: number, limits?: SearchLimits): Promise<CheckResult> => {
    const { name } = check;
    const tooLate = reasonToStop(end + GRACE_MILLISECONDS);
    if (tooLate) return { ...headOf(check), result: "incomplete", reason: tooLate, counterexamples: [] };
    const found = await session.search(check, deadline, limits);
    const common = {
      ...headOf(check),
      statistics: found.statistics,
      reductions: found.reductions,
      reason: found.stopped,
      counterexamples: [],
    };
    if (found.counterexamples.length === 0) {
      const estimate = found.stopped ? undefined : found.estimate;
      const reason = (estimate?.hashFactor ?? LEAST_HASH_FACTOR) < LEAST_HASH_FACTOR ? REASONS.table : found.stopped;
      if (reason)
        return {
          ...common,
          result: "incomplete",
          reason,
          estimate,
          variety: varietyIn(found.graph.stepper.layout, found.sample()),
        };
      emptyPasses.findBlockedClaim(check, found);
      if (store !== "exact") return { ...common, result: "not-found", estimate };
      await emptyPasses.examine(check, found, deadline);
      return { ...common, result: "holds", unreached: name === "safety" ? unreachedIn(model, found.graph.stepper) : undefined };
    }
    const trails = await Promise.all(found.counterexamples.map((run) => session.trailOf(check, run)));
    return { ...common, ...resultOfTrails(session.stepper, check, trails, found.retellings) };
  };

  const ctlChecks = new CtlChecks(session, checks, runCheck, emptyPasses);
  const fairRun = new FairRun(session);
  const runAll = async (): Promise<readonly CheckResult[]> => {
    const all = await shareTime(checks, end, async (check, deadline) => {
      const result = await (isCtl(check) ? ctlChecks.run(check, deadline) : runCheck(check, deadline));
      await fairRun.note(check, result, deadline);
      return result;
    });
    return fairRun.confirm(all);
  };
  const results = await runAll().finally(() => resources.release());
  const warnings = allWarnings(
    model,
    [...truncations, ...(stepper?.marks.truncations() ?? [])],
    [...emptyPasses.warnings, ...fairRun.warnings, ...falseExclusives(session, checks)],
  );
  const report = { ...reportOn(source, model, results, warnings), store };
  const { swarmTask: task, swarmTasks, tableBits, hashes } = options;
  if (task === undefined) return report;
  // Tasks may run in different folders, and the fingerprint covers what was included.
  const agreed = { ...trailOptions(source, options), includePaths: undefined, claimFile: undefined, tableBits, hashes };
  return { ...report, swarm: { task, tasks: swarmTasks ?? task, fingerprint: await fingerprint(), options: agreed } };
}

/** Compiles a model for a trail's check, with the options that the trail carries. Throws like `verify`. */
export async function prepareReplay(source: ReadOptions, trail: Trail): Promise<{ stepper: Stepper; check: Check }> {
  const { model } = await loadForTrail(source, trail);
  refuseUnknownChecks(model, [trail.check]);
  const { stepper, checks } = compileChecks(model, [trail.check], trail.options);
  return { stepper, check: await withTruths(stepper, checks[0], trail, DEFAULT_MEMORY_BYTES) };
}

/**
 * Replays a trail, and confirms its violation or its witness. Throws like `verify`.
 * The report has one check, which is `incomplete` if the trail shows neither.
 */
export async function replay(source: ReadOptions, trail: Trail): Promise<Report> {
  const { stepper, check } = await prepareReplay(source, trail);
  const { violation, witness, story } = retell(stepper, check, trail);
  const common = { ...headOf(check), trail, story, counterexamples: [] };
  const unviolated: CheckResult = witness
    ? { ...common, result: "holds", witness }
    : { ...common, result: "incomplete", reason: "the trail ends without a violation" };
  const result: CheckResult = violation
    ? { ...common, result: "violated", violation, counterexamples: [{ violation, trail, story }] }
    : unviolated;
  return reportOn(source, stepper.system.model, [result], warningsOf(stepper));
}
