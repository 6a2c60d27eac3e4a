// What the main thread and the workers share to divide a job. The items of a job are independent of each other.
import type { LaneSetup } from "../store/lane.js";
import { MAX_THREADS } from "../store/space.js";
import type { EdgeTable } from "./edge-table.js";

/** After the values of `Chore`, for the records and for the parts. */
export const Job = { expand: 4, cycles: 5 } as const;

/** What a hand reports about a range of states. */
export const Report = { fresh: 0, unfinished: 1, full: 2, trapped: 3, cycle: 4 } as const;
export const REPORT_WORDS = 4;
/** A cache line for each block: its next item, and its end. */
export const BLOCK_WORDS = 16;
export const MAX_ITEMS = 2 ** 14;
export const MAX_REPORTS = 2 ** 20;

/** Those that change during a job have a cache line each. */
export const Signal = {
  /** Workers sleep until it changes. */
  epoch: 0,
  /** Whether workers may join the job. */
  open: 1,
  job: 2,
  blocks: 3,
  /** Of the latest `Briefing`. */
  version: 4,
  /** Tells every hand to give back what it has not done. */
  halt: 5,
  /** One of `Trouble`. */
  trouble: 6,

  reports: 32,
  /** How many workers are in the job. */
  active: 48,
} as const;

export const Trouble = { none: 0, outOfMemory: 1, failure: 2 } as const;

export interface Board {
  readonly signals: Int32Array;
  /** For `Job.expand`, a range of states for each item. */
  readonly ranges: Int32Array;
  /**
   * The items come in a block for each thread, which takes from the others' only when its own is done. Neighbouring states
   * have successors in common, so this keeps the cache lines that a thread writes away from the other cores.
   */
  readonly blocks: Int32Array;
  /** Each is a kind of `Report`, a range, and the lane that it comes from. */
  readonly reports: Int32Array;
  /** By lane: whether its worker ever got going. */
  readonly serving: Int32Array;
}

export function newBoard(): Board {
  const shared = (words: number): Int32Array => new Int32Array(new SharedArrayBuffer(4 * words));
  return {
    signals: shared(64),
    ranges: shared(2 * MAX_ITEMS),
    blocks: shared(BLOCK_WORDS * MAX_THREADS),
    serving: shared(MAX_THREADS),
    reports: shared(REPORT_WORDS * MAX_REPORTS),
  };
}

/** The message that sets a worker up, sent again whenever the kernel or the check changes. */
export interface Briefing {
  readonly version: number;
  readonly board: Board;
  readonly setup: LaneSetup;
  readonly lane: number;
  readonly memory: WebAssembly.Memory;
  readonly edges?: EdgeTable;
}
