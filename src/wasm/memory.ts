// Loads and stores, each at an address plus a constant offset.
import { Code, type Effect, type Int, immediate, type Long, type ValueType } from "./code.js";
import { bindAll, sequence } from "./control.js";
import { int, type Operand } from "./integers.js";
import { widen } from "./longs.js";
import type { Vector } from "./vectors.js";

export type AccessBits = 8 | 16 | 32;
/** A `Long` in a memory with 64-bit addresses. */
export type Address = Code<"i32" | "i64"> | number;

const LOADS: Readonly<Record<AccessBits, number>> = { 8: 0x2d, 16: 0x2f, 32: 0x28 };
const STORES: Readonly<Record<AccessBits, number>> = { 8: 0x3a, 16: 0x3b, 32: 0x36 };
const UNALIGNED = 0;
const ATOMIC = 0xfe;
export const VECTOR_BYTES = 16;
/** Past this, the call behind a bulk instruction costs less than the moves that it replaces. */
const UNROLLED_BYTES = 256;

function codeOf(address: Address): Code<"i32" | "i64"> {
  return typeof address === "number" ? int(address) : address;
}

export function load(address: Address, offset = 0, bits: AccessBits = 32): Int {
  const base = codeOf(address);
  const parts = [base, LOADS[bits], UNALIGNED, immediate(offset)];
  return bits === 32 ? new Code("i32", parts, base.pure) : new Code("i32", parts, base.pure, 0, 2 ** bits - 1);
}

export function store(address: Address, offset: number, value: Operand, bits: AccessBits = 32): Effect {
  return new Code("none", [codeOf(address), int(value), STORES[bits], UNALIGNED, immediate(offset)]);
}

function wideLoad<T extends ValueType>(type: T, opcode: readonly number[], address: Address, offset: number): Code<T> {
  return new Code(type, [codeOf(address), ...opcode, UNALIGNED, immediate(offset)], codeOf(address).pure);
}

export function loadLong(address: Address, offset = 0): Long {
  return wideLoad("i64", [0x29], address, offset);
}

export function loadVector(address: Address, offset = 0): Vector {
  return wideLoad("v128", [0xfd, 0x00], address, offset);
}

export function storeLong(address: Address, offset: number, value: Long): Effect {
  return new Code("none", [codeOf(address), value, 0x37, UNALIGNED, immediate(offset)]);
}

function copyVector(to: Address, from: Address, offset: number): Effect {
  return new Code("none", [codeOf(to), loadVector(from, offset), 0xfd, 0x0b, UNALIGNED, immediate(offset)]);
}

/** Bulk instructions take their length in the type of their addresses. */
function lengthFor(address: Address, bytes: Operand): Code<"i32" | "i64"> {
  return codeOf(address).type === "i64" ? widen(int(bytes)) : int(bytes);
}

export function copyBytes(to: Address, from: Address, bytes: Operand): Effect {
  return new Code("none", [codeOf(to), codeOf(from), lengthFor(to, bytes), 0xfc, 0x0a, 0, 0]);
}

/** Copies whole words between places that do not overlap. */
export function copyWords(target: Address, source: Address, words: number): Effect {
  const bytes = words * 4;
  if (bytes > UNROLLED_BYTES) return copyBytes(target, source, bytes);
  return bindAll([codeOf(target), codeOf(source)], ([to, from]) => {
    const moves: Effect[] = [];
    let offset = 0;
    for (; offset + VECTOR_BYTES <= bytes; offset += VECTOR_BYTES) moves.push(copyVector(to, from, offset));
    if (bytes & 8) moves.push(storeLong(to, offset, loadLong(from, offset)));
    if (bytes & 4) moves.push(store(to, bytes - 4, load(from, bytes - 4)));
    return sequence(moves);
  });
}

export function zeroBytes(address: Address, bytes: Operand): Effect {
  return new Code("none", [codeOf(address), int(0), lengthFor(address, bytes), 0xfc, 0x0b, 0]);
}

// Atomic accesses must be aligned. Those that write give the value from before.

export function atomicLoad(address: Address): Int {
  return new Code("i32", [codeOf(address), ATOMIC, 0x10, 2, 0]);
}

export function atomicOr(address: Address, bits: Int): Int {
  return new Code("i32", [codeOf(address), bits, ATOMIC, 0x33, 2, 0]);
}

export function compareExchange<T extends "i32" | "i64">(address: Address, expected: Code<T>, replacement: Code<T>): Code<T> {
  const instruction = expected.type === "i32" ? [0x48, 2] : [0x49, 3];
  return new Code(expected.type, [codeOf(address), expected, replacement, ATOMIC, ...instruction, 0]);
}
