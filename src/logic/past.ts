// Writes past operators with future ones, and with one new proposition each that remembers the position before.
import type { Formula } from "./formula.js";
import { balanced } from "./formula.js";

/** A proposition that is no part of the model. */
export class Memory {}

/** A word satisfies `root` exactly if its memories can be given values with which it satisfies the result. */
export function withoutPast<Proposition>(root: Formula<Proposition>): Formula<Proposition | Memory> {
  type Future = Formula<Proposition | Memory>;
  const and = (left: Future, right: Future): Future => ({ kind: "and", left, right });
  const or = (left: Future, right: Future): Future => ({ kind: "or", left, right });
  const definitions: Future[] = [];
  /** The memory starts as `initial`, and then has the last value of the formula that `remembered` makes with it. */
  const remember = (initial: boolean, remembered: (memory: Future) => Future): { memory: Future; now: Future } => {
    const memory: Future = { kind: "proposition", proposition: new Memory() };
    const now = remembered(memory);
    definitions.push(initial ? memory : { kind: "not", operand: memory }, {
      kind: "always",
      operand: { kind: "equivalent", left: { kind: "next", operand: memory }, right: now },
    });
    return { memory, now };
  };
  const convert = (formula: Formula<Proposition>): Future => {
    if ("operand" in formula) {
      const { kind } = formula;
      const operand = convert(formula.operand);
      if (kind === "previous" || kind === "weak-previous") return remember(kind === "weak-previous", () => operand).memory;
      if (kind === "once") return remember(false, (memory) => or(operand, memory)).now;
      return kind === "historically" ? remember(true, (memory) => and(operand, memory)).now : { ...formula, operand };
    }
    if (!("left" in formula)) return formula;
    const [left, right] = [convert(formula.left), convert(formula.right)];
    if (formula.kind === "since") return remember(false, (memory) => or(right, and(left, memory))).now;
    return formula.kind === "triggered"
      ? remember(true, (memory) => and(right, or(left, memory))).now
      : { ...formula, left, right };
  };
  const future = convert(root);
  return balanced([future, ...definitions], and) ?? future;
}
