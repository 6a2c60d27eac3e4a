// A start-up that is not one `atomic` lets the first processes move before the others exist. If none of them can tell,
// every run can be reordered so that the start-up comes first (Lipton 1975, left movers).

import { UNKNOWN, valueIn } from "../../analysis/concrete.js";
import type { Facts } from "../../analysis/facts.js";
import { COMPARISONS } from "../../analysis/intervals.js";
import { type Edge, edgesOf, loopsAmong } from "../../analysis/loops.js";
import { actionsIn, allActions, isElse, isMessage, runsBy, scopesOf } from "../../analysis/queries.js";
import { Obstacle, type ProcessSnapshot, type Startup } from "../../analysis/startup.js";
import { readBy } from "../../model/liveness.js";
import type { Action, Expression, Location, Model, Proctype, Transition, Variable } from "../../model/model.js";
import {
  allExpressions,
  endOf,
  expressionsAt,
  initialValuesOf,
  observerExpressions,
  withOperands,
} from "../../model/traverse.js";
import { withProctypes, withTransitions } from "../rewrite.js";

const asksAboutProcesses = ({ kind }: Expression): boolean =>
  kind === "process-count" || kind === "remote-label" || kind === "remote-variable";

function partsOf({ locations, provided, locals }: Proctype): Expression[] {
  return withOperands([...expressionsAt(locations), ...initialValuesOf(locals), ...(provided ? [provided] : [])]);
}

/** Whether a sender can tell that nobody listens on a rendezvous channel. */
function noticesListeners(proctype: Proctype, { channels }: Facts): boolean {
  const held = new Set(edgesOf(proctype).flatMap(({ transition }) => (transition.keepsControl ? [transition.target] : [])));
  return proctype.locations.some(
    ({ transitions }, index) =>
      transitions.some(({ action }) => action.kind === "send" && channels.mayRendezvous(action)) &&
      (held.has(index) || transitions.some((own) => own.rank > 0 || isElse(own))),
  );
}

/** Whether a computed number may be used as a channel, which is an error until the process that declares it exists. */
function namesChannelsByNumber(model: Model, started: readonly Proctype[], { channels }: Facts): boolean {
  if (started.every(({ locals }) => locals.channels.length === 0)) return false;
  const all = scopesOf(model).flatMap((scope) => scope.channels).length;
  const uses = [...allActions(model), ...allExpressions(model)].flatMap((use) =>
    "channel" in use ? [channels.of(use.channel)] : [],
  );
  return uses.some((use) => use.mayBeInvalid && use.channels.size === all);
}

/** What the starter does after the start-up, within the same `atomic`, and the locations that it gets to by then. */
function tailOf(
  { proctype, location }: ProcessSnapshot,
  isStarting: readonly boolean[],
): { edges: Edge[]; reached: Set<number> } {
  const all = edgesOf(proctype);
  const goesOn = all.some(
    ({ source, transition }) => isStarting[source] && transition.target === location && transition.keepsControl,
  );
  const held = new Set(goesOn ? [location] : []);
  for (const index of held)
    for (const { target, keepsControl } of proctype.locations[index].transitions) if (keepsControl) held.add(target);
  const edges = all.filter(({ source }) => held.has(source));
  return { edges, reached: new Set([location, ...edges.map(({ transition }) => transition.target)]) };
}

function commutesWithAll(action: Action, { hazards }: Facts): boolean {
  const setsLocal = action.kind === "assign" && action.target.variable.owner !== undefined && action.value.kind === "constant";
  const isIdle = action.kind === "evaluate" || action.kind === "print";
  return (isIdle || (setsLocal && action.target.subscripts.length === 0)) && !hazards.mayFail(action);
}

/** Whether a process that moves before all are started may get to a state that it could not get to afterwards. */
export function showsStarts(model: Model, { writes, starter, processes }: Startup, facts: Facts): boolean {
  if (!starter) return false;
  const proctypes = [...new Set(processes.map(({ proctype }) => proctype))];
  const { proctype: own } = processes[starter.pid];
  const started = [...new Set(processes.slice(model.initialProcesses.length).map(({ proctype }) => proctype))];
  const tail = tailOf(processes[starter.pid], starter.isStarting);
  const arrivals = [...started.map(({ locations }) => locations[0]), ...[...tail.reached].map((index) => own.locations[index])];
  const listensAtOnce = arrivals.some((location) => facts.channels.listenersAt(location).length > 0);
  return (
    !tail.edges.every(({ transition }) => commutesWithAll(transition.action, facts)) ||
    loopsAmong(tail.edges).length > 0 ||
    writes.some(({ isExposed }) => isExposed) ||
    own.provided !== undefined ||
    namesChannelsByNumber(model, started, facts) ||
    proctypes.some((proctype) => proctype !== own && partsOf(proctype).some(asksAboutProcesses)) ||
    (listensAtOnce && proctypes.some((proctype) => noticesListeners(proctype, facts)))
  );
}

