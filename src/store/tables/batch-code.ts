// What the code of every kind of table shares. It counts in words, so that 32 bits reach all of a 16 GiB memory.

import type { Effect, Int, Long } from "../../wasm/code.js";
import { after, bind, bindAll, type Mutable, mutable, repeatWhile, steps, when } from "../../wasm/control.js";
import { add, int, less, multiply, notEqual, type Operand, select, shiftLeft, subtract } from "../../wasm/integers.js";
import * as longs from "../../wasm/longs.js";
import { type Address, copyWords, load, loadVector, store, VECTOR_BYTES, zeroBytes } from "../../wasm/memory.js";
import type { Module } from "../../wasm/module.js";
import { type MemoryType, ModuleBuilder } from "../../wasm/module.js";
import { laneBits, type Vector } from "../../wasm/vectors.js";
import { hashWords } from "./hash.js";

/** The most states that go through the code at once. */
export const PIECE = 4096;
/** A piece goes through the passes in parts of this many, whose pages all stay in the processor's TLB. */
const PASS_STATES = 128;
/** The size of a thread's cache of the states that it has met last. It stays in the processor's cache. */
export const RECENT_WORDS = 2 ** 14;
/** Offsets into a thread's scratch space. The first five have a word for each state of a piece. */
export const Scratch = {
  results: 0,
  places: PIECE,
  extras: 2 * PIECE,
  parents: 3 * PIECE,
  sink: 4 * PIECE,
  recent: 5 * PIECE,
  successors: 5 * PIECE + RECENT_WORDS,
} as const;
export const LINE_WORDS = 16;
/** Up to this width, copying a state that turns out to be old costs less than a mispredicted branch. */
const BRANCHLESS_WORDS = 32;

export interface TableShape {
  readonly memory: MemoryType;
  /** Whether several threads write to the table. */
  readonly shared: boolean;
  readonly stateWords: number;
  /** A record is a state, in a lossy store followed by the number of its parent. */
  readonly recordWords: number;
  /** The distance between the successors in a batch. Each starts with its state. */
  readonly successorWords: number;
  readonly firstRecord: number;
}

/** A batch goes through in passes, so that the cache misses of each overlap. */
export abstract class BatchCode {
  constructor(
    protected readonly shape: TableShape,
    protected readonly scratch: Int,
    protected readonly table: Int,
    protected readonly size: Int,
  ) {}

  /** Hashes the successors and brings what they need into the cache. It writes to the scratch space only. */
  abstract locate(successors: Int, count: Int, salt: Int): Effect;
  /** Appends the new ones from number `next` on, and leaves each one's number among the results. */
  abstract insert(successors: Int, count: Int, next: Mutable): Effect;
  /** Fills a part of a table that has grown. */
  abstract rebuild(first: Int, count: Int): Effect;

  /**
   * Drops the successors that this thread has met lately, and gives how many are left. Those must all be inserted next.
   * The cache starts as zeros.
   */
  dropRecent(_successors: Int, count: Int): Int {
    return count;
  }

  at(word: Operand): Address {
    return this.shape.memory.wide ? longs.shiftLeft(longs.widen(int(word)), 2n) : shiftLeft(word, 2);
  }

  /** `slot` is a state's word in the scratch space. */
  protected read(slot: Int, area: number): Int {
    return load(this.at(slot), 4 * area);
  }

  protected write(slot: Int, area: number, value: Operand): Effect {
    return store(this.at(slot), 4 * area, value);
  }

  protected get sink(): Int {
    return add(this.scratch, Scratch.sink);
  }

  protected record(number: Int): Int {
    return add(multiply(number, this.shape.recordWords), this.shape.firstRecord);
  }

  protected hashOf(state: Int, hash = hashWords): Long {
    return hash((words) => this.at(add(state, words)), this.shape.stateWords);
  }

  protected each(first: Int, stride: number, count: Int, body: (item: Int, slot: Int) => Effect): Effect {
    return bind(add(this.scratch, count), (end) =>
      mutable(first, (item) =>
        mutable(this.scratch, (slot) =>
          repeatWhile(notEqual(slot.value, end), () =>
            steps(body(item.value, slot.value), item.set(add(item.value, stride)), slot.set(add(slot.value, 1))),
          ),
        ),
      ),
    );
  }

