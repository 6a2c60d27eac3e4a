// Splits conditions at their connectives. A condition over many processes would have to be run on all their values together,
// but its parts each read a few slots, and sets of states combine cheaply.

import type { Group, StateFormula } from "../../lts/transition-groups.js";
import { ALWAYS, NEVER } from "../../lts/transition-groups.js";
import type { Span } from "../../text/source.js";
import type { Condition, Expression } from "../model/model.js";

export class Formulas {
  private readonly tests: Condition[] = [];
  private readonly known = new Map<Expression, StateFormula>();

  constructor(private readonly groupOf: (test: number) => Group) {}

  /** The parts, numbered from 0. A part that came later would have no code, so from now on a new one is an error. */
  close(): readonly Condition[] {
    return Object.freeze(this.tests);
  }

  of(expression: Expression, span: Span): StateFormula {
    const formula = this.known.get(expression) ?? this.split(expression, span);
    this.known.set(expression, formula);
    return formula;
  }

  private split(expression: Expression, span: Span): StateFormula {
    if (expression.kind === "constant") return expression.value === 0 ? NEVER : ALWAYS;
    if (expression.kind === "unary" && expression.operator === "!")
      return { kind: "not", operand: this.of(expression.operand, span) };
    if (expression.kind === "binary" && (expression.operator === "&&" || expression.operator === "||")) {
      const operands: Expression[] = [];
      let first: Expression = expression;
      // Long chains lean left, so following the left operands in a loop keeps the stack shallow.
      for (; first.kind === "binary" && first.operator === expression.operator; first = first.left) operands.push(first.right);
      const parts = [first, ...operands.reverse()].map((operand) => this.of(operand, span));
      return { kind: expression.operator === "&&" ? "and" : "or", operands: parts };
    }
    const id = this.tests.length;
    this.tests.push({ id, value: expression, span });
    return { kind: "test", group: this.groupOf(id) };
  }
}
