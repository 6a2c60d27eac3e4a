import { type BddManager, FALSE, type Label, TRUE, type Variable } from "./labels.js";

/** The label of the edge to each target. No label is false. */
export type Edges<Target = number> = Map<Target, Label>;

/**
 * A generalised Büchi automaton that starts at state 0. A run accepts if, for each promise,
 * infinitely many of its edges can be taken without making that promise.
 */
export interface Automaton {
  readonly states: readonly Edges[];
  readonly promises: readonly Variable[];
}

/** What keeping a state and an edge cost, in steps. */
const STATE_COST = 100;
const EDGE_COST = 20;

export function addEdge<Target>(edges: Edges<Target>, target: Target, label: Label, labels: BddManager): void {
  if (label !== FALSE) edges.set(target, labels.or(edges.get(target) ?? FALSE, label));
}

/** Numbers what is reachable from `start`, breadth first. `keys` tells what each number stands for. */
export function explore<Key extends number | bigint>(
  start: Key,
  edgesOf: (key: Key) => Edges<Key>,
  labels: BddManager,
): { states: Edges[]; keys: Key[] } {
  const keys = [start];
  const numbers = new Map([[start, 0]]);
  const states: Edges[] = [];
  for (const key of keys) {
    const edges: Edges = new Map();
    for (const [target, label] of edgesOf(key)) {
      const number = numbers.get(target) ?? keys.push(target) - 1;
      numbers.set(target, number);
      edges.set(number, label);
    }
    labels.workLimit.spend(STATE_COST + EDGE_COST * edges.size);
    states.push(edges);
  }
  return { states, keys };
}

export function edgeCount(automaton: Automaton): number {
  return automaton.states.reduce((count, edges) => count + edges.size, 0);
}

/** Whether the state loops on every letter without a promise. */
export function isUniversal(automaton: Automaton, state: number): boolean {
  return automaton.states[state].get(state) === TRUE;
}

export function isDeterministic(automaton: Automaton, labels: BddManager): boolean {
  return automaton.states.every((edges) => {
    let taken = FALSE;
    for (const label of edges.values()) {
      const guard = labels.guardOf(label);
      if (labels.and(taken, guard) !== FALSE) return false;
      taken = labels.or(taken, guard);
    }
    return true;
  });
}
