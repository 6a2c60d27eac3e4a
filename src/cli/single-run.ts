// One run of a command that may have many: it prints as a command of its own would, and gives a summary.

import { Budget } from "../budget/budget.js";
import { languageOf } from "../language/languages.js";
import { loadModel } from "../promela/load.js";
import type { ReadOptions } from "../promela/syntax/parse.js";
import { formatDiagnostic } from "../report/diagnostics.js";
import { placed, reportDocument } from "../report/json.js";
import { valuesInBrief } from "../report/questions.js";
import { type CheckSummary, outcomeOf, type RunSummary } from "../report/runs.js";
import { styleFor } from "../report/style.js";
import { printReport } from "../report/text.js";
import type { Diagnostic } from "../text/diagnostic.js";
import { chosenChecks, load } from "../verify/languages/load.js";
import { throwAsLimit } from "../verify/resources.js";
import { type CheckResult, REASONS } from "../verify/results.js";
import { selectChecks } from "../verify/select-checks.js";
import type { Request } from "./command-line.js";
import { type Failure, failureDocument, failureOf } from "./failure.js";
import { identityOf } from "./files.js";
import { NeedsThread } from "./interruption.js";
import { OverwriteError } from "./outputs.js";
import { checkOptionsOf, propertiesOf, sourceOf } from "./request.js";
import { chooseChecks } from "./selection.js";
import { STDERR, styleOf, writeError } from "./terminal.js";
import { runInThread } from "./thread.js";
import { presentVerification, type Verification, verifyModel } from "./verify.js";

const PLAIN = styleFor(false);

export interface RunResult extends RunSummary {
  /** What `--json` prints of it. */
  readonly document?: object;
  /** The identity of each trail file by its path, which a later run may take over. */
  readonly trails?: Readonly<Record<string, string | undefined>>;
  /** The macros of the command line that nothing read. */
  readonly unread?: readonly string[];
  /** Whether it would read a file that the command is to write. */
  readonly readsOutput?: boolean;
}

/** Prints an error for people. */
export type ErrorReporter = (error: unknown) => void;

export function failedRun({ files }: Request, failure: Failure): RunResult {
  const { result, reason } = failure;
  return { result, reason, checks: [], warnings: [], document: failureDocument(failure, files[0]) };
}

function aboutWarnings(warnings: readonly Diagnostic[]): Pick<RunResult, "warnings" | "unread"> {
  return {
    warnings: warnings.map((warning) => formatDiagnostic(warning, "warning", PLAIN).join("\n")),
    unread: warnings.filter(({ code }) => code === "unused-define").map(({ span }) => span.file.text.slice(span.start, span.end)),
  };
}

async function warningsIn(request: Request, source: ReadOptions, names: readonly string[]): Promise<readonly Diagnostic[]> {
  if (languageOf(source.path)) {
    const loaded = await load(source, new Budget());
    chosenChecks(loaded, request.given.check);
    return loaded.model.warnings;
  }
  const loaded = loadModel(source);
  selectChecks(loaded, chooseChecks(request, names));
  return loaded.model.warnings;
}

/** `--parse`. */
async function parseModel(request: Request): Promise<RunResult> {
  const { names, ...properties } = propertiesOf(request);
  const source = { ...sourceOf(request), ...properties };
  const warnings = await warningsIn(request, source, names);
  if (!request.given.json)
    for (const warning of warnings) writeError(`${formatDiagnostic(warning, "warning", styleOf(STDERR)).join("\n")}\n`);
  const result = request.given.strict && warnings.length > 0 ? "warnings" : "parsed";
  return {
    result,
    checks: [],
    ...aboutWarnings(warnings),
    document: { model: source.path, result, warnings: warnings.map(placed) },
  };
}

function summarise({ given }: Request, { report, files, trails }: Verification): RunResult {
  const options = {
    ...checkOptionsOf(given),
    expand: given.expand,
    watch: given.watch,
    style: PLAIN,
    replayCommands: trails.replayCommands(files),
  };
  const textOf = (check: CheckResult): string => {
    const lines: string[] = [];
    printReport({ ...report, checks: [check], warnings: [] }, options, (line) => lines.push(line));
    return lines.join("\n");
  };
  const checks = report.checks.map((check): CheckSummary => {
    const { name, result, statistics, violation, reason, values } = check;
    const text = given.junit !== undefined && (result === "violated" || result === "incomplete") ? textOf(check) : undefined;
    const { states, exactStates, seconds } = statistics ?? {};
    return {
      name,
      result,
      states: exactStates ?? states,
      seconds,
      message: violation?.message ?? reason,
      values: values && valuesInBrief(values),
      kind: violation?.kind,
      text,
    };
  });
  const result = outcomeOf(report, given.strict);
  return {
    result,
    reason: [REASONS.interrupted, REASONS.time].find((reason) => report.checks.some((check) => check.reason === reason)),
    checks,
    ...aboutWarnings(report.warnings),
    document: given.json ? reportDocument(report, files, result, given.watch) : undefined,
    trails: Object.fromEntries([...files.values()].map((path) => [path, identityOf(path)])),
  };
}

/** Never throws. With `--json` it prints nothing on standard output. */
export async function runHere(request: Request, reportError: ErrorReporter): Promise<RunResult> {
  const run = async (): Promise<RunResult> => {
    if (request.given.parse) return parseModel(request);
    const verification = await verifyModel(request);
    await presentVerification(request, verification);
    return summarise(request, verification);
  };
  try {
    return await run().catch((error: unknown) =>
      error instanceof NeedsThread ? runInThread<RunResult>({ run: request }, error.attempt) : throwAsLimit(error),
    );
  } catch (error) {
    reportError(error);
    return { ...failedRun(request, failureOf(error)), readsOutput: error instanceof OverwriteError };
  }
}
