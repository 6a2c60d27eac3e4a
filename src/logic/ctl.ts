// CTL formulas over any kind of condition, written with negation, conjunction, EX, EU and EG alone.
import type { Span } from "../text/source.js";

/** "Some run from this state has `operand` next, at some point, or always." */
export interface PathFormula<Condition> {
  readonly kind: "EX" | "EU" | "EG";
  readonly operand: Ctl<Condition>;
  /** What `EU` needs until then. `EF` needs nothing. */
  readonly before?: Ctl<Condition>;
  /** The operator that was written. If that is `universal`, this formula describes the runs that refute it. */
  readonly source: { readonly span: Span; readonly universal: boolean };
}

export type Ctl<Condition> =
  | { readonly kind: "condition"; readonly condition: Condition }
  | { readonly kind: "not"; readonly operand: Ctl<Condition> }
  | { readonly kind: "and"; readonly left: Ctl<Condition>; readonly right: Ctl<Condition> }
  | PathFormula<Condition>;

/** Strips the outer negations. Also gives the value that the rest must have for the formula to have `value`. */
export function withoutNegation<Condition>(
  formula: Ctl<Condition>,
  value: boolean,
): [Exclude<Ctl<Condition>, { kind: "not" }>, boolean] {
  return formula.kind === "not" ? withoutNegation(formula.operand, !value) : [formula, value];
}

/** Whether a run can show any part of the fact that a formula has this value. */
function hasRun<Condition>(root: Ctl<Condition>, rootValue: boolean): boolean {
  const [formula, value] = withoutNegation(root, rootValue);
  if (formula.kind === "and") return hasRun(formula.left, value) || hasRun(formula.right, value);
  return value && formula.kind !== "condition";
}

/** The true path formula whose run explains a formula's value in a state, if there is one. `isTrue` is about that state. */
export function pathToShow<Condition>(
  root: Ctl<Condition>,
  isTrue: (formula: Ctl<Condition>) => boolean,
): PathFormula<Condition> | undefined {
  const [formula, value] = withoutNegation(root, isTrue(root));
  if (formula.kind !== "and") return formula.kind !== "condition" && value ? formula : undefined;
  // One false operand explains a conjunction, and a false condition best. Of two true ones, the run can follow only one.
  const causes = [formula.left, formula.right].filter((operand) => isTrue(operand) === value);
  if (!value && causes.some((cause) => withoutNegation(cause, value)[0].kind === "condition")) return undefined;
  const cause = causes.find((operand) => hasRun(operand, value));
  return cause && pathToShow(cause, isTrue);
}

/** Lists each subformula once, after its operands. */
export function subformulasOf<Condition>(root: Ctl<Condition>): Ctl<Condition>[] {
  const found = new Set<Ctl<Condition>>();
  const visit = (formula: Ctl<Condition> | undefined): void => {
    if (!formula || found.has(formula)) return;
    if (formula.kind === "and") [formula.left, formula.right].forEach(visit);
    else if (formula.kind !== "condition") [formula.kind === "EU" ? formula.before : undefined, formula.operand].forEach(visit);
    found.add(formula);
  };
  visit(root);
  return [...found];
}
