// Expressions evaluated at compile time. NaN stands for a value that is not known, and for a run-time error.

import { constantOf, int } from "../../wasm/integers.js";
import type { Expression, Reference, ScalarType, Variable } from "../model/model.js";
import { EAGER, UNARY } from "./operators.js";

export const UNKNOWN = Number.NaN;

/** Gives the value of an expression that is neither a constant nor an operator. */
export type Valuation = (expression: Expression) => number;

export function isOperator({ kind }: Expression): boolean {
  return kind === "unary" || kind === "binary" || kind === "conditional";
}

function binaryValue({ operator, left, right }: Extract<Expression, { kind: "binary" }>, valuation: Valuation): number {
  const first = valueIn(left, valuation);
  if (Number.isNaN(first)) return UNKNOWN;
  if (operator === (first ? "||" : "&&")) return Number(first !== 0);
  const second = valueIn(right, valuation);
  if (Number.isNaN(second)) return UNKNOWN;
  if (operator === "&&" || operator === "||") return Number(second !== 0);
  if (operator !== "/" && operator !== "%") return constantOf(EAGER[operator](int(first), int(second))) ?? UNKNOWN;
  return second === 0 ? UNKNOWN : (operator === "/" ? first / second : first % second) | 0;
}

export function valueIn(expression: Expression, valuation: Valuation): number {
  if (expression.kind === "constant") return expression.value | 0;
  if (expression.kind === "binary") return binaryValue(expression, valuation);
  if (expression.kind !== "unary" && expression.kind !== "conditional") return valuation(expression);
  const first = valueIn(expression.kind === "unary" ? expression.operand : expression.test, valuation);
  if (Number.isNaN(first)) return UNKNOWN;
  if (expression.kind === "unary") return constantOf(UNARY[expression.operator](int(first))) ?? UNKNOWN;
  return valueIn(first ? expression.ifTrue : expression.ifFalse, valuation);
}

export function cellIn({ subscripts }: Reference, valuation: Valuation): number {
  return subscripts.reduce((outer, { index, length }) => {
    const value = valueIn(index, valuation);
    return value >= 0 && value < length ? outer * length + value : UNKNOWN;
  }, 0);
}

/** Knows the pid of one process, and each variable for which `cellsOf` gives the values. */
export function valuationOf(pid: number, cellsOf: (variable: Variable) => ArrayLike<number> | undefined): Valuation {
  const known: Valuation = (part) => {
    if (part.kind !== "variable") return part.kind === "pid" ? pid : UNKNOWN;
    return cellsOf(part.reference.variable)?.[cellIn(part.reference, known)] ?? UNKNOWN;
  };
  return known;
}

/** What a variable of this type keeps of a value. */
export function truncated(value: number, { bits, signed }: ScalarType): number {
  const spare = 32 - bits;
  return signed || spare === 0 ? (value << spare) >> spare : (value << spare) >>> spare;
}
