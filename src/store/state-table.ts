// Decides where a hash table and its records lie in an arena, and when they grow.
import { LIMITS, LimitReached } from "../budget/budget.js";
import type { Work } from "../budget/work.js";
import { type Arena, COPIED_WORDS } from "./arena.js";
import type { Slab } from "./sorted/page-pool.js";
import { CLEARED_WORDS, Counter, ResizeTask, rebuiltStates, type SharedTable, Tally } from "./table-handle.js";
import { LINE_WORDS, Scratch, type TableShape } from "./tables/batch-code.js";
import type { TableKind, TableSize } from "./tables/table.js";

export const MAX_STATES = 2 ** 31 - 2 ** 16;
const CHUNK = { maxStates: 8192, minStates: 2, words: 2 ** 16 };
/** A table skips a size only below this many states, and with this many times the room that its records take. */
const SKIPPING = { maxStates: 2 ** 25, room: 16 };
const SUCCESSOR_WORDS = 2 ** 14;
/** A lossy store first collects its garbage at this size. */
const FIRST_COLLECTION_WORDS = 2 ** 20;
/** The records may grow by this factor, or to this size, before the table has to move up. */
const HEADROOM = { factor: 8, words: 2 ** 22 };
/** Each call of `makeRoom` takes this share of the memory that is left, so that others can grow too. */
const SHARE_OF_SPARE = 1 / 8;

export type RecordShape = Pick<TableShape, "stateWords" | "successorWords">;

/** So many items of one `ResizeTask`. They may be done in any order and on any thread, but before the next task's. */
export interface Resize {
  readonly task: number;
  readonly items: number;
}

const lineAligned = (words: number): number => Math.ceil(words / LINE_WORDS) * LINE_WORDS;

/** Only the main thread has one. It changes nothing while other threads work. */
export class StateTable {
  /** A new object after each change that threads must be told of. */
  shared: SharedTable;
  /** The memory that it has reserved. */
  resident: readonly Slab[] = [];
  private size?: TableSize;
  private start = 0;
  /** The words below this may have been touched, by records or by an earlier table. */
  private touched: number;
  /** In a lossy store, how many records may pile up before those that are no longer needed are dropped. */
  private garbageLimit = 0;
  private peakTop = 0;
  private readonly counters = new Uint32Array(new SharedArrayBuffer(4 * Counter.size));
  private readonly tallies: Float64Array;

  constructor(
    private readonly arena: Arena,
    readonly kind: TableKind,
    private readonly threads: number,
    private shape: RecordShape,
    private readonly sideBytes: () => number = () => 0,
  ) {
    this.tallies = new Float64Array(new SharedArrayBuffer(8 * Tally.size * threads));
    this.touched = Math.min(arena.reservedBytes, arena.memory.buffer.byteLength) / 4;
    this.shared = this.compile(0);
  }

  get lossy(): boolean {
    return this.kind.name !== "exact";
  }

  /** Above the number of every state. */
  get top(): number {
    return this.counters[Counter.top];
  }

  /** The threads can take numbers up to this one. */
  get capacity(): number {
    return this.counters[Counter.capacity];
  }

  total(tally: number): number {
    let sum = 0;
    for (let at = tally; at < this.tallies.length; at += Tally.size) sum += this.tallies[at];
    return sum;
  }

  get stored(): number {
    return this.total(Tally.inserted);
  }

  get memoryBytes(): number {
    return 4 * (Math.max(this.top, this.peakTop) * this.shared.recordWords + (this.size?.words ?? 0));
  }

  /** Whether a lossy store should drop records rather than take more memory. */
  get wantsCollection(): boolean {
    return this.lossy && this.top >= Math.min(this.garbageLimit, this.mostRecords(this.size?.words ?? 0));
  }

  /** Whether entering one more state into the table could overfill it. */
  get tableIsFull(): boolean {
    return this.stored >= (this.size?.states ?? 0);
  }

  private compile(end: number): SharedTable {
    const { arena, kind, threads, shape, counters, tallies } = this;
    const recordWords = shape.stateWords + Number(this.lossy);
    const scratchWords = Scratch.successors + lineAligned(Math.max(SUCCESSOR_WORDS, shape.successorWords + 1));
    const firstRecord = threads * scratchWords;
    const code = kind.compile({ ...shape, memory: arena.type, shared: threads > 1, recordWords, firstRecord });
    const chunk = Math.max(CHUNK.minStates, Math.min(CHUNK.maxStates, Math.floor(CHUNK.words / recordWords)));
    return { kind: kind.name, memory: arena.memory, code, counters, tallies, scratchWords, firstRecord, recordWords, end, chunk };
  }

  /** The words that the records and the table can have together. */
  private get room(): number {
    return Math.floor(this.arena.roomBytes / 4) - this.shared.firstRecord - LINE_WORDS;
  }

  /** The words of a state and the room for all of them, counting what others keep for each. */
  private get withSide(): [wordsPerState: number, room: number] {
    const sideWords = this.sideBytes() / 4;
    return [this.shared.recordWords + sideWords, this.room + sideWords * this.capacity];
  }

  private mostRecords(tableWords: number): number {
    const [wordsPerState, room] = this.withSide;
    const fitting = Math.min((this.room - tableWords) / this.shared.recordWords, (room - tableWords) / wordsPerState);
    return Math.min(MAX_STATES, Math.floor(fitting));
  }

