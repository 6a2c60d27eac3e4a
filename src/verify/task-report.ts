// Reads back the JSON reports of a swarm's tasks. They come from files, so nothing in them is taken on trust.

import { parseTrail, type Trail } from "../promela/interpreter/trail.js";
import { bitstateEstimate } from "../store/tables/kinds.js";
import type { Estimate } from "../store/tables/table.js";
import { type Fields, isCount, isList, isObject, isText, parseJson } from "../text/json-shape.js";
import { UsageError } from "../text/usage-error.js";
import { LEAST_HASH_FACTOR, REASONS, type SwarmTask, type Verdict } from "./results.js";
import { MAX_SWARM_TASKS } from "./store-rules.js";

export interface TaskCheck {
  readonly name: string;
  readonly result: Exclude<Verdict, "holds">;
  readonly states: number;
  readonly transitions: number;
  readonly reason?: string;
  readonly estimate?: Estimate;
  /** As in the JSON, with its place. */
  readonly violation?: { readonly kind: string; readonly message: string };
  readonly trail?: Trail;
}

export interface TaskReport extends SwarmTask {
  /** For messages. */
  readonly file: string;
  readonly model: string;
  readonly checks: readonly TaskCheck[];
  /** Whether `--strict` failed the task for a warning. */
  readonly failedStrict?: boolean;
}

function ensure(condition: unknown): asserts condition {
  if (!condition) throw new UsageError("the report is damaged");
}

/** The probability is computed again, since version 0.1.0 wrote one that was too low. */
function readEstimate(value: unknown): Estimate {
  ensure(isObject(value));
  const { hashFactor, tableBits, hashes } = value;
  ensure(typeof hashFactor === "number" && hashFactor > 0 && isCount(tableBits) && tableBits > 0 && isCount(hashes));
  return { ...bitstateEstimate(tableBits / hashFactor, tableBits, hashes), hashFactor };
}

function readCheck(check: Fields, fingerprint: unknown, noFairRun: boolean): TaskCheck {
  const { name, result, states = 0, transitions = 0, reason, violation, trailText } = check;
  ensure(isText(name) && isCount(states) && isCount(transitions));
  const estimate = check.estimate === undefined ? undefined : readEstimate(check.estimate);
  const common = { name, states, transitions, estimate };
  if (result === "violated") {
    ensure(isObject(violation) && isText(violation.kind) && isText(violation.message) && isText(trailText));
    const trail = parseTrail(trailText);
    ensure(trail.fingerprint === fingerprint && trail.check === name);
    return { ...common, result, trail, violation: { ...violation, kind: violation.kind, message: violation.message } };
  }
  ensure(violation === undefined && trailText === undefined);
  if (result === "incomplete") {
    ensure(isText(reason));
    return { ...common, result, reason };
  }
  ensure(result === "not-found" && reason === undefined && (estimate?.hashFactor ?? 0) >= LEAST_HASH_FACTOR);
  // Version 0.1.0 passed such a check, with a warning.
  if (noFairRun && name !== "safety") return { ...common, result: "incomplete", reason: `${REASONS.noFairRun} was found` };
  return { ...common, result };
}

function readReport(report: Fields, file: string): TaskReport {
  const { model, swarm, checks, warnings } = report;
  if (!isObject(swarm)) throw new UsageError("this is not the report of a swarm's task; make those with -a --swarm I/N --json");
  const { task, tasks, fingerprint, options } = swarm;
  ensure(isCount(task) && isCount(tasks) && task >= 1 && task <= tasks && tasks <= MAX_SWARM_TASKS);
  ensure(isText(model) && isText(fingerprint) && isObject(options) && isList(checks, isObject) && checks.length > 0);
  const noFairRun = Array.isArray(warnings) && warnings.some((warning) => warning?.code === "no-fair-run");
  return {
    file,
    model,
    task,
    tasks,
    fingerprint,
    options,
    failedStrict: report.result === "warnings",
    checks: checks.map((check) => readCheck(check as Fields, fingerprint, noFairRun)),
  };
}

export interface TaskFile {
  readonly reports: readonly TaskReport[];
  /** Why some or all of the file cannot be read, as when its task was killed. */
  readonly problem?: string;
}

/** A file holds one report, or several with a line each. Throws a `UsageError` for a whole report that is wrong. */
export function parseTaskFile(text: string, file: string): TaskFile {
  const trimmed = text.trim();
  if (trimmed === "") return { reports: [], problem: `${file} is empty, so its task failed or has not finished` };
  const whole = parseJson(trimmed);
  // A report that was cut short has no line end, so after `cat` the next one starts in the same line.
  const documents = whole === undefined ? trimmed.split(/\n\s*|(?=\{"model":)/).map(parseJson) : [whole];
  const objects = documents.filter(isObject);
  const reports = objects.filter(({ errors }) => errors === undefined);
  const failed = reports.length < objects.length ? `${file} is from a task that failed` : undefined;
  const problem = objects.length < documents.length ? `${file} has a report that is cut short, or text that is not JSON` : failed;
  try {
    return { reports: reports.map((report) => readReport(report, file)), problem };
  } catch (error) {
    throw error instanceof UsageError ? new UsageError(`${file}: ${error.message}`) : error;
  }
}
