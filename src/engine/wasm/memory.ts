// Loads and stores, each at an address plus a constant offset.
import { Code, type Effect, type Int, type Long, unsignedBytes, type ValueType } from "./code.js";
import { bindAll, sequence } from "./control.js";
import { int, type Operand } from "./integers.js";
import type { Vector } from "./vectors.js";

export type AccessBits = 8 | 16 | 32;

const LOADS: Readonly<Record<AccessBits, number>> = { 8: 0x2d, 16: 0x2f, 32: 0x28 };
const STORES: Readonly<Record<AccessBits, number>> = { 8: 0x3a, 16: 0x3b, 32: 0x36 };
const UNALIGNED = 0;
export const VECTOR_BYTES = 16;
/** Past this, the call behind a bulk instruction costs less than the moves that it replaces. */
const UNROLLED_BYTES = 256;

export function load(address: Operand, offset = 0, bits: AccessBits = 32): Int {
  const base = int(address);
  const parts = [base, LOADS[bits], UNALIGNED, ...unsignedBytes(offset)];
  return bits === 32 ? new Code("i32", parts, base.pure) : new Code("i32", parts, base.pure, 0, 2 ** bits - 1);
}

export function store(address: Operand, offset: number, value: Operand, bits: AccessBits = 32): Effect {
  return new Code("none", [int(address), int(value), STORES[bits], UNALIGNED, ...unsignedBytes(offset)]);
}

function wideLoad<T extends ValueType>(type: T, opcode: readonly number[], address: Int, offset: number): Code<T> {
  return new Code(type, [address, ...opcode, UNALIGNED, ...unsignedBytes(offset)], address.pure);
}

export function loadLong(address: Int, offset = 0): Long {
  return wideLoad("i64", [0x29], address, offset);
}

export function loadVector(address: Int, offset = 0): Vector {
  return wideLoad("v128", [0xfd, 0x00], address, offset);
}

export function storeLong(address: Int, offset: number, value: Long): Effect {
  return new Code("none", [address, value, 0x37, UNALIGNED, ...unsignedBytes(offset)]);
}

function copyVector(to: Int, from: Int, offset: number): Effect {
  return new Code("none", [to, loadVector(from, offset), 0xfd, 0x0b, UNALIGNED, ...unsignedBytes(offset)]);
}

export function copyBytes(to: Operand, from: Operand, bytes: Operand): Effect {
  return new Code("none", [int(to), int(from), int(bytes), 0xfc, 0x0a, 0, 0]);
}

/** Copies whole words between places that do not overlap. */
export function copyWords(target: Operand, source: Operand, words: number): Effect {
  const bytes = words * 4;
  if (bytes > UNROLLED_BYTES) return copyBytes(target, source, bytes);
  return bindAll([int(target), int(source)], ([to, from]) => {
    const moves: Effect[] = [];
    let offset = 0;
    for (; offset + VECTOR_BYTES <= bytes; offset += VECTOR_BYTES) moves.push(copyVector(to, from, offset));
    if (bytes & 8) moves.push(storeLong(to, offset, loadLong(from, offset)));
    if (bytes & 4) moves.push(store(to, bytes - 4, load(from, bytes - 4)));
    return sequence(moves);
  });
}

export function zeroBytes(address: Operand, bytes: Operand): Effect {
  return new Code("none", [int(address), int(0), int(bytes), 0xfc, 0x0b, 0]);
}
