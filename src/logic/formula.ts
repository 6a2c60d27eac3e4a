import type { Span } from "../text/source.js";

interface Operator {
  /** Of the operator with its operands, if it was written in a formula. */
  readonly span?: Span;
  /** In CTL: whether a temporal operator is about all runs from a state, or some run. */
  readonly quantifier?: "A" | "E";
}

/** Temporal logic over propositions of any kind. */
export type Formula<Proposition> =
  | { readonly kind: "proposition"; readonly proposition: Proposition }
  | { readonly kind: "constant"; readonly value: boolean }
  | (Operator & { readonly kind: "not" | "next" | "always" | "eventually"; readonly operand: Formula<Proposition> })
  | (Operator & {
      readonly kind: "and" | "or" | "implies" | "equivalent" | "until" | "weak-until" | "release";
      readonly left: Formula<Proposition>;
      readonly right: Formula<Proposition>;
      /** The second arrow of `a -> b -> c`, written without parentheses. */
      readonly chainedArrow?: Span;
    });

const CONNECTIVES: ReadonlySet<string> = new Set(["not", "and", "or", "implies", "equivalent"]);

/** Whether it has a temporal operator. */
export function isTemporal<Proposition>(formula: Formula<Proposition>): boolean {
  if ("operand" in formula) return !CONNECTIVES.has(formula.kind) || isTemporal(formula.operand);
  return "left" in formula && (!CONNECTIVES.has(formula.kind) || isTemporal(formula.left) || isTemporal(formula.right));
}
