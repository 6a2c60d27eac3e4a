import { refuse } from "../../../text/diagnostic.js";
import { joinSpans } from "../../../text/source.js";
import { checkLimit } from "../limits.js";
import {
  all,
  childAt,
  childCount,
  first,
  firstToken,
  lastToken,
  type Node,
  nameIn,
  optional,
  required,
  unexpected,
} from "../nodes.js";
import { PRECEDENCE } from "../operators.js";
import { numberValue } from "../tokens.js";
import type {
  BinaryOperator,
  ChannelPredicate,
  Expression,
  ExpressionOf,
  ReceiveArgument,
  Reference,
  UnaryOperator,
} from "../tree.js";
import { buildChain, type ChainRules } from "./chain.js";

export const EXPRESSION_CHAIN: ChainRules<Expression> = {
  precedence: PRECEDENCE,
  operand: buildOperand,
  combine: (operator, left, right, span) => ({ kind: "binary", span, operator: operator as BinaryOperator, left, right }),
};

export function buildExpression(node: Node, depth = 0): Expression {
  if (childCount(node) === 1) return buildOperand(first(node), depth);
  return buildChain(all(node, "operand"), all(node, "operator"), EXPRESSION_CHAIN, depth);
}

/** The one expression among the children of `node`. */
export function expressionIn(node: Node, depth = 0): Expression {
  return buildExpression(required(node, "expression"), depth);
}

export function expressionsIn(node: Node | undefined, depth = 0): Expression[] {
  return all(node, "expression").map((child) => buildExpression(child, depth));
}

/** The expression in an optional child, such as an `index` or a `priorityClause`. */
export function optionalExpression(holder: Node | undefined, depth = 0): Expression | undefined {
  const operand = optional(holder, "operand");
  return operand ? buildOperand(operand, depth) : holder && expressionIn(holder, depth);
}

export function buildOperand(node: Node, depth: number): Expression {
  return withPrefixes(node, depth, buildPrimary);
}

/** `node` is some prefixes and one more child, from which `build` makes their operand. */
export function withPrefixes(node: Node, depth: number, build: (primary: Node, depth: number) => Expression): Expression {
  const prefixCount = childCount(node) - 1;
  const primary = childAt(node, prefixCount);
  checkLimit("expressionDepth", depth + prefixCount, node);
  let operand = build(primary, depth + prefixCount + 1);
  for (let index = prefixCount - 1; index >= 0; index--) {
    const prefix = firstToken(childAt(node, index));
    const span = joinSpans(prefix.span, lastToken(primary).span);
    // `!!` is two operators.
    for (const operator of prefix.kind) operand = { kind: "unary", span, operator: operator as UnaryOperator, operand };
  }
  return operand;
}

function buildPrimary(primary: Node, depth: number): Expression {
  const node = first(primary);
  if (node.kind === "plainReference") return referenceIn(node, depth);
  if (node.kind === "parenthesised" && !optional(node, "->")) return expressionIn(node, depth - 1);
  const { span } = node;
  switch (node.kind) {
    case "number": {
      const { text } = firstToken(node);
      return { kind: "number", span, value: numberValue(text), text };
    }
    case "parenthesised": {
      const [test, ifTrue, ifFalse] = expressionsIn(node, depth);
      return { kind: "conditional", span, test, ifTrue, ifFalse };
    }
    case "poll": {
      const args = buildPattern(required(node, "pattern"), depth);
      return { kind: "poll", span, channel: referenceIn(node, depth), random: optional(node, "??") !== undefined, args };
    }
    case "remoteLabel":
      return buildRemoteLabel(node, depth);
    case "remoteVariable":
      return { kind: "remote-variable", ...processIn(node, depth), variable: referenceIn(node, depth) };
    case "channelTest": {
      const predicate = first(node).kind as ChannelPredicate;
      return { kind: "channel-predicate", span, predicate, channel: referenceIn(node, depth) };
    }
    case "processQuery":
      return { kind: first(node).kind as "enabled" | "pc_value" | "get_priority", span, pid: expressionIn(node, depth) };
    case "creation": {
      const args = expressionsIn(optional(node, "arguments"), depth);
      const priority = optionalExpression(optional(node, "priorityClause"), depth);
      return { kind: "run", span, proctype: nameIn(node), args, priority };
    }
    case "timeout":
    case "np_":
      return { kind: node.kind, span };
  }
  return unexpected(node);
}

function processIn(remote: Node, depth: number): Pick<ExpressionOf<"remote-label">, "span" | "proctype" | "pid"> {
  const member = required(remote, "member");
  return { span: remote.span, proctype: nameIn(member), pid: optionalExpression(optional(member, "index"), depth) };
}

export function buildRemoteLabel(node: Node, depth: number): ExpressionOf<"remote-label"> {
  return { kind: "remote-label", ...processIn(node, depth), label: nameIn(node) };
}

function buildReference(node: Node, depth = 0): Reference {
  const path = all(node, "member").map((member) => {
    const index = optional(member, "index");
    return index ? { name: nameIn(member), index: expressionIn(index, depth) } : { name: nameIn(member) };
  });
  return { kind: "reference", span: node.span, path };
}

export function referencesIn(node: Node): Reference[] {
  return all(node, "reference").map((reference) => buildReference(reference));
}

export function referenceIn(node: Node, depth = 0): Reference {
  return buildReference(required(node, "reference"), depth);
}

/** The arguments of a receive or a poll, with those in parentheses flattened. */
export function buildPattern(node: Node, depth = 0): ReceiveArgument[] {
  return [...all(node, "field").map(first), ...all(node, "subpattern")].flatMap((field) => {
    if (field.kind === "subpattern") return buildPattern(required(field, "pattern"), depth);
    return field.kind === "evaluation"
      ? { value: expressionIn(field, depth), evaluated: true }
      : plainArgument(buildOperand(field, depth));
  });
}

function plainArgument(value: Expression): ReceiveArgument {
  if (value.kind === "number" || value.kind === "reference") return { value, evaluated: false };
  if (value.kind === "unary" && value.operator === "-" && value.operand.kind === "number") {
    const { operand, span } = value;
    return { value: { kind: "number", span, value: -operand.value | 0, text: `-${operand.text}` }, evaluated: false };
  }
  if (isLiteralArithmetic(value)) return { value, evaluated: true };
  const hint = "to match the value of an expression, write `eval(...)`";
  refuse("syntax", value.span, "a receive takes variables and constants", hint);
}

function isLiteralArithmetic(value: Expression): boolean {
  if (value.kind === "binary") return isLiteralArithmetic(value.left) && isLiteralArithmetic(value.right);
  return value.kind === "unary" ? isLiteralArithmetic(value.operand) : value.kind === "number";
}
