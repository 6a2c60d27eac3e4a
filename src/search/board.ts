// What the main thread and the workers share to divide a job. The items of a job are independent of each other.
import type { LaneSetup } from "../store/lane.js";
import type { EdgeTable } from "./edge-table.js";

/** After the values of `Chore`, for the records and for the parts. */
export const Job = { expand: 4, cycles: 5 } as const;

/** What a hand reports about a range of states. */
export const Report = { fresh: 0, unfinished: 1, full: 2, trapped: 3, cycle: 4 } as const;
export const REPORT_WORDS = 3;
export const MAX_ITEMS = 2 ** 14;
export const MAX_REPORTS = 2 ** 20;

/** Those that change during a job have a cache line each. */
export const Signal = {
  /** Workers sleep until it changes. */
  epoch: 0,
  /** Whether workers may join the job. */
  open: 1,
  job: 2,
  items: 3,
  /** Of the latest `Briefing`. */
  version: 4,
  /** Tells every hand to give back what it has not done. */
  halt: 5,
  /** One of `Trouble`. */
  trouble: 6,
  cursor: 16,
  reports: 32,
  /** How many workers are in the job. */
  active: 48,
} as const;

export const Trouble = { none: 0, outOfMemory: 1, failure: 2 } as const;

export interface Board {
  readonly signals: Int32Array;
  /** For `Job.expand`, a range of states for each item. */
  readonly ranges: Int32Array;
  readonly reports: Int32Array;
}

export function newBoard(): Board {
  const shared = (words: number): Int32Array => new Int32Array(new SharedArrayBuffer(4 * words));
  return { signals: shared(64), ranges: shared(2 * MAX_ITEMS), reports: shared(REPORT_WORDS * MAX_REPORTS) };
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
