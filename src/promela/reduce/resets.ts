// Dead-variable reduction: resets each variable where it stops being live, so that states that differ only in dead values merge.

import { Instances } from "../analysis/instances.js";
import { edgesOf } from "../analysis/loops.js";
import { allActions, scopesOf } from "../analysis/queries.js";
import { append } from "../model/lists.js";
import { Liveness, readBy } from "../model/liveness.js";
import type { Location, Model, Proctype, Transition, Variable } from "../model/model.js";
import { expressionsAt, expressionsOf, writtenBy } from "../model/traverse.js";
import { withProctypes, withTransitions } from "./rewrite.js";

/** A limit on the pairs of a variable and a location where it is live. Past it, the remaining variables are not reset. */
const MAX_WORK = 1_000_000;

type Reset = NonNullable<Transition["resets"]>[number];

/** The proctype that uses each variable, if only one process does. Such a global can be reset like a local. */
function soleUsers(model: Model, instances: Instances): Map<Variable, Proctype | undefined> {
  const users = new Map<Variable, Proctype | undefined>();
  for (const proctype of model.proctypes) {
    const written = edgesOf(proctype).flatMap(({ transition }) => writtenBy(transition.action));
    for (const variable of new Set([...readBy(expressionsAt(proctype.locations)), ...written])) {
      const isShared = variable.owner === undefined && (users.has(variable) || instances.hasSeveral(proctype));
      users.set(variable, isShared ? undefined : proctype);
    }
  }
  return users;
}

/** A variable is reset to its initial value, which widens no range and lets later states match the initial one. */
function resetValues(model: Model): Map<Variable, number> {
  const initialisers = scopesOf(model).flatMap((scope) => scope.initialisers);
  return new Map(initialisers.map(({ variable, values: [first] }) => [variable, first?.kind === "constant" ? first.value : 0]));
}

/** A proctype's locations, and the transitions that write each variable. */
function indexOf(proctype: Proctype): { readonly own: ReadonlySet<Location>; readonly writers: Map<Variable, Transition[]> } {
  const writers = new Map<Variable, Transition[]>();
  for (const { transition } of edgesOf(proctype))
    for (const variable of writtenBy(transition.action)) append(writers, variable, transition);
  return { own: new Set(proctype.locations), writers };
}

export function globalAndPrinted(model: Model): Set<Variable> {
  const printed = allActions(model).flatMap((action) => (action.kind === "print" ? expressionsOf(action) : []));
  return new Set([...model.globals.variables, ...readBy(printed)]);
}

/** Gives the model itself if there is nothing to reset. The variables in `kept` keep their values. */
export function resetDeadVariables(model: Model, kept?: ReadonlySet<Variable>): Model {
  const instances = new Instances(model);
  const liveness = new Liveness(model, instances.written);
  const users = soleUsers(model, instances);
  const values = resetValues(model);
  const indexes = model.proctypes.map(indexOf);
  const scratch = new Set(model.scratch);
  const resets = new Map<Transition, Reset[]>();
  let work = 0;
  for (const variable of instances.written) {
    if (scratch.has(variable) || kept?.has(variable) || liveness.alwaysLive.has(variable)) continue;
    model.checkpoint();
    const live = liveness.whereLive(variable);
    work += live.size;
    if (work > MAX_WORK) break;
    if (variable.owner === undefined && !liveness.mattersInStoredState(variable)) {
      scratch.add(variable);
      continue;
    }
    const user = users.get(variable);
    if (!user) continue;
    const { own, writers } = indexes[user.id];
    // A removal leaves no frame to write to.
    const leadsToDeath = ({ action, target }: Transition): boolean => action.kind !== "exit" && !live.has(user.locations[target]);
    const dying = new Set(writers.get(variable)?.filter(leadsToDeath));
    for (const location of live)
      for (const transition of own.has(location) ? location.transitions : []) if (leadsToDeath(transition)) dying.add(transition);
    for (const transition of dying) append(resets, transition, { variable, value: values.get(variable) ?? 0 });
  }
  if (resets.size === 0 && scratch.size === model.scratch.length) return model;
  return withProctypes({ ...model, scratch: [...scratch] }, ({ locations }) => ({
    locations: withTransitions(locations, (transition) => ({ ...transition, resets: resets.get(transition) })),
  }));
}
