import { type Exports, instantiate } from "../wasm/module.js";
import { Counter, filledRanges, type Space, Tally } from "./space.js";
import { Scratch } from "./tables/batch-code.js";
import type { StoreKind } from "./tables/table.js";

/** The work that a table needs when it grows comes in items, so that threads can share it. */
export const Chore = { clear: 0, rebuild: 1 } as const;
export const CLEARED_WORDS = 2 ** 19;
export const REBUILT_STATES = 2 ** 14;
const REBUILD_BATCH = 512;

/** A table and its records, in a form that can be sent to a thread. */
export interface StoreSetup {
  readonly space: Space;
  readonly kind: StoreKind;
  readonly code: WebAssembly.Module;
  /** In words, like the next two. */
  readonly arena: number;
  readonly recordWords: number;
  readonly scratchWords: number;
  /** How many numbers a thread takes at a time. */
  readonly chunk: number;
}

/** One thread's way into one table. */
export class Inlet {
  readonly words: Int32Array;
  /** Where to put what is to be looked up, and where its numbers come out. */
  readonly successors: number;
  readonly results: number;
  readonly tally: Float64Array;
  private readonly code: Exports;
  private readonly scratch: number;
  private readonly counters: Uint32Array;

  constructor(
    readonly setup: StoreSetup,
    private readonly lane: number,
  ) {
    const { space } = setup;
    this.words = new Int32Array(space.memory.buffer);
    this.code = instantiate(setup.code, space.memory);
    this.scratch = lane * setup.scratchWords;
    this.successors = this.scratch + Scratch.successors;
    this.results = this.scratch + Scratch.results;
    this.tally = space.tallies.subarray(lane * Tally.size);
    this.counters = space.counters;
  }

  /** The number that its next new record will get, if it has any left. */
  get next(): number {
    return this.tally[Tally.next];
  }

  set next(number: number) {
    this.tally[Tally.next] = number;
  }

  recordOf(number: number): number {
    return this.setup.arena + number * this.setup.recordWords;
  }

  /** How many numbers it has left, after taking a chunk if need be. None means that the store must make room. */
  room(): number {
    const { tally, counters } = this;
    while (tally[Tally.next] === tally[Tally.limit]) {
      const top = Atomics.load(counters, Counter.top);
      const limit = Math.min(top + this.setup.chunk, counters[Counter.capacity]);
      if (limit <= top) return 0;
      if (Atomics.compareExchange(counters, Counter.top, top, limit) !== top) continue;
      tally[Tally.next] = top;
      tally[Tally.limit] = limit;
    }
    return tally[Tally.limit] - tally[Tally.next];
  }

  /**
   * Looks up `count` successors, for which it must have room, from the one `offset` words in.
   * Gives the number after the last new record, which the caller may make `next`.
   */
  lookUp(count: number, offset: number, salt: number): number {
    const { counters, next, scratch } = this;
    const end = this.code.insert(
      scratch,
      counters[Counter.tableStart],
      counters[Counter.tableSize],
      this.successors + offset,
      count,
      salt,
      next,
    );
    this.tally[Tally.inserted] += end - next;
    return end;
  }

  doChore(chore: number, item: number): void {
    const { counters, code } = this;
    const { space, kind } = this.setup;
    const [start, size] = [counters[Counter.tableStart], counters[Counter.tableSize]];
    if (chore === Chore.clear) {
      const first = start + item * CLEARED_WORDS;
      code.clear(first, Math.min(CLEARED_WORDS, this.words.length - first));
    } else if (kind === "compact") code.rebuild(this.lane, start, size, item, counters[Counter.oldTableSize]);
    else {
      const end = Math.min(counters[Counter.top], (item + 1) * REBUILT_STATES);
      for (const [from, to] of filledRanges(space, item * REBUILT_STATES, end)) {
        for (let first = from; first < to; first += REBUILD_BATCH)
          code.rebuild(this.scratch, start, size, first, Math.min(REBUILD_BATCH, to - first));
      }
    }
  }
}
