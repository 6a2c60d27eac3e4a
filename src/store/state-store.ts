// The visited states of one graph. It changes the form of their records, but never their numbers.
import type { Work } from "../budget/work.js";
import { copyWords } from "../lts/vectors.js";
import type { Arena } from "./arena.js";
import { collectGarbage } from "./garbage.js";
import { cutOf, mayPay, pays } from "./parts.js";
import type { Slab } from "./sorted/page-pool.js";
import { FOR_PARTS, StateSet } from "./state-set.js";
import { type RecordShape, type Resize, StateTable } from "./state-table.js";
import { filledRanges, type Range } from "./table-handle.js";
import { EXACT_TABLE } from "./tables/kinds.js";
import type { TableKind } from "./tables/table.js";

/** If compression does not pay, it is considered again when the records take this many times as much. */
const RECONSIDER_GROWTH = 4;

export interface StoreOptions {
  /** Returns the same arena for the same name. */
  readonly arena: (name: string) => Arena;
  readonly table: TableKind;
  readonly threads: number;
  readonly salt?: number;
  /** It considers compression when the records take this many words. */
  readonly compressionWords?: number;
}

/** How the states are rewritten when their vectors change. */
export interface Migration extends RecordShape {
  /** The most states that `convert` takes. */
  readonly batch: number;
  /** Takes states that lie `stride` words apart, and returns them `successorWords` apart. */
  convert(states: Int32Array, count: number, stride: number): Int32Array;
}

/** Only the main thread has one. It changes nothing while other threads work. */
export class StateStore {
  readonly records: StateTable;
  private parts?: StateTable;
  /** Two arenas take turns to hold the parts, as a migration reads one and writes the other. */
  private partsTurn = 0;
  private compressionDue: number;
  private own?: StateSet;
  /** Whether the records are part old and part new. They stay so if the search stops then. */
  migrating = false;

  /** It has no room until `makeRoom` has been called. It leaves `sideBytes` of the budget for each state that it takes. */
  constructor(
    private readonly options: StoreOptions,
    private shape: RecordShape,
    sideBytes?: () => number,
  ) {
    this.records = new StateTable(options.arena("records"), options.table, options.threads, shape, sideBytes);
    this.compressionDue = options.compressionWords ?? Number.POSITIVE_INFINITY;
  }

  /** The main thread's access. It is a new object after each change that threads must be told of. */
  get set(): StateSet {
    const { records, parts, own } = this;
    if (own?.shared.records === records.shared && own.shared.parts?.table === parts?.shared) return own;
    const { stateWords, successorWords } = this.shape;
    const cutParts = parts && { cut: cutOf(stateWords), table: parts.shared };
    this.own = new StateSet(
      { stateWords, successorWords, salt: this.options.salt ?? 0, records: records.shared, parts: cutParts },
      0,
    );
    return this.own;
  }

  get memoryBytes(): number {
    return this.records.memoryBytes + (this.parts?.memoryBytes ?? 0);
  }

  get residentParts(): readonly Slab[] {
    return this.parts?.resident ?? [];
  }

  /** The ranges of numbers whose states can be read. */
  get filled(): Range[] {
    return this.migrating ? [] : filledRanges(this.records.shared, 0, this.records.top);
  }

  private *roomForParts(): Work<Resize[]> {
    const { parts } = this;
    if (!parts || parts.top < parts.capacity) return [];
    return (yield* parts.makeRoom()).map(({ task, items }) => ({ task: task + FOR_PARTS, items }));
  }

  /** For when a thread has run out of room. The tasks must be done before anything is inserted. */
  *makeRoom(widening = false): Work<Resize[]> {
    const { records } = this;
    const isFull = records.top >= records.capacity || (records.lossy && records.tableIsFull);
    return [...(yield* this.roomForParts()), ...(isFull ? yield* records.makeRoom(widening) : [])];
  }

  /** Does the tasks on this thread alone. */
  *resize(tasks: readonly Resize[]): Work {
    for (const { task, items } of tasks) {
      for (let item = 0; item < items; item++) {
        this.set.resize(task, item);
        yield;
      }
    }
  }

  /** Drops the records of a lossy store that these queues of ranges do not need, if that is due, and renumbers the ranges. */
  *collectIfDue(queues: readonly number[][]): Work {
    if (!this.records.wantsCollection) return;
    this.migrating = true;
    this.records.keepOnly(yield* collectGarbage(this.set.records, this.records.top, queues));
    this.migrating = false;
  }

  /** The pages of the uncompressed records cannot be given back, so compression must not wait until memory runs out. */
  get mayCompress(): boolean {
    return !this.parts && this.records.top * this.shape.stateWords >= this.compressionDue;
  }

  /** Compresses the records if that pays. */
  *compress(): Work {
    const { stateWords, successorWords } = this.shape;
    this.compressionDue = RECONSIDER_GROWTH * this.records.top * stateWords;
    if (!mayPay(stateWords) || !pays(this.set.records, this.filled)) return;
    const spaced = new Int32Array(this.set.piece * successorWords);
    const convert = (states: Int32Array, count: number, stride: number): Int32Array => {
      for (let index = 0; index < count; index++) copyWords(states, index * stride, spaced, index * successorWords, stateWords);
      return spaced;
    };
    yield* this.migrate({ stateWords, successorWords, batch: this.set.piece, convert }, true);
  }

  /** Only an exact store can do this. */
  *migrate(migration: Migration, compressed: boolean = this.parts !== undefined): Work {
    const { records, options, filled, set: before } = this;
    const { stateWords, successorWords } = migration;
    const { partWords, offsets } = cutOf(stateWords);
    const isCut = compressed && mayPay(stateWords);
    this.shape = { stateWords, successorWords };
    const tasks = yield* records.reshape(isCut ? { stateWords: offsets.length, successorWords: offsets.length } : this.shape);
    const partShape = { stateWords: partWords, successorWords };
    this.parts = isCut
      ? new StateTable(options.arena(`parts ${this.partsTurn++ % 2}`), EXACT_TABLE, options.threads, partShape)
      : undefined;
    yield* this.resize(yield* this.roomForParts());
    this.migrating = true;
    yield* this.rewrite(before, filled, migration);
    yield* this.resize(tasks);
    this.migrating = false;
  }

  private *rewrite(before: StateSet, filled: readonly Range[], { batch, convert }: Migration): Work {
    const { firstRecord, recordWords } = this.records.shared;
    const step = Math.min(batch, this.set.piece);
    const states = new Int32Array(step * before.readWords);
    // Records that move up go from the last down, so that none overwrites one that is still to move.
    const descends = recordWords > before.shared.records.recordWords || firstRecord > before.shared.records.firstRecord;
    for (const [from, to] of descends ? filled.toReversed() : filled) {
      for (let done = 0; done < to - from; done += step) {
        const count = Math.min(step, to - from - done);
        const first = descends ? to - done - count : from + done;
        before.read(first, count, states, 0);
        const vectors = convert(states, count, before.readWords);
        while (!this.set.write(vectors, 0, count, firstRecord + first * recordWords, recordWords))
          yield* this.resize(yield* this.roomForParts());
        yield;
      }
    }
  }
}
