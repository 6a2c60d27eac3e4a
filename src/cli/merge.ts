// `tspin --merge`.
import { mergedAsJson, mergedLines } from "../report/merged.js";
import { UsageError } from "../text/usage-error.js";
import { mergeReports } from "../verify/merge.js";
import { overallVerdict } from "../verify/results.js";
import { parseTaskReports } from "../verify/task-report.js";
import { EXIT } from "./exit-codes.js";
import { readResult } from "./files.js";
import type { Request } from "./request.js";
import { styleOf, writeOutput } from "./terminal.js";
import { replayCommands, saveTrails } from "./trails.js";

export function mergeCommand({ files, given }: Request): number {
  if (files.length === 0) throw new UsageError("--merge needs the JSON reports of a swarm's tasks");
  const report = mergeReports(files.flatMap((file) => parseTaskReports(readResult(file), file)));
  const trails = saveTrails(
    report.model,
    report.checks.flatMap(({ trail }) => trail ?? []),
  );
  const lines = given.json
    ? [mergedAsJson(report, trails)]
    : mergedLines(report, replayCommands(report.model, trails), styleOf());
  writeOutput(`${lines.join("\n")}\n`);
  return EXIT[overallVerdict(report)];
}
