// Evaluates expressions over intervals. The bounds of each operator are those that the code generator relies on.

import { Code, type Int } from "../../wasm/code.js";
import { divide, remainder } from "../../wasm/integers.js";
import type { Expression, Reference, Variable } from "../model/model.js";
import { operandsOf } from "../model/traverse.js";
import {
  ANY,
  type Comparison,
  comparisonOf,
  exactly,
  isWithin,
  mirrored,
  narrowed,
  Order,
  type Range,
  rangeOfType,
  unite,
} from "./intervals.js";
import { EAGER, UNARY } from "./operators.js";
import { scalarIn } from "./queries.js";

/** The intervals of some scalars at one program point. An unreachable point has none. */
export type AbstractState = ReadonlyMap<Variable, Range>;
type Branches = readonly [ifTrue: AbstractState | undefined, ifFalse: AbstractState | undefined];

export function joined(first: AbstractState | undefined, second: AbstractState | undefined): AbstractState | undefined {
  if (!first || !second || first === second) return first ?? second;
  const both = new Map<Variable, Range>();
  for (const [variable, range] of first) {
    const other = second.get(variable);
    if (other) both.set(variable, unite(range, other) ?? range);
  }
  return both;
}

const codeFor = ({ min, max }: Range): Int => new Code("i32", [], true, min, max);

export class RangeEvaluator {
  /** The values of every subscript and divisor so far. */
  readonly seen = new Map<Expression, Range>();
  /** Whether a subscript may be out of bounds, or a divisor not positive. */
  mayFail = false;
  work = 0;
  pid: Range = ANY;

  constructor(
    /** The variables that abstract states keep. */
    private readonly tracked: ReadonlySet<Variable>,
    /** The interval of a variable that the abstract state does not have. */
    private readonly overall: (reference: Reference) => Range,
  ) {}

  /** Evaluates an expression, and adds the result to `seen`. */
  record(expression: Expression, state: AbstractState): Range {
    const range = this.evaluate(expression, state);
    this.seen.set(expression, unite(this.seen.get(expression), range) ?? range);
    return range;
  }

  recordSubscripts({ subscripts }: Reference, state: AbstractState): void {
    for (const { index, length } of subscripts) {
      if (!isWithin(this.record(index, state), { min: 0, max: length - 1 })) this.mayFail = true;
    }
  }

  refine(state: AbstractState, variable: Variable | undefined, range: Range): AbstractState {
    return variable && this.tracked.has(variable) ? new Map(state).set(variable, range) : state;
  }

  evaluate(expression: Expression, state: AbstractState): Range {
    this.work++;
    switch (expression.kind) {
      case "constant":
        return exactly(expression.value | 0);
      case "variable":
        this.recordSubscripts(expression.reference, state);
        return state.get(expression.reference.variable) ?? this.overall(expression.reference);
      case "unary":
        return UNARY[expression.operator](codeFor(this.evaluate(expression.operand, state)));
      case "binary":
        return this.binary(expression, state);
      case "conditional": {
        const [ifTrue, ifFalse] = this.split(expression.test, state);
        const [first, second] = [
          ifTrue && this.evaluate(expression.ifTrue, ifTrue),
          ifFalse && this.evaluate(expression.ifFalse, ifFalse),
        ];
        return unite(first, second) ?? ANY;
      }
      case "pid":
        return this.pid;
      case "remote-variable":
        if (expression.pid) this.record(expression.pid, state);
        this.recordSubscripts(expression.reference, state);
        return rangeOfType(expression.reference.variable.type);
      default:
        for (const operand of operandsOf(expression)) this.record(operand, state);
        return ANY;
    }
  }

  private binary(expression: Extract<Expression, { kind: "binary" }>, state: AbstractState): Range {
    const { operator, left, right } = expression;
    if (operator === "&&" || operator === "||") {
      const [ifTrue, ifFalse] = this.split(expression, state);
      return { min: ifFalse ? 0 : 1, max: ifTrue ? 1 : 0 };
    }
    const first = codeFor(this.evaluate(left, state));
    if (operator !== "/" && operator !== "%") return EAGER[operator](first, codeFor(this.evaluate(right, state)));
    const divisor = this.record(right, state);
    if (divisor.min > 0) return (operator === "/" ? divide : remainder)(first, codeFor(divisor));
    this.mayFail = true;
    return ANY;
  }

  /** The abstract states in which the condition is true, and false. */
  split(condition: Expression, state: AbstractState): Branches {
    if (condition.kind === "unary" && condition.operator === "!") {
      const [ifTrue, ifFalse] = this.split(condition.operand, state);
      return [ifFalse, ifTrue];
    }
    if (condition.kind !== "binary" || (condition.operator !== "&&" && condition.operator !== "||"))
      return this.compare(comparisonOf(condition), state);
    const { operator, left, right } = condition;
    const [leftTrue, leftFalse] = this.split(left, state);
    const undecided = operator === "&&" ? leftTrue : leftFalse;
    const [ifTrue, ifFalse] = undecided ? this.split(right, undecided) : [];
    return operator === "&&" ? [ifTrue, joined(leftFalse, ifFalse)] : [joined(leftTrue, ifTrue), ifFalse];
  }

  private compare({ left, orders, right }: Comparison, state: AbstractState): Branches {
    const [first, second] = [this.evaluate(left, state), this.evaluate(right, state)];
    const assuming = (wanted: number): AbstractState | undefined => {
      const [newFirst, newSecond] = [narrowed(first, wanted, second), narrowed(second, mirrored(wanted), first)];
      if (!newFirst || !newSecond) return undefined;
      // Copying a state is most of the work, and most comparisons narrow nothing on one side.
      const partly = isWithin(first, newFirst) ? state : this.refine(state, scalarIn(left), newFirst);
      return isWithin(second, newSecond) ? partly : this.refine(partly, scalarIn(right), newSecond);
    };
    return [assuming(orders), assuming(Order.any & ~orders)];
  }
}
