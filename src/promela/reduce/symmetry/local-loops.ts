// A `select`, or a loop through a local array, counts up in steps of its own, and a state in between favours some ids.
// No other process can see those steps, so they are made one.

import { isOperator } from "../../analysis/concrete.js";
import { isDeterministic } from "../../analysis/determinism.js";
import { readOf, scalarIn, targetsOf, withoutOffset } from "../../analysis/queries.js";
import { Obstacle } from "../../analysis/startup.js";
import type { Action, Expression, Model, Proctype, Transition } from "../../model/model.js";
import { allExpressions, expressionsOf, subscriptsOf, withOperands, writtenBy } from "../../model/traverse.js";
import { withProctypes, withTransitions } from "../rewrite.js";
import type { Context } from "./context.js";
import { type CountingLoop, countingLoopsIn, hasInnerLoop, passEdgesOf, passesOf } from "./counting-loops.js";

const LOCAL_ACTIONS: readonly Action["kind"][] = ["condition", "else", "assign", "evaluate", "assert"];

function partsOf(action: Action): Expression[] {
  return withOperands([...expressionsOf(action), ...targetsOf(action).map(readOf)]);
}

/** Whether nothing else can tell how far the loop has got, and nothing else has a say in it. */
function isInvisible({ head, nodes }: CountingLoop, proctype: Proctype, context: Context): boolean {
  const isLocal = (part: Expression): boolean =>
    part.kind === "variable"
      ? context.isUnshared(part.reference.variable)
      : isOperator(part) || part.kind === "constant" || part.kind === "pid";
  const isNamed = (part: Expression): boolean =>
    part.kind === "remote-label" &&
    part.proctype === proctype.id &&
    [...nodes].some(({ index }) => part.locations.includes(index));
  const isPlain = ({ rank, action }: Transition): boolean =>
    rank === 0 && LOCAL_ACTIONS.includes(action.kind) && partsOf(action).every(isLocal);
  return (
    head.incoming.every(({ source, keepsControl }) => nodes.has(source) || !keepsControl) &&
    [...nodes].every(({ location }) => !location.accepting && !location.progress && location.transitions.every(isPlain)) &&
    !allExpressions(context.model).some(isNamed)
  );
}

/** Whether it goes through an array, and each pass takes one path to the next. */
function isStraight(loop: CountingLoop): boolean {
  const { counter, head, nodes } = loop;
  const edges = passEdgesOf(loop);
  const goesByCounter = (part: Expression): boolean =>
    part.kind === "variable" && subscriptsOf(part.reference).some((index) => scalarIn(withoutOffset(index)[0]) === counter);
  return (
    edges.some(({ action }) => partsOf(action).some(goesByCounter)) &&
    edges.every(({ target, action }) => target !== head && !writtenBy(action).includes(counter)) &&
    [...nodes].every(({ location }) => isDeterministic(location)) &&
    !hasInnerLoop(loop)
  );
}

/** Only for a check that ignores stuttering. Gives the model itself if there is nothing to change. */
export function withAtomicLocalLoops(context: Context): Model {
  const { model, startup } = context;
  const joined = new Set<Transition>();
  for (const proctype of new Set(startup.processes.map((process) => process.proctype))) {
    for (const loop of proctype.provided ? [] : countingLoopsIn(context.graphOf(proctype.locations))) {
      const edges = [...passEdgesOf(loop), ...loop.steps];
      if (edges.every(({ keepsControl }) => keepsControl) || loop.counter.owner === undefined) continue;
      const ends = (): boolean =>
        startup.processes.every(
          (process, pid) => process.proctype !== proctype || !(passesOf(loop, pid, context) instanceof Obstacle),
        );
      if ((loop.choice || isStraight(loop)) && isInvisible(loop, proctype, context) && ends())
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