  protected eachSuccessor(successors: Int, count: Int, body: (successor: Int, slot: Int) => Effect): Effect {
    return this.each(successors, this.shape.successorWords, count, body);
  }

  protected eachSlot(count: Int, body: (slot: Int) => Effect): Effect {
    return this.each(int(0), 0, count, (_, slot) => body(slot));
  }

  /** WebAssembly has no prefetch, so this loads, and keeps a sum that stops the loads from being optimised away. */
  protected touching(body: (touch: (word: Int) => Effect) => Effect): Effect {
    return mutable(int(0), (sum) =>
      steps(
        body((word) => sum.set(add(sum.value, load(this.at(word))))),
        store(this.at(this.sink), 0, sum.value),
      ),
    );
  }

  protected touch(count: Int, word: (slot: Int) => Int): Effect {
    return this.touching((touch) => this.eachSlot(count, (slot) => touch(word(slot))));
  }

  /** A bit for each word of a cache line that passes the test. */
  protected scan(line: Int, test: (words: Vector) => Vector): Int {
    return laneBits([0, 1, 2, 3].map((part) => bind(loadVector(this.at(line), part * VECTOR_BYTES), test)));
  }

  /** Writes the record at `next`, which is free until it is counted. New and old states take the same path where they can. */
  protected append(successor: Int, next: Mutable, isNew: Int): Effect {
    const copy = copyWords(this.at(this.record(next.value)), this.at(successor), this.shape.stateWords);
    return this.shape.stateWords > BRANCHLESS_WORDS ? when(isNew, () => copy) : copy;
  }

  /** The end of an insertion into a lossy table, which cannot tell the number of an old state. */
  protected keepIf(fresh: Int, successor: Int, slot: Int, next: Mutable): Effect {
    const parent = store(this.at(this.record(next.value)), 4 * this.shape.stateWords, this.read(slot, Scratch.parents));
    return bind(fresh, (isNew) => steps(this.append(successor, next, isNew), parent, next.set(add(next.value, isNew))));
  }

  /** A fraction of 2^32, scaled to below `range`. */
  protected scaled(fraction: Int, range: Int): Int {
    return longs.highHalf(longs.multiply(longs.widen(fraction), longs.widen(range)));
  }
}

const smaller = (value: Int, limit: number): Int => select(less(value, limit), value, limit);

export interface TableExports {
  /** Returns the next free number. */
  insert(scratch: number, table: number, size: number, successors: number, count: number, salt: number, next: number): number;
  dropRecent(scratch: number, successors: number, count: number): number;
  rebuild(scratch: number, table: number, size: number, first: number, count: number): void;
  clear(word: number, words: number): void;
}

export function buildTableCode(
  shape: TableShape,
  codeFor: (scratch: Int, table: Int, size: Int) => BatchCode,
): Module<TableExports> {
  const module = new ModuleBuilder<TableExports>(shape.memory);
  const locate = module.function("locate", 6, "none", (scratch, table, size, successors, count, salt) =>
    codeFor(scratch, table, size).locate(successors, count, salt),
  );
  module.export("insert", 7, "i32", (scratch, table, size, successors, count, salt, first) =>
    mutable(first, (next) => {
      const insertSome = (done: Int): Effect =>
        bindAll(
          [
            add(scratch, done),
            add(successors, multiply(done, shape.successorWords)),
            smaller(subtract(count, done), PASS_STATES),
          ],
          ([slots, vectors, some]) =>
            steps(locate(slots, table, size, vectors, some, salt), codeFor(slots, table, size).insert(vectors, some, next)),
        );
      const insertAll = mutable(int(0), (done) =>
        repeatWhile(less(done.value, count), () => steps(insertSome(done.value), done.set(add(done.value, PASS_STATES)))),
      );
      return after(insertAll, next.value);
    }),
  );
  module.export("dropRecent", 3, "i32", (scratch, successors, count) =>
    codeFor(scratch, scratch, scratch).dropRecent(successors, count),
  );
  module.export("rebuild", 5, "none", (scratch, table, size, first, count) =>
    codeFor(scratch, table, size).rebuild(first, count),
  );
  module.export("clear", 2, "none", (word, words) => zeroBytes(codeFor(word, word, word).at(word), shiftLeft(words, 2)));
  return module.compile();
}
