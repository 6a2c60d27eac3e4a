// The report in pan's words, for the scripts that search its output.
// All checks share one `errors:` line, so that a script that finds `errors: 0` knows that all of them passed.

import type { CheckOptions } from "../promela/checks.js";
import { processLabel } from "../promela/interpreter/wording.js";
import type { Counterexample } from "../verify/counterexample.js";
import { type CheckResult, overallVerdict, REASONS, type Report } from "../verify/results.js";
import { plainLine } from "./escape.js";
import type { TrailFiles } from "./json.js";
import { hashFactorText, reductionLines, shortfallLines } from "./search-notes.js";
import { fileAndLine } from "./style.js";
import { HEADLINES } from "./text.js";

type Figure = "states" | "matched" | "transitions" | "depth" | "stateBytes" | "memoryBytes" | "seconds";

export interface SummaryOptions extends CheckOptions {
  readonly version: string;
  readonly files: TrailFiles;
  /** pan's `-n` */
  readonly hideUnreached?: boolean;
  /** Takes the place of tspin's name and version. */
  readonly banner?: string;
  /** Whether end states are ignored because there is a claim, as in pan. */
  readonly claimHidesEnds?: boolean;
}

const NOTE_WIDTH = 100;
const SEARCH_NAMES = { exact: "Full statespace", compact: "Hash-Compact 4", bitstate: "Bit statespace" } as const;