export function whyStartsShow(model: Model, startup: Startup, facts: Facts): Obstacle | undefined {
  const reason = "lets the first processes move before the rest exist; put the start-up into one `atomic`";
  return startup.interleavedAt && showsStarts(model, startup, facts) ? new Obstacle(reason, startup.interleavedAt) : undefined;
}

/** The variables that the steps of the start-up read, also in the declarations of the processes that they start. */
export function readByStartup({ starter, processes }: Startup): Set<Variable> {
  if (!starter) return new Set();
  const starting = processes[starter.pid].proctype.locations.filter((_, index) => starter.isStarting[index]);
  const proctypes = [...new Set(processes.map(({ proctype }) => proctype))];
  return new Set(readBy([...expressionsAt(starting), ...proctypes.flatMap(({ locals }) => initialValuesOf(locals))]));
}

/** Whether anything can tell that a process has been given the pid of one that was removed. */
function seesReuse(model: Model, { processes }: Startup, starter: number): boolean {
  const { proctype: own } = processes[starter];
  const above = [...new Set(processes.slice(starter + 1).map(({ proctype }) => proctype))];
  const showsRemoval = (proctype: Proctype): boolean => {
    const end = proctype.locations[endOf(proctype)];
    const hasOwnNumbers = proctype.locals.channels.length > 0 || partsOf(proctype).some(({ kind }) => kind === "pid");
    return hasOwnNumbers || (end !== undefined && (proctype.provided !== undefined || end.accepting || end.progress));
  };
  const keepsPid = ({ action }: Transition): boolean =>
    action.kind !== "evaluate" ||
    action.values.some((value) => value.kind !== "run" || withOperands(value.args).some(({ kind }) => kind === "run"));
  const parts = [...partsOf(own), ...withOperands(observerExpressions(model))];
  // Only whether all those above the starter are gone may be asked.
  const isBlind = (part: Expression): boolean => {
    if (
      part.kind !== "binary" ||
      !(part.operator in COMPARISONS) ||
      ![part.left, part.right].some(({ kind }) => kind === "process-count")
    )
      return false;
    const answers = processes
      .slice(starter + 1)
      .map((_, more) => valueIn(part, ({ kind }) => (kind === "process-count" ? starter + 2 + more : UNKNOWN)));
    return answers.every((answer) => answer === answers[0]);
  };
  return (
    above.some(showsRemoval) ||
    edgesOf(own).some(({ transition }) => runsBy(transition).length > 0 && keepsPid(transition)) ||
    parts.filter(asksAboutProcesses).length > parts.filter(isBlind).length
  );
}

/**
 * Makes one step of the start-up from its first `run` on, unless a process or the check can tell. The check must ignore stuttering.
 * The `startup` may be one whose pids are not certain.
 */
export function withAtomicStartup(model: Model, startup: Startup, facts: Facts): Model {
  const { starter, processes, interleavedAt, reusesPidAt, writes } = startup;
  if (!starter || !interleavedAt || whyStartsShow(model, startup, facts)) return model;
  const { proctype: own } = processes[starter.pid];
  const { reached } = tailOf(processes[starter.pid], starter.isStarting);
  const afterRun = new Set(edgesOf(own).flatMap(({ transition }) => (runsBy(transition).length > 0 ? [transition.target] : [])));
  for (const index of afterRun) for (const { target } of own.locations[index].transitions) afterRun.add(target);
  const isPassed = (index: number): boolean => starter.isStarting[index] && afterRun.has(index);

  const observed = observerExpressions(model);
  const read = new Set(readBy(observed));
  const isMarked = ({ accepting, progress }: Location): boolean => accepting || progress;
  const seesStart = (part: Expression): boolean =>
    asksAboutProcesses(part) && (part.kind !== "remote-label" || part.proctype === own.id || part.locations.includes(0));
  const isSeen =
    writes.some(({ variable, location }) => isPassed(location) && read.has(variable)) ||
    withOperands(observed).some(seesStart) ||
    edgesOf(own).some(({ source, transition }) => isPassed(source) && actionsIn(transition.action).some(isMessage)) ||
    own.locations.some((location, index) => (isPassed(index) || reached.has(index)) && isMarked(location)) ||
    processes.slice(model.initialProcesses.length).some(({ proctype }) => isMarked(proctype.locations[0])) ||
    (reusesPidAt && seesReuse(model, startup, starter.pid));
  if (isSeen) return model;
  const joined = (transition: Transition): Transition =>
    isPassed(transition.target) ? { ...transition, keepsControl: true } : transition;
  return withProctypes(model, (proctype) => (proctype === own ? { locations: withTransitions(own.locations, joined) } : {}));
}
