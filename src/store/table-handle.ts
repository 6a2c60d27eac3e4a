// One thread's access to a hash table and its records.
import type { Module } from "../wasm/module.js";
import { instantiate } from "../wasm/module.js";
import { RECENT_WORDS, Scratch, type TableExports } from "./tables/batch-code.js";
import type { StoreKind } from "./tables/table.js";

/** The words of `SharedTable.counters`. Only `top` changes while threads work, so it has a cache line to itself. */
export const Counter = { top: 0, capacity: 16, tableStart: 17, tableSize: 18, oldTableSize: 19, size: 20 } as const;
/** One thread's part of `SharedTable.tallies`. It numbers its new states from `next` up to `limit`. */
export const Tally = { inserted: 0, transitions: 1, next: 2, limit: 3, size: 16 } as const;

/** The work that a table needs after it has grown. It comes in items, so that threads can share it. */
export const ResizeTask = { clear: 0, rebuild: 1 } as const;
export const CLEARED_WORDS = 2 ** 19;
const REBUILT_WORDS = 2 ** 16;
const REBUILD_BATCH = 512;
/** The cache of recent states pays from this batch and share of hits on. Below that it is only tried now and then. */
const CACHE = { leastBatch: 64, leastHitShare: 1 / 8, trialShare: 1 / 128, mostCredit: 2 ** 14 };

export type Range = readonly [from: number, to: number];

/** Plain data that can be sent to a thread. Places and lengths are in words. */
export interface SharedTable {
  readonly kind: StoreKind;
  readonly memory: WebAssembly.Memory;
  readonly code: Module<TableExports>;
  readonly counters: Uint32Array;
  readonly tallies: Float64Array;
  /** Each thread has this much scratch space at the start of the memory. The records follow, and then the table. */
  readonly scratchWords: number;
  readonly firstRecord: number;
  readonly recordWords: number;
  /** Where the table ends. */
  readonly end: number;
  /** How many numbers a thread takes at a time. */
  readonly chunk: number;
}

/** How many states one item of an exact table's rebuild covers. */
export function rebuiltStates({ recordWords }: SharedTable): number {
  return Math.ceil(REBUILT_WORDS / recordWords);
}

/** The parts of a range of numbers that have states. The rest are the unused ends of the threads' chunks. */
export function filledRanges({ tallies }: SharedTable, from: number, to: number): Range[] {
  const gaps: Range[] = [];
  for (let at = 0; at < tallies.length; at += Tally.size) {
    const [next, limit] = [tallies[at + Tally.next], tallies[at + Tally.limit]];
    if (next < limit && next < to && limit > from) gaps.push([next, limit]);
  }
  const ranges: Range[] = [];
  let start = from;
  for (const [next, limit] of [...gaps.sort((a, b) => a[0] - b[0]), [to, to]]) {
    if (next > start) ranges.push([start, next]);
    start = limit;
  }
  return ranges;
}

export class TableHandle {
  readonly words: Int32Array;
  /** Where to put what is to be looked up, and where its numbers come out. */
  readonly successors: number;
  readonly results: number;
  /** For a lossy table, where to put the parent of each successor. */
  readonly parents: number;
  readonly tally: Float64Array;
  private readonly code: TableExports;
  private readonly scratch: number;
  private readonly counters: Uint32Array;
  /** The memory may still hold the cache of another table or layout. */
  private hasCache = false;
  /** The hits that the cache has had beyond those that pay for it. */
  private cacheCredit = CACHE.mostCredit;

  constructor(
    readonly shared: SharedTable,
    private readonly thread: number,
  ) {
    this.words = new Int32Array(shared.memory.buffer);
    this.code = instantiate(shared.code, shared.memory);
    this.scratch = thread * shared.scratchWords;
    this.successors = this.scratch + Scratch.successors;
    this.results = this.scratch + Scratch.results;
    this.parents = this.scratch + Scratch.parents;
    this.tally = shared.tallies.subarray(thread * Tally.size);
    this.counters = shared.counters;
  }

  /** The number that its next new record will get, if it has any left. */
  get next(): number {
    return this.tally[Tally.next];
  }

  set next(number: number) {
    this.tally[Tally.next] = number;
  }

  recordOf(number: number): number {
    return this.shared.firstRecord + number * this.shared.recordWords;
  }

  /** How many numbers it has left, after taking a chunk if need be. None means that the table must make room. */
  room(): number {
    const { tally, counters } = this;
    while (tally[Tally.next] === tally[Tally.limit]) {
      const top = Atomics.load(counters, Counter.top);
      const limit = Math.min(top + this.shared.chunk, counters[Counter.capacity]);
      if (limit <= top) return 0;
      if (Atomics.compareExchange(counters, Counter.top, top, limit) !== top) continue;
      tally[Tally.next] = top;
      tally[Tally.limit] = limit;
    }
    return tally[Tally.limit] - tally[Tally.next];
  }

  /**
   * Looks up `count` successors, for which it must have room, from the one `offset` words in.
   * Returns the number after the last new record, which the caller may make `next`.
   */
  lookUp(count: number, offset: number, salt: number): number {
    const { counters, next, scratch } = this;
    const table = counters[Counter.tableStart];
    const end = this.code.insert(scratch, table, counters[Counter.tableSize], this.successors + offset, count, salt, next);
    this.tally[Tally.inserted] += end - next;
    return end;
  }

  /** Drops the successors that this thread has met lately, and gives how many are left. Those must all go to `lookUp`. */
  dropRecent(count: number): number {
    if (count < CACHE.leastBatch) return count;
    if (this.cacheCredit < 0) {
      this.cacheCredit += count * CACHE.trialShare;
      return count;
    }
    if (!this.hasCache) this.code.clear(this.scratch + Scratch.recent, RECENT_WORDS);
    this.hasCache = true;
    const kept = this.code.dropRecent(this.scratch, this.successors, count);
    this.cacheCredit = Math.min(CACHE.mostCredit, this.cacheCredit + count - kept - count * CACHE.leastHitShare);
    return kept;
  }

  resize(task: number, item: number): void {
    const { counters, code, shared } = this;
    const [start, size] = [counters[Counter.tableStart], counters[Counter.tableSize]];
    if (task === ResizeTask.clear) {
      const first = start + item * CLEARED_WORDS;
      code.clear(first, Math.min(CLEARED_WORDS, shared.end - first));
    } else if (shared.kind === "compact") code.rebuild(this.thread, start, size, item, counters[Counter.oldTableSize]);
    else {
      const states = rebuiltStates(shared);
      for (const [from, to] of filledRanges(shared, item * states, Math.min(counters[Counter.top], (item + 1) * states))) {
        for (let first = from; first < to; first += REBUILD_BATCH)
          code.rebuild(this.scratch, start, size, first, Math.min(REBUILD_BATCH, to - first));
      }
    }
  }
}