  /** Whether an exact table could grow to take so many more states. */
  mayTake(states: number): boolean {
    return this.top + states < this.capacity || this.kind.sizeFor(this.top + states, ...this.withSide) !== undefined;
  }

  /** Makes room for the records in a new shape. They must be rewritten before the resize tasks are done. */
  *reshape(shape: RecordShape): Work<Resize[]> {
    this.touched = Math.max(this.touched, this.shared.end);
    this.shape = shape;
    this.shared = this.compile(0);
    this.size = undefined;
    return yield* this.makeRoom();
  }

  /** The size that the table needs next, and the most records that it and the memory allow. */
  private plan(widening: boolean): { size: TableSize; most: number } {
    const { top, lossy, room } = this;
    const { recordWords } = this.shared;
    // A lossy table must take a state for each number that the threads still hold.
    const states = lossy ? this.stored + this.total(Tally.limit) - this.total(Tally.next) : top;
    const skips = widening && !lossy && states < SKIPPING.maxStates && SKIPPING.room * states * recordWords < room;
    const size =
      this.size && states < this.size.states ? this.size : this.kind.sizeFor(skips ? 2 * states : states, ...this.withSide);
    if (top >= this.garbageLimit) this.garbageLimit = Math.max(2 * top, Math.ceil(FIRST_COLLECTION_WORDS / recordWords));
    const most =
      size && Math.min(this.mostRecords(size.words), top + size.states - states, lossy ? this.garbageLimit : MAX_STATES);
    if (!size || !most || most <= top) throw new LimitReached(LIMITS.memory);
    return { size, most };
  }

  /**
   * Lets the threads take more numbers.
   * A graph whose levels are still `widening` will at least double, so a table that grows can skip a size and its rebuilding.
   */
  *makeRoom(widening = false): Work<Resize[]> {
    const { arena, counters, top, size: before, start: from } = this;
    const { firstRecord, recordWords, chunk, end: formerEnd } = this.shared;
    const { size, most } = this.plan(widening);
    const endOf = (records: number): number => lineAligned(firstRecord + records * recordWords);
    const ample = Math.max(HEADROOM.factor * top, Math.ceil(HEADROOM.words / recordWords));
    const share = Math.ceil(SHARE_OF_SPARE * (this.mostRecords(size.words) - top));
    const capacity = Math.min(most, ample, top + Math.max(share, this.threads * chunk));

    const keepsEntries = before !== undefined && (this.lossy || size.size === before.size);
    const stays = keepsEntries && endOf(capacity) <= from;
    const headroom = Math.min(ample, this.lossy ? Math.max(most, Math.floor(this.mostRecords(size.words) / 4)) : most);
    const start = stays ? from : endOf(headroom);
    const touched = Math.max(this.touched, endOf(capacity), stays ? 0 : formerEnd);
    const end = start + size.words;
    yield* arena.grow(4 * end, 4 * Math.max(touched, Math.min(touched, start) + size.words));
    this.touched = touched;
    const slab = (first: number, last: number): Slab => ({
      buffer: arena.memory.buffer,
      offset: 4 * first,
      bytes: 4 * (last - first),
    });
    this.resident = touched < start ? [slab(0, touched), slab(start, end)] : [slab(0, Math.max(touched, end))];
    if (keepsEntries) yield* this.move(from, before, start, size);

    this.size = size;
    this.start = start;
    this.shared = arena.memory === this.shared.memory ? { ...this.shared, end } : this.compile(end);
    counters[Counter.capacity] = capacity;
    counters[Counter.tableStart] = start;
    counters[Counter.oldTableSize] = counters[Counter.tableSize];
    counters[Counter.tableSize] = size.size;
    if (keepsEntries) return size.size === before.size ? [] : [{ task: ResizeTask.rebuild, items: size.segments }];
    // Fresh pages are zero already, but reading one before writing to it would cost two page faults.
    const clearing = { task: ResizeTask.clear, items: Math.ceil(size.words / CLEARED_WORDS) };
    return [clearing, { task: ResizeTask.rebuild, items: Math.ceil(top / rebuiltStates(this.shared)) }];
  }

  /** Moves each segment of the table up to the start of its new place. The highest words go first, as the places overlap. */
  private *move(from: number, before: TableSize, to: number, after: TableSize): Work {
    const words = new Int32Array(this.arena.memory.buffer);
    for (let segment = before.segments - 1; segment >= 0; segment--) {
      const [source, target] = [from + segment * before.segmentWords, to + segment * after.segmentWords];
      for (let left = source === target ? 0 : before.segmentWords; left > 0; left -= COPIED_WORDS) {
        const first = Math.max(0, left - COPIED_WORDS);
        words.copyWithin(target + first, source + first, source + left);
        yield;
      }
    }
  }

  /** Takes every thread's unused numbers back, and forgets the records from `top` up. */
  truncate(top: number): void {
    const { counters, tallies } = this;
    this.peakTop = Math.max(this.peakTop, this.top);
    for (let at = 0; at < tallies.length; at += Tally.size) tallies[at + Tally.next] = tallies[at + Tally.limit] = top;
    counters[Counter.top] = top;
    counters[Counter.capacity] = Math.min(this.capacity, top + (this.size?.states ?? 0) - this.stored);
  }

  /** Ends a garbage collection. It leaves no room, so that `makeRoom` plans the next one by what has survived. */
  keepOnly(records: number): void {
    this.truncate(records);
    this.counters[Counter.capacity] = records;
    this.garbageLimit = 0;
  }
}
