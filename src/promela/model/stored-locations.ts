// Where a process can be in a stored state: everywhere but the parts of an `atomic` that it always runs through.
import type { Location, Model } from "./model.js";
import { usesPriorities } from "./traverse.js";

export function neverBlocks({ transitions }: Pick<Location, "transitions">): boolean {
  return transitions.some(({ action }) =>
    action.kind === "d_step" ? neverBlocks(action.body[0]) : !["condition", "send", "receive", "exit"].includes(action.kind),
  );
}

/** It may list too many, but never too few. */
export function storedLocations(model: Model): Set<Location> {
  // A process of higher priority can interrupt an atomic anywhere.
  if (usesPriorities(model)) return new Set(model.proctypes.flatMap(({ locations }) => locations));
  const hasRendezvous = model.channelTypes.some(({ capacity }) => capacity === 0);
  const stored = new Set<Location>();
  for (const { locations, provided } of model.proctypes) {
    stored.add(locations[0]);
    for (const location of locations) {
      const hasEscapes = location.transitions.some(({ rank }) => rank > 0);
      if (provided || hasEscapes || !neverBlocks(location)) stored.add(location);
      for (const { keepsControl, action, target } of location.transitions) {
        // After a handshake the sender has lost control.
        if (!keepsControl || (hasRendezvous && action.kind === "send")) stored.add(locations[target]);
      }
    }
  }
  return stored;
}
