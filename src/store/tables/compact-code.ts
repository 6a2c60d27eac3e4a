// Hash compaction (Wolper and Leroy 1993): a state is its 64-bit hash. The top bits choose one of the segments, which lie
// far apart so that each can grow in place, and the next bits a line in it. A line fills from the front, then the next.
import type { Effect, Int, Long } from "../../engine/wasm/code.js";
import {
  after,
  bind,
  bindAll,
  choose,
  discard,
  forRange,
  jump,
  loop,
  type Mutable,
  mutable,
  search,
  steps,
  when,
} from "../../engine/wasm/control.js";
import {
  add,
  equal,
  int,
  multiply,
  not,
  select,
  shiftLeft,
  shiftRightUnsigned,
  trailingZeros,
} from "../../engine/wasm/integers.js";
import * as longs from "../../engine/wasm/longs.js";
import { compareExchange, copyBytes, loadLong, storeLong, zeroBytes } from "../../engine/wasm/memory.js";
import * as vectors from "../../engine/wasm/vectors.js";
import { BatchCode, LINE_WORDS, Scratch, type TableShape } from "./batch-code.js";
import { salted } from "./hash.js";

const SEGMENT_BITS = 8;
export const SEGMENTS = 2 ** SEGMENT_BITS;
export const ENTRIES_PER_LINE = LINE_WORDS / 2;

/** `size` is the number of lines in a segment. */
export class CompactCode extends BatchCode {
  constructor(
    shape: TableShape,
    scratch: Int,
    table: Int,
    size: Int,
    private readonly segmentWords: number,
  ) {
    super(shape, scratch, table, size);
  }

  private segment(index: Int): Int {
    return add(this.table, multiply(index, this.segmentWords));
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

  /** Whether the hash was new. */
  private enter(hash: Long, shared: boolean): Int {
    return search(0, (found) =>
      bindAll([this.segmentOf(longs.highHalf(hash)), multiply(this.size, LINE_WORDS)], ([segment, words]) =>
        mutable(this.lineOf(longs.highHalf(hash)), (line) =>
          loop((again) =>
            bind(this.candidates(line.value, hash), (bits) => {
              const claim = bind(add(line.value, trailingZeros(bits)), (place) =>
                bind(this.fill(place, hash, shared), (held) =>
                  // Another thread may just have put another hash there.
                  steps(
                    when(longs.isZero(held), () => found(1)),
                    when(longs.isZero(longs.xor(held, hash)), () => found(0)),
                    jump(again),
                  ),
                ),
              );
              const following = add(line.value, LINE_WORDS);
              return steps(
                when(bits, () => claim),
                line.set(select(equal(following, add(segment, words)), segment, following)),
                jump(again),
              );
            }),
          ),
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
    const refine = (slot: Int): Effect =>
      bind(this.read(slot, Scratch.places), (line) =>
        bind(this.candidates(line, this.savedHash(slot)), (bits) =>
          this.write(slot, Scratch.places, add(line, select(bits, trailingZeros(bits), 0))),
        ),
      );
    return steps(
      this.eachSuccessor(successors, count, save),
      this.touch(count, (slot) => this.read(slot, Scratch.places)),
      this.eachSlot(count, refine),
    );
  }

  insert(successors: Int, count: Int, next: Mutable): Effect {
    const { shared } = this.shape;
    return this.eachSuccessor(successors, count, (successor, slot) =>
      bind(this.savedHash(slot), (hash) => {
        const isNew = bind(this.fill(this.read(slot, Scratch.places), hash, shared), (held) =>
          choose(
            not(add(longs.isZero(held), longs.isZero(longs.xor(held, hash)))),
            () => this.enter(hash, shared),
            () => longs.isZero(held),
          ),
        );
        return this.keepIf(isNew, successor, next);
      }),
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
            when(not(longs.isZero(hash)), () => discard(this.enter(hash, false))),
          ),
        ),
      ),
    );
  }
}