function errorText({ name, property }: CheckResult, { violation: { kind, message }, trail }: Counterexample): string {
  const asserted = /^assert(\(.*?)(?: fails)?$/.exec(message)?.[1];
  if (asserted) return `assertion violated ${asserted}`;
  switch (kind) {
    case "assertion":
    case "runtime-error":
      return message.replace(
        /^this would make more than \d+ (processes|channels)$/,
        (_, what) => `too many ${what === "channels" ? "queues" : what}`,
      );
    case "trace":
      return "event_trace error (no matching event)";
    case "invalid-end-state":
    case "deadlock":
    case "non-progress-cycle":
    case "acceptance-cycle":
      return HEADLINES[kind];
    case "property":
      if (trail.cycleStart !== undefined) return "acceptance cycle";
      return property && property.kind !== "never"
        ? `assertion violated (${property.kind} ${name})`
        : "end state in claim reached";
  }
}

function errorLines({ checks }: Report, files: TrailFiles): string[] {
  const errors = checks.flatMap((check) => check.counterexamples.map((counterexample) => ({ check, counterexample })));
  return errors.flatMap(({ check, counterexample }, index) => {
    const { trail, story, violation } = counterexample;
    const [file, starved] = [files.get(trail), violation.starved?.map(processLabel).join(", ")];
    return [
      `pan:${index + 1}: ${plainLine(errorText(check, counterexample))} (at depth ${trail.cycleStart ?? story.length})`,
      ...(starved ? [`pan: the cycle starves ${starved}; -f rules out unfair cycles`] : []),
      ...(file ? [`pan: wrote ${plainLine(file)}`] : []),
    ];
  });
}

function skipsCycles({ reason }: CheckResult): boolean {
  return reason === REASONS.noCycleSearch;
}

function scopeLines(
  { checks }: Report,
  { fair, strongFair, ignoreAssertions, ignoreEndStates, claimHidesEnds }: SummaryOptions,
): string[] {
  const ran = (wanted: string): boolean => checks.some(({ name }) => name === wanted);
  const claims = checks.filter(({ property }) => property).map(({ name }) => name);
  const fairness = `+ (fairness ${fair || strongFair ? "enabled" : "disabled"})`;
  const inSafety = (ignored: boolean | undefined, cause: string): string =>
    ignored ? `- (disabled by ${cause})` : ran("safety") ? "+" : "- (not selected)";
  return [
    `\tnever claim         \t${claims.length > 0 ? `+ (${claims.join(", ")})` : "- (none specified)"}`,
    `\tassertion violations\t${inSafety(ignoreAssertions, "-A flag")}`,
    checks.some(skipsCycles)
      ? "\tcycle checks       \t- (disabled by -DSAFETY)"
      : `\tacceptance   cycles \t${claims.length > 0 || ran("acceptance") ? fairness : "- (not selected)"}`,
    ...(ran("progress") ? [`\tnon-progress cycles \t${fairness}`] : []),
    `\tinvalid end states\t${inSafety(ignoreEndStates, claimHidesEnds ? "never claim" : "-E flag")}`,
  ];
}

function unreachedLines({ checks, proctypes }: Report): string[] {
  const unreached = checks.find((check) => check.unreached)?.unreached;
  if (!unreached) return [];
  return proctypes.flatMap(({ name, statements }) => {
    const own = unreached.filter(({ proctype }) => proctype === name);
    return [
      name === "init" ? "unreached in init" : `unreached in proctype ${name}`,
      ...own.map(
        ({ span, state, statement }) =>
          `\t${fileAndLine(span)}, state ${state}, "${statement === "}" ? "-end-" : plainLine(statement)}"`,
      ),
      `\t(${own.length} of ${statements} states)`,
    ];
  });
}

function verdictLines(check: CheckResult, report: Report, files: TrailFiles): string[] {
  const { name, result, reason } = check;
  const witnessFile = check.witness && check.trail && files.get(check.trail);
  const notes = [
    ...(witnessFile ? [`wrote its witness to ${plainLine(witnessFile)}`] : []),
    ...shortfallLines(check, report, NOTE_WIDTH),
    ...reductionLines(check),
  ];
  return [`pan: check ${name}: ${result}${reason ? ` (${reason})` : ""}`, ...notes.map((note) => `\t${note}`)];
}

/** Describes the check that filled the table most. */
function bitstateLines({ checks }: Report): string[] {
  const [fullest] = checks
    .flatMap(({ estimate }) => estimate ?? [])
    .sort((first, second) => (first.hashFactor ?? 0) - (second.hashFactor ?? 0));
  if (fullest?.hashFactor === undefined) return [];
  const { hashFactor, hashes } = fullest;
  return [`hash factor: ${hashFactorText(hashFactor)} (best if > 100.)`, "", `bits set per state: ${hashes} (-k${hashes})`, ""];
}

export function panSummary(report: Report, options: SummaryOptions): string[] {
  const { checks, warnings } = report;
  const figures = (key: Figure): number[] => checks.map(({ statistics }) => statistics?.[key] ?? 0);
  const most = (key: Figure): number => Math.max(...figures(key));
  const sum = (key: Figure): number => figures(key).reduce((total, figure) => total + figure);
  const count = (value: number): string => String(value).padStart(9);
  const errors = overallVerdict(report) === "incomplete" ? "unknown" : checks.flatMap((check) => check.counterexamples).length;
  return [
    ...warnings.map(({ span, message }) => `spin: ${fileAndLine(span)}, warning: ${plainLine(message)}`),
    ...(checks.some(skipsCycles) ? ["warning: never claim + accept labels requires -a flag to fully verify"] : []),
    ...errorLines(report, options.files),
    ...(checks.some(({ reason }) => reason === REASONS.memory) ? ["pan: out of memory"] : []),
    ...checks.flatMap((check) => verdictLines(check, report, options.files)),
    "",
    `(${options.banner ?? `tspin ${options.version}`})`,
    ...(["holds", "not-found"].includes(overallVerdict(report)) ? [] : ["Warning: Search not completed"]),
    "",
    `${SEARCH_NAMES[report.store ?? "exact"]} search for:`,
    ...scopeLines(report, options),
    "",
    `State-vector ${most("stateBytes")} byte, depth reached ${most("depth")}, errors: ${errors}`,
    `${count(sum("states"))} states, stored`,
    `${count(sum("matched"))} states, matched`,
    `${count(sum("states") + sum("matched"))} transitions (= stored+matched)`,
    "",
    ...bitstateLines(report),
    "Stats on memory usage (in Megabytes):",
    `${(most("memoryBytes") / 2 ** 20).toFixed(3).padStart(9)}\ttotal actual memory usage`,
    "",
    ...(options.hideUnreached ? [] : unreachedLines(report)),
    "",
    `pan: elapsed time ${Number(sum("seconds").toFixed(2))} seconds`,
  ];
}
