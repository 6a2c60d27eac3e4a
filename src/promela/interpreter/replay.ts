// Executes a trail's steps again and finds the violation for itself. It trusts nothing that the search concluded.

import type { Work } from "../../budget/work.js";
import { subformulasOf } from "../../logic/ctl.js";
import { evidenceOf } from "../../logic/evidence.js";
import type { LabelSummary } from "../../lts/fairness.js";
import { bitsOf } from "../../lts/fairness.js";
import { Region } from "../../lts/next-state.js";
import { ticker } from "../../text/checkpoint.js";
import { UsageError } from "../../text/usage-error.js";
import { constraintsOf } from "../analysis/check-config.js";
import { type Check, type CtlCheck, isCtl } from "../checks.js";
import { Header } from "../codegen/layout/unpacked.js";
import { conditionsInAll } from "../model/conditions.js";
import { conditionsOf } from "../model/ctl.js";
import type { Condition, Constraint } from "../model/model.js";
import { runClaim } from "./claim-run.js";
import { type Conclusion, conclusionOf } from "./conclusion.js";
import { firstUnmet, isStarved, refuseUnfairLabels, refuseUnmet } from "./fair-cycle.js";
import { type ProcessView, processesIn } from "./inspect.js";
import { choicesIn, Interpreter } from "./interpreter.js";
import { inevitableFault } from "./macro-step.js";
import { agreeOnCone } from "./same-cone.js";
import { partOf, type Sequence, StateList } from "./state-list.js";
import { type Fault, type Move, neglectedIn, type State, type Stepper, sameState } from "./stepper.js";
import type { Run, TrailStep } from "./trail.js";
import { type NumberedStep, numberAfter } from "./trail-walk.js";

const STEPS_PER_YIELD = 16;

export type ViolationKind = Fault["kind"] | "non-progress-cycle" | "acceptance-cycle";

export interface Violation extends Conclusion {
  readonly kind: ViolationKind;
  /** On a cycle, the processes that could always move and never do. Weak fairness rules such a cycle out. */
  readonly starved?: readonly ProcessView[];
}

export type { ReplayedStep } from "./trail-walk.js";

/** In a cycle, it also gets all the moves that were possible. */
type StepListener = (step: NumberedStep, moves?: readonly Move[]) => void;

export interface Replay {
  /** Absent if the steps lead to none, as those saved from a simulation may. */
  readonly violation?: Violation;
  /** If the run shows a CTL formula to be true. */
  readonly witness?: Conclusion;
  readonly finalState: State;
  /** For a property, the states between macro steps. */
  readonly states: Sequence<State>;
}

class Replayer {
  private readonly interpreter: Interpreter;
  /** The states between macro steps: all of them for a property, else those of the cycle. */
  private readonly states: StateList;
  /** For a property, how many steps lead to each. */
  private readonly stepCounts: number[] = [];
  private lastStep?: NumberedStep;
  private witness?: Conclusion;
  private failedMove?: State;
  /** The start of the current macro step, and the states since. */
  private macroStep: State[] = [];
  private loopTo?: number;
  private cycleLabels: LabelSummary = { all: -1n, any: 0n };

  constructor(
    private readonly stepper: Stepper,
    private readonly check: Check,
    private readonly run: Run,
    private readonly onStep?: StepListener,
  ) {
    this.states = new StateList(stepper.budget);
    // Following fairness changes no move, and shows who is starved.
    this.interpreter = new Interpreter(stepper, { ...check.config, fair: run.cycleStart !== undefined });
  }

  *replay(): Work<Replay> {
    const violation = yield* this.violation();
    return { violation, witness: this.witness, finalState: this.failedMove ?? this.interpreter.state, states: this.states };
  }

  private *violation(): Work<Violation | undefined> {
    const { interpreter, run } = this;
    let fault = this.stepper.faultOf(interpreter.state);
    if (!fault) this.arrive();
    for (let index = 0; index <= run.steps.length; index++) {
      if (fault && index < run.steps.length) throw new UsageError(`the trail goes on after an error at step ${index}`);
      if (index % STEPS_PER_YIELD === 0) yield;
      if (index === run.cycleStart) this.startCycle();
      if (index < run.steps.length) fault = this.take(run.steps[index], index);
    }
    return fault ?? (yield* run.cycleStart === undefined ? this.finiteViolation() : this.cycleViolation());
  }

