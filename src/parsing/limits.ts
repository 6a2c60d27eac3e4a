// Limits that stop runaway input early.
import { refuse } from "../text/diagnostic.js";
import type { Span } from "../text/source.js";

export interface Limit {
  readonly most: number;
  readonly of: string;
  readonly hint?: string;
}

/** Ohm needs a few kilobytes for each token of one match. */
export const PHRASE_LENGTH: Limit = { most: 100_000, of: "parts in one statement, declaration or sequence" };
/** Ohm recurses on these, and the call stack runs out somewhat above this. */
export const PHRASE_NESTING: Limit = { most: 100, of: "levels of nesting in indexes or in a formula" };

export function refusePast({ most, of, hint }: Limit, span: Span): never {
  refuse("limit-exceeded", span, `this goes past the limit of ${most.toLocaleString("en-US")} ${of}`, hint);
}
