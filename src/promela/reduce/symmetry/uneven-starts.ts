// The verdict needs symmetric steps, and not a symmetric start. Without one, a stored state may be an image
// that no run gets to. That is accepted where the analyses still hold of such a state, and the report cannot show it.

import { valueIn } from "../../analysis/concrete.js";
import { openersOf } from "../../analysis/queries.js";
import { valuationIn } from "../../analysis/startup.js";
import type { Variable } from "../../model/model.js";
import { neverBlocks } from "../../model/stored-locations.js";
import { variablesWrittenIn } from "../../model/traverse.js";
import type { Context } from "./context.js";
import type { Guess } from "./guess.js";
import { firstRemovable } from "./lifetimes.js";
import type { Pairing } from "./match.js";
import type { Program } from "./programs.js";
import { NO_IDS, type Permutation, type Sort, type Sorts } from "./sorts.js";

function movesAtOnce({ pid, root: { location } }: Program, { startup }: Context): boolean {
  const known = valuationIn(startup, pid, () => true);
  const guards = location.transitions.flatMap(openersOf);
  return neverBlocks(location) || guards.some(({ action }) => action.kind === "condition" && valueIn(action.value, known));
}

/** Whether a run and its image have the same statements, premises, removals and idle processes. `moved` are the processes that move. */
export function isReportedAlike(
  permutation: Permutation,
  { edges, premises }: Pairing,
  moved: readonly Program[],
  processes: readonly Program[],
  guess: Guess,
  context: Context,
): boolean {
  const graphs = new Set(processes.map(({ graph }) => graph));
  const keepsStatements = [...graphs].flat().every((node) => node.edges.every((edge) => (edges.get(edge) ?? edge) === edge));
  const searchesIds = ({ loops, ranges, pid = 0 }: Program): boolean =>
    [...loops].some(
      ([{ counter, head }, passes]) =>
        passes[pid].stopsEarly && guess.sortOf(ranges.at(counter, head)).movedBy(permutation).length > 0,
    );
  const isIdle = (program: Program): boolean =>
    (program.pid ?? 0) < context.model.initialProcesses.length &&
    (program.proctype?.provided !== undefined || !movesAtOnce(program, context));
  const removable = new Set(processes.slice(firstRemovable(context)).map(({ proctype }) => proctype));
  return (
    keepsStatements &&
    [...premises].every(([from, to]) => from === to) &&
    !processes.some(searchesIds) &&
    !moved.some((program) => isIdle(program) || removable.has(program.proctype))
  );
}

/** The globals that may start with any ids, in any cells. One that only the start-up writes would tell the members apart for good. */
export function globalsWithFreeStart(permutation: Permutation, sorts: Sorts, { startup, facts }: Context): Variable[] {
  const others = startup.processes.filter((_, pid) => pid !== startup.starter?.pid);
  // A generator that keeps the start is not asked, and yet takes an image of it on to the other ids of the family.
  const idsIn = ({ families }: Sort): number[] =>
    families.flatMap((family) => ([...permutation.keys()].some((member) => family.has(member)) ? [...family.values()] : []));
  return [...variablesWrittenIn({ proctypes: [...new Set(others.map(({ proctype }) => proctype))] })].filter(
    (variable) =>
      variable.owner === undefined &&
      variable.type.name !== "chan" &&
      sorts.names.image(variable.id, permutation) === variable.id &&
      idsIn(sorts.valuesOf(variable) ?? NO_IDS).every((id) => facts.ranges.admits(variable, id)),
  );
}
