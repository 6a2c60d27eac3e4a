// FIRST_SEED=1 MODELS=5000 npx vitest run test/reduce/symmetry-random.test.ts makes a long run of it.

import { expect, test } from "vitest";
import { seedsFor } from "../effort.js";
import { hostForTests } from "../engine/run-check.js";
import { disagreementsOnSymmetric } from "./compare-symmetric.js";

const seeds = seedsFor(3, 100);
const coverage = [];

test.each(seeds)("symmetry changes no answer for random family %i, and commutes with its steps", async (seed) => {
  const covered = new Set();
  coverage.push(covered);
  const { text, found } = await disagreementsOnSymmetric(seed, hostForTests(), covered);
  expect(found, text).toEqual([]);
});

test("symmetry applies to many of these families", () => {
  expect(coverage.filter((covered) => covered.has("symmetry")).length).toBeGreaterThan(0.3 * seeds.length);
});
