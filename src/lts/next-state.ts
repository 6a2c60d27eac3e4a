// What a search may ask of a model in any language, after LTSmin's next-state interface (Kant and others 2015).
// A state is a vector of 32-bit words. Calls take a batch of states, so that their cost is spread.
import type { Fairness } from "./fairness.js";
import type { Storable } from "./storable.js";

/** An accepting cycle has a state that is `accepting`, and none that is `outside`. */
export const Region = { outside: 0, inside: 1, accepting: 2 } as const;

/** The most sources, and the most successors, in one batch. */
export const MAX_SOURCES = 2048;
export const MAX_SUCCESSORS = 2 ** 18;

/** Plain data. A successor is its state, then its `Region` if cycles count, then the words of its edge's label, then any permutation. */
export interface VectorLayout {
  readonly stateWords: number;
  readonly hasRegions: boolean;
  /** How many bits a label can have. `Fairness` says what they mean. */
  readonly labelBits: number;
  /**
   * Present if states are stored up to a permutation of this many processes, and fairness must follow them. For each process of
   * a successor, a byte then says which it was in the source. A label speaks of those in the source, and is not recorded.
   */
  readonly permutedProcesses?: number;
}

export function labelWordsOf({ labelBits }: VectorLayout): number {
  return Math.ceil(labelBits / 32);
}

/** The words of a successor up to its permutation. */
export function labelledWordsOf(layout: VectorLayout): number {
  return layout.stateWords + Number(layout.hasRegions) + labelWordsOf(layout);
}

export function successorWordsOf(layout: VectorLayout): number {
  return labelledWordsOf(layout) + Math.ceil((layout.permutedProcesses ?? 0) / 4);
}

/** The successor function of one thread, for one layout. Each call may overwrite what the last one gave. */
export interface NextState {
  readonly layout: VectorLayout;
  /** The caller writes the states of a batch here. There is room for `maxSources` of them, with a spare word after each. */
  readonly sources: Int32Array;
  readonly maxSources: number;
  readonly successors: Int32Array;
  /** For each source, the number of successors up to its last. */
  readonly ends: Int32Array;
  /**
   * Expands some of the first `count` sources, which lie `stride` words apart, and returns how many.
   * It returns 0 if the first source needs the `SlowPath`. Whether a state does so must depend on nothing but the state and the layout.
   */
  expand(count: number, stride: number): number;
  /** The value of a proposition in some of the first `count` sources. It has none if the first one has no value. */
  evaluate(proposition: number, count: number, stride: number): Uint8Array;
  /** In a process of its own: what its expansions have shown besides their successors, for `Storable.absorb`. */
  notes?(): unknown;
}

export type Piece<Violation> =
  /** So many are in `NextState.successors`. There may be none, which only lets the caller pause. */
  | { readonly kind: "successors"; readonly count: number }
  /** The successors that the violation leads to are left out. */
  | { readonly kind: "violation"; readonly violation: Violation }
  /** The successors so far will come again. */
  | { readonly kind: "restart" }
  /** The system has a new layout. This is the last piece, and the state must be expanded again in that layout. */
  | { readonly kind: "relayout" };

/** What only the main thread can do. */
export interface SlowPath<Violation> {
  /** Writes the initial states as successors, with their regions, and returns how many there are. */
  initial(): number;
  /**
   * Expands any one state, in pieces that each take little time. There may be no end to them.
   * After a violation, the caller may use `expand` before it asks for the next piece.
   */
  resolve(state: Int32Array): Iterable<Piece<Violation>>;
  /** Rewrites the states of an earlier layout, which lie `stride` words apart, as successors. It takes up to `maxSources`. */
  convert(from: VectorLayout, states: Int32Array, count: number, stride: number): void;
  /** Plain data from which a worker thread can make a `NextState` for the same layout. Without it, there are no workers. */
  forWorker?(thread: number): unknown;
}

/** A model together with what one check asks of it. */
export interface TransitionSystem<Violation> {
  /** Another object once the last one has proved too small. Each has room for all states of those before it. */
  readonly layout: VectorLayout;
  /** What the labels of its edges mean, if they have any. */
  readonly fairness?: Fairness;
  /** Whether no cycle has both a state that is `Region.outside` and one that is not. That saves a lossy search a pass. */
  readonly hasSeparateRegions?: boolean;
  /** Without it, no search of the system can be kept in a folder. */
  readonly storable?: Storable<VectorLayout>;
  /** The successor function for the current layout. It may take over the memory of the one before. */
  open(): NextState & SlowPath<Violation>;
}

/** Makes a worker's `NextState` from `SlowPath.forWorker` or `Storable.forProcess`. A long step must call `poll`, which may throw. */
export type OpenNextState = (data: unknown, poll: () => void) => NextState;
