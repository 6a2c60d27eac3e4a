export interface Edge {
  readonly target: number;
  readonly label: number;
}

/** A path from the initial state. It ends at a state with a violation, or where `cycle` starts and ends. */
export interface Counterexample {
  readonly stem: readonly number[];
  readonly cycle?: readonly Edge[];
}

/** A search that can be run a little at a time. */
export interface Explorer {
  readonly finished: boolean;
  readonly found?: Counterexample;
  /** The longest path that it has followed. */
  readonly depth: number;
  /** What it holds besides the graph. */
  readonly memoryBytes: number;
  /** Expands about this many states. */
  advance(states: number): void;
}

export interface MainExplorer extends Explorer {
  /** The share of the stored states that still wait to be expanded. It stays high while the graph is exploding. */
  readonly frontier: number;
  /** If its graph counts a state more than once. */
  readonly states?: number;
  /** Ends any work that is going on beside the caller's. */
  stop?(): void;
}
