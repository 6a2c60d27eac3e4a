// Reading the children of a matched phrase. A rule that matched nothing leaves no child.
import type { Node, Phrase } from "./matcher.js";
import type { Token } from "./tokens.js";
import type { Name } from "./tree.js";

export function childrenOf(node: Node): readonly Node[] {
  return (node as Phrase).children;
}

export function all(node: Node | undefined, kind: string): Node[] {
  return node ? childrenOf(node).filter((child) => child.kind === kind) : [];
}

export function optional(node: Node | undefined, kind: string): Node | undefined {
  return node && childrenOf(node).find((child) => child.kind === kind);
}

export function required(node: Node, kind: string): Node {
  return optional(node, kind) ?? unexpected(node);
}

export function first(node: Node): Node {
  return childrenOf(node)[0];
}

export function firstToken(node: Node): Token {
  return "children" in node ? firstToken(node.children[0]) : node;
}

export function toName(node: Node): Name {
  const { text, origin } = node as Token;
  return { text, span: origin };
}

export function nameIn(node: Node): Name {
  return toName(required(node, "name"));
}

/** The grammar and the code that reads its results disagree. */
export function unexpected(node: Node): never {
  throw new Error(`unexpected ${node.kind} in the parse tree`);
}
