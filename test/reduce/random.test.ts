// scripts/compare-reductions.js makes a long run of it.

import { expect, test } from "vitest";
import { seedsFor } from "../effort.js";
import { hostForTests } from "../engine/run-check.js";
import { disagreementsOn, disagreementsOnSmall } from "./compare.js";
import { THEMES } from "./random-small.js";
import { randomSystem } from "./random-system.js";

const seeds = seedsFor(12, 60);

const coverage = [];

test.each(seeds)("reductions change no answer for random model %i", async (seed) => {
  const text = randomSystem(seed);
  const covered = new Set();
  coverage.push(covered);
  expect(await disagreementsOn(text, seed, hostForTests(), covered), text).toEqual([]);
});

test("most of these random models reach a kernel, and every reduction is tried", () => {
  const modelsWith = (name) => coverage.filter((covered) => covered.has(name)).length;
  expect(modelsWith("on a kernel")).toBeGreaterThan(0.6 * seeds.length);
  expect(modelsWith("fewer states")).toBeGreaterThan(0.5 * seeds.length);
  const wanted = ["slicing", "dead variables", "step merging", "partial order", "symmetry", "holds", "violated", "on threads"];
  expect(wanted.filter((name) => modelsWith(name) === 0)).toEqual([]);
});

test.each(Object.keys(THEMES))("nor for small models of %s", async (theme) => {
  for (const seed of seedsFor(4, 200)) {
    const { text, found } = await disagreementsOnSmall(seed, hostForTests(), new Set(), THEMES[theme]);
    expect(found, `${seed}: ${text}`).toEqual([]);
  }
});
