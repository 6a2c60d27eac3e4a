// Small pieces that every part of the lowering uses.

import type { Code, CodeType, Effect, Int } from "../../../wasm/code.js";
import { after, bind, leaveWith, type Mutable, sequence, when } from "../../../wasm/control.js";
import { int, less, type Operand } from "../../../wasm/integers.js";
import type { Callable } from "../../../wasm/module.js";
import type { Frame } from "../layout/frames.js";
import { inFrame } from "../layout/frames.js";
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

/** The site of a function of its own, which tells its caller of a fault by a negative result. */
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

export function timeoutFlag({ module, layout }: Target): Mutable {
  return layout.system.usesTimeout ? module.global("timeout") : { value: int(0), set: () => sequence([]) };
}

/** Globals that carry any number of values to a callee. */
export function bank(target: Target, name: string, count: number): Mutable[] {
  return Array.from({ length: count }, (_, index) => target.module.global(`${name} ${index}`));
}

export function fillBank(target: Target, name: string, values: readonly Int[]): Effect {
  return sequence(bank(target, name, values.length).map((global, index) => global.set(values[index])));
}

/** A function with one copy per unit. Callers leave out the pid, which it is given as `own`. */
export function unitFunction<R extends CodeType>(
  target: Target,
  frame: Frame,
  signature: readonly [name: string, parameters: number, result: R],
  build: (own: Frame, ...args: Int[]) => Code<R>,
): Callable<R> {
  const [name, parameters, result] = signature;
  const { unit } = frame;
  const pid = unit.pid === undefined ? [frame.pid] : [];
  const call = target.module.function(`${name} ${unit.name}`, parameters + pid.length, result, (...args) =>
    inFrame(target.layout, unit, args[parameters], (own) => build(own, ...args)),
  );
  return (...args) => call(...args, ...pid);
}
