// Expressions that must be known before the model runs: sizes, widths, counts and priorities.
import { refuse } from "../../text/diagnostic.js";
import { printExpression } from "../syntax/print.js";
import type { BinaryOperator, Expression } from "../syntax/tree.js";
import type { Names } from "./names.js";

export const OPERATIONS: Readonly<Record<BinaryOperator, (left: number, right: number) => number | boolean>> = {
  // Sums and products do not wrap here, so that an absurd size cannot pass for a small one.
  "*": (left, right) => left * right,
  "+": (left, right) => left + right,
  "-": (left, right) => left - right,
  "/": (left, right) => Math.trunc(left / right),
  "%": (left, right) => left % right,
  "<<": (left, right) => left * 2 ** (right & 31),
  ">>": (left, right) => left >> right,
  "&": (left, right) => left & right,
  "^": (left, right) => left ^ right,
  "|": (left, right) => left | right,
  "<": (left, right) => left < right,
  "<=": (left, right) => left <= right,
  ">": (left, right) => left > right,
  ">=": (left, right) => left >= right,
  "==": (left, right) => left === right,
  "!=": (left, right) => left !== right,
  "&&": (left, right) => left !== 0 && right !== 0,
  "||": (left, right) => left !== 0 || right !== 0,
};

function evaluate(expression: Expression, names: Names, what: string): number {
  if (expression.kind === "number") return expression.value;
  if (expression.kind === "unary") {
    const operand = evaluate(expression.operand, names, what);
    return expression.operator === "-" ? 0 - operand : expression.operator === "~" ? ~operand : Number(operand === 0);
  }
  if (expression.kind === "binary") {
    const { operator } = expression;
    const left = evaluate(expression.left, names, what);
    const right = evaluate(expression.right, names, what);
    if (right === 0 && (operator === "/" || operator === "%")) refuse("not-constant", expression.span, `${what} divides by zero`);
    return Number(OPERATIONS[operator](left, right));
  }
  if (expression.kind === "conditional") {
    return evaluate(evaluate(expression.test, names, what) ? expression.ifTrue : expression.ifFalse, names, what);
  }
  const text = printExpression(expression);
  const binding = names.find(text);
  if (binding?.kind === "mtype") return binding.value;
  if (!binding && /^[A-Za-z]\w*$/.test(text) && expression.kind === "reference") {
    const hint = `add \`#define ${text} 3\` above it, or run with \`-D${text}=3\``;
    refuse("undeclared-name", expression.span, `${what} must be a constant, but \`${text}\` is not defined`, hint);
  }
  const hint = "use a number, or a name given by `#define`";
  refuse("not-constant", expression.span, `${what} must be a constant, but \`${text}\` can change as the model runs`, hint);
}

/** `what` names the quantity in messages, such as "the size of an array". */
export function constantBetween(least: number, most: number, expression: Expression, names: Names, what: string): number {
  const value = evaluate(expression, names, what);
  if (value < least) refuse("out-of-range", expression.span, `${what} must be at least ${least}, but is ${value}`);
  if (!(value <= most)) refuse("limit-exceeded", expression.span, `${what} is ${value}, but the limit is ${most}`);
  return value;
}
