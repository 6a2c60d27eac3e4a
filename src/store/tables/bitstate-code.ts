// Bitstate hashing (Holzmann): a state is k bits of a table. All k lie in one cache line, as in the blocked Bloom
// filter of Putze, Sanders and Singler (2007), so that a state costs one cache miss however large k is.
import type { Effect, Int } from "../../wasm/code.js";
import { after, bind, bindAll, discard, type Mutable, mutable, search, sequence, steps, when } from "../../wasm/control.js";
import { add, and, int, multiply, not, or, shiftLeft, shiftRightUnsigned, truth, xor } from "../../wasm/integers.js";
import * as longs from "../../wasm/longs.js";
import { atomicLoad, atomicOr, load, store } from "../../wasm/memory.js";
import { BatchCode, LINE_WORDS, Scratch, type TableShape } from "./batch-code.js";
import { salted } from "./hash.js";

export const LINE_BITS = 32 * LINE_WORDS;
const MIXER = 0x9e3779b1;

interface Bit {
  readonly word: Int;
  readonly mask: Int;
}

/** `size` is the number of lines. */
export class BitstateCode extends BatchCode {
  constructor(
    shape: TableShape,
    scratch: Int,
    table: Int,
    size: Int,
    private readonly hashes: number,
  ) {
    super(shape, scratch, table, size);
  }

  locate(successors: Int, count: Int, salt: Int): Effect {
    const save = (successor: Int, slot: Int): Effect =>
      bind(salted(this.hashOf(successor), salt), (hash) =>
        steps(
          this.write(slot, Scratch.results, longs.lowHalf(hash)),
          this.write(slot, Scratch.places, add(this.table, multiply(this.scaled(longs.highHalf(hash), this.size), LINE_WORDS))),
        ),
      );
    return steps(
      this.eachSuccessor(successors, count, save),
      this.touch(count, (slot) => this.read(slot, Scratch.places)),
    );
  }

  /** Each bit comes from the top nine bits of the next in a chain of mixed words. */
  private withBits(line: Int, seed: Int, body: (bits: readonly Bit[]) => Int, bits: readonly Bit[] = []): Int {
    if (bits.length === this.hashes) return body(bits);
    return bind(multiply(xor(seed, shiftRightUnsigned(seed, 15)), MIXER), (mixed) =>
      bindAll([add(line, shiftRightUnsigned(mixed, 28)), shiftLeft(1, shiftRightUnsigned(mixed, 23))], ([word, mask]) =>
        this.withBits(line, mixed, body, [...bits, { word, mask }]),
      ),
    );
  }

  private setAlone(bits: readonly Bit[]): Int {
    const missing = bits.reduce((found: Int, { word, mask }) => or(found, and(xor(load(this.at(word)), -1), mask)), int(0));
    return mutable(truth(missing), (isNew) =>
      after(sequence(bits.map(({ word, mask }) => store(this.at(word), 0, or(load(this.at(word)), mask)))), isNew.value),
    );
  }

  /** Bits are read backwards and set forwards, so threads with the same state race for the same last bit, and one wins. */
  private setTogether(bits: readonly Bit[]): Int {
    const isSet = ({ word, mask }: Bit): Int => and(atomicLoad(this.at(word)), mask);
    return search(0, (found) => {
      const settle = (last: Bit, index: number): Effect =>
        when(not(isSet(last)), () =>
          steps(
            // Two of a state's bits may be the same one, which must not be set early.
            sequence(
              bits
                .slice(0, index)
                .map(({ word, mask }) =>
                  discard(atomicOr(this.at(word), and(mask, xor(multiply(not(xor(word, last.word)), last.mask), -1)))),
                ),
            ),
            found(not(and(atomicOr(this.at(last.word), last.mask), last.mask))),
          ),
        );
      return sequence(bits.map(settle).reverse());
    });
  }

  insert(successors: Int, count: Int, next: Mutable): Effect {
    return this.eachSuccessor(successors, count, (successor, slot) =>
      bindAll([this.read(slot, Scratch.places), this.read(slot, Scratch.results)], ([line, seed]) =>
        this.keepIf(
          this.withBits(line, seed, (bits) => (this.shape.shared ? this.setTogether(bits) : this.setAlone(bits))),
          successor,
          slot,
          next,
        ),
      ),
    );
  }

  /** The table never grows. */
  rebuild(): Effect {
    return steps();
  }
}
