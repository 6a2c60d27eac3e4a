// The trail file. docs/trails.md describes it.

import { isLanguage, type Language } from "../../language/languages.js";
import { type Fields, isCount, isList, isObject, isText, parseJson } from "../../text/json-shape.js";
import { listOf } from "../../text/one-or-many.js";
import { UsageError } from "../../text/usage-error.js";
import type { CheckOptions } from "../checks.js";
import type { ReadOptions } from "../syntax/parse.js";
import { isOutline, type Outline } from "./outline.js";

const FORMAT = "tspin trail";
/**
 * Version 2 allows lists of formulas and claim files, and a file of properties. Version 3 allows repeats among the steps.
 * Version 4 is for the other languages. A trail is written in the lowest version that can hold it.
 */
const VERSIONS = [1, 2, 3, 4];
/** Fewer steps than this are written out, even if they repeat. */
const LEAST_REPEAT = 4096;
const MOST_STEPS = 70_000_000;
const STEPS = { before: ',"steps":[\n', between: ",\n", after: "\n]}\n" };
/** A long trail repeats far fewer steps than this. */
const MOST_SHARED = 100_000;
const STEPS_PER_CHUNK = 2 ** 16;

/**
 * A pid and the index of its guard, then the same for the receiver of a rendezvous.
 * `spin` says that an atomic has come round to an earlier state and may go on so for ever.
 */
export type TrailStep = readonly number[] | "spin";

export interface TrailOptions
  extends CheckOptions,
    Pick<ReadOptions, "defines" | "includePaths" | "formula" | "ctlFormula" | "claimFile" | "propertiesFile" | "formulaFile"> {
  /** What a simulation read from `STDIN`: bytes, then -1 if it met the end. */
  readonly input?: readonly number[];
  /** Whether a simulation made it, and not a search. */
  readonly simulated?: boolean;
}

export interface Run {
  readonly steps: readonly TrailStep[];
  /** The index of the first step of a cycle. If there is no such step, the last state repeats. */
  readonly cycleStart?: number;
}

export interface Trail extends Run {
  /** In a file that the command line wrote: the path of the model, from the folder of that file. */
  readonly model?: string;
  readonly fingerprint: string;
  readonly check: string;
  readonly options: TrailOptions;
  /** With it, the steps can be fitted to a model that has changed. */
  readonly outline?: Outline;
  /** Absent for Promela. With it, the run starts at `initial`, and a step has its label and the slots that it changes. */
  readonly language?: Language;
  readonly initial?: readonly number[];
  /** Whether each lap of the cycle adds tokens to a net. */
  readonly pumps?: boolean;
}

/** An entry among the steps of a file: so many more steps follow, each equal to the one two before it. A `select` counts like that. */
interface Repeat {
  readonly repeat: number;
}

function isSameStep(first: TrailStep, second: TrailStep): boolean {
  if (first === second) return true;
  return first.length === 2 && second.length === 2 && first[0] === second[0] && first[1] === second[1];
}

/** Gives the same list if nothing repeats for long. */
function withRepeats(steps: readonly TrailStep[]): readonly (TrailStep | Repeat)[] {
  const parts: (readonly (TrailStep | Repeat)[])[] = [];
  let written = 0;
  for (let start = 2, end = 2; start < steps.length && steps.length <= MOST_STEPS; start = ++end) {
    while (end < steps.length && isSameStep(steps[end], steps[end - 2])) end++;
    if (end - start < LEAST_REPEAT) continue;
    parts.push(steps.slice(written, start), [{ repeat: end - start }]);
    written = end;
  }
  return written === 0 ? steps : [...parts, steps.slice(written)].flat();
}

/** What is no valid repeat stays in the list. */
function withoutRepeats(entries: readonly unknown[]): unknown[] {
  const countOf = (entry: unknown): number | undefined =>
    isObject(entry) && isCount(entry.repeat) ? Number(entry.repeat) : undefined;
  if (entries.reduce((sum: number, entry) => sum + (countOf(entry) ?? 1), 0) > MOST_STEPS)
    throw new UsageError("the trail has more than 70 million steps");
  const steps: unknown[] = [];
  for (const entry of entries) {
    const count = steps.length >= 2 ? countOf(entry) : undefined;
    if (count === undefined) steps.push(entry);
    else for (let done = 0; done < count; done++) steps.push(steps[steps.length - 2]);
  }
  return steps;
}

