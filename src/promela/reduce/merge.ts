// Merges into each step the steps that follow it, as long as they concern nobody else and offer no choice.
// A merged step runs on as an `atomic` does, so the states in between are never stored (Lipton 1975, left movers).

import { allOf, type Conflicts } from "../analysis/conflicts.js";
import { isDeterministic } from "../analysis/determinism.js";
import { edgesOf, endlessLoopsAmong, gather } from "../analysis/loops.js";
import type { Model, Proctype, Transition } from "../model/model.js";
import { withProctypes, withTransitions } from "./rewrite.js";

/** After this many rounds of opening loops one location at a time, the rest are opened everywhere. */
const CAREFUL_ROUNDS = 16;

/** The locations where a process need never rest. */
function passingLocations(proctype: Proctype, conflicts: Conflicts): Set<number> {
  const { channels, ranges } = conflicts.facts;
  const edges = edgesOf(proctype);
  const isOwn = (transition: Transition): boolean =>
    transition.action.kind !== "exit" &&
    !channels.mayRendezvous(transition.action) &&
    !conflicts.pinned.has(transition) &&
    allOf(conflicts.of(transition)).length === 0;
  const quiet = new Set(
    proctype.locations.flatMap((at) => (at.transitions.every(isOwn) && isDeterministic(at) ? at.transitions : [])),
  );
  const obstacles = gather(
    proctype,
    (transition) => BigInt(!quiet.has(transition)),
    ({ keepsControl }) => keepsControl,
  );
  const passing = new Set([...proctype.locations.keys()].filter((index) => obstacles[index] === 0n));

  // A process must come to rest somewhere on every loop, or the others would never get a turn.
  const merges = ({ keepsControl, target }: Transition): boolean => !keepsControl && passing.has(target);
  for (let round = 0; ; round++) {
    const running = edges.filter(({ transition }) => quiet.has(transition) && (transition.keepsControl || merges(transition)));
    const rests = endlessLoopsAmong(running, ranges).flatMap((loop) => {
      const targets = loop.filter(({ transition }) => merges(transition)).map(({ transition }) => transition.target);
      return round < CAREFUL_ROUNDS ? targets.sort((a, b) => a - b).slice(0, 1) : targets;
    });
    if (rests.length === 0) return passing;
    for (const location of rests) passing.delete(location);
  }
}

/** Gives the model itself if there is nothing to merge. */
export function mergeSteps(conflicts: Conflicts): Model {
  let merged = false;
  const model = withProctypes(conflicts.model, (proctype) => {
    const passing = passingLocations(proctype, conflicts);
    const locations = withTransitions(proctype.locations, (transition) => {
      if (transition.keepsControl || transition.action.kind === "exit" || !passing.has(transition.target)) return transition;
      merged = true;
      const running = { ...transition, keepsControl: true };
      conflicts.alias(running, transition);
      return running;
    });
    return { locations };
  });
  return merged ? model : conflicts.model;
}
