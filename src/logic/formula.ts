import type { Span } from "../text/source.js";

interface Operator {
  /** Of the operator with its operands, if it was written in a formula. */
  readonly span?: Span;
  /** In CTL: whether a temporal operator is about all runs from a state, or some run. */
  readonly quantifier?: "A" | "E";
}

/** In the first position, `previous` is false and `weak-previous` is true. */
type PastPrefix = "previous" | "weak-previous" | "historically" | "once";

/** Temporal logic over propositions of any kind. */
export type Formula<Proposition> =
  | { readonly kind: "proposition"; readonly proposition: Proposition }
  | { readonly kind: "constant"; readonly value: boolean }
  | (Operator & { readonly kind: "not" | "next" | "always" | "eventually" | PastPrefix; readonly operand: Formula<Proposition> })
  | (Operator & {
      readonly kind: "and" | "or" | "implies" | "equivalent" | "until" | "weak-until" | "release" | "since" | "triggered";
      readonly left: Formula<Proposition>;
      readonly right: Formula<Proposition>;
      /** The second arrow of `a -> b -> c`, written without parentheses. */
      readonly chainedArrow?: Span;
    });

export const CONNECTIVES: ReadonlySet<string> = new Set(["not", "and", "or", "implies", "equivalent"]);

/** Whether it has a temporal operator. */
export function isTemporal<Proposition>(formula: Formula<Proposition>): boolean {
  if ("operand" in formula) return !CONNECTIVES.has(formula.kind) || isTemporal(formula.operand);
  return "left" in formula && (!CONNECTIVES.has(formula.kind) || isTemporal(formula.left) || isTemporal(formula.right));
}

export const PAST: ReadonlySet<string> = new Set(["previous", "weak-previous", "historically", "once", "since", "triggered"]);

export function hasPast<Proposition>(root: Formula<Proposition>): boolean {
  const found = new Set([root]);
  for (const formula of found) {
    if (PAST.has(formula.kind)) return true;
    if ("operand" in formula) found.add(formula.operand);
    else if ("left" in formula) found.add(formula.left).add(formula.right);
  }
  return false;
}

/** Joins operands in their order, in a tree that stays shallow however many they are. */
export function balanced<Operand>(
  operands: readonly Operand[],
  join: (left: Operand, right: Operand) => Operand,
): Operand | undefined {
  const within = (from: number, to: number): Operand =>
    to - from === 1 ? operands[from] : join(within(from, (from + to + 1) >> 1), within((from + to + 1) >> 1, to));
  return operands.length === 0 ? undefined : within(0, operands.length);
}

/** Works out a connective that has a constant operand. */
export function simplified<Proposition>(formula: Formula<Proposition>): Formula<Proposition> {
  if (formula.kind === "not" && formula.operand.kind === "constant") return { kind: "constant", value: !formula.operand.value };
  if (formula.kind === "implies" && formula.left.kind === "constant")
    return formula.left.value ? formula.right : { kind: "constant", value: true };
  if (formula.kind !== "and" && formula.kind !== "or") return formula;
  const { left, right } = formula;
  const neutral = formula.kind === "and";
  if (left.kind === "constant") return left.value === neutral ? right : left;
  if (right.kind === "constant") return right.value === neutral ? left : right;
  return formula;
}
