// Executes a trail's steps again and finds the violation for itself. It trusts nothing that the search concluded.
import { type ProcessView, processesIn } from "../engine/inspect.js";
import { Header } from "../engine/layout/roomy.js";
import { Round } from "../engine/round.js";
import { type Fault, neglectedIn, type State, type Stepper, sameState } from "../engine/stepper.js";
import { Region } from "../engine/system.js";
import type { Span } from "../syntax/source.js";
import type { Check } from "./checks.js";
import { runClaim } from "./claim-run.js";
import { choicesIn, Interpreter, type Move, type Participant } from "./interpreter.js";
import { UsageError } from "./load.js";
import type { Run, TrailStep } from "./trail.js";

export type ViolationKind = Fault["kind"] | "non-progress-cycle" | "acceptance-cycle";

export interface Violation {
  readonly kind: ViolationKind;
  readonly message: string;
  readonly span?: Span;
  /** On a cycle, the processes that could always move and never do. Weak fairness rules such a cycle out. */
  readonly starved?: readonly ProcessView[];
}

export interface ReplayedStep {
  /** Its index in the trail. */
  readonly index: number;
  readonly before: State;
  readonly move: Move;
  readonly participants: readonly Participant[];
}

export interface Replay {
  /** Absent if the steps lead to none, as those saved from a simulation may. */
  readonly violation?: Violation;
  readonly finalState: State;
}

function isNamedBy(step: readonly number[], move: State): boolean {
  const choices = choicesIn(move);
  return choices.length === step.length && choices.every((choice, index) => choice === step[index]);
}

class Replayer {
  private readonly interpreter: Interpreter;
  /** The states between rounds: all of them for a claim, else those of the cycle. */
  private states: State[] = [];
  /** The start of the current round, and the states since. */
  private round: State[] = [];
  private loopTo?: number;
  private neglected = new Int32Array(Header.body - Header.neglected).fill(-1);

  constructor(
    private readonly stepper: Stepper,
    private readonly check: Check,
    private readonly run: Run,
    private readonly onStep?: (step: ReplayedStep) => void,
  ) {
    // Following fairness changes no move, and shows who is starved.
    this.interpreter = new Interpreter(stepper, { ...check.rules, fair: run.cycleStart !== undefined });
  }

  replay(): Replay {
    return { violation: this.violation(), finalState: this.interpreter.state };
  }

  private violation(): Violation | undefined {
    const { interpreter, run } = this;
    let fault = this.stepper.faultOf(interpreter.state);
    if (!fault) this.arrive();
    for (let index = 0; index <= run.steps.length; index++) {
      if (fault && index < run.steps.length) throw new UsageError(`the trail goes on after an error at step ${index}`);
      if (index === run.cycleStart) this.startCycle();
      if (index < run.steps.length) fault = this.take(run.steps[index], index);
    }
    return fault ?? (run.cycleStart === undefined ? this.finiteViolation() : this.cycleViolation());
  }

  private arrive(): void {
    const { state, betweenRounds } = this.interpreter;
    if (!betweenRounds) {
      this.round.push(state);
      return;
    }
    this.round = [state];
    if (this.check.rules.claim || this.loopTo !== undefined) this.states.push(state.slice());
    if (this.loopTo !== undefined) this.neglected = this.neglected.map((bits, word) => bits & neglectedIn(state)[word]);
  }

  private startCycle(): void {
    if (!this.interpreter.betweenRounds) throw new UsageError("the trail's cycle starts inside an atomic sequence");
    if (!this.check.rules.claim) this.states = [this.interpreter.state];
    this.loopTo = this.states.length - 1;
  }

  private isLooping(): boolean {
    const { state } = this.interpreter;
    const body = (of: State): State => of.map((word, index) => (index >= Header.neglected && index < Header.body ? 0 : word));
    return this.round.slice(1, -1).some((earlier) => sameState(body(earlier), body(state)));
  }

  private take(step: TrailStep, index: number): Fault | undefined {
    const { interpreter } = this;
    if (step === "spin") {
      if (!this.isLooping()) throw new UsageError(`step ${index + 1} of the trail claims a loop that is not there`);
      const repeated = this.round[0].slice();
      repeated.set(neglectedIn(interpreter.state), Header.neglected);
      interpreter.goTo(repeated);
    } else {
      const move = interpreter.moves().find(({ state }) => isNamedBy(step, state));
      if (!move) throw new UsageError(`step ${index + 1} of the trail is not executable`);
      this.onStep?.({ index, before: interpreter.state, move, participants: interpreter.participantsOf(move) });
      const fault = this.stepper.faultOf(move.state);
      if (fault) return fault;
      interpreter.goTo(move.state);
    }
    this.arrive();
    return undefined;
  }

  private claimVerdict(states: readonly State[], loopTo?: number): Violation | undefined {
    const { rules, property } = this.check;
    const verdict = runClaim(this.stepper, rules, states, loopTo);
    if (verdict === false) return undefined;
    if (verdict !== true && (verdict.kind !== "property" || property?.kind === "never")) return verdict;
    const message = property?.kind === "never" ? "the claim accepts this run" : "the formula is false on this run";
    return { kind: "property", message, span: property?.span };
  }

  private finiteViolation(): Violation | undefined {
    const { interpreter, stepper, states } = this;
    if (!interpreter.betweenRounds) {
      if (!this.isLooping()) return undefined;
      const round = new Round(stepper, interpreter.rules, interpreter.state);
      const outcomes = round.advance(Number.POSITIVE_INFINITY);
      return outcomes.length === 0 ? round.failure?.fault : undefined;
    }
    const moves = interpreter.moves();
    if (this.check.rules.claim) return this.claimVerdict(states, moves.length === 0 ? states.length - 1 : undefined);
    return moves.length === 1 && choicesIn(moves[0].state).length === 0 ? stepper.faultOf(moves[0].state) : undefined;
  }

  private cycleViolation(): Violation | undefined {
    const { interpreter, states, loopTo = 0 } = this;
    const { rules } = this.check;
    const stutters = loopTo === states.length - 1;
    const closes = stutters ? rules.stutter && interpreter.moves().length === 0 : sameState(states[loopTo], interpreter.state);
    if (!interpreter.betweenRounds || !closes) throw new UsageError("the trail's cycle does not close");
    const isNeglected = ({ pid }: ProcessView): boolean => !stutters && ((this.neglected[pid >> 5] >>> pid) & 1) === 1;
    const starved = processesIn(this.stepper.layout, interpreter.state).filter(isNeglected);
    if (rules.fair && starved.length > 0) throw new UsageError("the trail's cycle is not fair");

    const lasso = stutters ? states : states.slice(0, -1);
    const violation = rules.claim ? this.claimVerdict(lasso, loopTo) : this.labelViolation(lasso);
    if (!violation) throw new UsageError("the trail's cycle does not violate its check");
    return { ...violation, starved };
  }

  private labelViolation(cycle: readonly State[]): Violation | undefined {
    const accepts = (state: State): boolean => state[Header.region] === Region.accepting;
    if (this.check.rules.cycles === "no-progress") {
      return cycle.every(accepts) ? { kind: "non-progress-cycle", message: "this cycle passes no progress label" } : undefined;
    }
    return cycle.some(accepts) ? { kind: "acceptance-cycle", message: "this cycle passes an accept label for ever" } : undefined;
  }
}

/** Throws a `UsageError` if the steps do not fit the model. */
export function replayRun(stepper: Stepper, check: Check, run: Run, onStep?: (step: ReplayedStep) => void): Replay {
  return new Replayer(stepper, check, run, onStep).replay();
}
