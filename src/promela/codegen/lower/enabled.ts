// Whether a process could move, without making the move: for `enabled`, priorities and fairness.

import type { Effect, Int } from "../../../wasm/code.js";
import { after, bind, both, leaveWith, search, sequence, steps, when } from "../../../wasm/control.js";
import { add, atLeast, equal, greater, int, subtract, within } from "../../../wasm/integers.js";
import { eachProcess, type Frame, withProcess } from "../layout/frames.js";
import { guardOf } from "./actions.js";
import { whenProvided } from "./choices.js";
import { probeSend } from "./offers.js";
import { atProcessLocation, type ProcessSite } from "./parts.js";
import { priorityIn } from "./remote.js";
import { calleeSite, checkedCall, errorIf, finalValue, processFunction } from "./support.js";
import type { Site, Target } from "./target.js";

const MAX_NESTING = 4;

function leaveIfExecutable(site: ProcessSite, location: number): Effect {
  const yes = leaveWith(int(1));
  return sequence(
    site.frame.process.proctype.locations[location].transitions.flatMap((transition) => [
      probeSend(site, site.frame, transition, yes),
      when(guardOf(site, transition), () => yes),
    ]),
  );
}

/** It ignores the `provided` clause, as SPIN's `enabled` does. */
function hasExecutable(target: Target, frame: Frame, source: Int): Int {
  const name = "has executable";
  return processFunction(target, frame, [name, 1, "i32"], (own, state) =>
    finalValue(int(0), (answer) => {
      const site = { ...calleeSite(target, state), frame: own };
      return atProcessLocation(site, answer, { name, codeAt: (at, _, index) => leaveIfExecutable(at, index) });
    }),
  )(source);
}

/** Gives 1 or 0, or -1 if a guard fails with an error. */
export function canMove(target: Target, frame: Frame, source: Int): Int {
  if (!frame.process.proctype.provided) return hasExecutable(target, frame, source);
  return processFunction(target, frame, ["can move", 1, "i32"], (own, state) =>
    after(
      whenProvided(calleeSite(target, state, own), undefined, () => leaveWith(hasExecutable(target, own, state))),
      int(0),
    ),
  )(source);
}

export function isEnabled(site: Site, anyPid: Int): Int {
  const { target, state, frame } = site;
  const nesting = target.module.global("enabled nesting");
  const ask = target.module.function("enabled", 2, "i32", (at, pid) => {
    const answer = search(0, (found) => withProcess(target.layout, at, pid, (other) => found(hasExecutable(target, other, at))));
    return after(
      nesting.set(add(nesting.value, 1)),
      bind(answer, (result) => after(nesting.set(subtract(nesting.value, 1)), result)),
    );
  });
  return bind(anyPid, (pid) =>
    after(
      steps(
        errorIf(site, frame ? equal(pid, frame.pid) : int(0), "a process cannot ask whether it is `enabled` itself"),
        errorIf(site, atLeast(nesting.value, MAX_NESTING), "these processes' guards ask `enabled` of each other"),
      ),
      within(checkedCall(site, ask(state, pid)), 0, 1),
    ),
  );
}

/** The value of `timeout` in a claim or a condition. */
export function nobodyCanMove(target: Target, source: Int): Int {
  if (!target.layout.system.usesTimeout) return int(0);
  return target.module.function("nobody can move", 1, "i32", (state) =>
    search(1, (found) =>
      eachProcess(target.layout, state, "falling", (frame) => when(canMove(target, frame, state), () => found(0))),
    ),
  )(source);
}

/** The highest priority of a process that can move. Those below it must wait. */
export function topPriority(target: Target, source: Int): Int {
  if (!target.layout.system.usesPriorities) return int(1);
  return target.module.function("top priority", 1, "i32", (state) =>
    finalValue(int(1), (top) => {
      const raise = (frame: Frame): Effect =>
        bind(priorityIn(state, frame), (priority) =>
          when(
            both(
              both(greater(priority, 1), () => greater(priority, top.value)),
              () => canMove(target, frame, state),
            ),
            () => top.set(priority),
          ),
        );
      return eachProcess(target.layout, state, "falling", raise);
    }),
  )(source);
}
