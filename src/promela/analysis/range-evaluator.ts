// Evaluates expressions over intervals. The bounds of each operator are those that the code generator relies on.

import { Code, type Int } from "../../wasm/code.js";
import { divide, remainder } from "../../wasm/integers.js";
import { constant } from "../model/expressions.js";
import type { Expression, Reference, Variable } from "../model/model.js";
import { operandsOf } from "../model/traverse.js";
import { ANY, COMPARISONS, exactly, isWithin, mirrored, narrowed, Order, type Range, rangeOfType, unite } from "./intervals.js";
import { EAGER, UNARY } from "./operators.js";
import { scalarIn } from "./queries.js";

/** What is known of some scalars at one point. It is absent where control cannot be. */
export type Knowledge = ReadonlyMap<Variable, Range>;
type Branches = readonly [ifTrue: Knowledge | undefined, ifFalse: Knowledge | undefined];

export function joined(first: Knowledge | undefined, second: Knowledge | undefined): Knowledge | undefined {
  if (!first || !second || first === second) return first ?? second;
  const both = new Map<Variable, Range>();
  for (const [variable, range] of first) {
    const other = second.get(variable);
    if (other) both.set(variable, unite(range, other) ?? range);
  }
  return both;
}

const codeFor = ({ min, max }: Range): Int => new Code("i32", [], true, min, max);
const ZERO = constant(0);

export class RangeEvaluator {
  /** The values of every subscript and divisor so far. */
  readonly seen = new Map<Expression, Range>();
  /** Whether one of them may be out of bounds. */
  doubtful = false;
  work = 0;
  pid: Range = ANY;

  constructor(
    /** Knowledge is only kept of these. */
    private readonly tracked: ReadonlySet<Variable>,
    /** What a variable can ever hold. */
    private readonly ever: (variable: Variable) => Range,
  ) {}

  /** Evaluates it, and keeps the result in `seen`. */
  record(expression: Expression, knowledge: Knowledge): Range {
    const range = this.evaluate(expression, knowledge);
    this.seen.set(expression, unite(this.seen.get(expression), range) ?? range);
    return range;
  }

  recordSubscripts({ subscripts }: Reference, knowledge: Knowledge): void {
    for (const { index, length } of subscripts) {
      if (!isWithin(this.record(index, knowledge), { min: 0, max: length - 1 })) this.doubtful = true;
    }
  }

  learn(knowledge: Knowledge, variable: Variable | undefined, range: Range): Knowledge {
    return variable && this.tracked.has(variable) ? new Map(knowledge).set(variable, range) : knowledge;
  }

  evaluate(expression: Expression, knowledge: Knowledge): Range {
    this.work++;
    switch (expression.kind) {
      case "constant":
        return exactly(expression.value | 0);
      case "variable":
        this.recordSubscripts(expression.reference, knowledge);
        return knowledge.get(expression.reference.variable) ?? this.ever(expression.reference.variable);
      case "unary":
        return UNARY[expression.operator](codeFor(this.evaluate(expression.operand, knowledge)));
      case "binary":
        return this.binary(expression, knowledge);
      case "conditional": {
        const [ifTrue, ifFalse] = this.split(expression.test, knowledge);
        const [first, second] = [
          ifTrue && this.evaluate(expression.ifTrue, ifTrue),
          ifFalse && this.evaluate(expression.ifFalse, ifFalse),
        ];
        return unite(first, second) ?? ANY;
      }
      case "pid":
        return this.pid;
      case "remote-variable":
        if (expression.pid) this.record(expression.pid, knowledge);
        this.recordSubscripts(expression.reference, knowledge);
        return rangeOfType(expression.reference.variable.type);
      default:
        for (const operand of operandsOf(expression)) this.record(operand, knowledge);
        return ANY;
    }
  }

  private binary(expression: Extract<Expression, { kind: "binary" }>, knowledge: Knowledge): Range {
    const { operator, left, right } = expression;
    if (operator === "&&" || operator === "||") {
      const [ifTrue, ifFalse] = this.split(expression, knowledge);
      return { min: ifFalse ? 0 : 1, max: ifTrue ? 1 : 0 };
    }
    const first = codeFor(this.evaluate(left, knowledge));
    if (operator !== "/" && operator !== "%") return EAGER[operator](first, codeFor(this.evaluate(right, knowledge)));
    const divisor = this.record(right, knowledge);
    if (divisor.min > 0) return (operator === "/" ? divide : remainder)(first, codeFor(divisor));
    this.doubtful = true;
    return ANY;
  }

  /** What is known once the condition has turned out true, and false. */
  split(condition: Expression, knowledge: Knowledge): Branches {
    if (condition.kind === "unary" && condition.operator === "!") {
      const [ifTrue, ifFalse] = this.split(condition.operand, knowledge);
      return [ifFalse, ifTrue];
    }
    if (condition.kind !== "binary") return this.compare(condition, Order.less | Order.greater, ZERO, knowledge);
    const { operator, left, right } = condition;
    if (operator === "&&" || operator === "||") {
      const [leftTrue, leftFalse] = this.split(left, knowledge);
      const undecided = operator === "&&" ? leftTrue : leftFalse;
      const [ifTrue, ifFalse] = undecided ? this.split(right, undecided) : [];
      return operator === "&&" ? [ifTrue, joined(leftFalse, ifFalse)] : [joined(leftTrue, ifTrue), ifFalse];
    }
    const orders = COMPARISONS[operator];
    return orders
      ? this.compare(left, orders, right, knowledge)
      : this.compare(condition, Order.less | Order.greater, ZERO, knowledge);
  }

  private compare(left: Expression, orders: number, right: Expression, knowledge: Knowledge): Branches {
    const [first, second] = [this.evaluate(left, knowledge), this.evaluate(right, knowledge)];
    const assuming = (wanted: number): Knowledge | undefined => {
      const [newFirst, newSecond] = [narrowed(first, wanted, second), narrowed(second, mirrored(wanted), first)];
      return newFirst && newSecond && this.learn(this.learn(knowledge, scalarIn(left), newFirst), scalarIn(right), newSecond);
    };
    return [assuming(orders), assuming(Order.any & ~orders)];
  }
}