/** The text of the file in chunks, so that a long trail need not be in memory twice. */
export function* trailChunks({ steps: all, ...header }: Trail): Generator<string> {
  const { formula, ctlFormula, claimFile, propertiesFile } = header.options;
  // Other trails stay readable by older versions, and by scripts that count their steps.
  const steps = header.outline?.hasSelect ? withRepeats(all) : all;
  const hasLists = propertiesFile || [formula, ctlFormula, claimFile].some(Array.isArray);
  const version = header.language ? 4 : steps !== all ? 3 : hasLists ? 2 : 1;
  // A trail that was parsed carries the version that it was read in.
  const fields = Object.assign({ format: FORMAT, version }, header, { version });
  yield JSON.stringify(fields).slice(0, -1) + STEPS.before;
  const lines = new Map<TrailStep | Repeat, string>();
  const lineOf = (step: TrailStep | Repeat): string => {
    if (!lines.has(step) && lines.size < MOST_SHARED) lines.set(step, JSON.stringify(step));
    return lines.get(step) ?? JSON.stringify(step);
  };
  for (let start = 0; start < steps.length; start += STEPS_PER_CHUNK) {
    const chunk = steps.slice(start, start + STEPS_PER_CHUNK).map(lineOf);
    yield (start > 0 ? STEPS.between : "") + chunk.join(STEPS.between);
  }
  yield STEPS.after;
}

export function formatTrail(trail: Trail): string {
  return [...trailChunks(trail)].join("");
}

/** Gives what `parseJson` would. In a file as `formatTrail` writes it, equal steps share one array, which saves most of the work. */
function parseSharing(text: string): unknown {
  const start = text.indexOf(STEPS.before);
  const header = start >= 0 && text.endsWith(STEPS.after) && parseJson(`${text.slice(0, start)}}`);
  if (!isObject(header)) return parseJson(text);
  const body = text.slice(start + STEPS.before.length, -STEPS.after.length) + STEPS.between;
  const known = new Map<string, unknown>();
  const steps: unknown[] = [];
  for (let at = 0; at < body.length; ) {
    const line = body.slice(at, body.indexOf(STEPS.between, at));
    if (!known.has(line)) known.set(line, parseJson(line));
    const step = known.get(line);
    if (step === undefined || known.size > MOST_SHARED) return parseJson(text);
    steps.push(step);
    at += line.length + STEPS.between.length;
  }
  return { ...header, steps };
}

const isStep = (value: unknown): boolean =>
  value === "spin" || (isList(value, isCount) && (value.length === 2 || value.length === 4));

const isRow = (value: unknown): boolean => isList(value, (item) => typeof item === "number" && (item | 0) === item);

function hasValidOptions(options: Fields): boolean {
  const {
    defines = [],
    includePaths = [],
    formula,
    ctlFormula,
    claimFile,
    propertiesFile,
    formulaFile,
    input = [],
    ...flags
  } = options;
  const validClaim = [claimFile, propertiesFile, formulaFile]
    .flatMap(listOf)
    .every((file) => isObject(file) && isText(file.path) && isText(file.text));
  const validFlags = Object.values(flags).every((flag) => typeof flag === "boolean");
  const validInput = isList(input, (value) => value === -1 || (isCount(value) && Number(value) <= 0xff));
  return (
    isList(defines, isText) &&
    validInput &&
    isList(includePaths, isText) &&
    [formula, ctlFormula].flatMap(listOf).every(isText) &&
    validClaim &&
    validFlags
  );
}

/** Throws a `UsageError` that says why the text is not a trail. */
export function parseTrail(text: string): Trail {
  if (/^-?\d+:-?\d+:-?\d+\s/.test(text)) {
    throw new UsageError(
      "this is a trail of SPIN's, whose statement numbers mean nothing to tspin; make a new one with `tspin -a`",
    );
  }
  const trail = parseSharing(text);
  if (!isObject(trail) || trail.format !== FORMAT) throw new UsageError("this is not a tspin trail, or it is damaged");
  if (!VERSIONS.some((version) => version === trail.version))
    throw new UsageError(`the trail has format version ${trail.version}; this tspin reads versions 1 to ${VERSIONS.length}`);
  const { model = "", fingerprint, check, options, outline, cycleStart = 0 } = trail;
  const steps = trail.version === 3 && Array.isArray(trail.steps) ? withoutRepeats(trail.steps) : trail.steps;
  const validStart = trail.version === 4 ? isLanguage(trail.language) && isRow(trail.initial) : trail.language === undefined;
  const validSteps =
    validStart && isList(steps, trail.language ? isRow : isStep) && isCount(cycleStart) && Number(cycleStart) <= steps.length;
  const validOutline = outline === undefined || isOutline(outline);
  if (
    !([model, fingerprint, check].every(isText) && isObject(options) && hasValidOptions(options) && validSteps && validOutline)
  ) {
    throw new UsageError("the trail is damaged");
  }
  return { ...trail, steps } as unknown as Trail;
}
