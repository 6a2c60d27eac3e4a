// A language's meaning, one state at a time. It shares nothing with the symbolic engine, whose every run it confirms.

/** A row of 32-bit integers, of the same length in every state of a model. Equal states have equal rows. */
export type State = Int32Array;

export interface Step {
  /** What tells the steps from one state apart: a transition's number, or the inputs and the process. */
  readonly label: readonly number[];
  readonly target: State;
}

/** Position 0 is `initial`, and position `n` is the target of step `n`, counting from 1. */
export interface Run {
  readonly initial: State;
  readonly steps: readonly Step[];
  /**
   * The position from which the steps repeat for ever. The last state equals the one there, unless the run `pumps`.
   * It is `steps.length` if the last state is a dead end that repeats.
   */
  readonly loop?: number;
  /** Whether each round of the loop ends with more tokens than it began with. */
  readonly pumps?: boolean;
}

/** Gives a number from 0 up to a bound. */
export type Random = (bound: number) => number;

export interface Interpreter<Proposition = unknown> {
  /**
   * What temporal logic makes of a state with no step. `repeat`: in LTL it repeats for ever, and in CTL `EX` is false there and
   * `EG p` is `p`. `ignored`: only infinite fair paths count.
   */
  readonly deadEnds: "repeat" | "ignored";
  /** Whether no proposition looks at the step that leaves a state. */
  readonly ignoresSteps?: boolean;
  /** A fair loop has each of these at some step. */
  readonly justice: readonly Proposition[];
  /** For LTL, a fair loop that has the first at some step has the second too. */
  readonly compassion: readonly (readonly [Proposition, Proposition])[];
  /** These two get rows from trail files, which may have any length and any integers. */
  isInitial(state: State): boolean;
  isStep(source: State, step: Step): boolean;
  /** Lazily, since there may be very many. With `random` they come in a random order, and simulation takes the first. */
  initialStates(random?: Random): Iterable<State>;
  stepsFrom(state: State, random?: Random): Iterable<Step>;
  /**
   * A faster way to the targets of `stepsFrom`, for a language that `ignoresSteps`. It writes them in any order, `stride` words
   * apart, and gives their number, or -1 if they are more than `most`.
   */
  writeTargets?(state: State, out: Int32Array, at: number, stride: number, most: number): number;
  /** `step` is the one that leaves the state, for propositions about inputs or next values. The last state of a run has none. */
  isTrue(proposition: Proposition, state: State, step?: Step): boolean;
  /** If states may be infinitely many: whether the steps between two states of a run can repeat, each time to a new state. */
  covers?(later: State, earlier: State): boolean;
}

export function stateAt({ initial, steps }: Run, position: number): State {
  return position === 0 ? initial : steps[position - 1].target;
}
