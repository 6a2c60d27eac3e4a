// Gives a flat row of operands and operators its tree.
import { checkLimit } from "../limits.js";
import { firstToken, lastToken, type Node } from "../nodes.js";
import { isRegroupable } from "../operators.js";
import { joinSpans, type Span } from "../source.js";

export interface ChainRules<Tree> {
  readonly precedence: Readonly<Record<string, number>>;
  operand(node: Node, depth: number): Tree;
  combine(operator: string, left: Tree, right: Tree, span: Span): Tree;
}

/** Longer runs of `&&`, `+` and the like become balanced trees, so that later passes can recurse over them. */
const LONGEST_UNBALANCED_RUN = 32;

/** `depth` is how far below the root of its expression the chain lies. */
export function buildChain<Tree>(
  operands: readonly Node[],
  operatorNodes: readonly Node[],
  rules: ChainRules<Tree>,
  depth: number,
): Tree {
  const operators = operatorNodes.map((node) => firstToken(node).kind);
  const build = (from: number, to: number, level: number): Tree => {
    checkLimit("expressionDepth", level, operands[from]);
    if (from === to) return rules.operand(operands[from], level);
    const root = findRoot(operators, from, to, rules.precedence);
    const span = joinSpans(firstToken(operands[from]).span, lastToken(operands[to]).span);
    return rules.combine(operators[root], build(from, root, level + 1), build(root + 1, to, level + 1), span);
  };
  return build(0, operands.length - 1, depth);
}

function findRoot(operators: readonly string[], from: number, to: number, precedence: Readonly<Record<string, number>>): number {
  if (to - from === 1) return from;
  let loosest = [from];
  for (let index = from + 1; index < to; index++) {
    const difference = precedence[operators[index]] - precedence[operators[loosest[0]]];
    if (difference < 0) loosest = [index];
    else if (difference === 0) loosest.push(index);
  }
  const regroupable = loosest.length > LONGEST_UNBALANCED_RUN ? loosest.filter((index) => isRegroupable(operators[index])) : [];
  return regroupable.length > 0 ? regroupable[regroupable.length >> 1] : loosest[loosest.length - 1];
}
