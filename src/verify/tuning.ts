import type { KernelTuning } from "../promela/next-state/specialiser.js";
import type { SymbolicTuning } from "../symbolic/order-race.js";
import type { SearchTuning } from "./strategy.js";

/** What to spend where. No setting changes a result, and the tests vary them to show that. Work is in the stepper's units. */
export interface Tuning extends KernelTuning, SearchTuning, SymbolicTuning {
  /** Beside an explicit search, a symbolic one starts once it may spend this many operations on diagrams: about what starting costs. */
  readonly rivalStartWork: number;
  /** Random runs start beside a search once they may take this many steps for each statement: about what their code costs. */
  readonly randomProbeSteps: number;
  /** How long a search stays on the stepper: about what it would cost to build a kernel for a short model. */
  readonly smallWork: number;
  /** For the walks that decide whether partial-order reduction pays in a kernel. With none, it is kept. */
  readonly trialWork: number;
  /** How far to search the whole model for a shorter counterexample than the reduced one gave. */
  readonly plainTrailStates: number;
  /** Whether a check under fairness to the processes is first tried without it, where that allows more reduction. */
  readonly triesUnfair: boolean;
  /** Invariants share a search once an earlier check has needed this many states. */
  readonly sharingStates: number;
}

export const DEFAULT_TUNING: Tuning = {
  smallWork: 2000,
  samplingWork: 5000,
  trialWork: 3000,
  plainTrailStates: 30_000,
  triesUnfair: true,
  sharingStates: 1000,
  specialisedTransitions: 4000,
  statesPerWorker: 200_000,
  compressionWords: 2 ** 28,
  rivalStartWork: 300_000,
  randomProbeSteps: 1000,
  samplingRuns: 4000,
  sliceWork: 2 ** 15,
  collectionNodes: 2 ** 22,
};
