import { Budget } from "../budget/budget.js";
import { languageOf } from "../language/languages.js";
import { PLAIN } from "../promela/analysis/check-config.js";
import { type Check, type CheckOptions, defaultChecks, defineChecks, withoutCycles } from "../promela/checks.js";
import type { Trail, TrailOptions } from "../promela/interpreter/trail.js";
import { allWarnings, warningsOf } from "../promela/interpreter/warnings.js";
import { type LoadedModel, loadModel, recordedOptions } from "../promela/load.js";
import type { Model } from "../promela/model/model.js";
import type { ReadOptions } from "../promela/syntax/parse.js";
import type { Host } from "../search/host.js";
import type { WorkFolder } from "../search/sorted/folder.js";
import type { StoreKind } from "../store/tables/table.js";
import { listOf } from "../text/one-or-many.js";
import { UsageError } from "../text/usage-error.js";
import { CheckRunner } from "./check-runner.js";
import type { CountRequest } from "./count.js";
import { countStates } from "./count.js";
import { retell } from "./counterexample.js";
import { withTruths } from "./ctl-checks.js";
import type { EngineRequest } from "./engine-choice.js";
import { falseExclusives } from "./exclusives.js";
import { GRACE_MILLISECONDS } from "./explore.js";
import { type FittedTrail, fitTrail } from "./fit-trail.js";
import { replayInLanguage } from "./languages/replay.js";
import { verifyInLanguage } from "./languages/verify.js";
import { refuseBadQuestion } from "./question-rules.js";
import { type RunsRequest, runRandomly } from "./random-runs.js";
import { Resources } from "./resources.js";
import { type CheckResult, headOf, type Report, stoppedBy } from "./results.js";
import { type CheckChoice, selectChecks } from "./select-checks.js";
import { Session } from "./session.js";
import type { Statistics } from "./statistics.js";
import { chosenStore, refuseUnsuitedStore, type StoreRequest } from "./store-rules.js";
import type { Tuning } from "./tuning.js";
import { findValues, type ValuesRequest } from "./values.js";
import { announceUnkept, identityOf, openWork, type WorkRequest } from "./work.js";

const DEFAULT_MEMORY_BYTES = 2 ** 32 - 2 ** 16;

export interface VerifyOptions
  extends CheckOptions,
    StoreRequest,
    ValuesRequest,
    RunsRequest,
    CountRequest,
    EngineRequest,
    WorkRequest {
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
  /** With `maxErrors`: whether each failing state is a violation of its own, and not only each failing statement. */
  readonly everyState?: boolean;
  /** Whether `safety` searches depth first on one thread, so that its trails and their order are much like pan's. */
  readonly inModelOrder?: boolean;
  /** @internal For the stand-in's `-DSAFETY`: a claim only fails in finitely many steps. One that could fail otherwise is at best `not-found`. */
  readonly finiteClaims?: boolean;
  /** What one search may take: by default most of what is available, or 4 GiB without a host. */
  readonly memoryBytes?: number;
  /** For all checks together. Each gets a share. */
  readonly timeoutSeconds?: number;
  /** Stops the search. The checks that are not done become `incomplete`. */
  readonly signal?: { readonly aborted: boolean };
  /** Called about twenty times a second during a search. */
  readonly onProgress?: (check: string, statistics: Statistics) => void;
  /** Hears how many milliseconds the event loop has had no turn. What it throws ends the verification. */
  readonly onBusy?: (milliseconds: number) => void;
  /** The size of the process from which `memoryBytes` counts. By default its size now. */
  readonly baseBytes?: number;
  /** These two are for tests. */
  readonly tuning?: Tuning;
  readonly maxStates?: number;
}

function trailOptions(source: ReadOptions, options: CheckOptions): TrailOptions {
  const { fair, strongFair, ignoreAssertions, ignoreEndStates, emptyChannels, loseMessages, noStutter, ignoreFairness } = options;
  const flags = { fair, strongFair, ignoreAssertions, ignoreEndStates, emptyChannels, loseMessages, noStutter, ignoreFairness };
  return { ...recordedOptions(source), ...flags };
}

