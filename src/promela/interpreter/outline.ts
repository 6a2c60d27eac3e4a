// What a trail keeps of its model, so that its steps can be found again after the model has been edited.

import { distance } from "fastest-levenshtein";
import { commonSubsequence } from "../../text/common-subsequence.js";
import { isCount, isList, isObject, isText } from "../../text/json-shape.js";
import { memoize } from "../../text/memoize.js";
import { isOfSelect } from "../model/desugar.js";
import type { Model, Proctype, Property, Statement } from "../model/model.js";
import { allTransitions } from "../model/traverse.js";
import { clipped, isJumpText, sourceText } from "./statement-text.js";

/** A larger model's trails have no outline. */
const MOST_TRANSITIONS = 50_000;
const TEXT_WIDTH = 80;
/** An edited statement is sought among so many of the new ones that follow. */
const LOOK_AHEAD = 16;

export interface ProctypeOutline {
  readonly name: string;
  /** In the order of the text. */
  readonly statements: readonly string[];
  /** For each location, two numbers for each guard: the index of its statement, and the location that it leads to. */
  readonly locations: readonly (readonly number[])[];
}

export interface Outline {
  readonly proctypes: readonly ProctypeOutline[];
  /** The proctype of each initial process, as an index. */
  readonly initial: readonly number[];
  /** The text of the property that was checked. */
  readonly property?: string;
  /** Whether the model has a `select` that counts. */
  readonly hasSelect?: boolean;
}

/** A `d_step` goes by its keyword, since its own statements are listed too. */
function textOf({ text }: Statement): string {
  return /^d_step\b/.test(text) ? "d_step" : clipped(text, TEXT_WIDTH);
}

export const outlineOfProctype = memoize(({ name, statements, locations }: Proctype): ProctypeOutline => {
  const indices = new Map(statements.map((statement, index) => [statement, index]));
  return {
    name,
    statements: statements.map(textOf),
    locations: locations.map(({ transitions }) =>
      transitions.flatMap(({ statement, target }) => [indices.get(statement) ?? 0, target]),
    ),
  };
});

export function wholeOutline({ proctypes, initialProcesses }: Model, property?: Property): Outline {
  return {
    proctypes: proctypes.map(outlineOfProctype),
    initial: initialProcesses.map(({ id }) => id),
    ...(proctypes.some(({ statements }) => statements.some(({ span }) => isOfSelect(span))) && { hasSelect: true }),
    ...(property && { property: sourceText(property.span) }),
  };
}

export function outlineOf(model: Model, property?: Property): Outline | undefined {
  const size = model.proctypes.reduce((sum, { locations }) => sum + allTransitions(locations).length, 0);
  return size > MOST_TRANSITIONS ? undefined : wholeOutline(model, property);
}

function isProctypeOutline(value: unknown): boolean {
  if (!isObject(value)) return false;
  const { name, statements, locations } = value;
  if (!(isText(name) && isList(statements, isText) && Array.isArray(locations))) return false;
  const fits = (number: unknown, at: number): boolean =>
    isCount(number) && Number(number) < (at % 2 ? locations : statements).length;
  return (
    locations.length > 0 && locations.every((guards) => Array.isArray(guards) && guards.length % 2 === 0 && guards.every(fits))
  );
}

export function isOutline(value: unknown): boolean {
  if (!isObject(value)) return false;
  const { proctypes, initial, property = "" } = value;
  if (!(isText(property) && isList(proctypes, isProctypeOutline))) return false;
  return isList(initial, (index) => isCount(index) && Number(index) < proctypes.length);
}

/** Statements of different sorts are never taken for edits of each other. */
function sortOf(text: string): string {
  if (isJumpText(text)) return "jump";
  return /^(printf|printm|assert)\(/.exec(text)?.[1] ?? "other";
}

/**
 * For each old statement, the index of the new one that is equal to it, or that has taken its place.
 * Between two equal pairs, each old statement gets the most similar new one of its sort.
 */
export function matchStatements(old: readonly string[], fresh: readonly string[]): (number | undefined)[] {
  const matches: (number | undefined)[] = old.map(() => undefined);
  let [from, freshFrom] = [0, 0];
  for (const [to, freshTo] of [...commonSubsequence(old, fresh), [old.length, fresh.length]]) {
    for (; from < to; from++) {
      const text = old[from];
      const cost = (index: number): number => distance(text, fresh[index]) / Math.max(text.length, fresh[index].length);
      const candidates = Array.from({ length: Math.min(freshTo - freshFrom, LOOK_AHEAD) }, (_, offset) => freshFrom + offset);
      const [best] = candidates
        .filter((index) => sortOf(fresh[index]) === sortOf(text))
        .sort((one, other) => cost(one) - cost(other));
      // A later old statement may have the better claim to it.
      const isRival = (other: string): boolean => distance(other, fresh[best]) < distance(text, fresh[best]);
      const hasRivals = to - from > freshTo - freshFrom;
      if (best === undefined || (hasRivals && old.slice(from + 1, Math.min(to, from + LOOK_AHEAD)).some(isRival))) continue;
      matches[from] = best;
      freshFrom = best + 1;
    }
    if (to < old.length) matches[to] = freshTo;
    [from, freshFrom] = [to + 1, freshTo + 1];
  }
  return matches;
}
