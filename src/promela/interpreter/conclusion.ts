// Puts into words what a run shows of a CTL formula.

import type { Evidence } from "../../logic/evidence.js";
import type { Span } from "../../text/source.js";
import type { Condition } from "../model/model.js";
import type { Sequence } from "./state-list.js";
import { clipped } from "./statement-text.js";
import type { State } from "./stepper.js";

/** A subformula whose value in one state no single run can show. */
export interface Subformula<Where = State> {
  /** As it was written. */
  readonly text: string;
  readonly value: boolean;
  /** The state is the one after this many steps. */
  readonly step: number;
  readonly state: Where;
}

export interface Conclusion<Where = State> {
  readonly message: string;
  readonly span?: Span;
  /** What the verdict on a CTL formula depends on besides the run. `span` is then this subformula's. */
  readonly subformula?: Subformula<Where>;
  /** If the run is infinite, but this many steps decide a CTL formula. Any others show that a fair run continues them. */
  readonly decidingSteps?: number;
}

/** `stepCounts` gives the steps that lead to each of the `states`. */
export function conclusionOf(
  { value, assumption, decidedAt }: Evidence<Condition>,
  property: Span,
  states: Sequence<State>,
  stepCounts: readonly number[],
): Conclusion {
  if (!assumption) {
    const decidingSteps = decidedAt === undefined ? undefined : stepCounts[decidedAt];
    return { message: `this run shows that the formula is ${value}`, span: property, decidingSteps };
  }
  const { span, universal } = assumption.formula.source;
  const text = clipped(span.file.text.slice(span.start, span.end).replace(/\s+/g, " "));
  const step = stepCounts[assumption.position];
  const subformula = { text, value: assumption.value !== universal, step, state: states.at(assumption.position) };
  const where = step === 0 ? "in the initial state" : `in the state after step ${step}`;
  const message = `\`${text}\` is ${subformula.value} ${span.bindings ? `for ${span.bindings} ` : ""}${where}`;
  return { message, span, subformula };
}