  private arrive(): void {
    const { state, betweenMacroSteps } = this.interpreter;
    if (!betweenMacroSteps) {
      this.macroStep.push(state);
      return;
    }
    this.macroStep = [state];
    if (this.check.property || this.loopTo !== undefined) this.states.push(state);
    if (this.check.property) this.stepCounts.push(this.lastStep?.number ?? 0);
    if (this.loopTo === undefined) return;
    const label = bitsOf(neglectedIn(state));
    this.cycleLabels = { all: this.cycleLabels.all & label, any: this.cycleLabels.any | label };
  }

  private startCycle(): void {
    if (!this.interpreter.betweenMacroSteps) throw new UsageError("the trail's cycle starts inside an atomic sequence");
    if (!this.check.property) this.states.push(this.interpreter.state);
    this.loopTo = this.states.length - 1;
  }

  private isLooping(): boolean {
    const { state } = this.interpreter;
    const body = (of: State): State => of.map((word, index) => (index >= Header.neglected && index < Header.body ? 0 : word));
    return this.macroStep.slice(1, -1).some((earlier) => sameState(body(earlier), body(state)));
  }

  private take(step: TrailStep, index: number): Fault | undefined {
    const { interpreter } = this;
    if (step === "spin") {
      if (!this.isLooping()) throw new UsageError(`step ${index + 1} of the trail claims a loop that is not there`);
      const repeated = this.macroStep[0].slice();
      repeated.set(neglectedIn(interpreter.state), Header.neglected);
      interpreter.goTo(repeated);
    } else {
      const moves = this.loopTo === undefined ? undefined : interpreter.moves();
      const move = interpreter.moveNamed(step);
      if (!move) throw new UsageError(`step ${index + 1} of the trail is not executable`);
      const participants = interpreter.participantsOf(move);
      const number = numberAfter(this.lastStep, participants, index === this.run.cycleStart);
      this.lastStep = { index, number, before: interpreter.state, move, participants };
      this.onStep?.(this.lastStep, moves);
      const fault = this.stepper.faultOf(move.state);
      if (fault) {
        this.failedMove = move.state;
        return fault;
      }
      interpreter.goTo(move.state);
    }
    this.arrive();
    return undefined;
  }

  private *claimVerdict(states: Sequence<State>, loopTo?: number): Work<Violation | undefined> {
    const { config, property } = this.check;
    const verdict = yield* runClaim(this.stepper, config, states, loopTo);
    if (verdict === false) return undefined;
    if (verdict !== true && (verdict.kind !== "property" || property?.kind === "never")) return verdict;
    const message = property?.kind === "never" ? "the claim accepts this run" : "the formula is false on this run";
    return { kind: "property", message, span: property?.span };
  }

  /** The value of each condition in each state, or the first fault in working them out. */
  private observe(conditions: readonly Condition[], states: Sequence<State>): Map<Condition, boolean[]> | Fault {
    const values = new Map(conditions.map((condition): [Condition, boolean[]] => [condition, []]));
    for (let position = 0; position < states.length && values.size > 0; position++) {
      this.stepper.budget.check();
      for (const [condition, own] of values) {
        const value = this.stepper.observe(this.interpreter.config, states.at(position), condition);
        if (typeof value !== "boolean") return value;
        own.push(value);
      }
    }
    return values;
  }

  /** A fairness constraint that a run which repeats these states fails, or a fault in working that out. */
  private unmetIn(states: Sequence<State>): Constraint | Fault | undefined {
    const constraints = constraintsOf(this.stepper.system.model, this.check.config);
    const values = this.observe(conditionsInAll(constraints), states);
    return values instanceof Map ? firstUnmet(constraints, values) : values;
  }

