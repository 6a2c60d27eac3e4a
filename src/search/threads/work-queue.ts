// What the main thread and the workers share to divide a job. The items of a job are independent of each other.
import type { SharedStore } from "../../store/state-set.js";

export const MAX_THREADS = 256;
/** Enough that taking an item costs nothing beside doing it. */
export const ITEM_STATES = 512;
export const ROOTS_PER_ITEM = 4096;
export const MAX_ITEMS = 2 ** 14;
export const MAX_REPORTS = 2 ** 17;
export const REPORT_WORDS = 6;
/** A cache line for each block: its next item, and its end. */
export const BLOCK_WORDS = 16;

/** These come after the values of `ResizeTask`, for the records and for the parts. */
export const Job = { expand: 4, cycles: 5 } as const;

/** What a thread reports about a range of states. */
export const Report = { discovered: 0, unfinished: 1, full: 2, slow: 3, cycle: 4 } as const;

/** Those that change during a job have a cache line each. */
export const Signal = {
  /** Workers sleep until it changes. */
  epoch: 0,
  /** Whether workers may join the job. */
  open: 1,
  job: 2,
  blocks: 3,
  /** The version of the latest `WorkerConfiguration`. */
  version: 4,
  /** One of `Halt`. */
  halt: 5,
  failed: 6,
  /** What each thread may allocate during the job, in KiB. */
  allowance: 7,

  reports: 32,
  /** How many workers are in the job. */
  active: 48,
} as const;

/** Tells every thread to give back what it has not done: after its batch, or even in the middle of a step. */
export const Halt = { no: 0, soon: 1, now: 2 } as const;

/** Falling asleep and being woken takes about as long as this many looks at a signal. */
const SPINS = 8000;

/** Waits until a signal no longer has this value, or for so long. A short wait is over before the thread has gone to sleep. */
export function waitWhile(signals: Int32Array, signal: number, value: number, milliseconds?: number): void {
  for (let spin = 0; spin < SPINS; spin++) if (Atomics.load(signals, signal) !== value) return;
  Atomics.wait(signals, signal, value, milliseconds);
}

export interface WorkQueue {
  readonly signals: Int32Array;
  /** For `Job.expand`, a range of states for each item. */
  readonly ranges: Int32Array;
  /**
   * The items come in a block for each thread, which takes from the others only when its own is done. Neighbouring states
   * have successors in common, so this keeps the cache lines that a thread writes away from the other cores.
   */
  readonly blocks: Int32Array;
  /** Each is the thread that it comes from, a kind of `Report`, a range, and for new states the range of their sources. */
  readonly reports: Int32Array;
  /** By thread: whether its worker has started. */
  readonly serving: Int32Array;
}

export function newWorkQueue(): WorkQueue {
  const shared = (words: number): Int32Array => new Int32Array(new SharedArrayBuffer(4 * words));
  return {
    signals: shared(64),
    ranges: shared(2 * MAX_ITEMS),
    blocks: shared(BLOCK_WORDS * MAX_THREADS),
    serving: shared(MAX_THREADS),
    reports: shared(REPORT_WORDS * MAX_REPORTS),
  };
}

/** The message that sets a worker up. It is sent again whenever the graph changes or its memory grows. */
export interface WorkerConfiguration {
  readonly version: number;
  readonly thread: number;
  readonly queue: WorkQueue;
  /** From `SlowPath.forWorker`. */
  readonly nextState: unknown;
  readonly store: SharedStore;
  readonly regions: Uint8Array;
  readonly edges?: {
    readonly starts: SentArray;
    readonly pool: SentArray;
    readonly safe: Uint8Array;
    readonly top: Int32Array;
    readonly stride: number;
  };
}

/** V8 sends the size of a typed array in 32 bits, so one of 4 GiB or more would arrive cut short. */
export type SentArray = readonly [buffer: ArrayBufferLike, length: number];
