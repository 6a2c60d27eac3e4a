// The parts of formulas that have no temporal operator, and so are true or false in a single state.

import { balanced, type Formula } from "../../logic/formula.js";
import type { Span } from "../../text/source.js";
import { append } from "./lists.js";
import type { Condition, Constraint, Expression, Premise, Proposition, Statement } from "./model.js";
import type { ModelTables } from "./tables.js";
import { withOperands } from "./traverse.js";

type Resolved = Formula<Proposition>;

/** A statement to blame for an error in a formula. It needs no id, since only those of processes are looked up by id. */
export function statementAt(span: Span): Statement {
  return { id: -1, span, text: "the formula" };
}

export const negation = (operand: Expression): Expression => ({ kind: "unary", operator: "!", operand });

export function joined(operator: "&&" | "||", operands: readonly Expression[]): Expression {
  const all = balanced(operands, (left, right): Expression => ({ kind: "binary", operator, left, right }));
  return all ?? { kind: "constant", value: Number(operator === "&&") };
}

export const CONNECTIVES: Partial<Record<Resolved["kind"], (left: Expression, right: Expression) => Expression>> = {
  and: (left, right) => joined("&&", [left, right]),
  or: (left, right) => joined("||", [left, right]),
  implies: (left, right) => joined("||", [negation(left), right]),
  equivalent: (left, right) => ({ kind: "binary", operator: "==", left: negation(left), right: negation(right) }),
};

export function conditionsInAll(constraints: readonly Constraint[]): Condition[] {
  return constraints.flatMap(({ request, response }) => (request ? [request, response] : [response]));
}

/** The formula as an expression, or undefined if it has a temporal operator. */
export function expressionOf(formula: Resolved): Expression | undefined {
  if (formula.kind === "proposition") return formula.proposition.value;
  if (formula.kind === "constant") return { kind: "constant", value: Number(formula.value) };
  if ("operand" in formula) {
    const operand = formula.kind === "not" ? expressionOf(formula.operand) : undefined;
    return operand && negation(operand);
  }
  const connect = CONNECTIVES[formula.kind];
  const right = connect && expressionOf(formula.right);
  const left = right && expressionOf(formula.left);
  return left && connect(left, right);
}

/** What must be true in some state for the formula to be true anywhere. */
function necessaryConditions(formula: Resolved): Expression[] {
  const whole = expressionOf(formula);
  if (whole) return [whole];
  if ("operand" in formula) return formula.kind === "not" ? [] : necessaryConditions(formula.operand);
  if (formula.kind === "and") return [...necessaryConditions(formula.left), ...necessaryConditions(formula.right)];
  return formula.kind === "until" ? necessaryConditions(formula.right) : [];
}

/** A constant premise, such as `N > 2`, is a configuration choice, so it draws no warning. */
function dependsOnState(expression: Expression): boolean {
  return withOperands([expression]).some(({ kind }) => kind !== "constant" && kind !== "unary" && kind !== "binary");
}

interface Implication {
  readonly left: Resolved;
  readonly outermost: boolean;
}

function collectImplications(formula: Resolved, outermost: boolean, found: Map<Span, Implication[]>): void {
  if (formula.kind === "implies" && formula.span) append(found, formula.span, { left: formula.left, outermost });
  const operands = "operand" in formula ? [formula.operand] : "left" in formula ? [formula.left, formula.right] : [];
  for (const operand of operands)
    collectImplications(operand, outermost && (formula.kind === "not" || formula.kind in CONNECTIVES), found);
}

/** The copies that a quantifier makes of an implication are only vacuous if all of them are. */
function neededByAny(copies: readonly Implication[]): Expression[] {
  const needed = copies.map(({ left }) => necessaryConditions(left).filter(dependsOnState));
  const shared = needed.reduce((fewest, { length }) => Math.min(fewest, length), needed[0].length);
  return Array.from({ length: shared }, (_, index) =>
    joined(
      "||",
      needed.map((own) => own[index]),
    ),
  );
}

/** The premises of the formula's implications, outermost first, for detecting vacuous passes. */
export function premisesOf(formula: Resolved, tables: ModelTables): Premise[] {
  const implications = new Map<Span, Implication[]>();
  collectImplications(formula, true, implications);
  return [...implications].flatMap(([span, copies]) => {
    const [{ left, outermost }] = copies;
    return neededByAny(copies).map((value) => ({
      condition: tables.addCondition(value, span),
      temporal: !expressionOf(left),
      outermost,
    }));
  });
}
