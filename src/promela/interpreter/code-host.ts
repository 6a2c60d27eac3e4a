// What the stepper and the kernels need of the host that runs them.

import type { Budget } from "../../budget/budget.js";
import { LimitReached } from "../../budget/budget.js";
import { newMemory, PAGE_BYTES } from "../../wasm/module.js";

const MAX_PASSES = 2 ** 30;
/** Generated code takes a negative address for a signal. */
const MAX_BYTES = 2 ** 31 - PAGE_BYTES;
/** What the buffers of later kernels may add. */
const SPARE_BYTES = 2 ** 27;

export class StepTooLong extends LimitReached {}

/** For the `poll` of a loop that has made so many passes. */
export function checkPasses(passes: number): void {
  if (passes >= MAX_PASSES) throw new StepTooLong(`one step passed the limit of ${MAX_PASSES} loop passes`);
}

/** Its stack can grow as far as the budget goes. Under `ulimit -v` all of that takes addresses. */
export function codeMemory(bytes: number, budget: Budget): WebAssembly.Memory {
  const maxBytes = Math.min(MAX_BYTES, bytes + SPARE_BYTES + budget.memoryBytes);
  budget.checkAddresses(maxBytes);
  return newMemory(bytes, maxBytes);
}
