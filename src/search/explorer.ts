import type { Work } from "../budget/work.js";

export interface Edge {
  readonly target: number;
  readonly label: number;
  /** If the layout has `permutedProcesses`: for each process of the target, which it was in the source. */
  readonly formerPids?: readonly number[];
}

/** A path from an initial state. It ends at a state with a violation, or where `cycle` starts and ends. */
export interface Counterexample {
  readonly stem: readonly number[];
  readonly cycle?: readonly Edge[];
}

/** One order of search through one graph. */
export interface Explorer {
  /** The longest path that it has followed. */
  readonly depth: number;
  /** What it holds besides the graph. */
  readonly memoryBytes: number;
  /** The share of the stored states that still wait to be expanded. It stays high while the graph is exploding. */
  readonly frontier?: number;
  /** The number of distinct states, if its graph counts a state more than once. */
  readonly states?: number;
  /** The number of edges, if its graph does not see them. */
  readonly transitions?: number;
  /** For a search by levels: the sizes of the last two that it has found in full. */
  readonly levels?: readonly [former: number, latest: number];
  run(): Work<Counterexample | undefined>;
}
