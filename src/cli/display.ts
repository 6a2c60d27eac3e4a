import type { StepFlags } from "../report/spin-steps.js";

/** SPIN's flags that shape the output of a simulation or a replay. */
export interface DisplayOptions extends StepFlags {
  /** `-uN` */
  readonly maxSteps?: number;
  /** For the stand-in: a run ends with SPIN's lines alone, and a simulation writes no trail. */
  readonly asSpin?: boolean;
}

/** Whether any flag asks for SPIN's lines about each step. */
export function showsSteps({ steps, globals, locals, sends, receives, columns }: DisplayOptions): boolean {
  return Boolean(steps || globals || locals || sends || receives || columns);
}
