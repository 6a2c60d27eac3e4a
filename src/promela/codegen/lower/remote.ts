// Reading and changing one process from the outside.

import type { Effect, Int } from "../../../wasm/code.js";
import { bindAll, search, steps, when } from "../../../wasm/control.js";
import { and, constantOf, equal, int, shiftRightUnsigned } from "../../../wasm/integers.js";
import type { Location, Variable } from "../../model/model.js";
import { addressIn, eachProcess, type Frame, locationIn, withProcess } from "../layout/frames.js";
import { columnOf } from "../layout/layout.js";
import { put } from "./stores.js";
import type { Site, Target } from "./target.js";

/** Whether the process, which must be there, is at one of these locations. */
export function isAt({ layout }: Target, state: Int, frame: Frame, wanted: readonly boolean[]): Int {
  const location = locationIn(state, frame);
  const count = wanted.filter(Boolean).length;
  if (count === 0 || count === wanted.length) return int(Number(count > 0));
  if (count === 1) return equal(location, wanted.indexOf(true));
  if (wanted.length > 32) return layout.system.tables.lookup(wanted.map(Number), location);
  const bits = wanted.reduce((mask, flag, index) => mask | (Number(flag) << index), 0);
  return and(shiftRightUnsigned(bits, location), 1);
}

/** `args` are a state, a pid and any more. Gives 0 if there is no such process. A constant pid needs no function `name`. */
function ask(target: Target, name: string, args: readonly Int[], answer: (frame: Frame, ...args: Int[]) => Int): Int {
  const body = (state: Int, pid: Int, ...rest: Int[]): Int =>
    search(0, (found) => withProcess(target.layout, state, pid, (frame) => found(answer(frame, state, ...rest))));
  const known = target.layout.plan.specialised && constantOf(args[1]) !== undefined;
  if (known) return bindAll(args, ([state, pid, ...rest]) => body(state, pid, ...rest));
  return target.module.function(name, args.length, "i32", body)(...args);
}

function lowestInstance({ layout, module }: Target, state: Int, proctype: number): Int {
  const pids = layout.processesByPid.flatMap((processes, pid) =>
    processes.some((process) => process.proctype.id === proctype) ? [pid] : [],
  );
  if (pids.length <= 1) return int(pids[0] ?? -1);
  return module.function(`lowest instance ${proctype}`, 1, "i32", (at) =>
    search(-1, (found) =>
      eachProcess(layout, at, "rising", ({ process, pid }) => (process.proctype.id === proctype ? found(pid) : steps())),
    ),
  )(state);
}

export function isAtLabel({ target, state }: Site, proctype: number, pid: Int | undefined, locations: readonly number[]): Int {
  const wanted = target.layout.system.model.proctypes[proctype].locations.map((_, index) => locations.includes(index));
  return ask(target, `at ${proctype} ${locations}`, [state, pid ?? lowestInstance(target, state, proctype)], (frame, at) =>
    frame.process.proctype.id === proctype ? isAt(target, at, frame, wanted) : int(0),
  );
}

export function readRemote({ target, state }: Site, proctype: number, pid: Int | undefined, variable: Variable, cell: Int): Int {
  return ask(
    target,
    `remote ${variable.id}`,
    [state, pid ?? lowestInstance(target, state, proctype), cell],
    (frame, at, index) =>
      frame.process.proctype.id === proctype ? columnOf(frame.process, variable).read(addressIn(at, frame), index) : int(0),
  );
}

export function locationNumber(target: Target, state: Int, pid: Int): Int {
  return ask(target, "pc_value", [state, pid], (frame, at) => {
    const numbers = frame.process.proctype.locations.map(({ number }) => number);
    return target.layout.system.tables.lookup(numbers, locationIn(at, frame));
  });
}

export function priorityIn(state: Int, frame: Frame): Int {
  return frame.process.priority.read(addressIn(state, frame));
}

export function priorityOf(target: Target, state: Int, pid: Int): Int {
  return ask(target, "priority", [state, pid], (frame, at) => priorityIn(at, frame));
}

export function writePriority(target: Target, state: Int, frame: Frame, priority: Int): Effect {
  return put(target, { column: frame.process.priority, address: addressIn(state, frame), pid: frame.pid }, 0, priority);
}

export function setPriority(target: Target, state: Int, pid: Int, priority: Int): Effect {
  return target.module.function("set priority", 3, "none", (at, whose, value) =>
    withProcess(target.layout, at, whose, (frame) => writePriority(target, at, frame, value)),
  )(state, pid, priority);
}

export const LOCATION_TESTS = {
  accepting: (location: Location) => location.accepting,
  progress: (location: Location) => location.progress,
  unfinished: (location: Location) => !location.validEnd,
};

export function anyProcessAt(target: Target, state: Int, kind: keyof typeof LOCATION_TESTS): Int {
  return target.module.function(`any ${kind}`, 1, "i32", (at) =>
    search(0, (found) =>
      eachProcess(target.layout, at, "rising", (frame) =>
        when(isAt(target, at, frame, frame.process.proctype.locations.map(LOCATION_TESTS[kind])), () => found(1)),
      ),
    ),
  )(state);
}
