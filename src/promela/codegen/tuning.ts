/** What to spend where. No setting changes a result; the tests vary them to show that. Work is in the stepper's units. */
export interface Tuning {
  /** How long a search stays on the stepper: about what it would cost to build a kernel for a short model. */
  readonly smallWork: number;
  /** For the random walks before each kernel. */
  readonly scoutingWork: number;
  /** For the walks that decide whether partial-order reduction pays in a kernel. With none, it is kept. */
  readonly trialWork: number;
  /** How far to search the whole model for a shorter counterexample than the reduced one gave. */
  readonly plainTrailStates: number;
  /** Code for each pid is faster, but past this many repeated transitions it takes too long to compile. */
  readonly specialisedTransitions: number;
  /** A search starts another worker thread each time that it has stored this many more states. */
  readonly statesPerWorker: number;
  /** When the states take this many words, an exact store sees whether compressing them would pay. Before that, time matters more. */
  readonly compressionWords: number;
}

export const DEFAULT_TUNING: Tuning = {
  smallWork: 3000,
  scoutingWork: 8000,
  trialWork: 3000,
  plainTrailStates: 30_000,
  specialisedTransitions: 4000,
  statesPerWorker: 40_000,
  compressionWords: 2 ** 28,
};
