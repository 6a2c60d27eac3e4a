// A language's interpreter as a transition system for the explicit engine, in product with a Büchi automaton if there is one.
import { type Budget, LimitReached } from "../../budget/budget.js";
import type { Interpreter, State, Step } from "../../language/interpreter.js";
import type { Buchi, BuchiEdge } from "../../logic/buchi.js";
import { Fairness } from "../../lts/fairness.js";
import type { NextState, Piece, SlowPath, TransitionSystem, VectorLayout } from "../../lts/next-state.js";
import { labelWordsOf, MAX_SUCCESSORS, Region, successorWordsOf } from "../../lts/next-state.js";

const SOURCES = 16;
/** A state with more successors takes the slow path, which gives them in pieces of this size. Long states make smaller pieces. */
const PIECE = { states: 256, words: 2 ** 20 };
const MOST_INITIAL_WORDS = 2 ** 22;

/** What is sought in one search. */
export interface Goal {
  /** With it, cycles count, and edges have the labels of fairness. */
  readonly cycles?: { readonly automaton: Buchi<unknown>; readonly compassion: Interpreter["compassion"] };
  readonly failsAt?: (state: State) => boolean;
  readonly failsOn?: (source: State, step: Step) => boolean;
}

/** The step that fails, if it is not the state itself. */
export interface Failure {
  readonly step?: Step;
}

/** An edge of the product. It has no step where a dead end repeats. */
export interface ProductEdge {
  readonly step?: Step;
  readonly state: State;
  readonly location: number;
  readonly label: bigint;
}

/** Accepts every run. */
export const ANY_RUN: Buchi<unknown> = { states: [{ accepting: true, edges: [{ guard: [[]], target: 0 }] }] };

export function initialStatesOf(interpreter: Interpreter, budget: Budget): State[] {
  const states: State[] = [];
  for (const state of interpreter.initialStates()) {
    if (states.push(state.slice()) > Math.min(MAX_SUCCESSORS / 4, MOST_INITIAL_WORDS / (state.length + 1)))
      throw new LimitReached("the model has too many initial states for the explicit engine");
    budget.check();
  }
  return states;
}

/** A vector is a state and then the automaton's location. */
export class InterpretedSystem implements TransitionSystem<Failure> {
  readonly layout: VectorLayout;
  readonly fairness?: Fairness;

  /** There must be an initial state. */
  constructor(
    readonly interpreter: Interpreter,
    readonly initialStates: readonly State[],
    readonly goal: Goal,
  ) {
    const pairs = goal.cycles?.compassion.length ?? 0;
    const labelBits = goal.cycles ? 2 * pairs + interpreter.justice.length : 0;
    this.layout = { stateWords: initialStates[0].length + 1, hasRegions: goal.cycles !== undefined, labelBits };
    this.fairness = labelBits > 0 ? new Fairness((4n ** BigInt(pairs) - 1n) / 3n) : undefined;
  }

  private labelOf(source: State, step?: Step): bigint {
    const { interpreter, goal } = this;
    if (!this.fairness) return 0n;
    const isTrue = (proposition: unknown): boolean => interpreter.isTrue(proposition, source, step);
    const bits = [...(goal.cycles?.compassion ?? []).flat().map(isTrue), ...interpreter.justice.map((each) => !isTrue(each))];
    return bits.reduceRight((label, bit) => 2n * label + BigInt(bit), 0n);
  }

  private *stepsOrRest(source: State): Generator<Step | undefined> {
    let isDeadEnd = true;
    for (const step of this.interpreter.stepsFrom(source)) {
      isDeadEnd = false;
      yield step;
    }
    if (isDeadEnd && this.goal.cycles && this.interpreter.deadEnds === "repeat") yield undefined;
  }

  /** The automaton's edges from a location that a state and its step enable. */
  edgesOn(location: number, source: State, step?: Step): readonly BuchiEdge<unknown>[] {
    const { interpreter, goal } = this;
    if (!goal.cycles) return ANY_RUN.states[0].edges;
    return goal.cycles.automaton.states[location].edges.filter(({ guard }) =>
      guard.some((cube) => cube.every(({ proposition, negated }) => interpreter.isTrue(proposition, source, step) !== negated)),
    );
  }

  /** The automaton reads a state with the step that leaves it. A failure is the last item. */
  *edgesFrom(vector: Int32Array): Generator<ProductEdge | Failure> {
    const { interpreter, goal } = this;
    const source = vector.slice(0, -1);
    if (goal.failsAt?.(source)) return yield {};
    const location = vector[source.length];
    const fixed = interpreter.ignoresSteps ? this.edgesOn(location, source) : undefined;
    if (fixed?.length === 0) return;
    for (const step of this.stepsOrRest(source)) {
      if (step && goal.failsOn?.(source, step)) return yield { step };
      const label = this.labelOf(source, step);
      for (const { target } of fixed ?? this.edgesOn(location, source, step))
        yield { step, state: step?.target ?? source, location: target, label };
    }
  }

