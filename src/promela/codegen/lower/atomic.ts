// How a step ends: the process gives up control, keeps it for a later turn, or runs on in place.

import type { Effect, Int } from "../../../wasm/code.js";
import { bind, block, jump, type Mutable, steps, when } from "../../../wasm/control.js";
import { add, greater, int, type Operand, truth } from "../../../wasm/integers.js";
import { isElse, weightOf } from "../../analysis/queries.js";
import type { Proctype, Transition } from "../../model/model.js";
import { expressionsOf, withOperands } from "../../model/traverse.js";
import { snapshotsOf } from "../addresses.js";
import { addressIn, type Frame } from "../layout/frames.js";
import { effectOf, guardOf } from "./actions.js";
import { noteMover } from "./conditions.js";
import { optionsStartingWith } from "./fair-options.js";
import { mayRendezvous } from "./offers.js";
import { put } from "./stores.js";
import { straightRun } from "./straight-run.js";
import { commitStep } from "./stubborn.js";
import { calleeSite, finalValue, memoised, processFunction, timeoutFlag } from "./support.js";
import { type MoveLabel, NO_PARTNER, type Site, type Target, Turn } from "./target.js";

const UNLABELLED: MoveLabel = { mover: int(0), partner: int(NO_PARTNER) };

/** A proctype's atomic sequences run on in one function. Past this weight it would take too long to optimise. */
const MAX_RUN_WEIGHT = 16_000;

/** Where a process can be while it holds control. */
function startsOf({ locations }: Proctype): number[] {
  const holding = locations.flatMap(({ transitions }) => transitions.filter(({ keepsControl }) => keepsControl));
  return [...new Set(holding.map(({ target }) => target))];
}

const runWeightOf = memoised((proctype: Proctype) =>
  weightOf(startsOf(proctype).flatMap((start) => proctype.locations[start].transitions)),
);

/** Priorities and `provided` can stop a process before any step, which only the scheduler sees. */
export function runsOn(target: Target, proctype: Proctype): boolean {
  return target.runsOn && !target.layout.system.usesPriorities && !proctype.provided && runWeightOf(proctype) <= MAX_RUN_WEIGHT;
}

function moveTo(state: Int, frame: Frame, location: Operand): Effect {
  return frame.process.code.write(addressIn(state, frame), 0, add(location, frame.process.firstCode));
}

/** Whether a location offers a choice, a rendezvous or a fair option, and so cannot be taken in place. */
export function branches(site: Site, transitions: readonly Transition[]): Int {
  if (transitions.some(({ statement }) => optionsStartingWith(site.target, statement).length > 0)) return int(1);
  if (transitions.some((transition) => transition.action.kind === "send" && mayRendezvous(site, transition.action)))
    return int(1);
  if (transitions.slice(0, -1).some((transition, index) => isElse(transition) && transition.rank === transitions[index + 1].rank))
    return int(1);
  return severalExecutable(site, transitions);
}

export function severalExecutable(site: Site, transitions: readonly Transition[]): Int {
  const ranks = [...new Set(transitions.map(({ rank }) => rank))];
  const rivals = ranks.map((rank) => transitions.filter((transition) => transition.rank === rank && !isElse(transition)));
  return rivals.reduce((found: Int, group) => {
    if (group.length < 2) return found;
    const executable = group.reduce((count: Int, transition) => add(count, truth(guardOf(site, transition))), int(0));
    return truth(add(found, greater(executable, 1)));
  }, int(0));
}

/** The initialisers of the new process may ask where its creator is. */
function startsProcess({ action }: Transition): boolean {
  return withOperands(expressionsOf(action)).some(({ kind }) => kind === "run");
}

function runOn(target: Target, frame: Frame, state: Int, start: Int): Int {
  const { locations } = frame.process.proctype;
  const { readsLocations } = target.layout.system;
  const site = { ...calleeSite(target, state, frame), timeout: int(0) };
  return finalValue(state, (out) =>
    block((end) => {
      const stopAt = (location: number, commit: Effect): Effect => steps(moveTo(state, frame, location), commit, jump(end));
      return straightRun(site, {
        locations,
        starts: startsOf(frame.process.proctype),
        selector: start,
        guardOf,
        effectOf,
        continues: ({ keepsControl, action }) => keepsControl && action.kind !== "exit",
        leave: ({ action, target: location }) => {
          const commit = commitStep(target, out, UNLABELLED);
          return action.kind === "exit" ? steps(commit, jump(end)) : stopAt(location, commit);
        },
        blocked: (location) => stopAt(location, target.commit(out, int(Turn.stored), UNLABELLED)),
        arrive: (location) =>
          steps(
            readsLocations || locations[location].transitions.some(startsProcess) ? moveTo(state, frame, location) : steps(),
            when(branches(site, locations[location].transitions), () =>
              stopAt(location, target.commit(out, add(frame.pid, Turn.holder), UNLABELLED)),
            ),
          ),
        snapshot: snapshotsOf(target.layout).atomic,
        endless: "this `atomic` never ends",
      });
    }),
  );
}

function recordMover(target: Target, state: Int, pid: Int): Effect {
  const { layout } = target;
  return steps(
    noteMover(target, state, pid),
    layout.system.usesLast ? put(target, { column: layout.last, address: state }, 0, pid) : steps(),
  );
}

/** Commits the successor. There is no `location` if the process has exited. */
function commitMove(
  target: Target,
  frame: Frame,
  out: Mutable,
  keepsControl: boolean,
  label: MoveLabel,
  location?: Operand,
): Effect {
  return steps(
    recordMover(target, out.value, frame.pid),
    location === undefined ? steps() : moveTo(out.value, frame, location),
    keepsControl ? target.commit(out, add(frame.pid, Turn.holder), label) : commitStep(target, out, label),
  );
}

/** Ends the step whose effect has been applied to the successor at `out`. */
export function endStep(target: Target, frame: Frame, out: Mutable, transition: Transition, label: MoveLabel): Effect {
  const { keepsControl, action, target: location } = transition;
  if (action.kind === "exit") return commitMove(target, frame, out, false, label);
  if (keepsControl && runsOn(target, frame.process.proctype)) {
    const runRest = processFunction(target, frame, ["run on", 2, "i32"], (own, at, start) => runOn(target, own, at, start));
    // `timeout` is false again after one step, also for the functions that read the flag themselves.
    const timeout = timeoutFlag(target);
    return bind(timeout.value, (saved) =>
      steps(
        recordMover(target, out.value, frame.pid),
        timeout.set(int(0)),
        out.set(runRest(out.value, location)),
        timeout.set(saved),
      ),
    );
  }

  if (target.runsOn) return commitMove(target, frame, out, keepsControl, label, location);
  // The stepper tests every switch here. Repeated in each transition, that would be half of its code.
  const shared = processFunction(
    target,
    frame,
    [keepsControl ? "hold" : "end step", 4, "i32"],
    (own, state, to, mover, partner) =>
      finalValue(state, (next) => commitMove(target, own, next, keepsControl, { mover, partner }, to)),
  );
  return out.set(shared(out.value, location, label.mover, label.partner));
}
