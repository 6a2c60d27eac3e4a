// Copies of a model with some parts changed.

import type { Location, Model, Proctype, Transition } from "../model/model.js";

/** Every location and guard keeps its index, so that a trail means the same in both models. */
export function withTransitions(locations: readonly Location[], change: (transition: Transition) => Transition): Location[] {
  return locations.map((location) => ({ ...location, transitions: location.transitions.map(change) }));
}

export function withProctypes(model: Model, change: (proctype: Proctype) => Partial<Proctype>): Model {
  const proctypes = model.proctypes.map((proctype) => {
    model.checkpoint();
    return { ...proctype, ...change(proctype) };
  });
  return { ...model, proctypes, initialProcesses: model.initialProcesses.map(({ id }) => proctypes[id]) };
}
