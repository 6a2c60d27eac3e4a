// Processes are removed in the order of their pids, which tells them apart unless nothing can see it.

import { Obstacle } from "../../analysis/startup.js";
import { endOf } from "../../model/traverse.js";
import type { Context } from "./context.js";
import type { ProcessQuery } from "./terms.js";

/** No process below this pid is ever removed, since one above it cannot end. */
export function firstRemovable({ startup }: Context): number {
  return startup.processes.findLastIndex(({ proctype }) => endOf(proctype) < 0) + 1;
}

/** Why it matters which of the processes from the pid `lowest` on have been removed, and not just which have ended. */
export function whyRemovalsShow(lowest: number, queries: readonly ProcessQuery[], context: Context): Obstacle | undefined {
  const { processes } = context.startup;
  const proctypes = new Set(processes.slice(Math.max(lowest, firstRemovable(context))).map(({ proctype }) => proctype));
  for (const proctype of proctypes) {
    const { locations, provided, locals, name } = proctype;
    const end = locations[endOf(proctype)];
    const endsInAtomic = locations.some(({ transitions }) =>
      transitions.some(({ target, keepsControl }) => keepsControl && locations[target] === end),
    );
    // A `provided` clause also holds up a removal, and with it those below.
    if (provided || locals.channels.length > 0 || end.accepting || end.progress || endsInAtomic)
      return new Obstacle(
        `shows the order in which processes are removed, since \`${name}\` can end`,
        end.transitions[0].statement,
      );
  }
  const counts = Array.from({ length: processes.length - lowest }, (_, index) => lowest + 1 + index);
  const seesRemoval = ({ expression, test }: ProcessQuery): boolean => {
    if (!("proctype" in expression)) return !test || counts.some((count) => test(count) !== test(processes.length));
    const proctype = context.model.proctypes[expression.proctype];
    return proctypes.has(proctype) && (expression.kind !== "remote-label" || expression.locations.includes(endOf(proctype)));
  };
  const query = queries.find(seesRemoval);
  return query && new Obstacle("shows the order in which processes are removed", query.statement);
}
