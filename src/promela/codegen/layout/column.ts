import type { Effect, Int } from "../../../wasm/code.js";
import { bind, bindAll, forRange, steps } from "../../../wasm/control.js";
import {
  add,
  and,
  constantOf,
  int,
  multiply,
  type Operand,
  or,
  outside,
  shiftLeft,
  shiftRightUnsigned,
  subtract,
  within,
  xor,
} from "../../../wasm/integers.js";
import { type AccessBits, load, store } from "../../../wasm/memory.js";
import type { Range } from "../../analysis/intervals.js";
import { bitsFor, isByte, type Quantity } from "./quantities.js";

export const WORD_BITS = 32;

function maskOf(bits: number): number {
  return bits >= WORD_BITS ? -1 : ~(-1 << bits);
}

/** No cell may straddle two words, so the cells of a column longer than a word have a power of two as their width. */
export function cellWidth(bits: number, cells: number): number {
  return bits * cells <= WORD_BITS ? bits : 2 ** Math.ceil(Math.log2(bits));
}

/**
 * An array of bit fields at a fixed offset from an address. Each cell holds its value less the minimum of the range.
 * A column lies within one word, or starts a word and has all of its words to itself.
 */
export class Column {
  readonly width: number;
  readonly bits: number;
  private readonly offset: number;
  private readonly shift: number;
  private readonly base: number;
  private readonly wrapsByte: boolean;

  constructor(
    readonly range: Range,
    readonly cells: number,
    place: (bits: number) => number,
    /** It is absent where the range is proved rather than observed. */
    readonly quantity?: Quantity,
    /** The values of a column that never changes, and so takes no room. */
    readonly constants?: (cell: Int) => Int,
  ) {
    this.width = constants || cells === 0 ? 0 : cellWidth(bitsFor(range), cells);
    this.bits = this.width * cells;
    const position = this.bits === 0 ? 0 : place(this.bits);
    this.offset = 4 * Math.floor(position / WORD_BITS);
    this.shift = position % WORD_BITS;
    this.base = this.width === WORD_BITS ? 0 : range.min;
    this.wrapsByte = range.min < 0 && quantity !== undefined && isByte(quantity.type);
  }

  private get byteAddressed(): boolean {
    return this.width >= 8 && (this.bits > WORD_BITS || this.width === WORD_BITS);
  }

  /** The address of a cell's word, a constant to add to it, and the cell's shift there (modulo 32). */
  private locate(address: Int, cell: Int): [Int, number, Int] {
    const known = constantOf(cell);
    if (this.byteAddressed) {
      const bytes = this.width / 8;
      return known === undefined
        ? [add(address, multiply(cell, bytes)), this.offset, int(0)]
        : [address, this.offset + known * bytes, int(0)];
    }
    const bit = add(multiply(cell, this.width), this.shift);
    if (this.bits <= WORD_BITS) return [address, this.offset, bit];
    if (known !== undefined) return [address, this.offset + 4 * (bit.min >> 5), and(bit, 31)];
    return [add(address, shiftLeft(shiftRightUnsigned(bit, 5), 2)), this.offset, bit];
  }

  read(address: Int, index: Operand = 0): Int {
    if (this.constants) return this.constants(int(index));
    const value = bind(int(index), (cell) => {
      if (this.width === 0) return int(this.base);
      const [word, offset, shift] = this.locate(address, cell);
      if (this.byteAddressed) return add(load(word, offset, this.width as AccessBits), this.base);
      return add(and(shiftRightUnsigned(load(word, offset), shift), maskOf(this.width)), this.base);
    });
    return this.wrapsByte ? and(value, 0xff) : within(value, this.range.min, this.range.max);
  }

  /** Reads a cell from JavaScript. `firstWord` is where the column's frame starts. */
  valueIn(state: Int32Array, firstWord: number, cell = 0): number {
    const bit = this.shift + cell * this.width;
    const value = ((state[firstWord + this.offset / 4 + (bit >> 5)] >>> bit) & maskOf(this.width)) + this.base;
    return this.wrapsByte ? value & 0xff : value;
  }

  /** Whether a value of the column's type has no room in it. */
  lacksRoomFor(value: Int): Int {
    const { min, max } = this.range;
    return this.wrapsByte ? outside(this.encode(value), 0, max - min) : outside(value, min, max);
  }

  private encode(value: Int): Int {
    const difference = subtract(value, this.base);
    return this.wrapsByte ? and(difference, 0xff) : difference;
  }

  /** The value must be within the column's range. */
  write(address: Int, index: Operand, value: Operand): Effect {
    return this.writeBits(address, int(index), this.encode(int(value)));
  }

  /** Whether writing this value leaves zeroed memory as it is. */
  isBlank(value: Int): boolean {
    return this.width === 0 || constantOf(this.encode(value)) === 0;
  }

  erase(address: Int, index: Int): Effect {
    return this.writeBits(address, index, int(0));
  }

  private writeBits(address: Int, index: Int, bits: Int): Effect {
    return bind(index, (cell) => {
      if (this.width === 0) return bind(bits, () => steps());
      const [word, offset, shift] = this.locate(address, cell);
      if (this.byteAddressed) return store(word, offset, bits, this.width as AccessBits);
      return bindAll([word, shift], ([at, by]) => {
        const others = and(load(at, offset), xor(shiftLeft(maskOf(this.width), by), -1));
        return store(at, offset, or(others, shiftLeft(bits, by)));
      });
    });
  }

  /** The byte offset and the bits to flip there that turn one value of cell 0 into another. */
  flip(from: number, to: number): readonly [offset: number, bits: number] {
    return [this.offset, ((from - this.base) ^ (to - this.base)) << this.shift];
  }

  private replaceAll(address: Int, bits: (old: Int) => Int): Effect {
    const mask = maskOf(this.bits) << this.shift;
    return bind(load(address, this.offset), (word) =>
      store(address, this.offset, or(and(word, ~mask), and(bits(and(word, mask)), mask))),
    );
  }

  private eachWord(address: Int, from: number, to: number, value: (word: Int) => Int): Effect {
    return forRange(from, to, (index) =>
      bind(add(address, shiftLeft(index, 2)), (word) => store(word, this.offset, value(word))),
    );
  }

  clear(address: Int): Effect {
    if (this.bits === 0) return steps();
    if (this.bits <= WORD_BITS) return this.replaceAll(address, () => int(0));
    return this.eachWord(address, 0, Math.ceil(this.bits / WORD_BITS), () => int(0));
  }

  /** Moves every cell down by one, and erases the last. */
  dropFirst(address: Int): Effect {
    if (this.cells === 1 || this.bits === 0) return this.clear(address);
    if (this.bits <= WORD_BITS) return this.replaceAll(address, (old) => shiftRightUnsigned(old, this.width));
    const lastWord = Math.ceil(this.bits / WORD_BITS) - 1;
    const kept = (word: Int, offset: number): Int =>
      this.width === WORD_BITS ? int(0) : shiftRightUnsigned(load(word, offset), this.width);
    const lastOffset = this.offset + 4 * lastWord;
    return steps(
      this.eachWord(address, 0, lastWord, (word) =>
        or(kept(word, this.offset), shiftLeft(load(word, this.offset + 4), WORD_BITS - this.width)),
      ),
      store(address, lastOffset, kept(address, lastOffset)),
    );
  }
}
