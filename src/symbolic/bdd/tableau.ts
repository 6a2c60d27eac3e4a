// The symbolic tableau of an LTL formula (Clarke, Grumberg and Hamaguchi 1994), with past operators as in Kesten, Pnueli and
// Raviv (1998). A formula's value is a condition on an edge, so propositions may read inputs and next values.
import { CONNECTIVES, type Formula } from "../../logic/formula.js";
import { memoize } from "../../text/memoize.js";
import type { Node } from "../diagrams/forest.js";
import type { Bdd } from "./bdd.js";
import { next, not, now } from "./bdd.js";
import { FALSE, TRUE } from "./table.js";

/** Its fair runs, in step with a model's, are those on which the formula is true. */
export interface Tableau {
  readonly bits: readonly number[];
  readonly initial: Node;
  readonly parts: readonly Node[];
  readonly justice: readonly Node[];
}

/**
 * For each temporal operator, operands first: the lowest bit that its propositions read. The tableau's bit goes just below,
 * since a diagram must remember all that lies between the two.
 */
function anchorsIn<Proposition>(
  bdd: Bdd,
  root: Formula<Proposition>,
  nodeOf: (proposition: Proposition) => Node,
): (number | undefined)[] {
  const anchors: (number | undefined)[] = [];
  const lowestOf = (bits: readonly number[]): number[] =>
    bits.toSorted((first, second) => bdd.levelOf(now(first)) - bdd.levelOf(now(second))).slice(-1);
  const visit = memoize((formula: Formula<Proposition>): number[] => {
    if (formula.kind === "constant") return [];
    if (formula.kind === "proposition")
      return lowestOf([...bdd.supportOf(nodeOf(formula.proposition))].map((variable) => variable >> 1));
    const lowest = "operand" in formula ? visit(formula.operand) : lowestOf([...visit(formula.left), ...visit(formula.right)]);
    if (!CONNECTIVES.has(formula.kind)) anchors.push(lowest[0]);
    return lowest;
  });
  // The whole formula may need a bit too.
  const [lowest] = visit(root);
  return [...anchors, lowest];
}

/** It takes the bits from `firstBit` on, which no diagram may have, and collects garbage. Its nodes are kept in the present scope. */
export function tableauOf<Proposition>(
  bdd: Bdd,
  root: Formula<Proposition>,
  nodeOf: (proposition: Proposition) => Node,
  firstBit: number,
): Tableau {
  const [bits, parts, justice]: number[][] = [[], [], []];
  bdd.placeBelow(anchorsIn(bdd, root, nodeOf), firstBit);
  /** That of the temporal operator at hand. `convert` meets them in the order of the anchors. */
  let bit = firstBit - 1;
  let initial = TRUE;
  const known = new Map<string, Node>();
  /** Equal operators on equal values share a bit. */
  const withBit = (key: string, build: (value: Node, nextValue: Node) => Node): Node => {
    bit++;
    let node = known.get(key);
    if (node === undefined) {
      bits.push(bit);
      node = build(bdd.variable(now(bit)), bdd.variable(next(bit)));
      known.set(key, node);
    }
    return node;
  };
  const following = (operand: Node): Node =>
    withBit(`X ${operand}`, (value, nextValue) => {
      parts.push(bdd.equivalence(value, operand));
      return nextValue;
    });
  const until = (left: Node, right: Node): Node =>
    withBit(`${left} U ${right}`, (value, nextValue) => {
      parts.push(bdd.equivalence(value, bdd.union(right, bdd.intersection(left, nextValue))));
      justice.push(bdd.union(not(value), right));
      return value;
    });
  /** The bit starts false, and then has the last value of what `remembered` makes with it. */
  const remembering = (key: string, remembered: (memory: Node) => Node): Node =>
    withBit(key, (memory, nextMemory) => {
      initial = bdd.difference(initial, memory);
      parts.push(bdd.equivalence(nextMemory, remembered(memory)));
      return memory;
    });
  const previous = (operand: Node): Node => remembering(`Y ${operand}`, () => operand);
  const since = (left: Node, right: Node): Node => {
    const unfolded = (memory: Node): Node => bdd.union(right, bdd.intersection(left, memory));
    return unfolded(remembering(`${left} S ${right}`, unfolded));
  };
  const prefixes = {
    not,
    next: following,
    eventually: (operand: Node) => until(TRUE, operand),
    always: (operand: Node) => not(until(TRUE, not(operand))),
    previous,
    "weak-previous": (operand: Node) => not(previous(not(operand))),
    once: (operand: Node) => since(TRUE, operand),
    historically: (operand: Node) => not(since(TRUE, not(operand))),
  };
  const connectives = {
    and: (left: Node, right: Node) => bdd.intersection(left, right),
    or: (left: Node, right: Node) => bdd.union(left, right),
    implies: (left: Node, right: Node) => bdd.union(not(left), right),
    equivalent: (left: Node, right: Node) => bdd.equivalence(left, right),
    until,
    release: (left: Node, right: Node) => not(until(not(left), not(right))),
    "weak-until": (left: Node, right: Node) => not(until(not(right), not(bdd.union(left, right)))),
    since,
    triggered: (left: Node, right: Node) => not(since(not(left), not(right))),
  };
  const convert = memoize((formula: Formula<Proposition>): Node => {
    if ("operand" in formula) return prefixes[formula.kind](convert(formula.operand));
    if ("left" in formula) return connectives[formula.kind](convert(formula.left), convert(formula.right));
    if (formula.kind === "constant") return formula.value ? TRUE : FALSE;
    return nodeOf(formula.proposition);
  });
  const value = convert(root);
  const isTableauState = [...bdd.supportOf(value)].every((variable) => variable % 2 === 0 && variable >> 1 >= firstBit);
  const start = isTableauState ? value : bdd.keep(bdd.operations.shift(following(value), -1));
  return { bits, initial: bdd.intersection(initial, start), parts, justice };
}
