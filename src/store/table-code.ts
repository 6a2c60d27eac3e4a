// The code of the exact store. A batch goes through it in passes, so that the cache misses of each pass overlap.
import type { Effect, Int } from "../engine/wasm/code.js";
import {
  after,
  bind,
  bindAll,
  block,
  jump,
  jumpIf,
  loop,
  type Mutable,
  mutable,
  repeatWhile,
  steps,
  times,
  when,
} from "../engine/wasm/control.js";
import {
  add,
  and,
  int,
  multiply,
  not,
  notEqual,
  or,
  select,
  shiftLeft,
  shiftRightUnsigned,
  subtract,
  trailingZeros,
  truth,
  xor,
} from "../engine/wasm/integers.js";
import * as longs from "../engine/wasm/longs.js";
import { copyWords, load, loadLong, loadVector, store, VECTOR_BYTES, zeroBytes } from "../engine/wasm/memory.js";
import { ModuleBuilder } from "../engine/wasm/module.js";
import type { Vector } from "../engine/wasm/vectors.js";
import * as vectors from "../engine/wasm/vectors.js";
import { hashWords } from "./hash.js";

export interface TableShape {
  readonly stateWords: number;
  /** The distance between the successors in a batch. Each starts with its record. */
  readonly successorWords: number;
  readonly arena: number;
  /** A word per successor: first its hash, then its number. */
  readonly results: number;
  /** A word per successor: the address of its likely entry. */
  readonly places: number;
  /** A word that takes the writes that are not wanted. */
  readonly sink: number;
}

/** A record is a state and the number of its parent. */
export function recordBytes(stateWords: number): number {
  return 4 * (stateWords + 1);
}

/** One cache line. */
const BUCKET_ENTRIES = 16;
/** Up to this width, copying a state that turns out to be old costs less than a mispredicted branch. */
const BRANCHLESS_WORDS = 32;

function differs(first: Int, second: Int, words: number): Int {
  if (words === 1) return notEqual(load(first), load(second));
  const bytes = 4 * words;
  if (bytes < VECTOR_BYTES) {
    const bits = [...new Set([0, bytes - 8])].map((offset) => longs.xor(loadLong(first, offset), loadLong(second, offset)));
    return not(longs.isZero(bits.reduce((left, right) => longs.or(left, right))));
  }
  const bitsAt = (offset: Int): Vector => vectors.xor(loadVector(add(first, offset)), loadVector(add(second, offset)));
  // The last vector may overlap the one before it.
  return mutable(bitsAt(int(bytes - VECTOR_BYTES)), (bits) =>
    after(
      times(Math.ceil(bytes / VECTOR_BYTES) - 1, (index) =>
        bits.set(vectors.or(bits.value, bitsAt(multiply(index, VECTOR_BYTES)))),
      ),
      vectors.anyBitSet(bits.value),
    ),
  );
}

/**
 * An entry is 0 if empty. Otherwise its bits under `mask` are a state's number plus one, and the rest are those of its hash.
 * The hash's bits under `mask` give the first place to probe. Probing goes round that bucket, then round the next.
 */
class TableCode {
  private readonly bytes: number;

  constructor(
    private readonly shape: TableShape,
    private readonly table: Int,
    private readonly mask: Int,
  ) {
    this.bytes = recordBytes(shape.stateWords);
  }

  private bucket(position: Int): Int {
    return add(this.table, shiftLeft(and(and(position, this.mask), -BUCKET_ENTRIES), 2));
  }

  private record(number: Int): Int {
    return add(multiply(number, this.bytes), this.shape.arena);
  }

  private entry(hash: Int, number: Int): Int {
    return or(and(hash, xor(this.mask, -1)), add(number, 1));
  }

  /** `offset` is that of the state's word in `results` and `places`. */
  private eachState(states: Int, stride: number, count: Int, body: (state: Int, offset: Int) => Effect): Effect {
    return bind(shiftLeft(count, 2), (end) =>
      mutable(states, (state) =>
        mutable(int(0), (offset) =>
          repeatWhile(notEqual(offset.value, end), () =>
            steps(body(state.value, offset.value), state.set(add(state.value, stride)), offset.set(add(offset.value, 4))),
          ),
        ),
      ),
    );
  }

  /** WebAssembly has no prefetch, so this loads, and keeps a sum that stops the loads from being optimised away. */
  private touch(count: Int, address: (offset: Int) => Int): Effect {
    return mutable(int(0), (sum) =>
      steps(
        this.eachState(int(0), 0, count, (_, offset) => sum.set(add(sum.value, load(address(offset))))),
        store(0, this.shape.sink, sum.value),
      ),
    );
  }

  /** A bit for each place in a bucket that is empty or has the hash's tag, in the order of probing. */
  private candidates(bucket: Int, hash: Int, known: boolean): Int {
    const tagBits = vectors.splat(xor(this.mask, -1));
    return bindAll([tagBits, vectors.splat(and(hash, xor(this.mask, -1))), vectors.splat(int(0))], ([bits, tag, empty]) => {
      const test = (entries: Vector): Vector => {
        const isEmpty = vectors.equalLanes(entries, empty);
        return known ? vectors.or(isEmpty, vectors.equalLanes(vectors.and(entries, bits), tag)) : isEmpty;
      };
      const lanes = vectors.laneBits([0, 1, 2, 3].map((part) => bind(loadVector(bucket, part * VECTOR_BYTES), test)));
      return bind(lanes, (found) =>
        and(shiftRightUnsigned(or(found, shiftLeft(found, BUCKET_ENTRIES)), and(hash, BUCKET_ENTRIES - 1)), 0xffff),
      );
    });
  }

