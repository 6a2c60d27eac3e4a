// Limits that stop runaway input early. Each is far above what real models need.

import { type Limit, PHRASE_LENGTH, refusePast } from "../../parsing/limits.js";
import type { Tick } from "../../text/checkpoint.js";
import { MOST_CHARACTERS, type Span } from "../../text/source.js";

const LIMITS = {
  characters: { most: MOST_CHARACTERS, of: "characters in a model and the files it includes" },
  tokens: { most: 1_000_000, of: "tokens in a model and the files it includes" },
  includeDepth: { most: 200, of: "nested `#include`s", hint: "does a file include itself?" },
  includes: { most: 10_000, of: "`#include`s", hint: "does a file include itself?" },
  expandedTokens: { most: 1_000_000, of: "tokens once macros are expanded", hint: "do macros multiply each other?" },
  /** This counts the stages in between too. */
  macroTokens: { most: 3_000_000, of: "tokens produced by macros", hint: "do macros multiply each other?" },
  macroCharacters: { most: 32_000_000, of: "characters produced by macros", hint: "do macros multiply each other?" },
  inlineTokens: { most: 2_000_000, of: "tokens produced by inlines", hint: "do inlines multiply each other?" },
  statements: { most: 250_000, of: "statements in a model, once inlines are pasted" },
  transitions: { most: 500_000, of: "transitions in a model", hint: "each `unless` adds its guards to every statement under it" },
  variables: { most: 100_000, of: "variables in a model, counting each field of a structure" },
  values: { most: 8_388_608, of: "values in all the variables and channels that a model declares" },
  passedValues: { most: 500_000, of: "values in all the structures and arrays that statements pass whole" },
  quantified: { most: 200_000, of: "terms in the formulas of a model, once `forall` and `exists` are written out" },
  phraseLength: PHRASE_LENGTH,
  /** This and the next keep recursive passes over the tree within the call stack. */
  nesting: { most: 400, of: "levels of nesting" },
  expressionDepth: { most: 1_000, of: "levels of operators in one expression", hint: "split it, using a variable" },
  /** The code for a step is built whole, which takes a few kilobytes for each operation. */
  stepWeight: { most: 100_000, of: "operations in one `d_step` or one choice", hint: "split it, or use a loop" },
} as const satisfies Record<string, Limit>;

export type LimitName = keyof typeof LIMITS;

export function checkLimit(name: LimitName, amount: number, at: Span | { readonly span: Span }): void {
  if (amount > LIMITS[name].most) refuseAtLimit(name, "span" in at ? at.span : at);
}

export function refuseAtLimit(name: LimitName, span: Span): never {
  refusePast(LIMITS[name], span);
}

/** A running total that must stay within a limit. */
export class Quota {
  private left: number;

  constructor(
    private readonly limit: LimitName,
    readonly tick?: Tick,
  ) {
    this.left = LIMITS[limit].most;
  }

  spend(amount: number, span: Span): void {
    this.left -= amount;
    if (this.left < 0) refuseAtLimit(this.limit, span);
    this.tick?.(amount);
  }
}
