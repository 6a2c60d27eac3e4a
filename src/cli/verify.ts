// `tspin -a` and `tspin -run`.

import { Budget } from "../budget/budget.js";
import { languageOf } from "../language/languages.js";
import { type Grant, grant } from "../node/limits.js";
import { setOptimiser } from "../node/optimiser.js";
import { taskOf } from "../node/work/task.js";
import type { Trail } from "../promela/interpreter/trail.js";
import { watchOf } from "../promela/interpreter/watch.js";
import { loadModel } from "../promela/load.js";
import type { ReadOptions } from "../promela/syntax/parse.js";
import { reportDocument } from "../report/json.js";
import { reportPage } from "../report/page/pages.js";
import { panSummary } from "../report/pan-summary.js";
import { outcomeOf } from "../report/runs.js";
import { printReport } from "../report/text.js";
import { load } from "../verify/languages/load.js";
import { watchIn } from "../verify/languages/story.js";
import { REASONS, type Report } from "../verify/results.js";
import type { VerifyOptions } from "../verify/verify.js";
import type { Request } from "./command-line.js";
import { EXIT } from "./exit-codes.js";
import { verifyInterruptibly } from "./interruption.js";
import { savePage } from "./page.js";
import { Progress } from "./progress.js";
import { checkOptionsOf, propertiesOf, sourceOf } from "./request.js";
import { chooseChecks } from "./selection.js";
import { storeOptionsOf } from "./store-options.js";
import { Output, styleOf, writeError, writeOutput } from "./terminal.js";
import { type TrailFolder, trailFolderOf } from "./trail-folder.js";
import { VERSION } from "./version.js";

const BRIEF_SECONDS = 1;

export async function search(request: Request, source: ReadOptions, names: readonly string[], granted: Grant): Promise<Report> {
  const { given } = request;
  const maxErrors = given["max-errors"] ?? (given["every-state"] ? 0 : 1);
  const progress = new Progress();
  // Last, since Node compiles its own modules without their cache once a flag has changed.
  setOptimiser("sparing");
  try {
    const options: VerifyOptions = {
      ...checkOptionsOf(given),
      checks: languageOf(source.path) ? given.check : chooseChecks(request, names),
      maxErrors: maxErrors || Number.POSITIVE_INFINITY,
      finiteClaims: request.pan.finiteClaims,
      everyState: given["every-state"],
      inModelOrder: request.pan.numberedTrails,
      ...storeOptionsOf(request, granted),
      // pan's summary has figures that only the explicit engine knows.
      engine: given.engine ?? (given.run ? "explicit" : undefined),
      workFolder: given.work,
      job: given.work === undefined ? undefined : taskOf(process.env),
      onStaysInMemory: (check, reason) =>
        writeError(`tspin: ${check} will stay in memory and cannot be resumed, because ${reason}\n`),
      count: given.count,
      values: given.values,
      where: given.where,
      runs: given.runs,
      seed: given.seed,
      maxSteps: given["max-steps"],
      threads: granted.threads,
      memoryBytes: granted.memoryBytes,
      reduce: !given["no-reduce"],
      timeoutSeconds: given.timeout,
      onProgress: (check, statistics) => {
        const isBrief =
          check === "safety" &&
          !statistics.compressed &&
          statistics.seconds < BRIEF_SECONDS &&
          !statistics.engine &&
          !statistics.symbolic;
        setOptimiser(isBrief ? "sparing" : "thorough");
        progress.update(check, statistics);
      },
    };
    return await verifyInterruptibly(source, options, request.handover);
  } finally {
    progress.end();
  }
}

/** Witnesses come last, so that `tspin -t` shows a counterexample if there is one. */
export function trailsIn({ checks }: Report): Trail[] {
  return [
    ...checks.flatMap(({ counterexamples }) => counterexamples.map(({ trail }) => trail)),
    ...checks.flatMap(({ witness, trail }) => (witness && trail ? [trail] : [])),
    ...checks.flatMap(({ values }) => [values?.least?.trail ?? [], values?.greatest?.trail ?? []].flat()),
  ];
}

export interface Verification {
  readonly source: ReadOptions;
  readonly granted: Grant;
  readonly report: Report;
  readonly trails: TrailFolder;
  readonly files: Map<Trail, string>;
}

/** Searches, and saves the trails. */
export async function verifyModel(request: Request): Promise<Verification> {
  const { given, pan } = request;
  const { names, ...properties } = propertiesOf(request);
  const source = { ...sourceOf(request), ...properties };
  // A misspelt name must not come to light only after a long search.
  if (!languageOf(source.path)) watchOf(given.watch)?.variablesIn(loadModel(source).model);
  else if (given.watch) watchIn((await load(source, new Budget({ seconds: given.timeout }))).model.display, given.watch);
  const trails = trailFolderOf(given, source.path);
  const granted = grant({ threads: given.threads, memoryBytes: given.memory });
  const report = await search(request, source, names, granted);
  const files = trails.replaceAll(trailsIn(report), {
    numberedAsInPan: pan.numberedTrails,
    task: report.swarm?.task,
    tag: request.trailTag,
  });
  return { source, granted, report, trails, files };
}

/** Prints the report, unless it is to be JSON, and saves the page. */
export async function presentVerification({ given, pan }: Request, verification: Verification): Promise<void> {
  const { source, granted, report, trails, files } = verification;
  const options = { ...checkOptionsOf(given), expand: given.expand, watch: given.watch };
  const output = new Output();
  if (given.run && !given.json) output.line(panSummary(report, { ...options, ...pan, files, version: VERSION }).join("\n"));
  else if (!given.json) {
    const commands = trails.replayCommands(files);
    printReport(report, { ...options, style: styleOf(), replayCommands: commands }, (line) => output.line(line));
  }
  output.flush();
  if (granted.limitedBy && report.checks.some(({ reason }) => reason === REASONS.memory))
    writeError(
      `tspin: \`${granted.limitedBy}\` left the search less memory than it could have used; limit the real memory instead\n`,
    );
  if (outcomeOf(report, given.strict) === "warnings")
    writeError("tspin: no check failed, but with --strict a warning fails the run\n");
  await savePage(given.html, () => reportPage(source, report, options));
}

export async function verifyCommand(request: Request): Promise<number> {
  const verification = await verifyModel(request);
  const { report, files } = verification;
  const outcome = outcomeOf(report, request.given.strict);
  if (request.given.json) writeOutput(`${JSON.stringify(reportDocument(report, files, outcome, request.given.watch))}\n`);
  await presentVerification(request, verification);
  return EXIT[outcome];
}
