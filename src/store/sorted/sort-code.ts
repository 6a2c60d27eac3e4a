// Gathers records in any order, and writes them out in rising order, each state once.
// What is sorted are entries: the address of a record, and one word of it as the key.
import type { Effect, Int } from "../../wasm/code.js";
import {
  after,
  bind,
  bindAll,
  choose,
  forEach,
  forRange,
  mutable,
  mutables,
  repeatWhile,
  steps,
  when,
} from "../../wasm/control.js";
import {
  above,
  add,
  and,
  atMost,
  equal,
  greater,
  int,
  leadingZeros,
  less,
  multiply,
  not,
  notEqual,
  or,
  select,
  shiftLeft,
  shiftRightUnsigned,
  subtract,
  trailingZeros,
  xor,
} from "../../wasm/integers.js";
import { highHalf } from "../../wasm/longs.js";
import { copyBytes, copyWords, load, loadLong, store, storeLong, zeroBytes } from "../../wasm/memory.js";
import type { Callable, ModuleBuilder } from "../../wasm/module.js";
import { quickHash } from "../tables/hash.js";
import type { Order } from "./order-code.js";
import { MOST_DIGIT_BITS, type Regions } from "./regions.js";

const Entry = { record: 0, key: 4, bytes: 8 } as const;
const INSERTION_ENTRIES = 32;

export interface SortExports {
  /**
   * Takes the states between two addresses until it is full, and gives the address that it has reached.
   * They lie `stride` bytes apart. With a negative `depth` each is followed by its own.
   * The filter has, by hash, the latest state and its `mark`. A state that is there with this mark is a repeat, and is left out.
   */
  gather(from: number, to: number, stride: number, depth: number, mark: number): number;
  /** Empties it, into the first writer unless it `drops` the records. */
  flush(drops: number): void;
}

function sortByInsertion(from: Int, to: Int): Effect {
  return forEach(add(from, Entry.bytes), to, Entry.bytes, (at) =>
    mutable(loadLong(at), ({ value: entry }) =>
      mutables([at], (place) => {
        const before = subtract(place.value, Entry.bytes);
        const shift = repeatWhile(and(greater(place.value, from), above(load(before, Entry.key), highHalf(entry))), () =>
          steps(storeLong(place.value, 0, loadLong(before)), place.set(before)),
        );
        return steps(shift, storeLong(place.value, 0, entry));
      }),
    ),
  );
}

/** Least significant digit first, over the bits that vary. The entries have room `spare` bytes further on. */
function sortByRadix(counts: number, spare: number, from: Int, to: Int, varying: Int): Effect {
  const length = subtract(to, from);
  const lengthBits = subtract(32 - Math.log2(Entry.bytes), leadingZeros(length));
  const widest = subtract(shiftLeft(1, select(less(lengthBits, MOST_DIGIT_BITS), lengthBits, MOST_DIGIT_BITS)), 1);
  return mutables([from, add(from, spare), varying, 0, 0], (source, target, left, shift, mask) => {
    const counterOf = (at: Int): Int => shiftLeft(and(shiftRightUnsigned(load(at, Entry.key), shift.value), mask.value), 2);
    const eachEntry = (body: (at: Int, count: Int) => Effect): Effect =>
      forEach(source.value, add(source.value, length), Entry.bytes, (at) =>
        bind(counterOf(at), (counter) =>
          bind(load(counter, counts), (count) => steps(store(counter, counts, add(count, Entry.bytes)), body(at, count))),
        ),
      );
    const countsBytes = shiftLeft(add(mask.value, 1), 2);
    const pass = (): Effect =>
      steps(
        shift.set(trailingZeros(left.value)),
        mask.set(shiftRightUnsigned(-1, leadingZeros(and(shiftRightUnsigned(left.value, shift.value), widest)))),
        zeroBytes(counts, countsBytes),
        eachEntry(() => steps()),
        mutables([target.value], (place) =>
          forEach(0, countsBytes, 4, (counter) =>
            bind(load(counter, counts), (count) =>
              steps(store(counter, counts, place.value), place.set(add(place.value, count))),
            ),
          ),
        ),
        eachEntry((at, place) => storeLong(place, 0, loadLong(at))),
        bind(source.value, (former) => steps(source.set(target.value), target.set(former))),
        left.set(and(left.value, xor(shiftLeft(mask.value, shift.value), -1))),
      );
    return steps(
      repeatWhile(notEqual(left.value, 0), pass),
      when(notEqual(source.value, from), () => copyBytes(from, source.value, length)),
    );
  });
}

