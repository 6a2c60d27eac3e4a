import type { StepFlags } from "../report/spin-steps.js";

/** SPIN's flags that shape the output of a simulation or a replay. */
export interface DisplayOptions extends StepFlags {
  /** `-uN` */
  readonly maxSteps?: number;
}

/** Whether any flag asks for SPIN's lines about each step. */
export function showsSteps({ steps, globals, locals, sends, receives, columns }: DisplayOptions): boolean {
  return Boolean(steps || globals || locals || sends || receives || columns);
}
