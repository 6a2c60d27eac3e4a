import { all, first, type Node, nameIn, optional, optionalName, required, toName } from "../nodes.js";
import type { BasicType, Declaration, Declarator, Initialiser, MtypeDeclaration, TypeName } from "../tree.js";
import { buildExpression, expressionIn, expressionsIn, optionalExpression } from "./expressions.js";

export function buildDeclaration(node: Node): Declaration {
  const visibility = optional(node, "visibility");
  return {
    kind: "declaration",
    span: node.span,
    ...(visibility && { visibility: first(visibility).kind as "hidden" | "local" | "show" }),
    type: buildType(required(node, "type")),
    declarators: all(node, "declarator").map(buildDeclarator),
  };
}

export function buildMtypeDeclaration(node: Node): MtypeDeclaration {
  return {
    kind: "mtype",
    span: node.span,
    subtype: optionalName(optional(node, "subtype")),
    names: all(node, "name").map(toName),
  };
}

function buildType(type: Node): TypeName {
  const node = first(type);
  const { kind, span } = node;
  if (kind === "mtypeType") return { kind: "mtype", span, subtype: optionalName(optional(node, "subtype")) };
  return kind === "name" ? { kind: "typedef", span, name: toName(node) } : { kind: "basic", span, name: kind as BasicType };
}

function buildDeclarator(node: Node): Declarator {
  const initialiser = optional(node, "initialiser");
  return {
    span: node.span,
    name: nameIn(node),
    length: optionalExpression(optional(node, "index")),
    width: optionalExpression(optional(node, "width")),
    initialiser: initialiser && buildInitialiser(first(initialiser)),
  };
}

function buildInitialiser(node: Node): Initialiser {
  const { kind, span } = node;
  if (kind === "expression") return { kind: "value", span, value: buildExpression(node) };
  if (kind === "valueList") return { kind: "list", span, values: expressionsIn(required(node, "arguments")) };
  return { kind: "channel", span, capacity: expressionIn(required(node, "index")), fields: all(node, "type").map(buildType) };
}