  private firstPlace(bucket: Int, hash: Int, candidates: Int): Int {
    return add(bucket, shiftLeft(and(add(trailingZeros(candidates), hash), BUCKET_ENTRIES - 1), 2));
  }

  /**
   * Hashes a batch and finds the likely place of each state. Only the last pass over a batch writes to the table, since
   * a store to a computed address holds up the loads behind it. Unless the states may be `known`, only empty places count.
   */
  locate(states: Int, stride: number, count: Int, known: boolean): Effect {
    const { results, places, stateWords } = this.shape;
    const numberAt = (offset: Int): Int =>
      bind(and(load(load(offset, places)), this.mask), (number) => subtract(number, truth(number)));
    return steps(
      this.eachState(states, stride, count, (state, offset) =>
        store(offset, results, longs.lowHalf(hashWords(state, stateWords))),
      ),
      this.touch(count, (offset) => this.bucket(load(offset, results))),
      this.eachState(int(0), 0, count, (_, offset) =>
        bind(load(offset, results), (hash) =>
          bind(this.bucket(hash), (bucket) =>
            store(offset, places, this.firstPlace(bucket, hash, this.candidates(bucket, hash, known))),
          ),
        ),
      ),
      known ? this.touch(count, (offset) => this.record(numberAt(offset))) : steps(),
    );
  }

  /** Tries the likely place, and failing that each candidate in turn, until `misses` gives 0. */
  private probe(offset: Int, known: boolean, misses: (place: Int, hash: Int) => Int): Effect {
    const everywhere = (hash: Int): Effect =>
      mutable(hash, (position) =>
        block((done) =>
          loop((nextBucket) =>
            bind(this.bucket(position.value), (bucket) =>
              mutable(this.candidates(bucket, hash, known), (bits) =>
                steps(
                  repeatWhile(bits.value, () =>
                    steps(
                      jumpIf(not(bind(this.firstPlace(bucket, hash, bits.value), (place) => misses(place, hash))), done),
                      bits.set(and(bits.value, subtract(bits.value, 1))),
                    ),
                  ),
                  position.set(add(position.value, BUCKET_ENTRIES)),
                  jump(nextBucket),
                ),
              ),
            ),
          ),
        ),
      );
    return bindAll([load(offset, this.shape.results), load(offset, this.shape.places)], ([hash, likely]) =>
      when(misses(likely, hash), () => everywhere(hash)),
    );
  }

  insert(successors: Int, count: Int, size: Mutable): Effect {
    const { stateWords, successorWords, results, sink } = this.shape;
    // New and old states take the same path, as no processor could predict which comes next.
    const claim = (successor: Int, offset: Int, place: Int, hash: Int): Int =>
      bind(load(place), (entry) =>
        bindAll([not(entry), select(entry, subtract(and(entry, this.mask), 1), size.value)], ([isNew, number]) => {
          const append = copyWords(this.record(size.value), successor, stateWords + 1);
          const writes = steps(
            stateWords > BRANCHLESS_WORDS ? when(isNew, () => append) : append,
            store(select(isNew, place, sink), 0, this.entry(hash, size.value)),
            store(offset, results, number),
            size.set(add(size.value, isNew)),
          );
          const verdict = bind(select(isNew, successor, this.record(number)), (record) => differs(record, successor, stateWords));
          return bind(verdict, (missed) => after(writes, missed));
        }),
      );
    return this.eachState(successors, 4 * successorWords, count, (successor, offset) =>
      this.probe(offset, true, (place, hash) => claim(successor, offset, place, hash)),
    );
  }

  reenter(first: Int, count: Int): Effect {
    const claim = (number: Int, place: Int, hash: Int): Int =>
      bind(load(place), (entry) => after(store(place, 0, select(entry, entry, this.entry(hash, number))), entry));
    return steps(
      bind(this.record(first), (records) => this.locate(records, this.bytes, count, false)),
      this.eachState(first, 1, count, (number, offset) => this.probe(offset, false, (place, hash) => claim(number, place, hash))),
    );
  }
}

/** Exports `insert(table, mask, successors, count, size)`, which gives the new size, `reenter(table, mask, first, count)` and `clear(table, bytes)`. */
export function buildTableCode(shape: TableShape): WebAssembly.Module {
  const module = new ModuleBuilder();
  const locate = module.function("locate", 4, "none", (table, mask, successors, count) =>
    new TableCode(shape, table, mask).locate(successors, 4 * shape.successorWords, count, true),
  );
  module.export("insert", 5, "i32", (table, mask, successors, count, before) =>
    mutable(before, (size) =>
      after(
        steps(locate(table, mask, successors, count), new TableCode(shape, table, mask).insert(successors, count, size)),
        size.value,
      ),
    ),
  );
  module.export("reenter", 4, "none", (table, mask, first, count) => new TableCode(shape, table, mask).reenter(first, count));
  module.export("clear", 2, "none", zeroBytes);
  return module.compile();
}
