import { LimitReached } from "../wasm/limit.js";
import { Chore, CLEARED_WORDS, REBUILT_STATES, type StoreSetup } from "./inlet.js";
import { Counter, MAX_STATES, ORIGIN_WORDS, type Space, Tally } from "./space.js";
import { LINE_WORDS, Scratch, type TableShape } from "./tables/batch-code.js";
import { SEGMENTS } from "./tables/compact-code.js";
import type { Estimate, Placement, Table } from "./tables/table.js";

const CHUNK = { maxStates: 8192, minStates: 8, words: 2 ** 16 };
/** Past this, or without so many times the room that the records take, a wrong guess would waste too much. */
const HURRIED_STATES = 2 ** 25;
const AMPLE_ROOM = 16;
const SUCCESSOR_WORDS = 2 ** 14;
/** A lossy store first collects its garbage at this size. */
const FIRST_ARENA_WORDS = 2 ** 20;

export interface StoreOptions {
  readonly space: Space;
  readonly table: Table;
  readonly threads: number;
  /** No successor of any kernel will be longer. */
  readonly maxSuccessorWords: number;
  /** The bytes that it may use. */
  readonly allowance: () => number;
}

type RecordShape = Pick<TableShape, "stateWords" | "successorWords">;

/** So many items of one `Chore`. They may be done in any order and on any lanes, but before the next chore's. */
export interface Chores {
  readonly chore: number;
  readonly items: number;
}

/** Decides where a table and its records lie and when they grow. Only the main thread has one, and uses it while no lane works. */
export class StateStore {
  readonly space: Space;
  setup: StoreSetup;
  private placement?: Placement;
  /** In a lossy store, the records that may pile up before those no longer needed are dropped. */
  private garbageLimit = 0;
  private peakTop = 0;

  constructor(
    private readonly options: StoreOptions,

    private readonly cycles: boolean,
    shape: RecordShape,
  ) {
    this.space = options.space;
    this.space.counters.fill(0);
    this.space.tallies.fill(0);
    this.setup = this.setupFor(shape);
  }

  get lossy(): boolean {
    return this.options.table.kind !== "exact";
  }

  /** Above the number of every state. */
  get top(): number {
    return this.space.counters[Counter.top];
  }

  private total(tally: number): number {
    let sum = 0;
    for (let lane = 0; lane < this.options.threads; lane++) sum += this.space.tallies[lane * Tally.size + tally];
    return sum;
  }

  get stored(): number {
    return this.total(Tally.inserted);
  }

  get transitions(): number {
    return this.total(Tally.transitions);
  }

  get memoryBytes(): number {
    const records = Math.max(this.top, this.peakTop);
    const words =
      records * this.setup.recordWords + (this.placement?.words ?? 0) + ORIGIN_WORDS * this.space.counters[Counter.origins];
    return 4 * words + (this.cycles ? records : 0);
  }

  get estimate(): Estimate | undefined {
    return this.options.table.estimate(this.stored);
  }

  /** Makes room for the records in a new form. They must be converted before the chores are done. */
  reshape(shape: RecordShape): Chores[] {
    const before = this.setup;
    this.setup = this.setupFor(shape);
    try {
      return this.makeRoom({ emptied: true });
    } catch (error) {
      this.setup = before;
      throw error;
    }
  }

  private setupFor(shape: RecordShape): StoreSetup {
    const { space, table, threads, maxSuccessorWords } = this.options;
    const recordWords = shape.stateWords + Number(this.lossy);
    const scratchWords = Scratch.successors + Math.ceil(Math.max(SUCCESSOR_WORDS, maxSuccessorWords) / LINE_WORDS) * LINE_WORDS;
    const arena = threads * scratchWords;
    const code = table.compile({ ...shape, memory: space.type, shared: threads > 1, recordWords, arena });
    const chunk = Math.max(CHUNK.minStates, Math.min(CHUNK.maxStates, Math.floor(CHUNK.words / recordWords)));
    return { space, kind: table.kind, code, arena, recordWords, scratchWords, chunk };
  }

