// The priorities of processes, in a model without `set_priority`.

import type { Model } from "../model/model.js";
import type { Instances } from "./instances.js";

/** By proctype: the priorities that its processes can have. */
export function prioritiesIn({ proctypes, initialProcesses }: Model, { runs }: Instances): number[][] {
  const priorities = proctypes.map(() => new Set<number>());
  for (const { id, priority } of initialProcesses) priorities[id].add(priority);
  for (const own of runs) for (const { proctype, priority } of own.keys()) priorities[proctype].add(priority);
  return priorities.map((own) => [...own]);
}

/** By proctype: whether one of its processes can keep another from moving, just by being ready. */
export function outrankingIn(model: Model, instances: Instances): boolean[] {
  const priorities = prioritiesIn(model, instances);
  const lowest = priorities.flat().reduce((least, priority) => Math.min(least, priority), Number.POSITIVE_INFINITY);
  return priorities.map((own) => own.some((priority) => priority > lowest));
}
