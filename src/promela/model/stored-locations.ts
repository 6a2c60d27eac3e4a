// Where a process can rest between steps: everywhere but the parts of an `atomic` that it always runs through.
import type { Location, Model, Proctype } from "./model.js";
import { usesPriorities } from "./traverse.js";

export function neverBlocks({ transitions }: Pick<Location, "transitions">): boolean {
  return transitions.some(({ action }) =>
    action.kind === "d_step" ? neverBlocks(action.body[0]) : !["condition", "send", "receive", "exit"].includes(action.kind),
  );
}

/**
 * The indexes of the locations where the process starts, where it arrives without control, and where it `mayStop`
 * although it holds control. After a rendezvous the sender has lost control.
 */
export function restingLocations(
  { locations }: Proctype,
  mayStop: (location: Location) => boolean,
  sendsMayRendezvous: boolean,
): Set<number> {
  const resting = new Set([0]);
  for (const [index, location] of locations.entries()) {
    if (mayStop(location)) resting.add(index);
    for (const { keepsControl, action, target } of location.transitions) {
      if (!keepsControl || (sendsMayRendezvous && action.kind === "send")) resting.add(target);
    }
  }
  return resting;
}

/** Where a process can be in a stored state. It may list too many, but never too few. */
export function storedLocations(model: Model): Set<Location> {
  // A process of higher priority can interrupt an atomic anywhere.
  const preemptive = usesPriorities(model);
  const hasRendezvous = model.channelTypes.some(({ capacity }) => capacity === 0);
  const storedIn = (proctype: Proctype): readonly Location[] => {
    if (preemptive || proctype.provided) return proctype.locations;
    const mayStop = (location: Location): boolean => location.transitions.some(({ rank }) => rank > 0) || !neverBlocks(location);
    return [...restingLocations(proctype, mayStop, hasRendezvous)].map((index) => proctype.locations[index]);
  };
  return new Set(model.proctypes.flatMap(storedIn));
}
