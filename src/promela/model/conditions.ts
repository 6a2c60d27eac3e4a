// The parts of formulas that have no temporal operator, and so are true or false in a single state.

import type { Formula } from "../../logic/formula.js";
import type { Span } from "../../text/source.js";
import type { Catalogue } from "./catalogue.js";
import type { Expression, Premise, Proposition, Statement } from "./model.js";
import { withOperands } from "./traverse.js";

type Resolved = Formula<Proposition>;

/** It is not among the model's statements. Only those of processes are ever looked up by id. */
export function statementAt(span: Span): Statement {
  return { id: -1, span, text: "the formula" };
}

export const negation = (operand: Expression): Expression => ({ kind: "unary", operator: "!", operand });

export function joined(operator: "&&" | "||", operands: readonly Expression[]): Expression {
  if (operands.length === 0) return { kind: "constant", value: Number(operator === "&&") };
  return operands.reduce((left, right) => ({ kind: "binary", operator, left, right }));
}

export const CONNECTIVES: Partial<Record<Resolved["kind"], (left: Expression, right: Expression) => Expression>> = {
  and: (left, right) => joined("&&", [left, right]),
  or: (left, right) => joined("||", [left, right]),
  implies: (left, right) => joined("||", [negation(left), right]),
  equivalent: (left, right) => ({ kind: "binary", operator: "==", left: negation(left), right: negation(right) }),
};

/** Nothing if the formula has a temporal operator. */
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
function necessitiesOf(formula: Resolved): Expression[] {
  const whole = expressionOf(formula);
  if (whole) return [whole];
  if ("operand" in formula) return formula.kind === "not" ? [] : necessitiesOf(formula.operand);
  if (formula.kind === "and") return [...necessitiesOf(formula.left), ...necessitiesOf(formula.right)];
  return formula.kind === "until" ? necessitiesOf(formula.right) : [];
}

/** A constant premise, such as `N > 2`, is a switch that was set on purpose. */
function dependsOnState(expression: Expression): boolean {
  return withOperands([expression]).some(({ kind }) => kind !== "constant" && kind !== "unary" && kind !== "binary");
}

/** An implication comes before those within it. */
export function premisesOf(formula: Resolved, catalogue: Catalogue, outermost = true): Premise[] {
  const within = (operand: Resolved): Premise[] =>
    premisesOf(operand, catalogue, outermost && (formula.kind === "not" || formula.kind in CONNECTIVES));
  if ("operand" in formula) return within(formula.operand);
  if (!("left" in formula)) return [];
  const premiseAt = (span: Span): Premise[] =>
    necessitiesOf(formula.left)
      .filter(dependsOnState)
      .map((value) => ({ condition: catalogue.addCondition(value, span), temporal: !expressionOf(formula.left), outermost }));
  const own = formula.kind === "implies" && formula.span ? premiseAt(formula.span) : [];
  return [...own, ...within(formula.left), ...within(formula.right)];
}
