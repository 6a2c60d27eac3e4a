import type { Rules } from "../promela/analysis/rules.js";
import { Header } from "../promela/codegen/layout/unpacked.js";
import type { Marks } from "../promela/codegen/marks.js";
import type { Outcome } from "../promela/codegen/round.js";
import { keyOf, type State, type Stepper } from "../promela/interpreter/stepper.js";
import type { Expansion } from "./graph.js";
import { ModelGraph } from "./model-graph.js";

/** Runs on the stepper alone. Most models are done before a kernel would have paid for itself. */
export class SmallGraph extends ModelGraph {
  readonly states: State[] = [];
  readonly marks: Marks;
  transitions = 0;
  stateBytes = 0;
  memoryBytes = 0;
  /** A search pauses after a part, and can then move to a kernel before it has spent long on large rounds. */
  protected override readonly instalment = 500;
  private readonly parents: number[] = [];
  private readonly numbers = new Map<string, number>();

  constructor(stepper: Stepper, rules: Rules, initial: State) {
    super(stepper, rules);
    this.marks = stepper.marks;
    this.add([{ state: initial }], 0);
  }

  get size(): number {
    return this.states.length;
  }

  expand(states: Int32Array): Expansion {
    return this.expandByStepper(states[0]);
  }

  get stored(): number {
    return this.size;
  }

  protected countTransitions(count: number): void {
    this.transitions += count;
  }

  stemOf(state: number): number[] {
    const stem = [state];
    for (let at = state; at !== 0; stem.push(at)) at = this.parents[at];
    return stem.reverse();
  }

  regionOf(state: number): number {
    return this.states[state][Header.region];
  }

  stateOf(state: number): State {
    return this.states[state];
  }

  protected add(outcomes: readonly Outcome[], parent: number): Int32Array {
    const targets = new Int32Array(outcomes.length);
    for (const [index, { state }] of outcomes.entries()) {
      const key = keyOf(state);
      targets[index] = this.numbers.get(key) ?? this.size;
      if (targets[index] < this.size) continue;
      this.numbers.set(key, this.size);
      this.states.push(state);
      this.parents.push(parent);
      this.stateBytes = Math.max(this.stateBytes, key.length);
      this.memoryBytes += state.byteLength + key.length;
    }
    return targets;
  }
}
