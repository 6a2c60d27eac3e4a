// What `verify` and `replay` return.
import type { Stepper } from "../engine/stepper.js";
import type { Model } from "../model/model.js";
import type { ReplayedStep, Violation } from "../run/replay.js";
import type { Trail } from "../run/trail.js";
import type { Diagnostic } from "../syntax/diagnostic.js";
import type { Span } from "../syntax/source.js";
import type { Statistics } from "./explore.js";

export type Verdict = "holds" | "violated" | "incomplete";

export interface StepAction {
  readonly pid: number;
  readonly proctype: string;
  readonly statement: string;
  readonly span: Span;
}

export interface Step {
  /** One process, or the sender and the receiver of a rendezvous. */
  readonly actions: readonly StepAction[];
  readonly inCycle: boolean;
}

export interface Unreached {
  readonly proctype: string;
  readonly statement: string;
  readonly span: Span;
}

export interface CheckResult {
  readonly name: string;
  readonly result: Verdict;
  /** Absent from a replay. */
  readonly statistics?: Statistics;
  /** Why it is `incomplete`. */
  readonly reason?: string;
  readonly violation?: Violation;
  readonly trail?: Trail;
  readonly steps?: readonly Step[];
  /** Only from a `safety` check that holds. */
  readonly unreached?: readonly Unreached[];
}

export interface Report {
  readonly model: string;
  readonly checks: readonly CheckResult[];
  readonly warnings: readonly Diagnostic[];
}

export function describeStep({ index, participants }: ReplayedStep, cycleStart: number | undefined): Step {
  const actions = participants.map(({ pid, proctype, transition: { statement } }) => ({
    pid,
    proctype: proctype.name,
    statement: statement.text,
    span: statement.span,
  }));
  return { actions, inCycle: cycleStart !== undefined && index >= cycleStart };
}

export function unreachedIn(model: Model, stepper: Stepper): Unreached[] {
  const executed = stepper.marks.executed();
  return model.proctypes.flatMap(({ name, statements }) =>
    statements
      .filter((statement) => !executed.has(statement))
      .map(({ text, span }) => ({ proctype: name, statement: text, span })),
  );
}

export function truncationWarnings(stepper: Stepper): Diagnostic[] {
  return stepper.marks.truncations().map(({ statement, value, quantity: { name, type } }) => {
    const spare = 32 - type.bits;
    const kept = type.signed ? (value << spare) >> spare : (value << spare) >>> spare;
    const message = `${value} does not fit ${name}, of type ${type.name}, and becomes ${kept}`;
    return { code: "truncation", span: statement.span, message };
  });
}
