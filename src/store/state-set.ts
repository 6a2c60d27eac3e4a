// One thread's access to a store: state vectors in, numbers out.
import { copyWords, sameWords } from "../lts/vectors.js";
import { type Cut, join, split } from "./parts.js";
import { type SharedTable, TableHandle, Tally } from "./table-handle.js";
import { PIECE, Scratch } from "./tables/batch-code.js";

/** Added to a `ResizeTask` for the table of parts. */
export const FOR_PARTS = 2;

/** Plain data that can be sent to a thread. */
export interface SharedStore {
  readonly stateWords: number;
  /** The distance between the vectors of a batch. */
  readonly successorWords: number;
  /** Another salt makes a lossy table lose other states. */
  readonly salt: number;
  readonly records: SharedTable;
  /** If the records are compressed. */
  readonly parts?: { readonly cut: Cut; readonly table: SharedTable };
}

export class StateSet {
  readonly records: TableHandle;
  readonly lossy: boolean;
  /** The distance between the states that `read` writes. */
  readonly readWords: number;
  /** The most vectors that `insert`, `append` and `write` take at once. */
  readonly piece: number;
  private readonly parts?: TableHandle;

  constructor(
    readonly shared: SharedStore,
    thread: number,
  ) {
    const { records, parts, stateWords, successorWords } = shared;
    this.records = new TableHandle(records, thread);
    this.parts = parts && new TableHandle(parts.table, thread);
    this.lossy = records.kind !== "exact";
    this.readWords = parts ? stateWords : records.recordWords;
    this.piece = Math.min(PIECE, Math.floor(((parts?.table ?? records).scratchWords - Scratch.successors) / successorWords));
  }

  /** Writes out the `count` states from number `first` on. */
  read(first: number, count: number, target: Int32Array, at: number): void {
    const { records, parts, shared } = this;
    if (parts && shared.parts) join(parts, shared.parts.cut, records.words, records.recordOf(first), count, target, at);
    else copyWords(records.words, records.recordOf(first), target, at, count * this.readWords);
  }

  /** Writes some vectors as records at a word of the store, `stride` apart unless they are compressed. Returns whether there was room. */
  write(vectors: Int32Array, first: number, count: number, target: number, stride: number): boolean {
    const { records, parts, shared } = this;
    const { successorWords, stateWords } = shared;
    const source = first * successorWords;
    if (parts && shared.parts) {
      copyWords(vectors, source, parts.words, parts.successors, count * successorWords);
      return split(parts, shared.parts.cut, count, successorWords, records.words, target);
    }
    if (stride === successorWords) copyWords(vectors, source, records.words, target, count * stride);
    else {
      for (let index = 0; index < count; index++)
        copyWords(vectors, source + index * successorWords, records.words, target + index * stride, stateWords);
    }
    return true;
  }

  /**
   * Stores the new ones among some vectors, for which `records` must have room. The numbers of all, if wanted, go to `records.results`.
   * A lossy store needs their parents at `records.parents`, and cannot number those that are not new.
   * Returns false if it had no room for their parts.
   */
  insert(vectors: Int32Array, first: number, count: number, wantsNumbers: boolean): boolean {
    const { records, shared } = this;
    if (!this.write(vectors, first, count, records.successors, shared.successorWords)) return false;
    records.next = records.lookUp(wantsNumbers || this.lossy ? count : records.dropRecent(count), 0, shared.salt);
    return true;
  }

  /** Like `insert`, but it gives every vector a new number, and leaves the table alone. */
  append(vectors: Int32Array, first: number, count: number): boolean {
    const { records } = this;
    this.write(vectors, first, count, records.recordOf(records.next), this.readWords);
    const { words, results, parents } = records;
    for (let index = 0; index < count; index++) {
      words[records.recordOf(records.next) + this.shared.stateWords] = words[parents + index];
      words[results + index] = records.next++;
    }
    return true;
  }

  /** Enters an appended state into a lossy table, under one of several names. Returns whether it was new, or nothing without room. */
  visit(state: number, name: number): boolean | undefined {
    const { records } = this;
    if (records.room() === 0) return undefined;
    this.read(state, 1, records.words, records.successors);
    return records.lookUp(1, 0, this.shared.salt + name) > records.next;
  }

  /** Whether two appended states are the same. */
  equal(first: number, second: number): boolean {
    const { records } = this;
    return sameWords(records.words, records.recordOf(first), records.words, records.recordOf(second), this.shared.stateWords);
  }

  /** Only a lossy store knows it. */
  parentOf(state: number): number {
    return this.records.words[this.records.recordOf(state) + this.shared.stateWords];
  }

  countTransitions(count: number): void {
    this.records.tally[Tally.transitions] += count;
  }

  resize(task: number, item: number): void {
    if (task < FOR_PARTS) this.records.resize(task, item);
    else this.parts?.resize(task - FOR_PARTS, item);
  }
}
