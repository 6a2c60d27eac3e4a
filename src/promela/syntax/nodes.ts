// The parse tree, and the names in it.
import { type Node, optional, required, type Token } from "../../parsing/nodes.js";
import type { Name } from "./tree.js";

export * from "../../parsing/nodes.js";

export function toName(node: Node): Name {
  const { text, origin } = node as Token;
  return { text, span: origin };
}

export function optionalName(node: Node | undefined): Name | undefined {
  const name = optional(node, "name");
  return name && toName(name);
}

export function nameIn(node: Node): Name {
  return toName(required(node, "name"));
}
