import { type Formula, isTemporal } from "../../../logic/formula.js";
import { refuse } from "../../../text/diagnostic.js";
import type { Span } from "../../../text/source.js";
import { all, first, firstToken, type Node, nameIn, required } from "../nodes.js";
import type { Atom, Expression } from "../tree.js";
import { buildChain, type ChainRules } from "./chain.js";
import { buildOperand, buildRemoteLabel, EXPRESSION_CHAIN, expressionsIn, withPrefixes } from "./expressions.js";

const CONNECTIVES = {
  U: "until",
  W: "weak-until",
  V: "release",
  S: "since",
  T: "triggered",
  "&&": "and",
  "||": "or",
  "->": "implies",
  "<->": "equivalent",
} as const;
const MODIFIERS = {
  "[]": "always",
  "<>": "eventually",
  X: "next",
  Y: "previous",
  Z: "weak-previous",
  H: "historically",
  O: "once",
  "!": "not",
} as const;
const CTL_MODIFIERS = { G: "always", F: "eventually", X: "next" } as const;

const FORMULA_CHAIN: ChainRules<Formula<Atom>> = {
  precedence: { "->": 1, "<->": 1, "||": 2, "&&": 3, U: 4, W: 4, V: 4, S: 4, T: 4 },
  operand: buildTerm,
  combine: (connective, left, right, span) => ({ kind: CONNECTIVES[connective as keyof typeof CONNECTIVES], left, right, span }),
};

export function buildFormula(node: Node, depth = 0): Formula<Atom> {
  const connectives = all(node, "connective");
  const formula = buildChain(all(node, "term"), connectives, FORMULA_CHAIN, depth);
  const arrows = connectives.map(firstToken).filter(({ kind }) => kind === "->" || kind === "<->");
  // A row of `<->` alone means the same however it is grouped.
  const dependsOnGrouping = arrows.length > 1 && arrows.some(({ kind }) => kind === "->");
  return dependsOnGrouping && "left" in formula ? { ...formula, chainedArrow: arrows[1].span } : formula;
}

const CALCULATION_CHAIN: ChainRules<Expression> = {
  ...EXPRESSION_CHAIN,
  operand: (value, depth) => buildValue(first(value), depth),
};

function buildValue(node: Node, depth: number): Expression {
  if (node.kind === "operand") return buildOperand(node, depth);
  if (node.kind === "calculation") return buildChain(all(node, "value"), all(node, "valueOperator"), CALCULATION_CHAIN, depth);
  return withPrefixes(node, depth, (group, level) => asExpression(buildFormula(required(group, "formula"), level), group.span));
}

/** A formula without temporal operators, as an expression. A mere number keeps its value. */
export function buildFormulaValue(node: Node): Expression {
  const [term, ...others] = all(node, "term").map(first);
  if (others.length === 0 && term.kind === "proposition") return buildValue(first(term), 0);
  const formula = buildFormula(node);
  if (isTemporal(formula)) refuse("syntax", node.span, "this is about one state, so it cannot have a temporal operator");
  return asExpression(formula, node.span);
}

/** Converts a formula that is an operand of arithmetic or of a comparison, as in `(p -> q) == r`. */
export function asExpression(formula: Formula<Atom>, span: Span): Expression {
  const not = (operand: Expression): Expression => ({ kind: "unary", span, operator: "!", operand });
  if (formula.kind === "proposition" && formula.proposition.kind !== "option-fairness") return formula.proposition;
  if (formula.kind === "constant") return { kind: "number", span, value: Number(formula.value), text: String(formula.value) };
  if (formula.kind === "not") return not(asExpression(formula.operand, span));
  if ("left" in formula) {
    const [left, right] = [asExpression(formula.left, span), asExpression(formula.right, span)];
    if (formula.kind === "and") return { kind: "binary", span, operator: "&&", left, right };
    if (formula.kind === "or") return { kind: "binary", span, operator: "||", left, right };
    if (formula.kind === "implies") return { kind: "binary", span, operator: "||", left: not(left), right };
    if (formula.kind === "equivalent") return { kind: "binary", span, operator: "==", left: not(left), right: not(right) };
  }
  refuse("syntax", span, "a temporal formula has no value to compare or calculate with", "to compare two formulas, use `<->`");
}

function buildTerm(term: Node, depth: number): Formula<Atom> {
  const node = first(term);
  if (node.kind === "proposition") return liftConnectives(buildValue(first(node), depth));
  if (node.kind === "subformula") return buildFormula(required(node, "formula"), depth);
  const { span } = node;
  const { text } = firstToken(node);
  if (node.kind === "fairOption") {
    const option = buildRemoteLabel(required(node, "remoteLabel"), depth);
    return { kind: "proposition", proposition: { kind: "option-fairness", span, strong: text === "strong", option } };
  }
  const quantifier = text.startsWith("A") ? "A" : "E";
  if (node.kind === "pathFormula") {
    const [left, right] = all(node, "formula").map((operand) => buildFormula(operand, depth + 1));
    return { kind: "until", left, right, quantifier, span };
  }
  const operand = buildTerm(required(node, "term"), depth + 1);
  if (node.kind === "quantified") {
    const [from, to] = expressionsIn(node, depth + 1);
    const range = { isUniversal: text === "forall", variable: nameIn(node), from, to };
    return { kind: "proposition", proposition: { kind: "quantified", span, ...range, body: operand } };
  }
  if (first(node).kind === "ctlPrefix")
    return { kind: CTL_MODIFIERS[text[1] as keyof typeof CTL_MODIFIERS], operand, quantifier, span };
  const modifier = first(node).kind as keyof typeof MODIFIERS | "!!";
  return modifier === "!!" ? operand : { kind: MODIFIERS[modifier], operand, span };
}

/** Exposes `!`, `&&` and `||` to the translator, which can then see that `p` and `!p` exclude each other. */
function liftConnectives(expression: Expression): Formula<Atom> {
  if (expression.kind === "number") return { kind: "constant", value: expression.value !== 0 };
  if (expression.kind === "unary" && expression.operator === "!")
    return { kind: "not", operand: liftConnectives(expression.operand) };
  if (expression.kind === "binary" && (expression.operator === "&&" || expression.operator === "||")) {
    const [left, right] = [expression.left, expression.right].map(liftConnectives);
    return { kind: CONNECTIVES[expression.operator], left, right };
  }
  return { kind: "proposition", proposition: expression };
}
