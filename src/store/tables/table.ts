import type { Module } from "../../wasm/module.js";
import type { TableExports, TableShape } from "./batch-code.js";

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

export interface TableSize {
  /** As the table's code counts it. */
  readonly size: number;
  readonly words: number;
  /** How many states it takes before it must grow. */
  readonly states: number;
  /** It starts with this many equal segments. When a lossy table grows, each is rebuilt from the start of its new place. */
  readonly segments: number;
  readonly segmentWords: number;
}

/** One way to tell a new state from an old one. */
export interface TableKind {
  readonly name: StoreKind;
  compile(shape: TableShape): Module<TableExports>;
  /** A size for more than `states`, if the table's words and `wordsPerState` for each state fit in `room`. */
  sizeFor(states: number, wordsPerState: number, room: number): TableSize | undefined;
  estimate(stored: number): Estimate | undefined;
}

export function estimateOf(expectedOmissions: number): Estimate {
  return { omissionProbability: -Math.expm1(-expectedOmissions), expectedOmissions };
}
