// The deterministic automaton that accepts as soon as the formula can no longer fail:
// Kupferman and Vardi, "Model checking of safety properties" (2001).

import { type Automaton, addEdge, type Edges, explore } from "./automaton.js";
import { type BddManager, TRUE } from "./labels.js";
import { hasAcceptingCycle, trim } from "./trim.js";

/**
 * Given trimmed automata for a formula and its negation, returns an automaton for the formula that accepts only in
 * a universal state and reaches it at the first possible letter; or nothing, if the negation is no safety property.
 */
export function goodPrefixAutomaton(automaton: Automaton, negation: Automaton, labels: BddManager): Automaton | undefined {
  if (acceptsWhileUndecided(automaton, negation, labels)) return undefined;
  const promise = labels.newVariable("promise");

  /** `alive` has a bit for each state in which the negation may be. */
  function edgesOf(alive: bigint): Edges<bigint> {
    let edges: Edges<bigint> = new Map([[0n, alive === 0n ? TRUE : labels.of(promise)]]);
    negation.states.forEach((successors, state) => {
      labels.workLimit.spend(1);
      if (((alive >> BigInt(state)) & 1n) === 0n) return;
      for (const [target, label] of successors) {
        const guard = labels.guardOf(label);
        const split: Edges<bigint> = new Map();
        for (const [targets, letters] of edges) {
          addEdge(split, targets | (1n << BigInt(target)), labels.and(letters, guard), labels);
          addEdge(split, targets, labels.without(letters, guard), labels);
        }
        edges = split;
      }
    });
    return edges;
  }
  return trim({ states: explore(1n, edgesOf, labels).states, promises: [promise] }, labels);
}

/** Whether some accepted word has only prefixes that the negation could still complete. */
function acceptsWhileUndecided(automaton: Automaton, negation: Automaton, labels: BddManager): boolean {
  const width = negation.states.length;
  function edgesOf(pair: number): Edges {
    const edges: Edges = new Map();
    for (const [target, label] of automaton.states[Math.floor(pair / width)]) {
      for (const [otherTarget, otherLabel] of negation.states[pair % width]) {
        addEdge(edges, target * width + otherTarget, labels.and(label, labels.guardOf(otherLabel)), labels);
      }
    }
    return edges;
  }
  return hasAcceptingCycle({ states: explore(0, edgesOf, labels).states, promises: automaton.promises }, labels);
}