export function addSorting(builder: ModuleBuilder<SortExports>, regions: Regions, order: Order, write: Callable<"none">): void {
  const { words, stateBytes, recordBytes } = order;
  const capacity = Math.floor(regions.sortingBytes / (recordBytes + 2 * Entry.bytes));
  const filterBits = Math.floor(Math.log2(regions.filterBytes / recordBytes));
  const entries = regions.sorting;
  const records = entries + 2 * Entry.bytes * capacity;
  const filled = builder.global("filled");
  const outgoing = builder.global("outgoing");
  const send = (): Effect =>
    steps(write(regions.writers[0], regions.outgoing, outgoing.value), outgoing.set(int(regions.outgoing)));
  const emit = (entry: Int): Effect =>
    steps(
      copyWords(outgoing.value, load(entry, Entry.record), words + 1),
      outgoing.set(add(outgoing.value, recordBytes)),
      when(greater(outgoing.value, regions.outgoing + regions.batchBytes - recordBytes), send),
    );

  /** Writes the records of some entries, which agree before an offset. */
  const writeGroup: Callable<"none"> = builder.function("writeGroup", 3, "none", (from, to, agreed) =>
    mutables([stateBytes, 0, load(from, Entry.record)], (offset, varying, { value: first }) => {
      const passCommonWords = mutables([add(from, Entry.bytes)], (at) =>
        repeatWhile(and(less(at.value, to), greater(offset.value, agreed)), () =>
          bind(order.difference(first, load(at.value, Entry.record), agreed), (own) =>
            steps(offset.set(select(less(own, offset.value), own, offset.value)), at.set(add(at.value, Entry.bytes))),
          ),
        ),
      );
      const takeKeys = bind(load(add(first, offset.value)), (firstKey) =>
        forEach(from, to, Entry.bytes, (at) =>
          bind(load(add(load(at, Entry.record), offset.value)), (key) =>
            steps(store(at, Entry.key, key), varying.set(or(varying.value, xor(key, firstKey)))),
          ),
        ),
      );
      const sort = choose(
        atMost(subtract(to, from), INSERTION_ENTRIES * Entry.bytes),
        () => sortByInsertion(from, to),
        () => sortByRadix(regions.counts, Entry.bytes * capacity, from, to, varying.value),
      );
      const writeParts = mutables([from, from, add(offset.value, 4)], (start, end, { value: next }) =>
        repeatWhile(less(start.value, to), () =>
          steps(
            end.set(add(start.value, Entry.bytes)),
            repeatWhile(and(less(end.value, to), equal(load(end.value, Entry.key), load(start.value, Entry.key))), () =>
              end.set(add(end.value, Entry.bytes)),
            ),
            choose(
              or(equal(subtract(end.value, start.value), Entry.bytes), equal(next, stateBytes)),
              () => emit(start.value),
              () => writeGroup(start.value, end.value, next),
            ),
            start.set(end.value),
          ),
        ),
      );
      return steps(
        passCommonWords,
        choose(
          equal(offset.value, stateBytes),
          () => emit(from),
          () => steps(takeKeys, sort, writeParts),
        ),
      );
    }),
  );

  builder.export("gather", 5, "i32", (from, to, stride, depth, mark) =>
    mutables([from, filled.value], (at, end) => {
      const hash = highHalf(quickHash((skipped) => add(at.value, shiftLeft(skipped, 2)), words));
      const place = add(multiply(shiftRightUnsigned(hash, 32 - filterBits), recordBytes), regions.filter);
      const take = bindAll([place, add(multiply(end.value, recordBytes), records)], ([seen, record]) =>
        steps(
          end.set(add(end.value, or(notEqual(load(seen, stateBytes), mark), order.differs(seen, at.value)))),
          copyWords(seen, at.value, words),
          store(seen, stateBytes, mark),
          copyWords(record, at.value, words),
          store(record, stateBytes, select(less(depth, 0), load(at.value, stateBytes), depth)),
        ),
      );
      const each = repeatWhile(and(less(at.value, to), less(end.value, capacity)), () =>
        steps(take, at.set(add(at.value, stride))),
      );
      return after(steps(each, filled.set(end.value)), at.value);
    }),
  );

  builder.export("flush", 1, "none", (drops) =>
    bind(filled.value, (count) =>
      steps(
        filled.set(int(0)),
        when(and(not(drops), greater(count, 0)), () =>
          steps(
            forRange(0, count, (index) =>
              store(multiply(index, Entry.bytes), entries, add(multiply(index, recordBytes), records)),
            ),
            outgoing.set(int(regions.outgoing)),
            writeGroup(entries, add(multiply(count, Entry.bytes), entries), 0),
            send(),
          ),
        ),
      ),
    ),
  );
}
