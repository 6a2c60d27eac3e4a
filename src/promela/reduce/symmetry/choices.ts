// A `select` counts up in steps of its own, and a state in between favours the higher values. No other process can see those
// steps, so they are made one.

import { isOperator } from "../../analysis/concrete.js";
import { scalarIn } from "../../analysis/queries.js";
import { Obstacle } from "../../analysis/startup.js";
import type { Expression, Model, Transition } from "../../model/model.js";
import { allExpressions, expressionsOf, withOperands } from "../../model/traverse.js";
import { withProctypes, withTransitions } from "../rewrite.js";
import type { Context } from "./context.js";
import { countingLoopsIn, passesOf } from "./counting-loops.js";

/** Only for a check that ignores stuttering. Gives the model itself if there is nothing to change. */
export function withAtomicChoices(context: Context): Model {
  const { model, startup } = context;
  const joined = new Set<Transition>();
  for (const proctype of new Set(startup.processes.map((process) => process.proctype))) {
    for (const loop of countingLoopsIn(context.graphOf(proctype.locations))) {
      const { choice, counter, steps, nodes } = loop;
      if (!choice || proctype.provided || counter.owner === undefined || !context.isPrivate(counter)) continue;
      const edges = [choice, ...steps];
      const isLocal = (part: Expression): boolean => {
        const variable = scalarIn(part);
        if (variable) return variable === counter || context.isConstant(variable);
        return isOperator(part) || part.kind === "constant" || part.kind === "pid";
      };
      const isNamed = (part: Expression): boolean =>
        part.kind === "remote-label" &&
        part.proctype === proctype.id &&
        [...nodes].some(({ index }) => part.locations.includes(index));
      const isSeen = (): boolean =>
        [...nodes].some(
          ({ location }) => location.accepting || location.progress || location.transitions.some(({ rank }) => rank > 0),
        ) ||
        !withOperands(expressionsOf(choice.action)).every(isLocal) ||
        allExpressions(model).some(isNamed);
      const ends = (): boolean =>
        startup.processes.every(
          (process, pid) => process.proctype !== proctype || !(passesOf(loop, pid, context) instanceof Obstacle),
        );
      if (edges.some(({ keepsControl }) => !keepsControl) && !isSeen() && ends())
        for (const { transition } of edges) joined.add(transition);
    }
  }
  if (joined.size === 0) return model;
  return withProctypes(model, ({ locations }) => ({
    locations: withTransitions(locations, (transition) =>
      joined.has(transition) ? { ...transition, keepsControl: true } : transition,
    ),
  }));
}
