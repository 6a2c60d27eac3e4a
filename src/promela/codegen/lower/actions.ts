// What each statement means: when it is executable, and what it does to the state.

import type { Effect, Int } from "../../../wasm/code.js";
import { bindAll, block, both, discard, jump, sequence, some, steps, when } from "../../../wasm/control.js";
import { add, equal, int, not } from "../../../wasm/integers.js";
import { type Action, type Expression, LEAVE_D_STEP, type Location, type Transition } from "../../model/model.js";
import { snapshotsOf } from "../addresses.js";
import { assign, evaluate } from "./expressions.js";
import { grantOptions } from "./fair-options.js";
import { canReceive, canSend, performReceive, performSend } from "./messages.js";
import { setPriority } from "./remote.js";
import { resetAfter } from "./resets.js";
import { initialise, removeProcess } from "./spawn.js";
import { truncate } from "./stores.js";
import { straightRun } from "./straight-run.js";
import { errorIf, fail } from "./support.js";
import { Note, type Site } from "./target.js";

function operandOf(site: Site, expression: Expression): Int {
  return (site.frame ? undefined : site.target.groups?.valueInClaim(expression)) ?? evaluate(site, expression);
}

/** Whether it is executable alone. A rendezvous counts as blocked and `else` as true, since both depend on other statements. */
export function guardOf(outer: Site, { action, statement }: Transition): Int {
  const site = { ...outer, statement };
  switch (action.kind) {
    case "condition":
      return operandOf(site, action.value);
    case "send":
      return canSend(site, action);
    case "receive":
      return canReceive(site, action);
    case "d_step":
      return some(action.body[0].transitions, (first) => guardOf({ ...site, inDStep: true }, first));
    case "exit":
      return site.frame ? equal(site.target.layout.processCount.read(site.state), add(site.frame.pid, 1)) : int(0);
    case "else":
    case "assign":
    case "initialise":
    case "evaluate":
    case "assert":
    case "print":
    case "set-priority":
      return int(1);
  }
}

function withinDStep(site: Site): Site {
  const { keepEffects } = site.target;
  return { ...site, inDStep: true, abandon: keepEffects ? steps(keepEffects, site.abandon) : site.abandon };
}

/** Runs the body of a `d_step` from one of its locations to its end. */
export function finishDStep(outer: Site, body: readonly Location[], start: number): Effect {
  if (start === LEAVE_D_STEP) return steps();
  const site = withinDStep(outer);
  const blocked = (index: number): Effect =>
    fail(
      { ...site, statement: body[index].transitions[0]?.statement },
      "runtime-error",
      "a `d_step` blocks after its first statement",
    );
  return block((end) =>
    straightRun(site, {
      locations: body,
      starts: [start],
      selector: int(start),
      guardOf,
      effectOf,
      continues: ({ target }) => target !== LEAVE_D_STEP,
      leave: () => jump(end),
      blocked,
      snapshot: snapshotsOf(site.target.layout).dStep,
      endless: "this `d_step` never ends",
    }),
  );
}

function performDStep(site: Site, body: readonly Location[]): Effect {
  const [first, ...others] = body[0].transitions;
  if (others.length > 0) return finishDStep(site, body, 0);
  return steps(effectOf(withinDStep(site), first), finishDStep(site, body, first.target));
}

function perform(site: Site, action: Action, statement: Transition["statement"]): Effect {
  const { target, state, frame } = site;
  target.layout.system.model.checkpoint();
  switch (action.kind) {
    case "condition":
    case "else":
      return steps();
    case "assign":
      return assign(site, action.target, () => operandOf(site, action.value));
    case "initialise":
      return sequence(action.initialisers.map((initialiser) => initialise(site, initialiser)));
    case "evaluate":
      return sequence(action.values.map((value) => discard(operandOf(site, value))));
    case "assert": {
      const failed = both(not(operandOf(site, action.value)), () => (frame ? target.switches.assertions : int(1)));
      return when(failed, () => fail(site, frame ? "assertion" : "property", `${statement.text} fails`));
    }
    case "print":
      return sequence([
        target.note(state, Note.print, statement, int(0)),
        ...action.args.map(({ value }) => target.note(state, Note.value, statement, operandOf(site, value))),
      ]);
    case "send":
      return performSend(site, action);
    case "receive":
      return performReceive(site, action);
    case "set-priority": {
      const level = truncate(site, target.layout.system.quantities.priority, operandOf(site, action.priority));
      return bindAll([operandOf(site, action.pid), level], ([pid, priority]) =>
        steps(errorIf(site, not(priority), "a priority must be at least 1"), setPriority(target, state, pid, priority)),
      );
    }
    case "d_step":
      return performDStep(site, action.body);
    case "exit":
      return frame
        ? steps(grantOptions(target, frame.process.proctype, frame.pid, state), removeProcess(target, state, frame))
        : steps();
  }
}

/** Applies a transition whose guard holds. The caller updates the location of the process. */
export function effectOf(site: Site, transition: Transition): Effect {
  const { action, statement } = transition;
  return steps(
    site.frame ? site.target.cover(statement) : steps(),
    perform({ ...site, statement }, action, statement),
    resetAfter(site, transition),
  );
}
