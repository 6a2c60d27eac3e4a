// Writes out `forall` and `exists`, with a copy of the formula for each value.

import { balanced, type Formula, simplified } from "../../logic/formula.js";
import { refuse } from "../../text/diagnostic.js";
import type { Span } from "../../text/source.js";
import { asExpression } from "./build/formulas.js";
import type { Quota } from "./limits.js";
import { OPERATIONS } from "./operators.js";
import { type Atom, type Expression, type ExpressionOf, type Name, numberAt, type Reference } from "./tree.js";

export type Quantified = ExpressionOf<"quantified">;

export interface Expansion {
  /** The value of a bound, in which the variables of outer quantifiers have been replaced. */
  boundOf(expression: Expression): number;
  readonly quota: Quota;
  /** With it, each quantifier gets just one copy, in which nothing is left out. */
  readonly listener?: { declared(quantified: Quantified): void; used(name: Name, quantified: Quantified): void };
}

type Bindings = ReadonlyMap<string, { readonly value: number; readonly quantified: Quantified }>;

/** The value of an expression of numbers alone, as a run would work it out. It has none if it divides by zero. */
export function closedValue(expression: Expression): number | undefined {
  if (expression.kind === "number") return expression.value;
  if (expression.kind === "unary") {
    const operand = closedValue(expression.operand);
    return operand === undefined ? undefined : { "-": -operand | 0, "~": ~operand, "!": Number(!operand) }[expression.operator];
  }
  if (expression.kind !== "binary") return undefined;
  const { operator } = expression;
  const [left, right] = [expression.left, expression.right].map(closedValue);
  if (left === undefined || right === undefined || (right === 0 && (operator === "/" || operator === "%"))) return undefined;
  const value = OPERATIONS[operator](BigInt(left), BigInt(operator === "<<" || operator === ">>" ? right & 31 : right));
  return Number(BigInt.asIntN(32, BigInt(value)));
}

class Expander {
  constructor(
    private readonly expansion: Expansion,
    private readonly bindings: Bindings,
  ) {}

  /** Within a quantifier, what the values decide is left out, so that `i != j -> f` costs nothing where they are equal. */
  formula(formula: Formula<Atom>): Formula<Atom> {
    const folds = this.bindings.size > 0 && !this.expansion.listener;
    if (formula.kind === "constant") return formula;
    if (formula.kind !== "proposition") {
      const copy =
        "operand" in formula
          ? { ...formula, operand: this.formula(formula.operand) }
          : { ...formula, left: this.formula(formula.left), right: this.formula(formula.right) };
      return folds ? simplified(this.withBindings(copy)) : copy;
    }
    const atom = formula.proposition;
    if (atom.kind === "quantified") return this.quantified(atom);
    if (atom.kind === "option-fairness")
      return { ...formula, proposition: { ...atom, option: { ...atom.option, pid: this.optional(atom.option.pid) } } };
    const proposition = this.expression(atom);
    const value = folds ? closedValue(proposition) : undefined;
    return value === undefined ? { ...formula, proposition } : { kind: "constant", value: value !== 0 };
  }

  /** A report quotes a subformula of CTL, and must say which copy it means. */
  private withBindings(formula: Extract<Formula<Atom>, { readonly span?: Span }>): Formula<Atom> {
    if (!formula.quantifier || !formula.span) return formula;
    const bindings = Array.from(this.bindings, ([name, { value }]) => `${name} = ${value}`).join(", ");
    return { ...formula, span: { ...formula.span, bindings } };
  }

  private quantified(quantified: Quantified): Formula<Atom> {
    const { expansion, bindings } = this;
    const { isUniversal, variable, body, span } = quantified;
    const [from, to] = [quantified.from, quantified.to].map((bound) => expansion.boundOf(this.expression(bound)));
    const count = expansion.listener ? 1 : Math.max(0, to - from + 1);
    expansion.listener?.declared(quantified);
    expansion.quota.spend(count, span);
    const copies = Array.from({ length: count }, (_, index) =>
      new Expander(expansion, new Map(bindings).set(variable.text, { value: from + index, quantified })).formula(body),
    );
    const kind = isUniversal ? "and" : "or";
    return balanced(copies, (left, right) => simplified({ kind, left, right, span })) ?? { kind: "constant", value: isUniversal };
  }

  private optional(expression: Expression | undefined): Expression | undefined {
    return expression && this.expression(expression);
  }

  private indexes(reference: Reference): Reference {
    return { ...reference, path: reference.path.map(({ name, index }) => ({ name, index: this.optional(index) })) };
  }

  private place(reference: Reference): Reference {
    const { text, span } = reference.path[0].name;
    if (this.bindings.has(text)) refuse("not-a-variable", span, `\`${text}\` is the number of a quantifier, not a variable`);
    return this.indexes(reference);
  }

  private name(reference: Reference): Expression {
    const [{ name, index }, ...fields] = reference.path;
    const binding = index || fields.length > 0 ? undefined : this.bindings.get(name.text);
    if (!binding) return this.place(reference);
    this.expansion.listener?.used(name, binding.quantified);
    return { kind: "number", span: reference.span, value: binding.value, text: String(binding.value) };
  }

  expression(expression: Expression): Expression {
    if (this.bindings.size > 0) this.expansion.quota.spend(1, expression.span);
    const copy = (operand: Expression): Expression => this.expression(operand);
    switch (expression.kind) {
      case "number":
      case "timeout":
      case "np_":
        return expression;
      case "reference":
        return this.name(expression);
      case "unary":
        return { ...expression, operand: copy(expression.operand) };
      case "binary":
        return { ...expression, left: copy(expression.left), right: copy(expression.right) };
      case "conditional":
        return { ...expression, test: copy(expression.test), ifTrue: copy(expression.ifTrue), ifFalse: copy(expression.ifFalse) };
      case "channel-predicate":
        return { ...expression, channel: this.place(expression.channel) };
      case "poll": {
        const args = expression.args.map((argument) => ({ ...argument, value: copy(argument.value) }));
        return { ...expression, channel: this.place(expression.channel), args };
      }
      case "enabled":
      case "pc_value":
      case "get_priority":
        return { ...expression, pid: copy(expression.pid) };
      case "remote-label":
        return { ...expression, pid: this.optional(expression.pid) };
      case "remote-variable":
        return { ...expression, pid: this.optional(expression.pid), variable: this.indexes(expression.variable) };
      case "run":
        return { ...expression, args: expression.args.map(copy) };
      case "quantified": {
        // A single copy may be all that is left, and may have any value.
        const { span } = expression;
        return {
          kind: "binary",
          span,
          operator: "!=",
          left: asExpression(this.quantified(expression), span),
          right: numberAt(span, 0),
        };
      }
    }
  }
}

export function withoutQuantifiers(formula: Formula<Atom>, expansion: Expansion): Formula<Atom> {
  return new Expander(expansion, new Map()).formula(formula);
}

export function valueWithoutQuantifiers(expression: Expression, expansion: Expansion): Expression {
  return new Expander(expansion, new Map()).expression(expression);
}
