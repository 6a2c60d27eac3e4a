// A graph of a Promela check, read in the model's own terms.

import type { Work } from "../budget/work.js";
import type { Failure } from "../promela/interpreter/macro-step.js";
import { retrace } from "../promela/interpreter/retrace.js";
import type { Fault, State } from "../promela/interpreter/stepper.js";
import type { Run } from "../promela/interpreter/trail.js";
import type { Condition } from "../promela/model/model.js";
import type { PromelaSystem } from "../promela/next-state/promela-system.js";
import type { Counterexample, Edge } from "../search/explorer.js";
import type { StateGraph } from "../search/state-graph.js";

/** Either the values in the states from `first` on, which last until the next reading, or the fault in that state. */
export type Reading = { readonly first: number } & ({ readonly values: Uint8Array } | { readonly fault: Fault });

export type ModelGraph = StateGraph<Failure> & { readonly system: PromelaSystem };

export function stateOf(graph: ModelGraph, state: number): State {
  return graph.system.stateOf(graph.layout, graph.vectorOf(state));
}

export function processCountOf(graph: ModelGraph, state: number): number {
  return graph.system.stepper.layout.processCount.valueIn(stateOf(graph, state), 0);
}

/** About this many states, evenly spread. */
export function sampleOf(graph: ModelGraph, count: number): State[] {
  const { filled } = graph.store;
  const step = Math.ceil(filled.reduce((sum, [from, to]) => sum + to - from, 0) / count);
  return filled.flatMap(([from, to]) =>
    Array.from({ length: Math.ceil((to - from) / step) }, (_, index) => stateOf(graph, from + index * step)),
  );
}

/** Asks a condition of the states in some ranges, by default of all. */
export function* readingsOf(
  graph: ModelGraph,
  condition: Condition,
  ranges: Iterable<readonly [from: number, to: number]> = graph.store.filled,
): Generator<Reading> {
  const { stepper, config } = graph.system;
  for (const [from, to] of ranges) {
    for (let first = from; first < to; ) {
      const values = graph.evaluate(condition.id, first, to - first);
      if (values.length > 0) yield { first, values };
      else {
        const value = stepper.measure(config, stateOf(graph, first), condition);
        yield typeof value === "number" ? { first, values: Uint8Array.of(value) } : { first, fault: value };
      }
      first += Math.max(1, values.length);
    }
  }
}

/** The steps of a counterexample. Without a cycle, they end with those of `failure`, by default the one that stopped the search. */
export function runOf(graph: ModelGraph, { stem, cycle }: Counterexample, failure?: Failure): Work<Run> {
  const edgeOf = ({ target, label, formerPids }: Edge) =>
    [stateOf(graph, target), graph.system.fairness && graph.labels.bitsOf(label), formerPids] as const;
  return retrace(graph.system.stepper, graph.system.config, {
    stem: { length: stem.length, at: (index) => stateOf(graph, stem[index]) },
    cycle: cycle && { length: cycle.length, at: (index) => edgeOf(cycle[index]) },
    failure: failure ?? graph.violations.get(stem[stem.length - 1]),
  });
}
