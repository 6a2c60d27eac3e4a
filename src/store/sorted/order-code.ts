// Compares the states at two addresses. Narrow ones take no branch, and are read in words, as they are written.
import type { Effect, Int, Long } from "../../wasm/code.js";
import { after, bind, bindAll, jump, loop, type Mutable, mutables, sequence, steps, when } from "../../wasm/control.js";
import {
  above,
  add,
  and,
  atMost,
  int,
  less,
  not,
  notEqual,
  type Operand,
  or,
  outside,
  select,
  shiftLeft,
  shiftRight,
  trailingZeros,
  xor,
} from "../../wasm/integers.js";
import * as longs from "../../wasm/longs.js";
import { load, loadVector, store } from "../../wasm/memory.js";
import { bitsOf, equalLanes } from "../../wasm/vectors.js";

const NARROW_WORDS = 4;
/** The most words that `differingWords` takes. */
export const LANE_WORDS = 32;
/** A wider state is compared in parts of this many, the last of which may reach past its end. */
const STRIDE_WORDS = 16;

export function keysPrecede([one, ...ownRest]: readonly Long[], [other, ...theirRest]: readonly Long[]): Int {
  if (ownRest.length === 0) return longs.below(one, other);
  return bindAll([one, other], ([own, their]) =>
    or(longs.below(own, their), and(longs.equal(own, their), keysPrecede(ownRest, theirRest))),
  );
}

export class Order {
  readonly stateBytes: number;
  readonly recordBytes: number;
  /** A block's start is a record and the offset of its first token. */
  readonly blockBytes: number;
  /** Those of a narrow state's words, from the last to the first. */
  private readonly offsets?: readonly number[];

  constructor(readonly words: number) {
    [this.stateBytes, this.recordBytes, this.blockBytes] = [4 * words, 4 * words + 4, 4 * words + 8];
    if (words <= NARROW_WORDS) this.offsets = Array.from({ length: words }, (_, word) => 4 * (words - 1 - word));
  }

  get isNarrow(): boolean {
    return this.offsets !== undefined;
  }

  /** The first offset from `start` on at which they differ. If there is none, it is `stateBytes` or more. */
  difference(one: Int, other: Int, start: Operand = 0): Int {
    const { offsets, words, stateBytes } = this;
    return bindAll([one, other, int(start)], ([first, second, from]) => {
      const differsAt = (offset: number): Int => and(notEqual(load(first, offset), load(second, offset)), atMost(from, offset));
      if (offsets) return offsets.reduce((later, offset) => select(differsAt(offset), offset, later), int(stateBytes));
      const firstOf = (lanes: Int): Int => shiftLeft(trailingZeros(lanes), 2);
      if (words <= LANE_WORDS) return firstOf(and(this.differingWords(first, second, words), shiftLeft(-1, shiftRight(from, 2))));
      return mutables([from, 0], (at, lanes) => {
        const passEqual = loop((again) =>
          steps(
            lanes.set(this.differingWords(add(first, at.value), add(second, at.value), STRIDE_WORDS)),
            when(and(not(lanes.value), less(at.value, stateBytes - 4 * STRIDE_WORDS)), () =>
              steps(at.set(add(at.value, 4 * STRIDE_WORDS)), jump(again)),
            ),
          ),
        );
        return after(passEqual, add(at.value, firstOf(lanes.value)));
      });
    });
  }

  /** A bit for each of some words. */
  differingWords(one: Int, other: Int, words: number): Int {
    return bindAll([one, other], ([first, second]) => {
      const equalAt = (word: number): Int =>
        shiftLeft(bitsOf(equalLanes(loadVector(first, 4 * word), loadVector(second, 4 * word))), word);
      const parts = Array.from({ length: Math.ceil(words / 4) }, (_, vector) => equalAt(4 * vector));
      return and(
        xor(
          parts.reduce((bits, part) => or(bits, part)),
          -1,
        ),
        -1 >>> (LANE_WORDS - words),
      );
    });
  }

  differs(one: Int, other: Int): Int {
    return less(this.difference(one, other), this.stateBytes);
  }

  /** A narrow state as numbers that compare as it does. A wide one has none. */
  keysOf(state: Int): Long[] {
    const half = (offset: number): Long => (offset < this.stateBytes ? longs.widen(load(state, offset)) : longs.long(0n));
    const length = this.offsets ? Math.ceil(this.words / 2) : 0;
    return Array.from({ length }, (_, key) => longs.or(longs.shiftLeft(half(8 * key), 32n), half(8 * key + 4)));
  }

  /** An offset past the state changes nothing. */
  flipKeys(keys: readonly Mutable<"i64">[], offset: Int, bits: Int): Effect {
    const moved = longs.shiftLeft(longs.widen(bits), longs.widen(shiftLeft(and(xor(offset, 4), 4), 3)));
    const isIn = (key: number): Int => not(outside(offset, 8 * key, Math.min(8 * key + 4, this.stateBytes - 4)));
    return sequence(keys.map((key, at) => key.set(longs.xor(key.value, longs.select(isIn(at), moved, longs.long(0n))))));
  }

  storeKeys(state: Int, keys: readonly Long[]): Effect {
    const halves = keys.flatMap((key) => [longs.highHalf(key), longs.lowHalf(key)]);
    return sequence(halves.slice(0, this.words).map((half, word) => store(state, 4 * word, half)));
  }

  precedes(one: Int, other: Int): Int {
    return bindAll([one, other], ([first, second]) =>
      this.offsets
        ? keysPrecede(this.keysOf(first), this.keysOf(second))
        : bind(this.difference(first, second), (at) =>
            and(less(at, this.stateBytes), above(load(add(second, at)), load(add(first, at)))),
          ),
    );
  }
}
