// A check as a transition system on the stepper alone. Most models are done before a kernel would have paid for itself.
// A vector is an unpacked state without its header, padded with zeros, and then a word for the region.

import type { Fairness } from "../../lts/fairness.js";
import type { NextState, Piece, SlowPath, VectorLayout } from "../../lts/next-state.js";
import { successorWordsOf } from "../../lts/next-state.js";
import { copyWords } from "../../lts/vectors.js";
import type { CheckConfig } from "../analysis/check-config.js";
import { Header } from "../codegen/layout/unpacked.js";
import { fairnessOf, vectorLayoutOf } from "../codegen/vector-layout.js";
import type { Failure, Outcome } from "../interpreter/macro-step.js";
import { isFailure } from "../interpreter/macro-step.js";
import type { State, Stepper } from "../interpreter/stepper.js";
import type { PromelaSystem } from "./promela-system.js";
import { MacroSteps, piecesOf, writeTrailer } from "./promela-system.js";

const SOURCES = 16;
const SUCCESSOR_WORDS = 2 ** 13;
/** Vectors of a few sizes let the checks of a model share the code of their table. */
const WORD_MULTIPLE = 8;
/** How many more processes the first layout has room for, if the model starts any. */
const SPARE_PROCESSES = 7;

export class StepperSystem implements PromelaSystem {
  layout: VectorLayout;
  /** How many the layout has room for. */
  processes = 0;
  readonly fairness?: Fairness;

  /** `regionOf` can give a successor a region other than its own. The same state with two regions counts as two. */
  constructor(
    readonly stepper: Stepper,
    readonly config: CheckConfig,
    readonly initial: State,
    readonly regionOf: (source: State, outcome: Outcome) => number = (_, { state }) => state[Header.region],
  ) {
    this.fairness = fairnessOf(stepper.system, config);
    this.layout = this.layoutFor(stepper.layout.processCount.valueIn(initial, 0) + SPARE_PROCESSES);
  }

  private layoutFor(wanted: number): VectorLayout {
    const { layout, system } = this.stepper;
    this.processes = Math.min(wanted, layout.processesByPid.length);
    const words = layout.frameOffsets[this.processes] / 4 - Header.body + 1;
    return vectorLayoutOf(system, this.config, Math.ceil(words / WORD_MULTIPLE) * WORD_MULTIPLE, this.processes);
  }

  /** Returns whether the current layout has room for the state, and otherwise replaces it. */
  admits(state: State): boolean {
    const processes = this.stepper.layout.processCount.valueIn(state, 0);
    if (processes <= this.processes) return true;
    this.layout = this.layoutFor(2 * processes);
    return false;
  }

  stateOf({ stateWords }: VectorLayout, vector: Int32Array, at = 0): State {
    const { layout, slabs } = this.stepper;
    const words = layout.frameOffsets[layout.processCount.valueIn(vector, at - Header.body)] / 4;
    const state = slabs.allocate(words);
    copyWords(vector, at, state, Header.body, words - Header.body);
    state[Header.words] = words;
    state[Header.region] = vector[at + stateWords - 1];
    return state;
  }

  open(): NextState & SlowPath<Failure> {
    return new StepperNextState(this);
  }
}

class StepperNextState implements NextState, SlowPath<Failure> {
  readonly layout: VectorLayout;
  readonly sources: Int32Array;
  readonly maxSources: number;
  readonly successors: Int32Array;
  readonly ends = new Int32Array(SOURCES);
  private readonly stride: number;
  private readonly capacity: number;
  private readonly processes: number;
  private readonly steps: MacroSteps;

  constructor(private readonly system: StepperSystem) {
    this.layout = system.layout;
    this.steps = new MacroSteps(system.stepper, system.config);
    this.processes = system.processes;
    this.stride = successorWordsOf(this.layout);
    this.capacity = Math.ceil(SUCCESSOR_WORDS / this.stride);
    this.maxSources = Math.min(SOURCES, this.capacity);
    this.sources = new Int32Array(this.maxSources * (this.layout.stateWords + 1));
    this.successors = new Int32Array(this.capacity * this.stride);
  }

  private write(outcome: Outcome, region: number, index: number): void {
    const { state } = outcome;
    const { layout, successors } = this;
    const at = index * this.stride;
    copyWords(state, Header.body, successors, at, state.length - Header.body);
    successors.fill(0, at + state.length - Header.body, at + layout.stateWords);
    writeTrailer(layout, outcome, successors, at);
    if (layout.hasRegions) successors[at + layout.stateWords - 1] = successors[at + layout.stateWords] = region;
  }

  initial(): number {
    this.write({ state: this.system.initial }, this.system.initial[Header.region], 0);
    return 1;
  }

  expand(count: number, stride: number): number {
    const { system, layout } = this;
    for (let index = 0, total = 0; index < count; this.ends[index++] = total) {
      const source = system.stateOf(layout, this.sources, index * stride);
      const endings = this.steps.small(source);
      if (!endings || total + endings.length > this.capacity) return index;
      for (const ending of endings) {
        if (isFailure(ending) || system.stepper.layout.processCount.valueIn(ending.state, 0) > this.processes) return index;
        this.write(ending, system.regionOf(source, ending), total++);
      }
    }
    return count;
  }

  evaluate(proposition: number, count: number, stride: number): Uint8Array {
    const { system, layout } = this;
    const values: number[] = [];
    while (values.length < count) {
      const state = system.stateOf(layout, this.sources, values.length * stride);
      const value = system.stepper.measure(system.config, state, { id: proposition });
      if (typeof value !== "number") break;
      values.push(value);
    }
    return Uint8Array.from(values);
  }

  resolve(vector: Int32Array): Iterable<Piece<Failure>> {
    const { system, capacity, layout } = this;
    const source = system.stateOf(layout, vector);
    return piecesOf(this.steps.any(source), {
      capacity,
      hasRoomFor: (outcomes) => outcomes.every(({ state }) => system.admits(state)) && system.layout === layout,
      write: (outcome, index) => this.write(outcome, system.regionOf(source, outcome), index),
    });
  }

  convert(from: VectorLayout, states: Int32Array, count: number, stride: number): void {
    for (let index = 0; index < count; index++) {
      const state = this.system.stateOf(from, states, index * stride);
      this.write({ state }, state[Header.region], index);
    }
  }
}
