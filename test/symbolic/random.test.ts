// scripts/compare-reductions.js --engines makes a long run of it.
import { expect, test } from "vitest";
import { seedsFor } from "../effort.js";
import { engineDisagreements, KINDS } from "./compare.js";

test.each(Object.keys(KINDS))("both engines give the same verdicts and counts on random models of %s", async (kind) => {
  const covered = new Set();
  const hasHeld = () => [...covered].some((name) => name.endsWith("holds"));
  const seeds = seedsFor(2, 40);
  for (const seed of seeds) {
    const made = KINDS[kind](seed);
    expect(await engineDisagreements(made, seed, covered), `${seed}: ${made.text}`).toEqual([]);
    // Which seeds give a model that holds changes with the generator.
    if (seed === seeds.at(-1) && !hasHeld() && seeds.length < 20) seeds.push(seed + 1);
  }
  expect(hasHeld()).toBe(true);
});