  open(): NextState & SlowPath<Failure> {
    return new InterpretedNextState(this);
  }
}

class InterpretedNextState implements NextState, SlowPath<Failure> {
  readonly layout: VectorLayout;
  readonly maxSources: number;
  readonly ends = new Int32Array(SOURCES);
  readonly sources: Int32Array;
  readonly successors: Int32Array;
  private readonly piece: number;
  private readonly room: number;

  constructor(private readonly system: InterpretedSystem) {
    const { layout, initialStates } = system;
    this.layout = layout;
    this.piece = Math.min(PIECE.states, Math.ceil(PIECE.words / layout.stateWords));
    this.maxSources = Math.min(SOURCES, this.piece);
    this.room = Math.max(2 * this.piece, initialStates.length);
    this.sources = new Int32Array(this.maxSources * (layout.stateWords + 1));
    this.successors = new Int32Array(this.room * successorWordsOf(layout));
  }

  private write(index: number, { state, location, label }: ProductEdge): void {
    const { layout, successors, system } = this;
    let at = index * successorWordsOf(layout);
    successors.set(state, at);
    at += state.length;
    successors[at++] = location;
    const automaton = system.goal.cycles?.automaton;
    if (automaton) successors[at++] = automaton.states[location].accepting ? Region.accepting : Region.inside;
    for (let word = 0; word < labelWordsOf(layout); word++)
      successors[at++] = Number(BigInt.asIntN(32, label >> BigInt(32 * word)));
  }

  /** Writes the successors of a source by `writeTargets`. Gives how many there are then, or -1 if it needs the slow path. */
  private writeUnlabelled(from: number, total: number): number {
    const { layout, successors, sources, system } = this;
    const { interpreter, goal } = system;
    const [size, words] = [layout.stateWords - 1, successorWordsOf(layout)];
    const source = sources.subarray(from, from + size);
    if (goal.failsAt?.(source)) return -1;
    const edges = system.edgesOn(sources[from + size], source);
    if (edges.length === 0) return total;
    if (edges.length > this.piece) return -1;
    const start = total * words;
    let count = interpreter.writeTargets?.(source, successors, start, words, Math.floor(this.piece / edges.length)) ?? -1;
    if (count < 0) return -1;
    if (count === 0 && goal.cycles && interpreter.deadEnds === "repeat") successors.set(source, start + words * count++);
    let at = start;
    for (const { target } of edges) {
      if (at > start) successors.copyWithin(at, start, start + count * words);
      for (const end = at + count * words; at < end; at += words) {
        successors[at + size] = target;
        if (goal.cycles)
          successors[at + size + 1] = goal.cycles.automaton.states[target].accepting ? Region.accepting : Region.inside;
      }
    }
    return total + count * edges.length;
  }

  expand(count: number, stride: number): number {
    const { interpreter, goal } = this.system;
    const isUnlabelled = interpreter.writeTargets !== undefined && labelWordsOf(this.layout) === 0 && !goal.failsOn;
    for (let source = 0, total = 0; source < count; this.ends[source++] = total) {
      const limit = total + this.piece;
      if (limit > this.room) return source;
      if (isUnlabelled) {
        total = this.writeUnlabelled(source * stride, total);
        if (total < 0) return source;
        continue;
      }
      for (const edge of this.system.edgesFrom(
        this.sources.subarray(source * stride, source * stride + this.layout.stateWords),
      )) {
        if (!("state" in edge) || total === limit) return source;
        this.write(total++, edge);
      }
    }
    return count;
  }

  /** Its searches ask the interpreter themselves. */
  evaluate(): Uint8Array {
    return new Uint8Array();
  }

  initial(): number {
    const { initialStates } = this.system;
    for (const [index, state] of initialStates.entries()) this.write(index, { state, location: 0, label: 0n });
    return initialStates.length;
  }

  *resolve(vector: Int32Array): Iterable<Piece<Failure>> {
    let count = 0;
    for (const edge of this.system.edgesFrom(vector)) {
      if (!("state" in edge)) return yield { kind: "violation", violation: edge };
      this.write(count++, edge);
      if (count < this.piece) continue;
      yield { kind: "successors", count };
      count = 0;
    }
    yield { kind: "successors", count };
  }

  convert({ stateWords }: VectorLayout, states: Int32Array, count: number, stride: number): void {
    for (let index = 0; index < count; index++)
      this.successors.set(states.subarray(index * stride, index * stride + stateWords), index * successorWordsOf(this.layout));
  }
}
