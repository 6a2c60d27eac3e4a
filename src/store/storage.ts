import { buffersOf, type Kernel } from "../promela/codegen/kernel.js";

import type { System } from "../promela/codegen/system.js";
import { copyWords } from "../promela/codegen/words.js";
import type { Labels } from "./labels.js";
import { FOR_PARTS, Lane, type LaneSetup } from "./lane.js";
import { cutOf, mayPay, pays } from "./parts.js";
import { filledRanges, type Space } from "./space.js";
import { type Chores, StateStore, type StoreOptions } from "./state-store.js";
import { exactTable } from "./tables/kinds.js";

/** If compression does not pay, it is considered again when the records take this many times as much. */
const RECONSIDER_GROWTH = 4;
const PIECES_PER_YIELD = 256;
const CHORES_PER_YIELD = 32;

export interface StorageOptions extends StoreOptions {
  /** Another salt makes a lossy table lose other states. */
  readonly salt: number;
  /** Without it, nothing is compressed. Two spaces take turns to hold the parts. */
  readonly compression?: { readonly fromWords: number; spaceFor(turn: number): Space };
}

/** Rewrites `count` states from one byte address of the kernel's memory to another, each with the distance to the next. */
export type Convert = (source: number, sourceStride: number, target: number, targetStride: number, count: number) => void;

/** The stores behind one graph, and the main thread's lane into them. It changes the form of the records, never their numbers. */
export class Storage {
  readonly records: StateStore;
  lane: Lane;
  private parts?: StateStore;
  private partsTurn = 0;
  private compressionDue: number;
  /** Until a reshaping has ended, the graph reads the records in their old form. It stays so if the search stops then. */
  private spoiled = false;

  constructor(
    private readonly options: StorageOptions,
    private readonly context: { system: System; cycles: boolean; labels: Labels; memory: WebAssembly.Memory },
    private kernel: Kernel,
  ) {
    const { stateWords, words } = kernel.shape;
    const allowance = (): number => options.allowance() - (this.parts?.memoryBytes ?? 0);
    this.records = new StateStore({ ...options, allowance }, context.cycles, { stateWords, successorWords: words });
    this.compressionDue = options.compression?.fromWords ?? Number.POSITIVE_INFINITY;
    this.lane = this.newLane();
  }

  get memoryBytes(): number {
    return this.records.memoryBytes + (this.parts?.memoryBytes ?? 0);
  }

  /** The ranges of numbers that have states. */
  get filled(): [from: number, to: number][] {
    return this.spoiled ? [] : filledRanges(this.records.space, 0, this.records.top);
  }

  private newLane(): Lane {
    const { kernel, records, parts, options } = this;
    const { system, cycles, memory, labels } = this.context;
    const setup: LaneSetup = {
      kernel: kernel.module,
      buffers: buffersOf(system),
      shape: kernel.shape,
      cycles,
      salt: options.salt,
      store: records.setup,
      parts: parts && { ...cutOf(kernel.shape.stateWords), store: parts.setup },
    };
    return new Lane(setup, 0, memory, labels);
  }

  private roomForParts(): Chores[] {
    return this.parts?.isFull ? this.parts.makeRoom().map(({ chore, items }) => ({ chore: chore + FOR_PARTS, items })) : [];
  }

  /** After a lane has run out of room. No lane may be at work. */
  makeRoom(widening = false): Chores[] {
    return [...this.roomForParts(), ...(this.parts && !this.records.isFull ? [] : this.records.makeRoom({ widening }))];
  }

  doChores(list: readonly Chores[]): void {
    for (const { chore, items } of list) for (let item = 0; item < items; item++) this.lane.doChore(chore, item);
  }

  /** The pages of the uncompressed records cannot be given back, so this must not wait until memory runs out. */
  get mayCompress(): boolean {
    return !this.parts && this.records.top * this.records.setup.recordWords >= this.compressionDue;
  }

  /** Compresses the records if that pays. */
  *compress(): Generator<void> {
    const { records, kernel, lane } = this;
    this.compressionDue = RECONSIDER_GROWTH * records.top * records.setup.recordWords;
    if (mayPay(kernel.shape.stateWords) && pays(lane.records, this.filled)) yield* this.reshape(kernel, undefined, true);
  }

  /** Without `convert` the layout must be the same. It yields often. */
  *reshape(kernel: Kernel, convert: Convert | undefined, compressed: boolean = this.parts !== undefined): Generator<void> {
    const { records, options, lane: before } = this;
    const { stateWords, words } = kernel.shape;
    const { partWords, offsets } = cutOf(stateWords);
    const space = compressed && mayPay(stateWords) ? options.compression?.spaceFor(this.partsTurn++ % 2) : undefined;
    const chores = records.reshape(
      space ? { stateWords: offsets.length, successorWords: offsets.length } : { stateWords, successorWords: words },
    );
    const table = space && exactTable(space.memory.buffer.byteLength / 4);
    const allowance = (): number => options.allowance() - records.memoryBytes;
    this.parts =
      space &&
      table &&
      new StateStore({ ...options, space, table, allowance }, false, { stateWords: partWords, successorWords: words });
    this.kernel = kernel;
    this.lane = this.newLane();
    this.lane.fresh.push(...before.fresh);
    const { filled } = this;
    this.spoiled = true;
    yield* this.rewriteRecords(before, filled, convert);
    for (const { chore, items } of chores) {
      for (let item = 0; item < items; item++) {
        this.lane.doChore(chore, item);
        if (item % CHORES_PER_YIELD === CHORES_PER_YIELD - 1) yield;
      }
    }
    this.spoiled = false;
  }

  private *rewriteRecords(before: Lane, filled: readonly [number, number][], convert: Convert | undefined): Generator<void> {
    const { lane } = this;
    const { buffers, shape, store } = lane.setup;
    const step = Math.min(before.maxSources, lane.maxPacked);
    const pieces = filled.flatMap(([from, to]) =>
      Array.from({ length: Math.ceil((to - from) / step) }, (_, index) => [
        from + index * step,
        Math.min(step, to - from - index * step),
      ]),
    );
    let done = 0;
    // Records that widen are moved from the last down, so that none overwrites one that is still to move.
    for (const [first, count] of store.recordWords > before.setup.store.recordWords ? pieces.reverse() : pieces) {
      if (++done % PIECES_PER_YIELD === 0) yield;
      before.fetch(0, first, count);
      if (convert) convert(buffers.sources, 4 * before.sourceWords, buffers.successors, 4 * shape.words, count);
      for (let index = 0; !convert && index < count; index++) {
        copyWords(
          lane.own,
          buffers.sources / 4 + index * shape.stateWords,
          lane.own,
          buffers.successors / 4 + index * shape.words,
          shape.stateWords,
        );
      }
      while (!lane.pack(0, count, lane.records.recordOf(first), store.recordWords)) this.doChores(this.roomForParts());
    }
  }
}
