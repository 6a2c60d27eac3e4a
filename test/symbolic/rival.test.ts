// Which engine answers under `auto`. Work is counted, so on one thread that does not depend on the machine.
import { expect, test } from "vitest";
import { Budget } from "../../src/budget/budget.js";
import { Rival } from "../../src/verify/rival.js";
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

test("diagrams that find few states get an eighth of the work, however fast the frontier grows", () => {
  const workBeside = (statesPerWork) => {
    const search = { work: 0, states: 0, release() {} };
    function* run() {
      for (; ; yield) [search.work, search.states] = [search.work + 1000, statesPerWork * search.work];
    }
    const budget = new Budget();
    const rival = new Rival(() => ({ search, run }), budget, 1000);
    // This costs ten million.
    const standing = { states: 5e7, transitions: 0, stateWords: 0, threads: 1, frontier: 0.9, reorders: false, permutations: 1 };
    budget.finish(rival.takeTurn(standing));
    return Math.round(search.work / 1e5) / 100;
  };
  expect([workBeside(0.01), workBeside(1e6)]).toEqual([0.13, 6]);
});
