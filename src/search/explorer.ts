import type { StateGraph } from "../store/graph.js";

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

export function stemOf(graph: StateGraph, state: number): number[] {
  const stem = [state];
  for (let at = state; at !== 0; stem.push(at)) at = graph.parentOf(at);
  return stem.reverse();
}
