// A swarm's one verdict, for people and for programs.
import type { Trail } from "../promela/interpreter/trail.js";
import { counted } from "../promela/interpreter/wording.js";
import { ALL_INCOMPLETE, type MergedCheck, type MergedReport } from "../verify/merge.js";
import { plainLine } from "./escape.js";
import type { TrailFiles } from "./json.js";
import { estimateLines, NOT_FOUND } from "./search-notes.js";
import { atMost, type Style } from "./style.js";
import { verdictText } from "./text.js";

const MOST_MISSING_LISTED = 20;

function checkLines(check: MergedCheck, replayCommands: ReadonlyMap<Trail, string>, style: Style): string[] {
  const { name, result, reason, violation, trail, estimate, task, tasks, states } = check;
  const tally = Object.entries(tasks).flatMap(([verdict, count]) => (count > 0 ? [`${count} ${verdict}`] : []));
  const command = trail && replayCommands.get(trail);
  const details = [
    violation && `${violation.kind}: ${violation.message}`,
    trail && `The shortest trail is that of task ${task}.`,
    command && `Replay it: ${command}`,
    result === "not-found" && NOT_FOUND,
    ...(estimate ? [`Task ${task} stored the most states.`, ...estimateLines(estimate)] : []),
    reason === ALL_INCOMPLETE && "No task found a violation. Run more tasks, or give each a larger --table-size or more time.",
    `Tasks: ${tally.join(", ")}. ${counted(states, "state")} stored in all; tasks overlap.`,
  ];
  return [
    `${style.colours.bold(`${plainLine(name)}:`)} ${verdictText(result, style)}${reason ? ` (${reason})` : ""}`,
    ...details.flatMap((line) => (line ? [`  ${plainLine(line)}`] : [])),
    "",
  ];
}

export function mergedLines(report: MergedReport, replayCommands: ReadonlyMap<Trail, string>, style: Style): string[] {
  const { tasks, missing } = report.swarm;
  const absent = missing.length > 0 ? ` Missing: ${atMost(missing.map(String), MOST_MISSING_LISTED).join(", ")}.` : "";
  return [
    ...report.checks.flatMap((check) => checkLines(check, replayCommands, style)),
    `Merged ${tasks - missing.length} of ${counted(tasks, "task")}.${absent}`,
  ];
}

export function mergedAsJson({ model, swarm, checks }: MergedReport, files: TrailFiles): string {
  const named = checks.map((check) => ({ ...check, trail: check.trail && files.get(check.trail) }));
  return JSON.stringify({ model, store: "bitstate", merged: swarm, checks: named });
}
