import { all, first, type Node, required } from "../nodes.js";
import type { Expression, Formula } from "../tree.js";
import { buildChain, type ChainRules } from "./chain.js";
import { buildExpression } from "./expressions.js";

const CONNECTIVES = {
  U: "until",
  W: "weak-until",
  V: "release",
  "&&": "and",
  "||": "or",
  "->": "implies",
  "<->": "equivalent",
} as const;
const MODIFIERS = { "[]": "always", "<>": "eventually", X: "next", "!": "not" } as const;

const FORMULA_CHAIN: ChainRules<Formula<Expression>> = {
  precedence: { "->": 1, "<->": 1, "||": 2, "&&": 3, U: 4, W: 4, V: 4 },
  operand: buildTerm,
  combine: (connective, left, right) => ({ kind: CONNECTIVES[connective as keyof typeof CONNECTIVES], left, right }),
};

export function buildFormula(node: Node, depth = 0): Formula<Expression> {
  return buildChain(all(node, "term"), all(node, "connective"), FORMULA_CHAIN, depth);
}

function buildTerm(term: Node, depth: number): Formula<Expression> {
  const node = first(term);
  if (node.kind === "proposition") return liftConnectives(buildExpression(node, depth));
  if (node.kind === "subformula") return buildFormula(required(node, "formula"), depth);
  const operand = buildTerm(required(node, "term"), depth + 1);
  const modifier = first(node).kind as keyof typeof MODIFIERS | "!!";
  return modifier === "!!" ? operand : { kind: MODIFIERS[modifier], operand };
}

/** Exposes `!`, `&&` and `||` to the translator, which can then see that `p` and `!p` exclude each other. */
function liftConnectives(expression: Expression): Formula<Expression> {
  if (expression.kind === "number") return { kind: "constant", value: expression.value !== 0 };
  if (expression.kind === "unary" && expression.operator === "!")
    return { kind: "not", operand: liftConnectives(expression.operand) };
  if (expression.kind === "binary" && (expression.operator === "&&" || expression.operator === "||")) {
    return {
      kind: CONNECTIVES[expression.operator],
      left: liftConnectives(expression.left),
      right: liftConnectives(expression.right),
    };
  }
  return { kind: "proposition", proposition: expression };
}
