// For a longer run: TSPIN_FUZZ='{"runs":20000,"seed":2,"maxStates":5000}' npx vitest run fuzz

import { expect, test } from "vitest";
import { LONG } from "../effort.js";
import { fuzz, TARGETS } from "./targets.js";

const settings = { runs: LONG ? 300 : 60, seed: 1, maxStates: 200, ...JSON.parse(process.env.TSPIN_FUZZ ?? "{}") };

test.each(Object.keys(TARGETS))("damaged %s give a result or a proper message", { timeout: 0 }, async (target) => {
  const { results, refusals, faults } = await fuzz(target, settings);
  expect(faults).toEqual([]);
  expect(Math.min(results, refusals)).toBeGreaterThan(0);
});
