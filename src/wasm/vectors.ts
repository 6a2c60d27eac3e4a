// Four 32-bit lanes at a time, or two of 64 bits.
import { Code, type Int, type Long, unsignedBytes } from "./code.js";

export type Vector = Code<"v128">;

const PREFIX = 0xfd;

function operator(opcode: number): (left: Vector, right: Vector) => Vector {
  return (left, right) => new Code("v128", [left, right, PREFIX, ...unsignedBytes(opcode)], left.pure && right.pure);
}

export const equalLanes: (left: Vector, right: Vector) => Vector = operator(0x37);
export const equalLongLanes: (left: Vector, right: Vector) => Vector = operator(0xd6);
export const and: (left: Vector, right: Vector) => Vector = operator(0x4e);
export const or: (left: Vector, right: Vector) => Vector = operator(0x50);
export const xor: (left: Vector, right: Vector) => Vector = operator(0x51);
const narrowTo16 = operator(0x85);
const narrowTo8 = operator(0x65);

export function splat(value: Int | Long): Vector {
  return new Code("v128", [value, PREFIX, value.type === "i32" ? 0x11 : 0x12], value.pure);
}

export function anyBitSet(value: Vector): Int {
  return new Code("i32", [value, PREFIX, 0x53], value.pure, 0, 1);
}

/** A bit for each lane of a comparison. */
export function bitsOf(comparison: Vector): Int {
  return new Code("i32", [comparison, PREFIX, ...unsignedBytes(0xa4)], comparison.pure, 0, 0xf);
}

/** A bit for each lane of four comparisons, in order. */
export function laneBits([first, second, third, fourth]: readonly Vector[]): Int {
  const bytes = narrowTo8(narrowTo16(first, second), narrowTo16(third, fourth));
  return new Code("i32", [bytes, PREFIX, 0x64], bytes.pure, 0, 0xffff);
}
