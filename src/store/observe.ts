// Asks a condition of every stored state.
import type { Fault } from "../promela/interpreter/stepper.js";
import type { Condition } from "../promela/model/model.js";
import type { ModelGraph } from "./model-graph.js";

/** Either the values in the states from `first` on, which last until the next reading, or the fault in that state. */
export type Reading = { readonly first: number } & ({ readonly values: Uint8Array } | { readonly fault: Fault });

export function* readingsOf(graph: ModelGraph, condition: Condition): Generator<Reading> {
  for (const [from, to] of graph.filled) {
    for (let first = from; first < to; ) {
      const values = graph.observe(condition, first, to - first);
      if (values.length > 0) yield { first, values };
      else {
        const value = graph.stepper.observe(graph.rules, graph.stateOf(first), condition);
        yield typeof value === "boolean" ? { first, values: Uint8Array.of(Number(value)) } : { first, fault: value };
      }
      first += Math.max(1, values.length);
    }
  }
}
