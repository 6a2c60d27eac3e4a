// One verdict from the reports of a swarm's tasks.
import { UsageError } from "../text/usage-error.js";
import { lacksFairRun } from "./results.js";
import type { TaskCheck, TaskReport } from "./task-report.js";

/** The task with the shortest trail, or else with the most states, speaks for all. The counts are sums. */
export interface MergedCheck extends TaskCheck {
  readonly task: number;
  /** How many tasks gave each verdict. */
  readonly tasks: Readonly<Record<TaskCheck["result"], number>>;
}

export interface MergedReport {
  readonly model: string;
  readonly swarm: { readonly tasks: number; readonly missing: readonly number[] };
  readonly checks: readonly MergedCheck[];
}

const TASKS_MISSING = "tasks are missing";
const UNREADABLE = "a report cannot be read";
export const ALL_INCOMPLETE = "every task is incomplete";

function differenceBetween(first: TaskReport, second: TaskReport): string | undefined {
  const differ = (of: (report: TaskReport) => unknown): boolean => JSON.stringify(of(first)) !== JSON.stringify(of(second));
  const names = Object.keys({ ...first.options, ...second.options }) as (keyof TaskReport["options"])[];
  const option = names.find((name) => differ(({ options }) => options[name]));
  if (option) return `were made with different options (${option})`;
  if (differ(({ fingerprint }) => fingerprint)) return "are of different models";
  if (differ(({ checks }) => checks.map(({ name }) => name))) return "have different checks";
  return first.tasks === second.tasks ? undefined : `are of different swarms, with ${first.tasks} and ${second.tasks} tasks`;
}

function mergeCheck(answers: readonly (TaskCheck & { readonly task: number })[], gap: string | undefined): MergedCheck {
  const having = (verdict: TaskCheck["result"]): typeof answers => answers.filter(({ result }) => result === verdict);
  const [violated, notFound, incomplete] = [having("violated"), having("not-found"), having("incomplete")];
  const totals = {
    states: answers.reduce((sum, { states }) => sum + states, 0),
    transitions: answers.reduce((sum, { transitions }) => sum + transitions, 0),
    tasks: { violated: violated.length, "not-found": notFound.length, incomplete: incomplete.length },
  };
  const [shortest] = violated.toSorted((first, second) => (first.trail?.steps.length ?? 0) - (second.trail?.steps.length ?? 0));
  if (shortest) return { ...shortest, ...totals };
  // Each task searches the whole model, so one that is good enough for a pass by itself is not undone by the others.
  const [widest] = (notFound.length > 0 ? notFound : incomplete).toSorted((first, second) => second.states - first.states);
  if (gap) return { ...widest, ...totals, result: "incomplete", reason: gap };
  const reason = incomplete.find(lacksFairRun)?.reason ?? ALL_INCOMPLETE;
  return { ...widest, ...totals, reason: notFound.length > 0 ? undefined : reason };
}

/**
 * Takes at least one report, in any order. Throws a `UsageError` unless they are distinct tasks of one swarm.
 * If some could not be read, no check passes: they may have held a violation.
 */
export function mergeReports(unordered: readonly TaskReport[], someUnreadable = false): MergedReport {
  const reports = unordered.toSorted((first, second) => first.task - second.task);
  const [first] = reports;
  for (const [index, report] of reports.entries()) {
    const difference = differenceBetween(first, report);
    if (difference) throw new UsageError(`${first.file} and ${report.file} ${difference}`);
    const previous = reports[index - 1];
    if (previous?.task === report.task)
      throw new UsageError(`${previous.file} and ${report.file} both report task ${report.task}`);
  }
  const reported = new Set(reports.map(({ task }) => task));
  const missing = Array.from({ length: first.tasks }, (_, index) => index + 1).filter((task) => !reported.has(task));
  const unreadable = someUnreadable ? UNREADABLE : undefined;
  const checks = first.checks.map((_, index) =>
    mergeCheck(
      reports.map(({ task, checks: own }) => ({ ...own[index], task })),
      missing.length > 0 ? TASKS_MISSING : unreadable,
    ),
  );
  return { model: first.model, swarm: { tasks: first.tasks, missing }, checks };
}
