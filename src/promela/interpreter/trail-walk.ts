// Takes the steps of a trail that is known to fit, from its start or from a state on the way.

import type { CheckConfig } from "../analysis/check-config.js";
import { Header } from "../codegen/layout/unpacked.js";
import { Turn } from "../codegen/lower/target.js";
import { isOfSelect } from "../model/desugar.js";
import { Interpreter, type Move, type Participant } from "./interpreter.js";
import { stdinOf } from "./stdin.js";
import type { State, Stepper } from "./stepper.js";
import type { Run } from "./trail.js";

export interface ReplayedStep {
  /** Its index in the trail. */
  readonly index: number;
  readonly before: State;
  readonly move: Move;
  readonly participants: readonly Participant[];
}

export interface NumberedStep extends ReplayedStep {
  /** From 1. The steps that a `select` takes in a row share one number. */
  readonly number: number;
}

export function numberAfter(
  previous: NumberedStep | undefined,
  participants: readonly Participant[],
  startsCycle: boolean,
): number {
  if (!previous) return 1;
  const { pid, transition } = participants[0];
  const { span } = transition.statement;
  const last = previous.participants[0];
  const goesOn = isOfSelect(span) && span.isCounting && last.pid === pid && isOfSelect(last.transition.statement.span);
  return previous.number + Number(!goesOn || startsCycle);
}

export function isInsideAtomic({ before }: NumberedStep): boolean {
  return before[Header.turn] !== Turn.stored;
}

/** Makes one step of those that share a number. Call `flush` after the last. */
export class SelectJoiner {
  private first?: NumberedStep;
  private last?: NumberedStep;

  /** `visit` also gets the index in the trail of the last step that was joined. */
  constructor(private readonly visit: (step: NumberedStep, lastIndex: number) => void) {}

  add(step: NumberedStep): void {
    if (step.number !== this.first?.number) this.flush();
    this.last = step;
    if (isOfSelect(step.participants[0].transition.statement.span)) this.first ??= step;
    else this.visit(step, step.index);
  }

  flush(): void {
    const { first, last } = this;
    this.first = undefined;
    if (first && last) this.visit({ ...first, move: last.move }, last.index);
  }
}

/** The states from which a walk can start: so many at most, of so many words together, and so many steps apart at least. */
const STARTS = { most: 4096, words: 2 ** 21, apart: 64 };

/** A step before which no `atomic` is under way. */
export type Start = Pick<NumberedStep, "index" | "number" | "before">;

/** Hears each step of one replay, with its selects joined, and can then take any stretch of them again. */
export class TrailWalk {
  /** The first is the first step. */
  readonly starts: Start[] = [];
  /** By the index of its first step, each `select` that would take long to count through again. */
  private readonly longSelects = new Map<number, { readonly step: NumberedStep; readonly lastIndex: number }>();
  private spacing = 0;

  constructor(
    private readonly stepper: Stepper,
    private readonly config: CheckConfig,
    private readonly run: Run,
  ) {}

  note(step: NumberedStep, lastIndex: number): void {
    const { starts } = this;
    const { index, number, before } = step;
    if (starts.length === 0 || (index - starts[starts.length - 1].index >= this.spacing && !isInsideAtomic(step))) {
      starts.push({ index, number, before: before.slice() });
      const spacing = Math.max(STARTS.apart, this.run.steps.length * Math.max(1 / STARTS.most, before.length / STARTS.words));
      // A state does not say how much input has been read, so such a run is always taken from its start.
      this.spacing = stdinOf(this.stepper.system.model) ? Number.POSITIVE_INFINITY : spacing;
    }
    if (lastIndex - index > this.spacing) this.longSelects.set(index, { step, lastIndex });
  }

  /** The number of the step at which a walk to this one starts. */
  startFor(number: number): number {
    return this.starts.findLast((start) => start.number <= number)?.number ?? 1;
  }

  /** Visits the steps from `startFor(from)` until `visit` returns false. */
  walk(from: number, visit: (step: NumberedStep) => boolean): void {
    const { steps, cycleStart } = this.run;
    const interpreter = new Interpreter(this.stepper, this.config);
    const start = this.starts.findLast(({ number }) => number <= from);
    if (start && start.index > 0) interpreter.goTo(start.before);
    let goesOn = true;
    const joiner = new SelectJoiner((step) => {
      goesOn &&= visit(step);
    });
    let previous: NumberedStep | undefined;
    let stored = interpreter.state;
    for (let index = start?.index ?? 0; index < steps.length && goesOn; index++) {
      const choices = steps[index];
      if (interpreter.betweenMacroSteps) stored = interpreter.state;
      if (choices === "spin") {
        interpreter.goTo(stored);
        continue;
      }
      const long = this.longSelects.get(index);
      const move = long?.step.move ?? interpreter.moveNamed(choices);
      if (!move) throw new Error("a step that was replayed once is not executable");
      const participants = long?.step.participants ?? interpreter.participantsOf(move);
      const number = start && !previous ? start.number : numberAfter(previous, participants, index === cycleStart);
      previous = { index, number, before: interpreter.state, move, participants };
      joiner.add(previous);
      index = long?.lastIndex ?? index;
      if (index < steps.length - 1) interpreter.goTo(move.state);
    }
    joiner.flush();
  }
}
