// scripts/compare-reductions.js --engines makes a long run of it.
import { expect, test } from "vitest";
import { seedsFor } from "../effort.js";
import { engineDisagreements, KINDS } from "./compare.js";

test.each(Object.keys(KINDS))("both engines give the same verdicts and counts on random models of %s", async (kind) => {
  const covered = new Set();
  for (const seed of seedsFor(2, 40)) {
    const made = KINDS[kind](seed);
    expect(await engineDisagreements(made, seed, covered), `${seed}: ${made.text}`).toEqual([]);
  }
  expect([...covered].filter((name) => name.endsWith("holds"))).not.toEqual([]);
});
