// `tspin --merge`.

import { plainLine } from "../report/escape.js";
import { mergedAsJson, mergedLines } from "../report/merged.js";
import { worstOf } from "../report/runs.js";
import { UsageError } from "../text/usage-error.js";
import { mergeReports } from "../verify/merge.js";
import { overallVerdict } from "../verify/results.js";
import { parseTaskFile, type TaskFile } from "../verify/task-report.js";
import type { Request } from "./command-line.js";
import { EXIT } from "./exit-codes.js";
import { readResult } from "./files.js";
import { refuseTrailName } from "./outputs.js";
import { styleOf, writeError, writeOutput } from "./terminal.js";
import { trailFolderOf } from "./trail-folder.js";

/** A task that never started has left no file, which must not hide what the others found. */
function readTaskFile(file: string): TaskFile {
  let text: string;
  try {
    text = readResult(file);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return { reports: [], problem: error.message };
  }
  return parseTaskFile(text, file);
}

export function mergeCommand(request: Request): number {
  const { files, given } = request;
  if (files.length === 0) throw new UsageError("--merge needs the JSON reports of a swarm's tasks");
  const taskFiles = files.map(readTaskFile);
  const reports = taskFiles.flatMap(({ reports }) => reports);
  const problems = taskFiles.flatMap(({ problem }) => problem ?? []);
  for (const problem of problems) writeError(`tspin: warning: ${plainLine(problem)}\n`);
  if (reports.length === 0) throw new UsageError("there is no report to merge");
  const report = mergeReports(reports, problems.length > 0);
  for (const file of files) refuseTrailName(request, report.model, file);
  const folder = trailFolderOf(given, report.model);
  // The tasks may have run in another folder, where the same path means another model.
  const trails = folder.replaceAll(
    report.checks.flatMap(({ trail }) => trail ?? []),
    { fingerprint: reports[0].fingerprint },
  );
  const lines = given.json ? [mergedAsJson(report, trails)] : mergedLines(report, folder.replayCommands(trails), styleOf());
  writeOutput(`${lines.join("\n")}\n`);
  const strict = reports.find(({ failedStrict }) => failedStrict);
  if (!strict) return EXIT[overallVerdict(report)];
  writeError(`tspin: --strict failed task ${strict.task} for a warning, which is in ${plainLine(strict.file)}\n`);
  return EXIT[worstOf([overallVerdict(report), "warnings"])];
}
