// Several models, `--sweep`, `--parse` and `--junit`: the commands that sum up their runs.

import { statSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { plainLine } from "../report/escape.js";
import { junitReport } from "../report/junit.js";
import { type NamedRun, runTitle, summaryTable, worstOf } from "../report/runs.js";
import { UsageError } from "../text/usage-error.js";
import { REASONS } from "../verify/results.js";
import { shareTime } from "../verify/time-share.js";
import type { Request } from "./command-line.js";
import { MOST_RUNS, sweepsOf } from "./defines.js";
import { EXIT } from "./exit-codes.js";
import { failure } from "./failure.js";
import { identityOf, ifAccessible, writeWhole } from "./files.js";
import { makeFolder } from "./make-folder.js";
import { flagName, OPTION_LIST, OPTIONS, type OptionName } from "./options.js";
import { refuseOverwriting } from "./outputs.js";
import { propertiesOf } from "./request.js";
import { RunProcesses } from "./run-process.js";
import { type ErrorReporter, failedRun, type RunResult, runHere } from "./single-run.js";
import { styleOf, writeError, writeOutput } from "./terminal.js";
import { currentPathOf } from "./trail-folder.js";
import { sweepTag } from "./trail-names.js";

const ABOUT_ONE_RUN: readonly OptionName[] = ["run", "html", "swarm"];
const ABOUT_SEARCHES: readonly OptionName[] = [
  "verify",
  "run",
  "html",
  ...OPTION_LIST.filter(([, { group }]) => group === OPTIONS.timeout.group).map(([name]) => name),
];

type FinishedRun = NamedRun & RunResult;

const hasSeveralRuns = ({ files, given }: Request): boolean => files.length > 1 || given.sweep !== undefined;

export function isBatch(request: Request): boolean {
  const { given, files } = request;
  const asksForSummary = given.parse || given.junit !== undefined || given["timeout-each"] !== undefined;
  return files.length > 0 && (hasSeveralRuns(request) || asksForSummary);
}

function refuseUnsuitedOptions(request: Request): void {
  const { given, files } = request;
  const refuseAny = (names: readonly OptionName[], why: string): void => {
    const name = names.find((name) => given[name] !== undefined);
    if (name) throw new UsageError(`${name === "run" ? "-run" : flagName(name)} ${why}`);
  };
  if (given.parse) refuseAny(ABOUT_SEARCHES, "cannot go with --parse, which verifies nothing");
  if (hasSeveralRuns(request)) refuseAny(ABOUT_ONE_RUN, "takes one model, and no --sweep");
  const shared = [...(given.claim ?? []), given.properties ?? "", ...(given.sweep ? files : [])];
  const pipe =
    hasSeveralRuns(request) && shared.find((path) => ifAccessible(() => statSync(path).isFIFO() || statSync(path).isSocket()));
  if (pipe) throw new UsageError(`${pipe} is a pipe, which only one run could read; save it as a file`);
  const formula = given.fair && files.find((file) => /\[\]|<>/.test(file) && identityOf(file) === undefined);
  if (formula) throw new UsageError(`there is no model "${formula}"; with -a, -f means fairness, and --ltl checks a formula`);
}

/** A request for each model under each combination of the swept values. */
function runsOf(request: Request): Request[] {
  const { given, files } = request;
  const models = [...new Map(files.map((file) => [resolve(file), file])).values()];
  const sweeps = sweepsOf(request);
  if (sweeps.reduce((runs, { values }) => runs * values.length, models.length) > MOST_RUNS)
    throw new UsageError(`a command can make at most ${MOST_RUNS} runs`);
  const combinations = sweeps.reduce<string[][]>(
    (earlier, { name, values }) => earlier.flatMap((swept) => values.map((value) => [...swept, `${name}=${value}`])),
    [[]],
  );
  const hasNamesakes = new Set(models.map((model) => basename(model))).size < models.length;
  return models.flatMap((model) =>
    combinations.map((swept) => ({
      ...request,
      files: [model],
      given: { ...given, define: swept.length > 0 ? [...(given.define ?? []), ...swept] : given.define },
      swept,
      trailTag: swept.length > 0 ? sweepTag(hasNamesakes ? [dirname(model), ...swept] : swept) : undefined,
    })),
  );
}

const nameOf = ({ files, swept = [] }: Request): Pick<NamedRun, "model" | "swept"> => ({ model: files[0], swept });

/** For a run that has the whole command to itself. */
function withOneTimeout(run: Request): Request {
  const { timeout, "timeout-each": each } = run.given;
  return each === undefined ? run : { ...run, given: { ...run.given, timeout: Math.min(each, timeout ?? each) } };
}

async function verifyEach({ given }: Request, runs: readonly Request[]): Promise<RunResult[]> {
  const end = performance.now() + 1000 * (given.timeout ?? Number.POSITIVE_INFINITY);
  const processes = new RunProcesses();
  const hadItsOwnLimit = new Set<Request>();
  const started = new Map<Request, RunResult>();
  const verify = async (run: Request, deadline: number): Promise<RunResult> => {
    const [now, earlier] = [performance.now(), started.get(run)];
    if (earlier && hadItsOwnLimit.has(run)) return earlier;
    if (processes.interrupted || now >= end)
      return (
        earlier ??
        failedRun(run, failure("incomplete", `not started: ${processes.interrupted ? REASONS.interrupted : REASONS.time}`))
      );
    const heading = `== ${runTitle(nameOf(run))}${earlier ? ", again with the time that is left" : ""}`;
    if (!given.json) writeOutput(`${styleOf().colours.bold(heading)}\n`);
    const result = await processes.run(run, { forRun: deadline - now, forAll: end - now });
    if (!given.json) writeOutput("\n");
    started.set(run, result);
    if (deadline - now >= 1000 * (given["timeout-each"] ?? Number.POSITIVE_INFINITY)) hadItsOwnLimit.add(run);
    return result;
  };
  try {
    return await shareTime(runs, end, verify);
  } finally {
    processes.close();
  }
}

/** A model of the same name may have moved a run's trails aside since it wrote them. */
function documentOf({ document, trails = {} }: RunResult): object {
  const moved = new Map(Object.entries(trails).map(([path, identity]) => [path, currentPathOf(path, identity)]));
  return JSON.parse(JSON.stringify(document), (key, value) => (key === "trail" ? (moved.get(value) ?? value) : value));
}

function printResults(request: Request, runs: readonly FinishedRun[]): void {
  const isSeveral = hasSeveralRuns(request);
  if (request.given.json) {
    const documents = runs.map((run) => {
      const sweep = Object.fromEntries(run.swept.map((define) => define.split(/=(.*)/, 2)));
      return { ...documentOf(run), sweep: run.swept.length > 0 ? sweep : undefined };
    });
    const result = worstOf(runs.map(({ result }) => result));
    writeOutput(`${JSON.stringify(isSeveral ? { result, runs: documents } : documents[0])}\n`);
  } else if (request.given.parse) writeOutput(`${summaryTable(runs, styleOf()).at(-1)}\n`);
  else if (isSeveral) writeOutput(`${summaryTable(runs, styleOf()).join("\n")}\n`);
}

/** A sweep over a macro that no run reads has checked one model many times, which must not pass for a check of each value. */
function withIdleSweepRefused(request: Request, runs: readonly FinishedRun[]): readonly FinishedRun[] {
  const passed = runs.filter(({ result }) => EXIT[result] === 0);
  const mayHaveRead = (name: string): boolean => runs.some(({ unread }) => unread && !unread.includes(name));
  const idle = sweepsOf(request).find(({ name }) => !mayHaveRead(name));
  if (!idle || passed.length === 0) return runs;
  const refusal = failure("error", `nothing reads ${idle.name}, the macro of --sweep`);
  writeError(`tspin: ${refusal.reason}\n`);
  return runs.map((run) => (passed.includes(run) ? { ...run, ...failedRun({ ...request, files: [run.model] }, refusal) } : run));
}

/** Gives whether it was written. */
function saveJunit(file: string, runs: readonly FinishedRun[], strict?: boolean): boolean {
  if (runs.some(({ readsOutput }) => readsOutput)) {
    writeError(`tspin: ${plainLine(file)} is left as it was\n`);
    return false;
  }
  // If the folder cannot be made, the write fails and says so.
  ifAccessible(() => makeFolder(dirname(file)));
  return writeWhole(file, [junitReport(runs, strict)], { label: "error" });
}

export async function batchCommand(request: Request, reportError: ErrorReporter): Promise<number> {
  const { given, files } = request;
  refuseUnsuitedOptions(request);
  for (const file of files) refuseOverwriting(request, file);
  const requests = runsOf(request);
  const results: RunResult[] = [];
  if (hasSeveralRuns(request) && !given.parse) {
    // A file of properties that cannot be read is one mistake, not one in each run.
    propertiesOf(request);
    results.push(...(await verifyEach(request, requests)));
  } else for (const run of requests) results.push(await runHere(withOneTimeout(run), reportError));
  const runs = withIdleSweepRefused(
    request,
    results.map((result, index) => ({ ...result, ...nameOf(requests[index]) })),
  );
  const isSaved = given.junit === undefined || saveJunit(given.junit, runs, given.strict);
  printResults(request, runs);
  return EXIT[worstOf(runs.map(({ result }) => result))] || (isSaved ? 0 : EXIT.internalError);
}
