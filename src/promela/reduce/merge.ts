// Merges into each step the steps that follow it, as long as they are local and invisible, and offer few choices.
// A merged step runs on as an `atomic` does, so the states in between are never stored (Lipton 1975, left movers).

import { stronglyConnectedComponents } from "../../logic/components.js";
import { allOf, type Conflicts } from "../analysis/conflicts.js";
import { isDeterministic } from "../analysis/determinism.js";
import { endlessLoopsAmong } from "../analysis/endless-loops.js";
import { edgesOf, reachableBits } from "../analysis/loops.js";
import type { Model, Proctype, Transition } from "../model/model.js";
import { withProctypes, withTransitions } from "./rewrite.js";

/** Each round cuts every loop at one location. After this many, the remaining loops are cut at all their locations. */
const GREEDY_ROUNDS = 16;

/** The most paths into which merged choices may split one step. */
const MAX_PATHS = 8;

/** The transitions that may run on after another: those of `local` locations, unless they would multiply a step's paths too much. */
function mergeableAmong({ locations }: Proctype, local: readonly boolean[]): Set<Transition> {
  const targetsOf = (index: number): number[] => (local[index] ? locations[index].transitions.map(({ target }) => target) : []);
  const paths = locations.map(() => 1);
  const mergeable = new Set<Transition>();
  for (const members of stronglyConnectedComponents(locations.length, targetsOf)) {
    const isLoop = members.length > 1 || targetsOf(members[0]).includes(members[0]);
    const most = members.flatMap(targetsOf).reduce((found, target) => Math.max(found, paths[target]), 1);
    for (const index of members.filter((member) => local[member])) {
      const chooses = !isDeterministic(locations[index]);
      const own = chooses ? targetsOf(index).reduce((sum, target) => sum + paths[target], 0) : most;
      if (chooses && (isLoop || own > MAX_PATHS)) continue;
      paths[index] = own;
      for (const transition of locations[index].transitions) mergeable.add(transition);
    }
  }
  return mergeable;
}

/** The locations at which no state need be stored. */
function transientLocations(proctype: Proctype, conflicts: Conflicts): Set<number> {
  const { channels, ranges } = conflicts.facts;
  const edges = edgesOf(proctype);
  const isLocal = (transition: Transition): boolean =>
    transition.action.kind !== "exit" &&
    !channels.mayRendezvous(transition.action) &&
    !conflicts.pinned.has(transition) &&
    allOf(conflicts.of(transition)).length === 0;
  const mergeable = mergeableAmong(
    proctype,
    proctype.locations.map(({ transitions }) => transitions.every(isLocal)),
  );
  const obstacles = reachableBits(
    proctype,
    (transition) => BigInt(!mergeable.has(transition)),
    ({ keepsControl }) => keepsControl,
  );
  const transient = new Set([...proctype.locations.keys()].filter((index) => obstacles[index] === 0n));

  // Every loop must keep a stored state, or the other processes would never move.
  const merges = ({ keepsControl, target }: Transition): boolean => !keepsControl && transient.has(target);
  for (let round = 0; ; round++) {
    conflicts.model.checkpoint();
    const running = edges.filter(
      ({ transition }) => mergeable.has(transition) && (transition.keepsControl || merges(transition)),
    );
    const cuts = endlessLoopsAmong(running, ranges).flatMap((loop) => {
      const targets = loop.filter(({ transition }) => merges(transition)).map(({ transition }) => transition.target);
      return round < GREEDY_ROUNDS ? targets.sort((a, b) => a - b).slice(0, 1) : targets;
    });
    if (cuts.length === 0) return transient;
    for (const location of cuts) transient.delete(location);
  }
}

/** Gives the model itself if there is nothing to merge. */
export function mergeSteps(conflicts: Conflicts): Model {
  let merged = false;
  const model = withProctypes(conflicts.model, (proctype) => {
    const transient = transientLocations(proctype, conflicts);
    const locations = withTransitions(proctype.locations, (transition) => {
      if (transition.keepsControl || transition.action.kind === "exit" || !transient.has(transition.target)) return transition;
      merged = true;
      const running = { ...transition, keepsControl: true };
      conflicts.alias(running, transition);
      return running;
    });
    return { locations };
  });
  return merged ? model : conflicts.model;
}
