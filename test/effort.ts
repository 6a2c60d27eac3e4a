// `npm test` runs a sample of each random test and leaves out the slowest tests. `npm run test:long` runs everything.
import { test } from "vitest";

export const LONG = import.meta.env.MODE === "long";

export const longTest = test.runIf(LONG);

/** The seeds of a random test. The environment variables `FIRST_SEED` and `MODELS` override both counts. */
export function seedsFor(quick: number, long: number, first = 1): number[] {
  const { FIRST_SEED = first, MODELS = LONG ? long : quick } = process.env;
  return Array.from({ length: Number(MODELS) }, (_, index) => Number(FIRST_SEED) + index);
}