  /** An infinite run must have been found fair. */
  private ctlVerdict(
    { property, graphConfig, truths }: CtlCheck,
    states: Sequence<State>,
    loopTo?: number,
  ): Violation | undefined {
    const values = this.observe(conditionsOf(property.formula), states);
    if (!(values instanceof Map)) return values;
    const isTrue = (condition: Condition, position: number): boolean => values.get(condition)?.[position] === true;
    const counts = loopTo !== undefined || !graphConfig.constrained;
    const tick = ticker(this.stepper.budget.check);
    const evidence = evidenceOf(property.formula, { length: states.length, loopTo, counts, isTrue, tick }, truths);
    if (!evidence) return undefined;
    const conclusion = conclusionOf(evidence, property.span, states, this.stepCounts);
    if (!evidence.value) return { kind: "property", ...conclusion };
    this.witness = conclusion;
    return undefined;
  }

  private *finiteViolation(): Work<Violation | undefined> {
    const { interpreter, stepper, states } = this;
    if (!interpreter.betweenMacroSteps)
      return this.isLooping() ? inevitableFault(stepper, interpreter.config, interpreter.state) : undefined;
    const moves = interpreter.moves();
    const unmet = this.unmetIn({ length: 1, at: () => interpreter.state });
    if (unmet && "kind" in unmet) return unmet;
    const loopTo = moves.length === 0 && !unmet ? states.length - 1 : undefined;
    if (isCtl(this.check)) return this.ctlVerdict(this.check, states, loopTo);
    if (this.check.config.claim) return yield* this.claimVerdict(states, loopTo);
    return moves.length === 1 && choicesIn(moves[0].state).length === 0 ? stepper.faultOf(moves[0].state) : undefined;
  }

  private *cycleViolation(): Work<Violation | undefined> {
    const { interpreter, states, loopTo = 0 } = this;
    const { config } = this.check;
    const stutters = loopTo === states.length - 1;
    const [first, last] = [states.at(loopTo), interpreter.state];
    const closes = stutters
      ? config.stutter && interpreter.moves().length === 0
      : sameState(first, last) || agreeOnCone(this.stepper, this.check.graphConfig ?? config, first, last);
    if (!interpreter.betweenMacroSteps || !closes) throw new UsageError("the trail's cycle does not close");
    const { system, layout } = this.stepper;
    const labels = stutters ? { all: 0n, any: 0n } : this.cycleLabels;
    const starved = processesIn(layout, interpreter.state).filter(({ pid }) =>
      isStarved(system, interpreter.config, labels, pid),
    );
    refuseUnfairLabels(system, interpreter.config, labels, config.fair);
    const unmet = this.unmetIn(partOf(states, loopTo));
    if (unmet && "kind" in unmet) return unmet;
    if (unmet) refuseUnmet(unmet);

    const lasso = stutters ? states : partOf(states, 0, states.length - 1);
    if (isCtl(this.check)) {
      const refutation = this.ctlVerdict(this.check, lasso, loopTo);
      // Otherwise the cycle only continues a finite run, and fairness to the processes would not rule that out.
      const needsCycle = subformulasOf(this.check.property.formula).some(({ kind }) => kind === "EG");
      return refutation && { ...refutation, starved: needsCycle ? starved : [] };
    }
    const violation = config.claim ? yield* this.claimVerdict(lasso, loopTo) : this.labelViolation(lasso);
    if (!violation) throw new UsageError("the trail's cycle does not violate its check");
    return { ...violation, starved };
  }

  private labelViolation(cycle: Sequence<State>): Violation | undefined {
    let accepting = 0;
    for (let position = 0; position < cycle.length; position++) {
      this.stepper.budget.check();
      accepting += Number(cycle.at(position)[Header.region] === Region.accepting);
    }
    if (this.check.config.cycles === "no-progress") {
      return accepting === cycle.length
        ? { kind: "non-progress-cycle", message: "this cycle passes no progress label" }
        : undefined;
    }
    return accepting > 0 ? { kind: "acceptance-cycle", message: "this cycle passes an accept label for ever" } : undefined;
  }
}

/** Throws a `UsageError` if the steps do not fit the model. */
export function replaying(stepper: Stepper, check: Check, run: Run, onStep?: StepListener): Work<Replay> {
  return new Replayer(stepper, check, run, onStep).replay();
}

/** The same without a pause. */
export function replayRun(stepper: Stepper, check: Check, run: Run, onStep?: StepListener): Replay {
  return stepper.budget.finish(replaying(stepper, check, run, onStep));
}
