// The trail file. docs/trails.md describes it.
import type { CheckOptions } from "./checks.js";
import { type Fields, isCount, isList, isObject, isText, parseJson } from "./json-shape.js";
import { UsageError } from "./load.js";

const FORMAT = "tspin trail";
const VERSION = 1;

/**
 * A pid and the index of its guard, then the same for the receiver of a rendezvous.
 * `spin` says that an atomic has come round to an earlier state and may go on so for ever.
 */
export type TrailStep = readonly number[] | "spin";

export interface TrailOptions extends CheckOptions {
  readonly defines?: readonly string[];
  readonly includePaths?: readonly string[];
  readonly formula?: string;
  readonly ctlFormula?: string;
  readonly claimFile?: { readonly path: string; readonly text: string };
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
  readonly fingerprint: string;
  readonly check: string;
  readonly options: TrailOptions;
}

export function formatTrail({ steps, ...header }: Trail): string {
  const head = JSON.stringify({ format: FORMAT, version: VERSION, ...header }).slice(0, -1);
  return `${head},"steps":[\n${steps.map((step) => JSON.stringify(step)).join(",\n")}\n]}\n`;
}

const isStep = (value: unknown): boolean =>
  value === "spin" || (isList(value, isCount) && (value.length === 2 || value.length === 4));

function hasValidOptions(options: Fields): boolean {
  const { defines = [], includePaths = [], formula = "", ctlFormula = "", claimFile, input = [], ...flags } = options;
  const validClaim = claimFile === undefined || (isObject(claimFile) && isText(claimFile.path) && isText(claimFile.text));
  const validFlags = Object.values(flags).every((flag) => typeof flag === "boolean");
  const validInput = isList(input, (value) => value === -1 || (isCount(value) && Number(value) <= 0xff));
  return (
    isList(defines, isText) &&
    validInput &&
    isList(includePaths, isText) &&
    [formula, ctlFormula].every(isText) &&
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
  const trail = parseJson(text);
  if (!isObject(trail) || trail.format !== FORMAT) throw new UsageError("this is not a tspin trail, or it is damaged");
  if (trail.version !== VERSION)
    throw new UsageError(`the trail has format version ${trail.version}; this tspin reads version ${VERSION}`);
  const { fingerprint, check, options, steps, cycleStart = 0 } = trail;
  const validSteps = isList(steps, isStep) && isCount(cycleStart) && Number(cycleStart) <= steps.length;
  if (!(isText(fingerprint) && isText(check) && isObject(options) && hasValidOptions(options) && validSteps)) {
    throw new UsageError("the trail is damaged");
  }
  return trail as unknown as Trail;
}
