// Expressions that must be known before the model runs: sizes, widths, counts and priorities.
import { refuse } from "../../text/diagnostic.js";
import { lineOf, type Span } from "../../text/source.js";
import { checkLimit } from "../syntax/limits.js";
import { OPERATIONS } from "../syntax/operators.js";
import { FOLLOW_ON_ERROR } from "./diagnostics.js";
import type { Expression, Proctype, Variable } from "./model.js";
import { allTransitions, writtenBy } from "./traverse.js";
import { INVALID_TYPE } from "./types.js";

const MOST_BITS = 256;

/** A place that needs a constant. `what` names the quantity in messages, such as "the size of an array". */
export interface ConstantUse {
  readonly what: string;
  readonly span: Span;
}

function refuseChanging({ what, span }: ConstantUse, variable?: Variable, reason = "can change as the model runs"): never {
  const subject = variable ? `\`${variable.path.map(({ name }) => name).join(".")}\`` : "this";
  const hint = "use a number, a name given by `#define`, or a variable that keeps its initial value";
  refuse("not-constant", span, `${what} must be a constant, but ${subject} ${reason}`, hint);
}

/** Evaluates constants. A scalar variable counts as one if its initial value is constant and no statement assigns to it. */
export class Constants {
  readonly initialValues = new Map<Variable, Expression>();
  /** The variables that were taken for constants, each with its first such use. */
  private readonly assumed = new Map<Variable, { readonly value: bigint; readonly use: ConstantUse }>();

  /** Nothing wraps here, so that an absurd size cannot pass for a small one. */
  evaluate(expression: Expression, use: ConstantUse, depth = 0): bigint {
    const inner = (operand: Expression): bigint => this.evaluate(operand, use, depth + 1);
    if (expression.kind === "constant") return BigInt(expression.value);
    if (expression.kind === "variable") return this.variableValue(expression.reference.variable, use, depth);
    if (expression.kind === "conditional") return inner(inner(expression.test) ? expression.ifTrue : expression.ifFalse);
    if (expression.kind === "unary") {
      const operand = inner(expression.operand);
      return expression.operator === "-" ? -operand : expression.operator === "~" ? ~operand : BigInt(operand === 0n);
    }
    if (expression.kind !== "binary") refuseChanging(use);
    const { operator } = expression;
    const [left, right] = [inner(expression.left), inner(expression.right)];
    if (right === 0n && (operator === "/" || operator === "%")) refuse("not-constant", use.span, `${use.what} divides by zero`);
    const value = BigInt(OPERATIONS[operator](left, operator === "<<" || operator === ">>" ? right & 31n : right));
    if (value !== BigInt.asIntN(MOST_BITS, value)) refuse("limit-exceeded", use.span, `${use.what} is too large to calculate`);
    return value;
  }

  checkUnchanged(proctypes: readonly Proctype[]): void {
    if (this.assumed.size === 0) return;
    for (const { action, statement } of proctypes.flatMap(({ locations }) => allTransitions(locations))) {
      if (action.kind === "initialise" || action.kind === "d_step") continue;
      for (const variable of writtenBy(action)) {
        const use = this.assumed.get(variable)?.use;
        if (use) refuseChanging(use, variable, `is changed by \`${statement.text}\`, ${lineOf(statement.span, use.span)}`);
      }
    }
  }

  private variableValue(variable: Variable, use: ConstantUse, depth: number): bigint {
    const known = this.assumed.get(variable);
    if (known) return known.value;
    if (variable.type === INVALID_TYPE) throw FOLLOW_ON_ERROR;
    checkLimit("expressionDepth", depth, use);
    const initial = this.initialValues.get(variable) ?? refuseChanging(use, variable, "is not a scalar with an initial value");
    const value = this.evaluate(initial, use, depth + 1);
    const { bits, signed } = variable.type;
    if (value !== (signed ? BigInt.asIntN : BigInt.asUintN)(bits, value))
      refuseChanging(use, variable, `cannot hold its initial value, ${value}`);
    this.assumed.set(variable, { value, use });
    return value;
  }
}
