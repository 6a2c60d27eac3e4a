import { expect, test } from "vitest";
import { lastCheck, verdictOf } from "../ctl/support.js";
import { seedsFor } from "../effort.js";
import { ENGINES } from "../engine/run-check.js";
import { naiveDepths, randomCounters } from "./naive.js";

test.each(seedsFor(2, 50))("in random model %i an error is found at its depth, and not one short of it", async (seed) => {
  const system = randomCounters(seed);
  const states = [...naiveDepths(system).values()];
  const goal = states[(7 * seed) % states.length];
  const { depth } = states.find(({ x, y }) => x === goal.x && y === goal.y);
  const options = { formula: `[] !(x == ${goal.x} && y == ${goal.y})`, tuning: seed % 2 ? ENGINES.stepper : ENGINES.kernel };
  expect((await lastCheck(system.text, { ...options, maxDepth: depth })).trail.steps, system.text).toHaveLength(depth);
  if (depth > 0) expect(await verdictOf(system.text, { ...options, maxDepth: depth - 1 }), system.text).toBe("incomplete");
});

test.each([
  ["an assertion", "init { skip; skip; assert(false) }", 3, "violated"],
  ["a deadlock", "init { skip; skip; false }", 2, "violated"],
  ["an atomic as one step", "byte x; init { atomic { x++; x++; x++ }; assert(x < 3) }", 2, "violated"],
  ["a model that ends", "init { skip; skip }", 3, "holds"],
  ["a loop", "byte x; init { do :: x = (x + 1) % 3 od } ltl { [] x < 3 }", 2, "holds"],
  ["a cycle", "byte x; init { x = 1; x = 2; accept: do :: x = 2 od }", 2, "violated"],
  ["a whole graph", "byte x; init { do :: x = (x + 1) % 4 od } ctl { AG EF x == 0 }", 3, "holds"],
])("%s takes its depth", async (_, text, maxDepth, verdict) => {
  expect(await verdictOf(text, { maxDepth })).toBe(verdict);
  expect(await lastCheck(text, { maxDepth: maxDepth - 1 })).toMatchObject({
    result: "incomplete",
    reason: `stopped at depth ${maxDepth - 1}`,
  });
});

test("a lossy store is bounded too, unless it must go depth first", async () => {
  const text = "int x; init { accept: do :: x++; assert(x) od }";
  expect(await verdictOf(text, { maxDepth: 9, store: "compact", checks: ["safety"] })).toBe("incomplete");
  await expect(lastCheck(text, { maxDepth: 9, store: "compact" })).rejects.toThrow("cannot be bounded");
  await expect(lastCheck(text, { maxDepth: 9, swarmTask: 1 })).rejects.toThrow("swarm");
});