function reportOn(source: ReadOptions, model: Model, checks: readonly CheckResult[], warnings: Report["warnings"]): Report {
  const proctypes = model.proctypes.map(({ name, statements }) => ({ name, statements: statements.length }));
  return { model: source.path, proctypes, checks, warnings };
}

interface Opened {
  readonly session: Session;
  readonly checks: readonly Check[];
}

async function open(
  source: ReadOptions,
  loaded: LoadedModel,
  names: readonly string[],
  options: VerifyOptions,
  resources: Resources,
  work?: WorkFolder,
): Promise<Opened> {
  const { budget } = resources;
  const { maxErrors, maxStates, maxDepth, reduce = true, store, swarmTask, tableBits, hashes, tuning, onProgress } = options;
  const shortest = options.shortest || maxDepth !== undefined;
  await budget.pause();
  const defined = defineChecks(loaded.model, names, { ...options, translatesPairs: store !== "exact" }, budget.check);
  const session = new Session(loaded, defined.system, resources, {
    goal: { maxErrors, everyState: options.everyState, inModelOrder: options.inModelOrder, shortest, maxStates, maxDepth },
    choice: { store, swarmTask, tableBits, hashes, compress: options.compress },
    work,
    trailOptions: trailOptions(source, options),
    hasFewAddresses: options.host?.hasFewAddresses,
    engine: options.engine ?? "auto",
    reduce,
    tuning,
    onProgress,
  });
  return { session, checks: options.finiteClaims ? defined.checks.map(withoutCycles) : defined.checks };
}

/** Gives the results, and the warnings that the searches add to those of the model. */
async function answer(
  source: ReadOptions,
  { requested }: LoadedModel,
  { session, checks }: Opened,
  options: VerifyOptions,
): Promise<[results: readonly CheckResult[], warnings: Report["warnings"]]> {
  const { values, runs, store, loseMessages } = options;
  const { budget, resources, model } = session;
  if (values !== undefined) {
    const reopen = (ctlFormula: readonly string[]): Promise<Opened> => {
      const loaded = loadModel({ ...source, ctlFormula, checkpoint: budget.check });
      return open(
        { ...source, ctlFormula },
        loaded,
        loaded.requested.flat(),
        { store, loseMessages, ignoreFairness: true },
        resources,
      );
    };
    const result = await findValues(session, { ...options, values }, reopen).catch((error: unknown) =>
      stoppedBy(error, { name: "values", fair: false }),
    );
    return [[result], []];
  }
  if (options.count)
    return [
      [await countStates(session, loseMessages).catch((error: unknown) => stoppedBy(error, { name: "count", fair: false }))],
      [],
    ];
  if (runs !== undefined) {
    const isNarrowed = !defaultChecks(model).every((name) => checks.some((check) => check.name === name));
    const isAskedFor = (name: string): boolean => isNarrowed || requested.flat().includes(name);
    return [await runRandomly(session, checks, isAskedFor, { ...options, runs }), []];
  }
  refuseUnsuitedStore(checks, options);
  const runner = new CheckRunner(session);
  const results = await runner.runAll(checks);
  return [results, [...runner.warnings, ...falseExclusives(session, checks)]];
}