  /** The states in a lossy table once the lanes have used the numbers that they hold. */
  private get committed(): number {
    return this.stored + this.total(Tally.limit) - this.total(Tally.next);
  }

  /** Whether a lossy store should drop records rather than take more memory. */
  get wantsCollection(): boolean {
    return this.lossy && this.top >= Math.min(this.garbageLimit, this.arenaRecords(this.placement));
  }

  /** Whether the lanes can take no more numbers. */
  get isFull(): boolean {
    return this.top >= this.space.counters[Counter.capacity];
  }

  /** Whether entering one more state into the table could overfill it. */
  get tableIsFull(): boolean {
    return this.stored >= (this.placement?.states ?? 0);
  }

  private get room(): number {
    return Math.min(this.options.allowance(), this.space.memory.buffer.byteLength) / 4 - this.setup.arena;
  }

  private arenaRecords(placement: Placement | undefined): number {
    const words = Math.min(this.room - (placement?.words ?? 0), (placement?.start ?? 0) - this.setup.arena);
    return Math.min(MAX_STATES, this.cycles ? this.space.regions.length : MAX_STATES, Math.floor(words / this.setup.recordWords));
  }

  /**
   * Lets the lanes take more numbers. `emptied` says that the records have changed, so that the table must be made anew.
   * A graph whose levels are still `widening` will at least double, so a table that grows can skip a size and its rebuilding.
   */
  makeRoom({ emptied = false, widening = false } = {}): Chores[] {
    const { counters, origins } = this.space;
    const { top, lossy, placement: before } = this;
    const states = lossy ? this.committed : top;
    const hurries = widening && !lossy && states < HURRIED_STATES && AMPLE_ROOM * states * this.setup.recordWords < this.room;
    const placement =
      before && !emptied && states < before.states
        ? before
        : this.options.table.place(hurries ? 2 * states : states, this.setup.recordWords, this.room);
    if (!placement) throw new LimitReached("out of memory");
    if (top >= this.garbageLimit) this.garbageLimit = Math.max(2 * top, Math.ceil(FIRST_ARENA_WORDS / this.setup.recordWords));
    // Each new state may need an entry among the origins.
    const spareOrigins =
      origins.length / ORIGIN_WORDS - counters[Counter.origins] - (this.total(Tally.limit) - this.total(Tally.next));
    const capacity = Math.min(
      this.arenaRecords(placement),
      top + placement.states - states,
      lossy ? this.garbageLimit : top + spareOrigins,
    );
    if (capacity <= top) throw new LimitReached("out of memory");
    this.placement = placement;
    counters[Counter.capacity] = capacity;
    counters[Counter.tableStart] = placement.start;
    counters[Counter.oldTableSize] = counters[Counter.tableSize];
    counters[Counter.tableSize] = placement.size;
    if (!emptied && placement.size === before?.size) return [];
    if (this.options.table.kind === "compact") return [{ chore: Chore.rebuild, items: SEGMENTS }];
    // Fresh pages are zero already, but reading one before writing to it would cost two page faults.
    const clearing = { chore: Chore.clear, items: Math.ceil(placement.words / CLEARED_WORDS) };
    return lossy ? [clearing] : [clearing, { chore: Chore.rebuild, items: Math.ceil(top / REBUILT_STATES) }];
  }

  /** Takes every lane's unused numbers back, and forgets the records from `top` up. */
  truncate(top: number): void {
    const { counters, tallies } = this.space;
    this.peakTop = Math.max(this.peakTop, this.top);
    for (let at = 0; at < this.options.threads * Tally.size; at += Tally.size)
      tallies[at + Tally.next] = tallies[at + Tally.limit] = top;
    counters[Counter.top] = top;
    counters[Counter.capacity] = Math.min(counters[Counter.capacity], top + (this.placement?.states ?? 0) - this.stored);
  }

  /** After a collection. */
  keepOnly(records: number): void {
    this.truncate(records);
    this.garbageLimit = 0;
  }
}
