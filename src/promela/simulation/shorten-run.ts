// Shortens a run that fails: it cuts out loops, and then tries it without some of its steps, as delta debugging does (Zeller 2002).

import type { Work } from "../../budget/work.js";
import type { CheckConfig } from "../analysis/check-config.js";
import { Header } from "../codegen/layout/unpacked.js";
import { choicesIn, Interpreter, isNamedBy, isProcessMove } from "../interpreter/interpreter.js";
import { type Fault, keyOf, type State, type Stepper } from "../interpreter/stepper.js";

/** In the stepper's units of work, so that the result does not depend on the clock. It comes to a second or two. */
const EFFORT = 1_000_000;
const STEPS_PER_YIELD = 64;
/** A trial is given up once it has had to leave out this many steps in a row. */
const MOST_SKIPPED = 256;

interface Step {
  readonly choices: readonly number[];
  /** Its id. Without it, any statement that the choices name. */
  readonly statement?: number;
}

interface TakenStep extends Step {
  readonly before: State;
}

interface Trial {
  readonly steps: readonly TakenStep[];
  /** Tells one way to fail from another. */
  readonly failure: string;
}

const identityOf = ({ kind, span }: Fault): string => `${kind} ${span?.file.path} ${span?.start}`;

class Shortener {
  private readonly interpreter: Interpreter;
  private readonly initial: State;
  private readonly workLimit: number;

  constructor(
    private readonly stepper: Stepper,
    config: CheckConfig,
    private readonly failureIn: (state: State) => string | undefined,
  ) {
    this.interpreter = new Interpreter(stepper, config);
    this.initial = this.interpreter.state;
    this.workLimit = stepper.work + EFFORT;
  }

  private get failureHere(): string | undefined {
    const { interpreter, stepper } = this;
    if (!interpreter.betweenMacroSteps) return undefined;
    const [first] = interpreter.moves();
    const deadlock = first && !isProcessMove(first.state[Header.mover]) && stepper.faultOf(first.state);
    return this.failureIn(interpreter.state) ?? (deadlock ? identityOf(deadlock) : undefined);
  }

  /** Takes those of the steps that are still executable when their turn comes, up to the first failure. */
  private *trial(from: State, steps: readonly Step[]): Work<Trial | undefined> {
    const { interpreter, stepper } = this;
    const taken: TakenStep[] = [];
    interpreter.goTo(from);
    let failure = this.failureHere;
    for (let index = 0, skipped = 0; index < steps.length && !failure && skipped < MOST_SKIPPED; index++) {
      if (index % STEPS_PER_YIELD === 0) yield;
      const move = interpreter.moves().find(({ state }) => isNamedBy(steps[index].choices, state));
      const statement = move && interpreter.participantsOf(move)[0].transition.statement.id;
      skipped = move && statement === (steps[index].statement ?? statement) ? 0 : skipped + 1;
      if (!move || skipped > 0) continue;
      taken.push({ choices: choicesIn(move.state), statement, before: interpreter.state });
      const fault = stepper.faultOf(move.state);
      if (!fault) interpreter.goTo(move.state);
      failure = fault ? identityOf(fault) : this.failureHere;
    }
    return failure === undefined ? undefined : { steps: taken, failure };
  }

  /** Keeps the steps before `start`, and tries these after them. Gives the better of the two runs. */
  private *improved(best: Trial, start: number, rest: readonly Step[]): Work<Trial> {
    const tried = yield* this.trial(best.steps[start].before, rest);
    return tried?.failure === best.failure ? { ...best, steps: best.steps.slice(0, start).concat(tried.steps) } : best;
  }

  private get hasEffortLeft(): boolean {
    return this.stepper.work < this.workLimit;
  }

  *shorten(steps: readonly Step[], onShorter: (steps: (readonly number[])[]) => void): Work {
    const first = yield* this.trial(this.initial, steps);
    if (!first) throw new Error("a random run does not fail again");
    let best = first;
    const keep = (trial: Trial): boolean => {
      const isShorter = trial.steps.length < best.steps.length;
      best = trial;
      if (isShorter) onShorter(best.steps.map(({ choices }) => choices));
      return isShorter;
    };
    for (let before = Number.POSITIVE_INFINITY; best.steps.length < before && this.hasEffortLeft; ) {
      before = best.steps.length;
      keep({ ...best, steps: yield* withoutLoops(best.steps) });
      for (const pid of new Set(best.steps.map(({ choices }) => choices[0]))) {
        const others = best.steps.filter(({ choices }) => choices[0] !== pid);
        if (others.length < best.steps.length && this.hasEffortLeft) keep(yield* this.improved(best, 0, others));
      }
      for (let size = best.steps.length >> 1; size > 0; size >>= 1) {
        for (let start = 0; start < best.steps.length && this.hasEffortLeft; )
          if (!keep(yield* this.improved(best, start, best.steps.slice(start + size)))) start += size;
      }
    }
  }
}

function* withoutLoops(steps: readonly TakenStep[]): Work<TakenStep[]> {
  const lastVisits = new Map<string, number>();
  for (const [index, { before }] of steps.entries()) {
    lastVisits.set(keyOf(before), index);
    if (index % STEPS_PER_YIELD === 0) yield;
  }
  const kept: TakenStep[] = [];
  for (let index = 0; index < steps.length; index++, yield) {
    index = lastVisits.get(keyOf(steps[index].before)) ?? index;
    kept.push(steps[index]);
  }
  return kept;
}

/**
 * Tells `onShorter` of each shorter run that fails in the same way. Besides the faults of `config`, a run fails in a state between
 * macro steps for which `failureIn` gives a name.
 */
export function shortenRun(
  stepper: Stepper,
  config: CheckConfig,
  steps: readonly (readonly number[])[],
  failureIn: (state: State) => string | undefined,
  onShorter: (steps: (readonly number[])[]) => void,
): Work {
  return new Shortener(stepper, config, failureIn).shorten(
    steps.map((choices) => ({ choices })),
    onShorter,
  );
}
