// The figures of one search.

export interface Statistics {
  /** States stored. */
  readonly states: number;
  /** Edges that led to a state already stored. */
  readonly matched: number;
  /** Edges explored. */
  readonly transitions: number;
  readonly depth: number;
  /** What one state takes, packed. */
  readonly stateBytes: number;
  /** What the states and the search take. */
  readonly memoryBytes: number;
  readonly seconds: number;
  /** Only in the progress of random runs, whose steps are the `transitions`. */
  readonly runs?: number;
  /** The symbolic engine stores no single state, so it has no `matched`, `transitions`, `depth` or `stateBytes`, and gives 0 for them. */
  readonly engine?: "symbolic";
  /** Those of the symbolic engine's diagrams. */
  readonly nodes?: number;
  /** The number of states in decimal, if `states` is too large to be exact. */
  readonly exactStates?: string;
  /** How far the symbolic engine has got beside an explicit search that has not finished. */
  readonly symbolic?: Statistics;
  /** Whether the states are in sorted runs, where each takes far less than `stateBytes`. */
  readonly compressed?: boolean;
  /** Only from a search that has stopped short without a work folder: whether one would have served it. */
  readonly suitsWork?: boolean;
  /** If a work folder keeps the search: how many of the states it had already. */
  readonly resumedStates?: number;
  /** Only from a breadth-first search that has stopped short: the sizes of the last level that it found in full, and of the one before. */
  readonly frontier?: { readonly states: number; readonly formerStates: number };
}

export const NO_STATISTICS: Statistics = {
  states: 0,
  matched: 0,
  transitions: 0,
  depth: 0,
  stateBytes: 0,
  memoryBytes: 0,
  seconds: 0,
};
