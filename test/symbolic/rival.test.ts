// Which engine answers under `auto`. Work is counted, so on one thread that does not depend on the machine.
import { expect, test } from "vitest";
import { DEFAULT_TUNING } from "../../src/verify/tuning.js";
import { verify } from "../../src/verify/verify.js";

const run = async (text, options) => (await verify({ path: "m.pml", text }, { memoryBytes: 2 ** 28, ...options })).checks[0];

test("the symbolic engine wins on many independent counters, and counts them exactly", async () => {
  const check = await run("active [24] proctype P() { byte x; do :: x = (x + 1) % 7 od }", { count: true });
  expect([check.statistics.engine, check.count]).toEqual(["symbolic", String(7n ** 24n)]);
});

test("a long and narrow search never meets the symbolic engine", async () => {
  const seen = [];
  const onProgress = (_, { symbolic }) => seen.push(symbolic);
  const check = await run("int x; init { do :: x = (x + 1) % 100000 od }", { count: true, onProgress });
  expect([check.statistics.engine, check.count, seen.filter(Boolean)]).toEqual([undefined, "100000", []]);
});

test("random runs that take no step leave the search its turns", async () => {
  const tuning = { ...DEFAULT_TUNING, randomProbeSteps: 0 };
  const check = await run("init { false }", { engine: "symbolic", ignoreEndStates: true, timeoutSeconds: 20, tuning });
  expect([check.result, check.statistics.states]).toEqual(["holds", 1]);
});
