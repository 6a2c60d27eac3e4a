// The operators that cannot fail, on code that carries its bounds. Range analysis and code generation share them.

import type { Int } from "../../wasm/code.js";
import * as integers from "../../wasm/integers.js";
import type { BinaryOperator, UnaryOperator } from "../syntax/tree.js";

type EagerOperator = Exclude<BinaryOperator, "&&" | "||" | "/" | "%">;

export const UNARY: Readonly<Record<UnaryOperator, (operand: Int) => Int>> = {
  "!": integers.not,
  "-": (operand) => integers.subtract(0, operand),
  "~": (operand) => integers.xor(operand, -1),
};

export const EAGER: Readonly<Record<EagerOperator, (left: Int, right: Int) => Int>> = {
  "*": integers.multiply,
  "+": integers.add,
  "-": integers.subtract,
  "<<": integers.shiftLeft,
  ">>": integers.shiftRight,
  "&": integers.and,
  "^": integers.xor,
  "|": integers.or,
  "<": integers.less,
  "<=": integers.atMost,
  ">": integers.greater,
  ">=": integers.atLeast,
  "==": integers.equal,
  "!=": integers.notEqual,
};
