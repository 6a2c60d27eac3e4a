import type { BinaryOperator } from "./tree.js";

const LEVELS = ["||", "&&", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %"];

/** As in C: a higher number binds tighter, and every level groups to the left. */
export const PRECEDENCE = Object.fromEntries(
  LEVELS.flatMap((level, index) => level.split(" ").map((operator) => [operator, index + 1])),
) as Readonly<Record<BinaryOperator, number>>;

/** On integers of any size. Callers apply their own width, and decide what a division by zero means. */
export const OPERATIONS: Readonly<Record<BinaryOperator, (left: bigint, right: bigint) => bigint | boolean>> = {
  "*": (left, right) => left * right,
  "/": (left, right) => (right === 0n ? 0n : left / right),
  "%": (left, right) => (right === 0n ? 0n : left % right),
  "+": (left, right) => left + right,
  "-": (left, right) => left - right,
  "<<": (left, right) => left << right,
  ">>": (left, right) => left >> right,
  "&": (left, right) => left & right,
  "^": (left, right) => left ^ right,
  "|": (left, right) => left | right,
  "<": (left, right) => left < right,
  "<=": (left, right) => left <= right,
  ">": (left, right) => left > right,
  ">=": (left, right) => left >= right,
  "==": (left, right) => left === right,
  "!=": (left, right) => left !== right,
  "&&": (left, right) => left !== 0n && right !== 0n,
  "||": (left, right) => left !== 0n || right !== 0n,
};
