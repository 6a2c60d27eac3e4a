// Faults, the calling conventions of the generated functions, and a few combinators.

import type { Code, CodeType, Effect, Int } from "../../../wasm/code.js";
import {
  after,
  bind,
  choose,
  leaveWith,
  type Mutable,
  mutable,
  repeatWhile,
  sequence,
  steps,
  when,
} from "../../../wasm/control.js";
import { add, int, less, notEqual, type Operand } from "../../../wasm/integers.js";
import type { Callable } from "../../../wasm/module.js";
import { type Frame, inFrame } from "../layout/frames.js";
import type { FaultKind, Site, Target } from "./target.js";

type Description = string | ((value: number) => string);

export function fail(site: Site, kind: FaultKind, description: Description, value: Operand = 0): Effect {
  if (site.speculative) return site.abandon;
  const describe = typeof description === "string" ? () => description : description;
  return site.target.fail({ kind, span: site.statement?.span, describe }, int(value), site.abandon);
}

export function errorIf(site: Site, test: Int, description: Description, value: Operand = 0): Effect {
  return when(test, () => fail(site, "runtime-error", description, value));
}

/** The site for the body of a separate function, which reports a fault by a negative result. See `checkedCall`. */
export function calleeSite(target: Target, state: Int, frame?: Frame): Site {
  return { target, state, frame, abandon: leaveWith(int(-1)), timeout: timeoutFlag(target).value };
}

export function checkedCall(site: Site, call: Int): Int {
  return bind(call, (result) =>
    after(
      when(less(result, 0), () => site.abandon),
      result,
    ),
  );
}

/** The value that a variable has after `body`. */
export function finalValue(initial: Int, body: (variable: Mutable) => Effect): Int {
  return mutable(initial, (variable) => after(body(variable), variable.value));
}

/** Visits the records that lie one after another from `first` up to `end`. */
export function eachRecord(first: Int, end: Int, bytesOf: (record: Int) => Operand, visit: (record: Int) => Effect): Effect {
  return mutable(first, (at) =>
    repeatWhile(notEqual(at.value, end), () => steps(visit(at.value), at.set(add(at.value, bytesOf(at.value))))),
  );
}

/** Gives `value` if the test holds, and otherwise 0. Unlike `both`, it never evaluates `value` ahead of the test. */
export function valueIf(test: Int, value: () => Int): Int {
  return choose(test, value, () => int(0));
}

export function memoised<K extends object, V extends {}>(compute: (key: K) => V): (key: K) => V {
  const known = new WeakMap<K, V>();
  return (key) => {
    const value = known.get(key) ?? compute(key);
    known.set(key, value);
    return value;
  };
}

export function timeoutFlag({ module, layout }: Target): Mutable {
  return layout.system.usesTimeout ? module.global("timeout") : { value: int(0), set: () => sequence([]) };
}

/** Globals that carry any number of values to a callee. */
export function globalArray(target: Target, name: string, count: number): Mutable[] {
  return Array.from({ length: count }, (_, index) => target.module.global(`${name} ${index}`));
}

export function setGlobalArray(target: Target, name: string, values: readonly Int[]): Effect {
  return sequence(globalArray(target, name, values.length).map((global, index) => global.set(values[index])));
}

/** Defines a function once for each `ProcessLayout`. Callers leave out the pid, and the body gets the frame as `own`. */
export function processFunction<R extends CodeType>(
  target: Target,
  frame: Frame,
  signature: readonly [name: string, parameters: number, result: R],
  build: (own: Frame, ...args: Int[]) => Code<R>,
): Callable<R> {
  const [name, parameters, result] = signature;
  const { process } = frame;
  const pid = process.pid === undefined ? [frame.pid] : [];
  const call = target.module.function(`${name} ${process.name}`, parameters + pid.length, result, (...args) =>
    inFrame(target.layout, process, args[parameters], (own) => build(own, ...args)),
  );
  return (...args) => call(...args, ...pid);
}

/** A trap or an exception may have left these set. */
export function resetGlobals(target: Target): Effect {
  return sequence([timeoutFlag(target), target.module.global("enabled nesting")].map((global) => global.set(int(0))));
}
