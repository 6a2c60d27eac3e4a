// Builds a tree from a flat list of operands and operators, by their precedence.

import { joinSpans, type Span } from "../../../text/source.js";
import { checkLimit } from "../limits.js";
import { firstToken, lastToken, type Node } from "../nodes.js";

export interface ChainRules<Tree> {
  readonly precedence: Readonly<Record<string, number>>;
  operand(node: Node, depth: number): Tree;
  combine(operator: string, left: Tree, right: Tree, span: Span): Tree;
}

/** Longer runs of `&&`, `+` and the like become balanced trees, so that later passes can recurse over them. */
const LONGEST_UNBALANCED_RUN = 32;
const BALANCEABLE: ReadonlySet<string> = new Set(["||", "&&", "|", "^", "&", "+", "-", "*"]);

/** `depth` is how far below the root of its expression the chain lies. */
export function buildChain<Tree>(operands: Node[], operatorNodes: Node[], rules: ChainRules<Tree>, depth: number): Tree {
  const operators = operatorNodes.map((node) => firstToken(node).kind);
  const build = (from: number, to: number, level: number): Tree => {
    checkLimit("expressionDepth", level, operands[from]);
    if (from === to) return rules.operand(operands[from], level);
    const root = chooseRoot(operators, from, to, rules.precedence);
    const span = joinSpans(firstToken(operands[from]).span, lastToken(operands[to]).span);
    return rules.combine(operators[root], build(from, root, level + 1), build(root + 1, to, level + 1), span);
  };
  return build(0, operands.length - 1, depth);
}

/** Splitting `a - b - c + d` in the middle gives `(a - b) - (c - d)`, so this may change signs in `operators`. */
function chooseRoot(operators: string[], from: number, to: number, precedence: Readonly<Record<string, number>>): number {
  if (to - from === 1) return from;
  let loosest = [from];
  for (let index = from + 1; index < to; index++) {
    const difference = precedence[operators[index]] - precedence[operators[loosest[0]]];
    if (difference < 0) loosest = [index];
    else if (difference === 0) loosest.push(index);
  }
  if (loosest.length <= LONGEST_UNBALANCED_RUN || !loosest.every((index) => BALANCEABLE.has(operators[index]))) {
    return loosest[loosest.length - 1];
  }
  const [root, ...later] = loosest.slice(loosest.length >> 1);
  if (operators[root] === "-") for (const index of later) operators[index] = operators[index] === "-" ? "+" : "-";
  return root;
}