async function verifyWithin(
  source: ReadOptions,
  given: VerifyOptions,
  resources: Resources,
  store: StoreKind,
  work?: WorkFolder,
): Promise<Report> {
  const { budget } = resources;
  const options = { ...given, store };
  const { swarmTask, tableBits, hashes, values, where, count } = options;
  const query = values === undefined ? undefined : { values, where };
  let names: readonly string[] = [query ? "values" : count ? "count" : "safety"];
  let loaded: LoadedModel;
  let opened: Opened;
  try {
    budget.until(budget.end, GRACE_MILLISECONDS);
    loaded = loadModel({ ...source, query, checkpoint: budget.check });
    if (!query && !count) names = selectChecks(loaded, options.checks);
    opened = await open(source, loaded, query || count ? ["safety"] : names, options, resources, work);
  } catch (error) {
    return {
      model: source.path,
      store,
      proctypes: [],
      checks: names.map((name) => stoppedBy(error, { name, fair: false })),
      warnings: [],
    };
  }
  const { session } = opened;
  if (work) {
    work.dedicate(identityOf(await loaded.strictFingerprint(), opened.checks, session.options.trailOptions, options));
    announceUnkept(count ? opened.checks.map((check) => ({ ...check, name: "count", config: PLAIN })) : opened.checks, options);
  }
  const [results, found] = await answer(source, loaded, opened, options);
  // A violated check with a reason was still seeking its shortest trail.
  for (const { name, result, reason } of results) if (result !== "incomplete" && !reason) work?.settle(name);
  const report = { ...reportOn(source, session.model, results, allWarnings(session.model, session.truncations, found)), store };
  if (swarmTask === undefined) return report;
  // Tasks may run in different folders, and the fingerprint covers what was included.
  const agreed = {
    ...trailOptions(source, options),
    includePaths: undefined,
    claimFile: undefined,
    propertiesFile: undefined,
    tableBits,
    hashes,
  };
  return {
    ...report,
    swarm: { task: swarmTask, tasks: options.swarmTasks ?? swarmTask, fingerprint: await session.fingerprint(), options: agreed },
  };
}

/** What limits a replay, which may have to search again. Only that of an SMV model or a Petri net obeys it. */
export type ReplayOptions = Pick<VerifyOptions, "host" | "memoryBytes" | "timeoutSeconds" | "signal">;

function budgetOf(options: VerifyOptions): Budget {
  const { host, signal, onBusy, baseBytes, timeoutSeconds: seconds, memoryBytes = DEFAULT_MEMORY_BYTES } = options;
  return new Budget({
    memoryBytes,
    seconds,
    signal,
    gauge: host?.gauge,
    baseBytes,
    onBusy,
  });
}

/** Runs a model's checks. Its path says which language it is in. Throws a `ModelError` or a `UsageError` for bad input. */
export async function verify(source: ReadOptions, options: VerifyOptions = {}): Promise<Report> {
  const { host, threads, memoryBytes = DEFAULT_MEMORY_BYTES } = options;
  const language = languageOf(source.path);
  if (!language && listOf(source.formulaFile).length > 0) throw new UsageError("formulaFile does not apply to a Promela model");
  if (!language) refuseBadQuestion(source, options);
  const store = language ? "exact" : chosenStore(options, memoryBytes);
  const budget = budgetOf(options);
  const resources = new Resources(budget, host, threads);
  const work = language ? undefined : openWork(options, host);
  try {
    return await (language
      ? verifyInLanguage(language, source, options, budget)
      : verifyWithin(source, options, resources, store, work));
  } finally {
    budget.lift();
    void resources.stop();
    work?.close();
  }
}

/** Compiles a model for a trail's check, with the options that the trail carries. Throws like `verify`. */
export async function prepareReplay(source: ReadOptions, old: Trail): Promise<FittedTrail> {
  const fitted = await fitTrail(source, old);
  return { ...fitted, check: await withTruths(fitted.stepper, fitted.check, fitted.trail, DEFAULT_MEMORY_BYTES) };
}

/**
 * Replays a trail, and confirms its violation or its witness. Throws like `verify`.
 * If the model has changed, the trail is first fitted to it. The report has one check, which is `incomplete` if the trail shows neither.
 */
export async function replay(source: ReadOptions, old: Trail, options: ReplayOptions = {}): Promise<Report> {
  if (old.language ?? languageOf(source.path)) {
    const budget = budgetOf(options);
    return replayInLanguage(source, old, budget).finally(() => budget.lift());
  }
  const { stepper, check, trail, modelChanged, lostCycle } = await prepareReplay(source, old);
  const { violation, witness, story } = stepper.budget.finish(retell(stepper, check, trail));
  const common = { ...headOf(check), trail, story, counterexamples: [] };
  const unviolated: CheckResult = witness
    ? { ...common, result: "holds", witness }
    : { ...common, result: "incomplete", reason: lostCycle ?? "the trail ends without a violation" };
  const result: CheckResult = violation
    ? { ...common, result: "violated", violation, counterexamples: [{ violation, trail, story }] }
    : unviolated;
  return { ...reportOn(source, stepper.system.model, [result], warningsOf(stepper)), modelChanged };
}
