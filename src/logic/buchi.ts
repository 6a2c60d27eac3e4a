export interface Literal<P> {
  readonly proposition: P;
  readonly negated: boolean;
}

export interface BuchiEdge<P> {
  /** A disjunction of conjunctions; `[[]]` is true. */
  readonly guard: readonly (readonly Literal<P>[])[];
  readonly target: number;
}

export interface BuchiState<P> {
  readonly accepting: boolean;
  /** At most one edge per target. */
  readonly edges: readonly BuchiEdge<P>[];
}

/**
 * Accepts an infinite word if some run over it visits accepting states infinitely often.
 * The empty language is one non-accepting state without edges.
 */
export interface Buchi<P> {
  /** A run starts at state 0, and each edge reads the current letter. */
  readonly states: readonly BuchiState<P>[];
  /** The state, if any, that accepts every continuation: accepting, with one true self-loop. */
  readonly universal?: number;
}
