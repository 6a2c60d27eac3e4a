// The code of the exact store. A batch goes through it in passes, so that the cache misses of each pass overlap.
import { type Effect, type Int, type Long, NOTHING } from "../engine/wasm/code.js";
import { after, bind, block, forRange, jump, jumpIf, loop, type Mutable, mutable, steps, when } from "../engine/wasm/control.js";
import { above, add, and, int, multiply, not, or, select, shiftLeft, subtract, xor } from "../engine/wasm/integers.js";
import * as longs from "../engine/wasm/longs.js";
import { copyWords, load, loadLong, store } from "../engine/wasm/memory.js";
import { ModuleBuilder } from "../engine/wasm/module.js";
import { hashWords } from "./hash.js";

export interface TableShape {
  readonly stateWords: number;
  /** The distance between the successors in a batch. Each starts with its record. */
  readonly successorWords: number;
  readonly arena: number;
  /** A word per successor: first its hash, then its number. */
  readonly results: number;
}

/** A record is a state and the number of its parent. */
export function recordBytes(stateWords: number): number {
  return 4 * (stateWords + 1);
}

const UNROLLED_WORDS = 32;

function sameWords(first: Int, second: Int, words: number): Int {
  const difference = (left: Int, right: Int, offset: number): Long => longs.xor(loadLong(left, offset), loadLong(right, offset));
  return mutable(
    words & 1 ? longs.widen(xor(load(first, 4 * words - 4), load(second, 4 * words - 4))) : longs.long(0n),
    (bits) => {
      const pairs = words >> 1;
      const compare =
        words > UNROLLED_WORDS
          ? forRange(0, pairs, (pair) =>
              bits.set(longs.or(bits.value, difference(add(first, shiftLeft(pair, 3)), add(second, shiftLeft(pair, 3)), 0))),
            )
          : bits.set(
              Array.from({ length: pairs }, (_, pair) => difference(first, second, 8 * pair)).reduce(
                (a, b) => longs.or(a, b),
                bits.value,
              ),
            );
      return after(compare, longs.isZero(bits.value));
    },
  );
}

/**
 * An entry is 0 if empty. Otherwise its bits under `mask` are a state's number plus one, and the rest are those of its hash.
 * The hash's bits under `mask` give the first place to probe.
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

  private result(index: Int): Int {
    return load(shiftLeft(index, 2), this.shape.results);
  }

  private place(position: Int): Int {
    return add(this.table, shiftLeft(and(position, this.mask), 2));
  }

  private record(number: Int): Int {
    return add(multiply(number, this.bytes), this.shape.arena);
  }

  private entry(hash: Int, number: Int): Int {
    return or(and(hash, xor(this.mask, -1)), add(number, 1));
  }

  private tagDiffers(entry: Int, hash: Int): Int {
    return above(xor(entry, hash), this.mask);
  }

  hashAll(states: Int, stride: number, count: Int): Effect {
    return forRange(0, count, (index) =>
      bind(add(states, multiply(index, stride)), (state) =>
        store(shiftLeft(index, 2), this.shape.results, longs.lowHalf(hashWords(state, this.shape.stateWords))),
      ),
    );
  }

  /** WebAssembly has no prefetch, so this loads, and keeps a sum that stops the loads from being optimised away. */
  private touchAll(count: Int, address: (hash: Int) => Int): Effect {
    return mutable(int(0), (sum) =>
      steps(
        forRange(0, count, (index) => bind(this.result(index), (hash) => sum.set(add(sum.value, load(address(hash)))))),
        store(0, this.shape.results - 4, sum.value),
      ),
    );
  }

  touchEntries(count: Int): Effect {
    return this.touchAll(count, (hash) => this.place(hash));
  }

  touchRecords(count: Int): Effect {
    return this.touchAll(count, (hash) =>
      bind(load(this.place(hash)), (entry) =>
        this.record(select(this.tagDiffers(entry, hash), 0, subtract(and(entry, this.mask), 1))),
      ),
    );
  }

  private probe(hash: Int, atEntry: (entry: Int, stop: Effect) => Effect, atEmpty: (place: Int) => Effect): Effect {
    return mutable(hash, (position) =>
      block((done) =>
        loop((again) =>
          bind(this.place(position.value), (place) =>
            bind(load(place), (entry) =>
              steps(
                when(not(entry), () => steps(atEmpty(place), jump(done))),
                atEntry(entry, jump(done)),
                position.set(add(position.value, 1)),
                jump(again),
              ),
            ),
          ),
        ),
      ),
    );
  }

  insert(index: Int, successor: Int, size: Mutable): Effect {
    const { stateWords, results } = this.shape;
    const answer = (number: Int): Effect => store(shiftLeft(index, 2), results, number);
    return bind(this.result(index), (hash) =>
      this.probe(
        hash,
        (entry, stop) =>
          block((miss) =>
            steps(
              jumpIf(this.tagDiffers(entry, hash), miss),
              bind(subtract(and(entry, this.mask), 1), (number) =>
                bind(this.record(number), (record) =>
                  when(sameWords(record, successor, stateWords), () => steps(answer(number), stop)),
                ),
              ),
            ),
          ),
        (place) =>
          steps(
            copyWords(this.record(size.value), successor, stateWords + 1),
            store(place, 0, this.entry(hash, size.value)),
            answer(size.value),
            size.set(add(size.value, 1)),
          ),
      ),
    );
  }

  reenter(first: Int, count: Int): Effect {
    return steps(
      bind(this.record(first), (records) => this.hashAll(records, this.bytes, count)),
      this.touchEntries(count),
      forRange(0, count, (index) =>
        bind(this.result(index), (hash) =>
          this.probe(
            hash,
            () => NOTHING,
            (place) => store(place, 0, this.entry(hash, add(first, index))),
          ),
        ),
      ),
    );
  }
}

/** Exports `insert(table, mask, successors, count, size)`, which gives the new size, and `reenter(table, mask, first, count)`. */
export function buildTableCode(shape: TableShape): WebAssembly.Module {
  const module = new ModuleBuilder();
  const stride = 4 * shape.successorWords;
  module.export("insert", 5, "i32", (table, mask, successors, count, before) => {
    const code = new TableCode(shape, table, mask);
    return mutable(before, (size) =>
      after(
        steps(
          code.hashAll(successors, stride, count),
          code.touchEntries(count),
          code.touchRecords(count),
          forRange(0, count, (index) =>
            bind(add(successors, multiply(index, stride)), (successor) => code.insert(index, successor, size)),
          ),
        ),
        size.value,
      ),
    );
  });
  module.export("reenter", 4, "none", (table, mask, first, count) => new TableCode(shape, table, mask).reenter(first, count));
  return module.compile();
}
