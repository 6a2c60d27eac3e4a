import type { TableShape } from "./batch-code.js";

export type StoreKind = "exact" | "compact" | "bitstate";

/** How likely a lossy search is to have missed something. How much it missed cannot be known. */
export interface Estimate {
  /** That at least one state was taken for another. */
  readonly omissionProbability: number;
  /** How many were. The states that only those lead to are not counted, and may be most of the graph. */
  readonly expectedOmissions: number;
  /** For bitstate: the table's bits per stored state, its size, and the bits that each state sets. */
  readonly hashFactor?: number;
  readonly tableBits?: number;
  readonly hashes?: number;
}

/** Where a table lies, in words, and how many states it takes before it must grow. */
export interface Placement {
  readonly start: number;
  /** As its code counts it. */
  readonly size: number;
  readonly words: number;
  readonly states: number;
}

/** One way to tell a new state from an old one. The table lies at the top of its memory, and the records grow towards it. */
export interface Table {
  readonly kind: StoreKind;
  compile(shape: TableShape): WebAssembly.Module;
  /** A placement for more than `states`, if the table's words and `wordsPerState` for each state fit in `room`. */
  place(states: number, wordsPerState: number, room: number): Placement | undefined;
  estimate(stored: number): Estimate | undefined;
}

export function estimateOf(expectedOmissions: number): Estimate {
  return { omissionProbability: -Math.expm1(-expectedOmissions), expectedOmissions };
}
