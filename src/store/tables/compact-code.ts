// Hash compaction (Wolper and Leroy 1993): a state is its 64-bit hash. The top bits choose one of the segments, which
// grow one at a time, and the next bits a line in it. A line fills from the front, then the next.
import type { Effect, Int, Long } from "../../wasm/code.js";
import {
  after,
  bind,
  bindAll,
  choose,
  forRange,
  jump,
  loop,
  type Mutable,
  mutable,
  search,
  steps,
  when,
} from "../../wasm/control.js";
import {
  add,
  and,
  equal,
  int,
  multiply,
  not,
  select,
  shiftLeft,
  shiftRightUnsigned,
  trailingZeros,
} from "../../wasm/integers.js";
import * as longs from "../../wasm/longs.js";
import { compareExchange, copyBytes, loadLong, storeLong, zeroBytes } from "../../wasm/memory.js";
import * as vectors from "../../wasm/vectors.js";
import { BatchCode, LINE_WORDS, Scratch } from "./batch-code.js";
import { salted } from "./hash.js";

const SEGMENT_BITS = 8;
export const SEGMENTS = 2 ** SEGMENT_BITS;
export const ENTRIES_PER_LINE = LINE_WORDS / 2;

/** `size` is the number of lines in a segment. */
export class CompactCode extends BatchCode {
  private segment(index: Int): Int {
    return add(this.table, multiply(index, multiply(this.size, LINE_WORDS)));
  }

  private segmentOf(high: Int): Int {
    return this.segment(shiftRightUnsigned(high, 32 - SEGMENT_BITS));
  }

  private lineOf(high: Int): Int {
    return add(this.segmentOf(high), multiply(this.scaled(shiftLeft(high, SEGMENT_BITS), this.size), LINE_WORDS));
  }

  /** A bit for each word of the entries that are empty or hold the hash. */
  private candidates(line: Int, hash: Long): Int {
    return bindAll([vectors.splat(hash), vectors.splat(int(0))], ([wanted, empty]) =>
      this.scan(line, (entries) => vectors.or(vectors.equalLongLanes(entries, wanted), vectors.equalLongLanes(entries, empty))),
    );
  }

  /** Gives the entry that was there, having written the hash if that is 0. */
  private fill(place: Int, hash: Long, shared: boolean): Long {
    return bind(loadLong(this.at(place)), (seen) => {
      if (shared) {
        return choose(
          longs.isZero(seen),
          () => compareExchange(this.at(place), longs.long(0n), hash),
          () => seen,
        );
      }
      return after(storeLong(this.at(select(longs.isZero(seen), place, this.sink)), 0, hash), seen);
    });
  }

  /** The first entry from this line on that is empty or holds the hash. */
  private placeFrom(first: Int, hash: Long): Int {
    return search(0, (found) =>
      mutable(first, (line) =>
        loop((again) =>
          steps(
            bind(this.candidates(line.value, hash), (bits) => when(bits, () => found(add(line.value, trailingZeros(bits))))),
            bindAll([this.segmentOf(longs.highHalf(hash)), add(line.value, LINE_WORDS)], ([segment, following]) =>
              line.set(select(equal(following, add(segment, multiply(this.size, LINE_WORDS))), segment, following)),
            ),
            jump(again),
          ),
        ),
      ),
    );
  }

  /** Whether the hash was new. Another hash may have taken its place since that was found. */
  private enter(likely: Int, hash: Long, shared: boolean): Int {
    return mutable(likely, (place) =>
      mutable(int(0), (isNew) =>
        after(
          loop((again) =>
            bind(this.fill(place.value, hash, shared), (held) =>
              steps(
                isNew.set(longs.isZero(held)),
                when(not(add(isNew.value, longs.isZero(longs.xor(held, hash)))), () =>
                  steps(place.set(this.placeFrom(and(place.value, -LINE_WORDS), hash)), jump(again)),
                ),
              ),
            ),
          ),
          isNew.value,
        ),
      ),
    );
  }

  private savedHash(slot: Int): Long {
    return longs.or(
      longs.shiftLeft(longs.widen(this.read(slot, Scratch.extras)), 32n),
      longs.widen(this.read(slot, Scratch.results)),
    );
  }

  locate(successors: Int, count: Int, salt: Int): Effect {
    const save = (successor: Int, slot: Int): Effect =>
      bind(salted(this.hashOf(successor), salt), (hash) =>
        steps(
          // Zero marks an empty entry.
          this.write(slot, Scratch.results, add(longs.lowHalf(hash), longs.isZero(hash))),
          this.write(slot, Scratch.extras, longs.highHalf(hash)),
          this.write(slot, Scratch.places, this.lineOf(longs.highHalf(hash))),
        ),
      );
    const lineAt = (slot: Int): Int => this.read(slot, Scratch.places);
    return steps(
      this.eachSuccessor(successors, count, save),
      // In a table this full, many lookups go on into the next line.
      this.touching((touch) => this.eachSlot(count, (slot) => steps(touch(lineAt(slot)), touch(add(lineAt(slot), LINE_WORDS))))),
      this.eachSlot(count, (slot) =>
        bind(this.savedHash(slot), (hash) => this.write(slot, Scratch.places, this.placeFrom(lineAt(slot), hash))),
      ),
    );
  }

  insert(successors: Int, count: Int, next: Mutable): Effect {
    return this.eachSuccessor(successors, count, (successor, slot) =>
      bind(this.savedHash(slot), (hash) =>
        this.keepIf(this.enter(this.read(slot, Scratch.places), hash, this.shape.shared), successor, slot, next),
      ),
    );
  }

  /** Spreads segment `first` out from `oldLines`. Here `scratch` is the number of a spare segment to work in. */
  rebuild(first: Int, oldLines: Int): Effect {
    return bindAll([this.segment(first), this.segment(add(this.scratch, SEGMENTS))], ([segment, spare]) =>
      steps(
        copyBytes(this.at(spare), this.at(segment), multiply(oldLines, 4 * LINE_WORDS)),
        zeroBytes(this.at(segment), multiply(this.size, 4 * LINE_WORDS)),
        forRange(0, multiply(oldLines, ENTRIES_PER_LINE), (index) =>
          bind(loadLong(this.at(add(spare, shiftLeft(index, 1)))), (hash) =>
            when(not(longs.isZero(hash)), () =>
              storeLong(this.at(this.placeFrom(this.lineOf(longs.highHalf(hash)), hash)), 0, hash),
            ),
          ),
        ),
      ),
    );
  }
}
