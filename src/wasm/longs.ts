// 64-bit arithmetic, for hashing and comparing states.
import { Code, type Int, type Long, repeatable, signedBytes } from "./code.js";

type Operand = Long | bigint;
type Operator = (left: Operand, right: Operand) => Long;

export function long(operand: Operand): Long {
  if (typeof operand !== "bigint") return operand;
  return repeatable(new Code("i64", [0x42, ...signedBytes(BigInt.asIntN(64, operand))], true));
}

function operator(opcode: number): Operator {
  return (left, right) => new Code("i64", [long(left), long(right), opcode], long(left).pure && long(right).pure);
}

export const add: Operator = operator(0x7c);
export const multiply: Operator = operator(0x7e);
export const or: Operator = operator(0x84);
export const xor: Operator = operator(0x85);
export const shiftLeft: Operator = operator(0x86);
export const shiftRight: Operator = operator(0x88);
export const rotateLeft: Operator = operator(0x89);

function comparison(opcode: number): (left: Long, right: Long) => Int {
  return (left, right) => new Code("i32", [left, right, opcode], left.pure && right.pure, 0, 1);
}

export const equal: (left: Long, right: Long) => Int = comparison(0x51);
/** On unsigned numbers. */
export const below: (left: Long, right: Long) => Int = comparison(0x54);

/** Evaluates all three operands, and does not branch. */
export function select(test: Int, ifTrue: Long, ifFalse: Long): Long {
  return new Code("i64", [ifTrue, ifFalse, test, 0x1b], test.pure && ifTrue.pure && ifFalse.pure);
}

export function isZero(value: Long): Int {
  return new Code("i32", [value, 0x50], value.pure, 0, 1);
}

export function lowHalf(value: Long): Int {
  return new Code("i32", [value, 0xa7], value.pure);
}

export function highHalf(value: Long): Int {
  return lowHalf(shiftRight(value, 32n));
}

/** Reads the 32 bits as unsigned. */
export function widen(value: Int): Long {
  return new Code("i64", [value, 0xad], value.pure);
}
