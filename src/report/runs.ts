// The results of a command that verifies several models, or one model under several macros.

import { counted, grouped } from "../promela/interpreter/wording.js";
import { overallVerdict, type Report, type Verdict } from "../verify/results.js";
import { plainLine } from "./escape.js";
import { longest, type Style } from "./style.js";
import { verdictText } from "./text.js";

/** From the worst to the best. `warnings` is a pass that `--strict` turns down, and `parsed` a pass of `--parse`. */
const OUTCOMES = ["crashed", "error", "violated", "incomplete", "warnings", "not-found", "holds", "parsed"] as const;
export type Outcome = (typeof OUTCOMES)[number];

export interface CheckSummary {
  readonly name: string;
  readonly result: Verdict;
  /** In decimal digits, if a number would round it. */
  readonly states?: number | string;
  readonly seconds?: number;
  /** The violation, or why the search stopped short. */
  readonly message?: string;
  /** For `--values`: those that were found, in brief. */
  readonly values?: string;
  /** The kind of the violation. */
  readonly kind?: string;
  /** Its part of the report for people. */
  readonly text?: string;
}

/** Plain data, which one process can send to another. */
export interface RunSummary {
  readonly result: Outcome;
  /** Why it has no checks, or why an `incomplete` one stopped short. */
  readonly reason?: string;
  readonly checks: readonly CheckSummary[];
  /** Each as the report for people has it. */
  readonly warnings: readonly string[];
}

export interface RunName {
  readonly model: string;
  /** Such as `N=3`, for each macro of a sweep. */
  readonly swept: readonly string[];
}

export interface NamedRun extends RunName, RunSummary {}

export function outcomeOf(report: Report, strict?: boolean): Outcome {
  const verdict = overallVerdict(report);
  return strict && report.warnings.length > 0 ? worstOf([verdict, "warnings"]) : verdict;
}

export function worstOf(outcomes: readonly Outcome[]): Outcome {
  return OUTCOMES.find((outcome) => outcomes.includes(outcome)) ?? "error";
}

export function runTitle({ model, swept }: RunName): string {
  return plainLine([model, ...swept].join(" "));
}

function outcomeText(outcome: Outcome, style: Style, holds: string): string {
  const { bold, red, green } = style.colours;
  if (outcome === "parsed") return bold(green(outcome));
  return outcome === "crashed" || outcome === "error" || outcome === "warnings"
    ? bold(red(outcome))
    : verdictText(outcome, style, holds);
}

function remarksOn({ checks, warnings, reason }: RunSummary): string {
  const ofChecks = checks.flatMap(({ name, result, message, values = [] }) => {
    if (result === "violated") return [`${name} violated`];
    return (result === "incomplete" ? [`${name} ${result} (${message})`] : []).concat(values);
  });
  const remarks = checks.length === 0 && reason ? [reason] : ofChecks;
  return plainLine([...remarks, ...(warnings.length > 0 ? [counted(warnings.length, "warning")] : [])].join(", "));
}

/** A row for each run, and then the totals. */
export function summaryTable(runs: readonly NamedRun[], style: Style): string[] {
  const figures = ({ checks }: RunSummary): string[] => {
    const states = checks.reduce((total, check) => total + BigInt(check.states ?? 0), 0n);
    const seconds = checks.reduce((total, check) => total + (check.seconds ?? 0), 0);
    return checks.length > 0 ? [grouped(states), seconds.toFixed(2)] : ["", ""];
  };
  const searched = runs.some(({ checks }) => checks.length > 0);
  const holds = runs.some(({ checks }) => checks.some(({ values }) => values !== undefined)) ? "complete" : "holds";
  const wordFor = (outcome: Outcome): string => (outcome === "holds" ? holds : outcome);
  const rows = [
    ["run", "result", ...(searched ? ["states", "seconds"] : []), ""],
    ...runs.map((run) => [runTitle(run), wordFor(run.result), ...(searched ? figures(run) : []), remarksOn(run)]),
  ];
  const widths = rows[0].map((_, column) => longest(rows.map((row) => row[column])));
  const lines = rows.map(([title, result, ...rest], index) => {
    const painted = index === 0 ? result : outcomeText(runs[index - 1].result, style, holds);
    const cells = rest.map((cell, at) => (at < rest.length - 1 ? cell.padStart(widths[at + 2]) : cell));
    return `  ${[title.padEnd(widths[0]), painted + " ".repeat(widths[1] - result.length), ...cells].join("  ")}`.trimEnd();
  });
  const totals = OUTCOMES.flatMap((outcome) => {
    const { length } = runs.filter(({ result }) => result === outcome);
    return length > 0 ? [`${grouped(length)} ${wordFor(outcome)}`] : [];
  });
  return [...lines, style.colours.bold(`${counted(runs.length, "run")}: ${totals.join(", ")}`)];
}
