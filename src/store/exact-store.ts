import { allocator } from "../engine/addresses.js";
import { MAX_SUCCESSORS, type SuccessorShape } from "../engine/kernel.js";
import { LimitReached } from "../engine/limit.js";
import { type Exports, growTo, instantiate } from "../engine/wasm/module.js";
import { buildTableCode, recordBytes } from "./table-code.js";

const FIRST_ENTRIES = 2 ** 14;
/** Up to here the table grows fourfold, as the memory hardly matters and every growth rehashes. */
const SMALL_ENTRIES = 2 ** 22;
const MAX_LOAD = 0.8125;
const REENTER_BATCH = 512;
const ADDRESS_SPACE = 2 ** 32 - 2 ** 16;
const WIDENING_BYTES = 2 ** 16;

/** Rewrites `count` states, each given with the distance to the next. */
export type Convert = (source: number, sourceStride: number, target: number, targetStride: number, count: number) => void;

/**
 * The visited states, whole. Records are appended to an arena and never move while their width stays, and a one-word
 * entry publishes each, so that threads can share both. The table lies after the arena, which takes over its pages when it grows.
 */
export class ExactStore {
  size = 0;
  words: Int32Array;
  readonly results: number;
  readonly arena: number;
  private code: Exports;
  private entries = FIRST_ENTRIES;
  private table = 0;
  private capacity = 0;
  private readonly places: number;
  private readonly sink: number;

  constructor(
    private readonly memory: WebAssembly.Memory,
    start: number,
    private shape: SuccessorShape,
    /** The bytes that it may use. */
    private readonly allowance: () => number,
  ) {
    const take = allocator(start);
    this.sink = take(4);
    this.places = take(4 * MAX_SUCCESSORS);
    this.results = take(4 * MAX_SUCCESSORS);
    this.arena = take(0);
    growTo(memory, this.arena);
    this.words = new Int32Array(memory.buffer);
    this.code = this.compile();
  }

  get recordBytes(): number {
    return recordBytes(this.shape.stateWords);
  }

  get memoryBytes(): number {
    return this.size * this.recordBytes + 4 * this.entries;
  }

  addressOf(state: number): number {
    return this.arena + state * this.recordBytes;
  }

  parentOf(state: number): number {
    return this.words[this.addressOf(state) / 4 + this.shape.parentWord];
  }

  private compile(): Exports {
    const { stateWords, words } = this.shape;
    return instantiate(
      buildTableCode({
        stateWords,
        successorWords: words,
        arena: this.arena,
        results: this.results,
        places: this.places,
        sink: this.sink,
      }),
      this.memory,
    );
  }

  /** Sizes the arena and an empty table for at least `states` records of this many bytes. */
  private reserve(states: number, bytes: number): void {
    let { entries } = this;
    while (entries * MAX_LOAD < states) entries *= entries < SMALL_ENTRIES ? 4 : 2;
    const room = Math.min(this.allowance(), ADDRESS_SPACE - this.arena) - 4 * entries - 64;
    const capacity = Math.min(entries * MAX_LOAD, Math.floor(room / bytes));
    if (capacity < states) throw new LimitReached("out of memory");
    const table = this.arena + Math.ceil((capacity * bytes) / 64) * 64;
    const end = table + 4 * entries;

    try {
      growTo(this.memory, end);
    } catch (error) {
      throw new LimitReached("out of memory", { cause: error });
    }
    this.words = new Int32Array(this.memory.buffer);
    // Fresh pages are zero already, but reading one before writing to it would cost two page faults.
    this.code.clear(table, 4 * entries);
    this.entries = entries;
    this.capacity = capacity;
    this.table = table;
  }

  private reenterAll(): void {
    for (let first = 0; first < this.size; first += REENTER_BATCH) {
      this.code.reenter(this.table, this.entries - 1, first, Math.min(REENTER_BATCH, this.size - first));
    }
  }

  /** Stores those that are new, and leaves the number of each at `results`. */
  insert(successors: number, count: number): void {
    if (this.size + count > this.capacity) {
      this.reserve(this.size + count, this.recordBytes);
      this.reenterAll();
    }
    this.size = this.code.insert(this.table, this.entries - 1, successors, count, this.size);
  }

  /** Gives every state a new layout, keeping its number. `staging` is free space for a few records. */
  reshape(shape: SuccessorShape, convert: Convert, staging: number): void {
    const [before, after] = [this.recordBytes, recordBytes(shape.stateWords)];
    this.reserve(this.size, Math.max(before, after));
    const { words } = this;
    const step = Math.ceil(WIDENING_BYTES / Math.max(before, after));
    const chunks = Math.ceil(this.size / step);
    for (let chunk = 0; chunk < chunks; chunk++) {
      // Records that widen are moved from the last down, so that none overwrites one that is still to move.
      const first = (after > before ? chunks - 1 - chunk : chunk) * step;
      const count = Math.min(step, this.size - first);
      const [source, target] = [this.arena + first * before, this.arena + first * after];
      words.copyWithin(staging / 4, source / 4, (source + count * before) / 4);
      convert(staging, before, target, after, count);
      for (let done = 1; done <= count; done++) words[(target + done * after) / 4 - 1] = words[(staging + done * before) / 4 - 1];
    }
    this.shape = shape;
    this.code = this.compile();
    this.reenterAll();
  }
}
