/** What is wanted of one search. */
export interface SearchGoal {
  /** How many distinct violations to collect. One by default. */
  readonly maxErrors?: number;
  /** Whether violations of one statement are distinct if their states differ. */
  readonly everyState?: boolean;
  /** Whether to take the paths in the order of pan's depth-first search, and not the shortest. */
  readonly inModelOrder?: boolean;
  /** Whether to go on, however long it takes, until the counterexample is a shortest one. */
  readonly shortest?: boolean;
  /** Whether to stop at the first accepting cycle, and report only `hasCycle`. */
  readonly skipsCycleTrail?: boolean;
  /** The most macro steps from the initial state. It needs `shortest`, so that no reduction puts a state deeper. */
  readonly maxDepth?: number;
  /** The search stops soon after it has stored this many. */
  readonly maxStates?: number;
  /** Whether to go on after errors and report none. */
  readonly counts?: boolean;
  /** Whether the caller needs the `graph`, with every single state. */
  readonly readsStates?: boolean;
}
