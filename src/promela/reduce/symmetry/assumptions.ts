// Some loops over the ids are symmetric only if something holds that the text does not show. The search finds out whether it does.

import { edgesOf } from "../../analysis/loops.js";
import { binary, ZERO } from "../../analysis/queries.js";
import type { Startup } from "../../analysis/startup.js";
import { constant } from "../../model/expressions.js";
import type { Action, Location, Model, Statement, Transition } from "../../model/model.js";
import { endOf } from "../../model/traverse.js";
import { withProctypes } from "../rewrite.js";

const FAILURE: Action = { kind: "evaluate", values: [binary("/", constant(1), ZERO)] };

export interface Assumptions {
  /** These are reached if a loop has to wait for room in a channel. */
  readonly waits: readonly Statement[];
  /** The statements of each loop that may stop early. A stored state has its ids in just one order, which may skip some. */
  readonly searches: readonly (readonly Statement[])[];
  /** A start-up that is made one step hides the removals between its steps. That only shows if a process ends and is never removed. */
  readonly removals: readonly { readonly exit: Statement; readonly arrivals: readonly Statement[] }[];
}

/** Whether a search that has executed these statements cannot be trusted. Unless it `listsUnreached`, only its verdict counts. */
export function isRefuted(
  { waits, searches, removals }: Assumptions,
  executed: ReadonlySet<Statement>,
  listsUnreached: boolean,
): boolean {
  const ran = (statement: Statement): boolean => executed.has(statement);
  const hidesRemoval = removals.some(({ exit, arrivals }) => !ran(exit) && (arrivals.length === 0 || arrivals.some(ran)));
  return waits.some(ran) || (listsUnreached && (hidesRemoval || searches.some((loop) => loop.some(ran) && !loop.every(ran))));
}

/** For the processes that may be removed before the last one is started. */
export function earlyRemovals({ processes, starter, reusesPidAt }: Startup): Assumptions["removals"] {
  const early = starter && reusesPidAt ? processes.slice(starter.pid + 1, -1) : [];
  return [...new Set(early.map(({ proctype }) => proctype))].flatMap((proctype) => {
    const end = endOf(proctype);
    const all = edgesOf(proctype).map(({ transition }) => transition);
    const arrivals = all
      .filter(({ action, target }) => target === end && action.kind !== "exit")
      .map(({ statement }) => statement);
    return end < 0 ? [] : [{ exit: proctype.locations[end].transitions[0].statement, arrivals }];
  });
}

/** Makes it a run-time error to be blocked at one of these locations, which ends the search. */
export function withoutWaiting(
  model: Model,
  blocking: ReadonlySet<Location>,
): { readonly model: Model; readonly waits: Statement[] } {
  const waits: Statement[] = [];
  const changed = withProctypes(model, ({ locations }) => {
    const added: Location[] = [];
    const own = locations.map((location) => {
      if (!blocking.has(location)) return location;
      const [first] = location.transitions;
      const statement = { ...first.statement, id: model.statements.length + waits.length };
      const step = (action: Action, target: number): Transition => ({ statement, action, target, keepsControl: true, rank: 0 });
      waits.push(statement);
      added.push({ ...location, transitions: [step(FAILURE, first.target)] });
      return { ...location, transitions: [...location.transitions, step({ kind: "else" }, locations.length + added.length - 1)] };
    });
    return { locations: [...own, ...added] };
  });
  return { model: { ...changed, statements: [...model.statements, ...waits] }, waits };
}
