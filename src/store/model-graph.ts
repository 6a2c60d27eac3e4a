import type { Rules } from "../promela/analysis/rules.js";
import { hasLabels } from "../promela/codegen/fairness.js";
import { Header } from "../promela/codegen/layout/unpacked.js";
import type { Marks } from "../promela/codegen/marks.js";
import { type Failure, type Outcome, Round } from "../promela/codegen/round.js";
import { neglectedIn, type State, type Stepper } from "../promela/interpreter/stepper.js";
import type { Condition } from "../promela/model/model.js";
import type { Expansion, StateGraph } from "./graph.js";
import { Labels } from "./labels.js";

const NOTHING = new Uint8Array(0);

/** The graph of a model under one check's rules. Whatever its store, the stepper can expand any state. */
export abstract class ModelGraph implements StateGraph {
  readonly labels = new Labels();
  /** By the state that each starts from. */
  readonly failures = new Map<number, Failure>();
  /** Decides whether the search goes on past a failure. */
  tolerates: (state: number, failure: Failure) => boolean = () => false;
  /** A round that takes more of the stepper's work than this is given out in parts. */
  protected readonly instalment: number = 20_000;
  private readonly unfinished = new Map<number, Round>();

  constructor(
    readonly stepper: Stepper,
    readonly rules: Rules,
  ) {}

  abstract readonly size: number;
  abstract readonly stored: number;
  abstract readonly transitions: number;
  /** What a stored state takes, without its share of the table. */
  abstract readonly stateBytes: number;
  abstract readonly memoryBytes: number;
  abstract readonly marks: Marks;
  abstract expand(states: Int32Array, count: number): Expansion;
  abstract stemOf(state: number): number[];
  abstract regionOf(state: number): number;
  abstract stateOf(state: number): State;
  protected abstract countTransitions(count: number): void;
  /** Stores the new ones, and gives the number of each. */
  protected abstract add(outcomes: readonly Outcome[], parent: number, round: Round): Int32Array;

  get fair(): boolean {
    return hasLabels(this.rules);
  }

  firstNeglected(label: number, pid: number): number {
    return this.labels.firstNeglected(label, pid);
  }

  /** The ranges of numbers that have states. */
  get filled(): readonly (readonly [from: number, to: number])[] {
    return [[0, this.size]];
  }

  /** The condition's value in some of the `count` states from `first` on. If in none, the first is a case for the stepper. */
  observe(_condition: Condition, _first: number, _count: number): Uint8Array {
    return NOTHING;
  }

  /** About this many states, evenly spread. */
  sample(count: number): State[] {
    const { filled } = this;
    const step = Math.ceil(filled.reduce((sum, [from, to]) => sum + to - from, 0) / count);
    return filled.flatMap(([from, to]) =>
      Array.from({ length: Math.ceil((to - from) / step) }, (_, index) => this.stateOf(from + index * step)),
    );
  }

  protected get hasUnfinished(): boolean {
    return this.unfinished.size > 0;
  }

  protected isUnfinished(state: number): boolean {
    return this.hasUnfinished && this.unfinished.has(state);
  }

  expandByStepper(state: number): Expansion {
    const round =
      this.unfinished.get(state) ??
      new Round(this.stepper, this.rules, this.stateOf(state), (failure) => this.tolerates(state, failure));
    const found = round.advance(this.instalment);
    const outcomes = round.failure ? [] : found;
    if (round.failure) this.failures.set(state, round.failure);
    if (round.finished) this.unfinished.delete(state);
    else this.unfinished.set(state, round);
    this.countTransitions(outcomes.length);
    const targets = this.add(outcomes, state, round);
    return {
      count: 1,
      ends: Int32Array.of(outcomes.length),
      targets,
      labels: this.fair ? Int32Array.from(outcomes, (outcome) => this.labels.of(neglectedIn(outcome.state))) : targets,
      regions: this.rules.cycles ? Uint8Array.from(outcomes, (outcome) => outcome.state[Header.region]) : NOTHING,
      status: round.failure ? "violation" : round.finished ? "complete" : "partial",
    };
  }
}
