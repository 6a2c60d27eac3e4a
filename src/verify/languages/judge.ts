// Takes a run's steps again on the language's interpreter, and finds what it shows. It trusts nothing that a search concluded.
import { type Interpreter, type Run, type State, stateAt } from "../../language/interpreter.js";
import type { Question } from "../../language/model.js";
import { evidenceOf } from "../../logic/evidence.js";
import { truthOn } from "../../logic/run-truth.js";

export function isDeadEnd(interpreter: Interpreter, state: State): boolean {
  for (const _ of interpreter.stepsFrom(state)) return false;
  return true;
}

/** Why the run is not one of the model's, if it is not. */
export function flawIn(interpreter: Interpreter, run: Run, tick: () => void): string | undefined {
  const { initial, steps, loop, pumps } = run;
  if (!interpreter.isInitial(initial)) return "its first state is not an initial state";
  for (const [index, step] of steps.entries()) {
    if (!interpreter.isStep(stateAt(run, index), step)) return `step ${index + 1} is not possible`;
    tick();
  }
  if (loop === undefined) return pumps ? "it has no loop" : undefined;
  const [first, last] = [stateAt(run, loop), stateAt(run, steps.length)];
  if (pumps) {
    const grows = last.every((value, slot) => value >= first[slot]) && last.some((value, slot) => value > first[slot]);
    return grows ? undefined : "its loop does not add tokens";
  }
  if (loop < steps.length) return last.every((value, slot) => value === first[slot]) ? undefined : "its loop does not close";
  return interpreter.deadEnds === "repeat" && isDeadEnd(interpreter, last) ? undefined : "its last state does not last for ever";
}

/**
 * What a run of the model shows. `open` means that only a search can tell, as for most of CTL.
 * `nothing` means that a counterexample would have shown the violation by itself.
 */
export type Shown = "violation" | "witness" | "open" | "nothing";

export function shownBy(interpreter: Interpreter, question: Question<unknown>, run: Run, tick: () => void): Shown {
  const { steps, pumps } = run;
  // The states of a loop that pumps do not come back.
  const loopTo = pumps ? undefined : run.loop;
  const hasSteps = loopTo !== undefined && loopTo < steps.length;
  const length = hasSteps ? steps.length : steps.length + 1;
  const isTrue = (proposition: unknown, at: number): boolean => {
    tick();
    return interpreter.isTrue(proposition, stateAt(run, at), steps[at]);
  };
  const recurs = (proposition: unknown): boolean => {
    for (let at = loopTo ?? length; at < length; at++) if (isTrue(proposition, at)) return true;
    return false;
  };
  /** Whether it is a fair run, or is sure to be the start of one. */
  const counts = (compassion: Interpreter["compassion"]): boolean =>
    loopTo === undefined
      ? interpreter.deadEnds === "repeat" && interpreter.justice.length + compassion.length === 0
      : interpreter.justice.every(recurs) && compassion.every(([request, grant]) => !recurs(request) || recurs(grant));
  const ifSo = (isViolation: boolean): Shown => (isViolation ? "violation" : "nothing");
  switch (question.kind) {
    case "invariant": {
      const last = steps.length - Number(question.readsStep === true);
      return ifSo(last >= 0 && !isTrue(question.proposition, last));
    }
    case "deadlock-free":
      return ifSo(isDeadEnd(interpreter, stateAt(run, steps.length)));
    case "ltl":
      return ifSo(counts(interpreter.compassion) && truthOn(question.formula, { length, loopTo, isTrue, tick }) === false);
    case "ctl": {
      // A dead end is not its own successor in CTL.
      const states = { length, loopTo: hasSteps ? loopTo : undefined, counts: counts([]), isTrue, tick };
      // An initial state without a fair run does not count.
      const evidence = states.counts ? evidenceOf(question.formula, states) : undefined;
      return evidence ? (evidence.value ? "witness" : "violation") : "open";
    }
    case "other":
      return question.isShownBy?.(run) ? "violation" : "open";
    case "unsupported":
      return "nothing";
  }
}
