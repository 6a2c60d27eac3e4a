// FIRST_SEED=1 MODELS=20000 npx vitest run test/reduce/random.test.ts makes a long run of it.
import { expect, test } from "vitest";
import { hostForTests } from "../engine/run-check.js";
import { disagreementsOn } from "./compare.js";
import { randomSystem } from "./random-system.js";

const FIRST_SEED = Number(process.env.FIRST_SEED ?? 1);
const MODELS = Number(process.env.MODELS ?? 60);
const seeds = Array.from({ length: MODELS }, (_, index) => FIRST_SEED + index);

test.each(seeds)("reductions change no answer for random model %i", async (seed) => {
  const text = randomSystem(seed);
  expect(await disagreementsOn(text, seed, hostForTests()), text).toEqual([]);
});
