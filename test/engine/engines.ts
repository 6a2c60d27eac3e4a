import { DEFAULT_TUNING } from "../../src/verify/tuning.js";

/** Every way that the engine can run a model. Without sampling, each new value makes it refit and convert the store. */
export const ENGINES = {
  stepper: { ...DEFAULT_TUNING, smallWork: Number.POSITIVE_INFINITY },
  kernel: { ...DEFAULT_TUNING, smallWork: 0, samplingWork: 300 },
  refitting: { ...DEFAULT_TUNING, smallWork: 0, samplingWork: 0, compressionWords: 200 },
  shared: { ...DEFAULT_TUNING, smallWork: 0, samplingWork: 30, specialisedTransitions: Number.NEGATIVE_INFINITY },
};

export const COUNTING = { ignoreAssertions: true, ignoreEndStates: true };
