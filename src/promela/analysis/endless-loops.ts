// Tells the loops that a process may go round for ever from those that a local counter bounds.

import { append } from "../model/lists.js";
import { type Action, LEAVE_D_STEP, type Transition, type Variable } from "../model/model.js";
import { writtenBy } from "../model/traverse.js";
import { isWithin, rangeOfType } from "./intervals.js";
import { type Edge, hasLoop, loopsAmong } from "./loops.js";
import { actionsIn, scalarIn, weightOf, withoutOffset } from "./queries.js";
import type { Ranges } from "./ranges.js";

/** A loop whose passes weigh more in total counts as endless, since with no state stored each path into it would repeat the work. */
const MAX_WEIGHT = 2000;
/** A guess at how often a loop within a `d_step` goes round. */
const HIDDEN_PASSES = 32;

interface Count {
  readonly rising: boolean;
  /** How many values it can give the variable. */
  readonly values: number;
}

function isStraight(action: Action): boolean {
  return (
    action.kind !== "d_step" ||
    action.body.every(
      ({ transitions }, index) => transitions.length === 1 && [index + 1, LEAVE_D_STEP].includes(transitions[0].target),
    )
  );
}

/** Gives nothing unless the only change to the local is the addition of a constant, with no overflow. */
function countOf({ action, resets = [] }: Transition, variable: Variable, ranges: Ranges): Count | undefined {
  const [write, ...others] = actionsIn(action).filter((inner) => writtenBy(inner).includes(variable));
  const isReset = resets.some((reset) => reset.variable === variable);
  if (write?.kind !== "assign" || others.length > 0 || isReset || !isStraight(action)) return undefined;
  const [rest, offset] = withoutOffset(write.value);
  const range = ranges.of(write.value);
  const counts =
    scalarIn(rest) === variable && offset !== 0 && Math.abs(offset) <= MAX_WEIGHT && isWithin(range, rangeOfType(variable.type));
  return counts ? { rising: offset > 0, values: range.max - range.min + 1 } : undefined;
}

function weightOfPass(loop: readonly Edge[]): number {
  return loop.reduce((sum, { transition }) => sum + weightOf([transition]) * (hasLoop(transition.action) ? HIDDEN_PASSES : 1), 0);
}

/** The loops that are left once those that only count a local up, or down, are taken out. */
export function endlessLoopsAmong(edges: readonly Edge[], ranges: Ranges, passes = 1): Edge[][] {
  return loopsAmong(edges).flatMap((loop) => {
    const writers = new Map<Variable, Edge[]>();
    for (const edge of loop) {
      const { action, resets = [] } = edge.transition;
      for (const variable of [...writtenBy(action), ...resets.map((reset) => reset.variable)])
        if (variable.owner !== undefined) append(writers, variable, edge);
    }
    for (const [variable, steps] of writers) {
      const counts = steps.map(({ transition }) => countOf(transition, variable, ranges));
      if (!counts.every((count) => count?.rising === counts[0]?.rising && count !== undefined)) continue;
      const total = passes * counts.reduce((most, count) => Math.max(most, count?.values ?? 0), 0);
      const counting = new Set(steps);
      if (total * weightOfPass(loop) <= MAX_WEIGHT)
        return endlessLoopsAmong(
          loop.filter((edge) => !counting.has(edge)),
          ranges,
          total,
        );
    }
    return [loop];
  });
}
