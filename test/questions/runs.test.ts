import { expect, test } from "vitest";
import { simulate } from "../../src/index.js";
import { DEFAULT_TUNING } from "../../src/verify/tuning.js";
import { replayed, reportOf, sourceOf } from "../ctl/support.js";
import { longTest } from "../effort.js";

const runsOf = async (text, options = {}) => (await reportOf(text, { runs: 2000, seed: 1, ...options })).checks;

test.each([
  ["assertion", "init { byte a, b; select (a : 1 .. 6); select (b : 1 .. 6); assert(a + b < 12) }"],
  ["invalid-end-state", "byte x; active [2] proctype P() { x++; x < 2; x-- }"],
  ["runtime-error", "byte x; init { do :: x++ :: x > 3 -> x = 1 / (x - 5) od }"],
  ["runtime-error", "byte x, y = 1 / x; init { skip }"],
  ["runtime-error", "byte x, a[3]; init { do :: x++ od } ltl { [] !a[x] }"],
  ["property", "byte x; init { do :: atomic { x = x + 9; x = x - 8 } od } ltl { [] x < 99 } ctl { AG x != 9 }"],
  ["property", "bit x; init { atomic { x = 1; timeout; x = 0 } } ltl { [] !x }"],
  ["property", "bit x; init { skip } ltl { [] x }"],
])("a run finds the %s of %s, and its trail replays", async (kind, text) => {
  const [{ violation, trail }] = await runsOf(text);
  expect([violation.kind, (await replayed(text, trail)).violation.kind]).toEqual([kind, kind]);
});

test("without an error nothing holds, and what was not checked is named", async () => {
  const checks = await runsOf("bit x; init { do :: x = !x od } ltl small { [] x < 2 } ltl live { <> x }", {
    runs: 10,
    maxSteps: 50,
  });
  expect(checks.map(({ name, result }) => [name, result])).toEqual([
    ["safety", "not-found"],
    ["small", "not-found"],
  ]);
  expect(checks[0].randomRuns).toMatchObject({ runs: 10, steps: 500, cutShort: 10, unchecked: ["live"] });
});

test("a check that runs cannot make is refused if it is asked for", async () => {
  const text = "bit x; init { x = 1 } ltl live { <> x }";
  await expect(runsOf(text, { checks: ["live"] })).rejects.toThrow('cannot check "live"');
  await expect(runsOf(`${text} fairness { x }`, { formula: "[] !x" })).rejects.toThrow("cannot check");
});

longTest("the trail loses the steps that do not matter, even where no search gets that far", async () => {
  const text = `int noise[4], n;
    active [4] proctype Noise() { do :: noise[_pid] = 3 * noise[_pid] + noise[(_pid + 1) % 4] + 1 :: n = n + (noise[_pid] & 0) od }
    active proctype Count() { do :: n++; assert(n < 100) od }`;
  const [{ trail, randomRuns }] = await runsOf(text);
  expect(randomRuns.failed.steps).toBeGreaterThan(600);
  expect(trail.steps).toHaveLength(200);
  const again = await simulate(sourceOf(text), { seed: randomRuns.failed.seed });
  expect([again.stopped, again.steps]).toEqual(["violation", randomRuns.failed.steps]);
});

test("a signal within a long step is no error of the model", async () => {
  let asked = 0;
  const signal = {
    get aborted() {
      return asked > 0 && ++asked > 2;
    },
  };
  const text = "int i; init { do :: d_step { for (i : 1 .. 2000000) { skip }; skip } od }";
  const [check] = await runsOf(text, { maxSteps: 3, runs: 2 ** 50, signal, onProgress: () => asked++ });
  expect([check.result, check.reason]).toEqual(["incomplete", "interrupted"]);
});

test("a signal makes the runs incomplete", async () => {
  const signal = { aborted: false };
  const onProgress = () => Object.assign(signal, { aborted: true });
  const [check] = await runsOf("init { do :: skip od }", { runs: 2 ** 50, signal, onProgress });
  expect([check.result, check.reason]).toEqual(["incomplete", "interrupted"]);
});

// Only a run that mixes the three options in the middle fails, and each order of a depth-first search keeps to an outer one.
const wideModel = (statement) => `int x; byte a, b, c; active proctype P() { do
  :: x = 7 * x + 1 :: ${statement} :: a++; x = 7 * x + 2 :: b++; x = 7 * x + 3 :: c++; x = 7 * x + 4 :: x = 7 * x + 5 od }`;

longTest.each([
  ["assert(x == 0 || a < 9 || b < 9 || c < 9)", "", { engine: "explicit" }],
  ["assert(x == 0 || a < 9 || b < 9 || c < 9)", "", { store: "compact" }],
  ["x = 7 * x", "ltl { [] (x == 0 || a < 9 || b < 9 || c < 9) }", {}],
  ["x = 7 * x", "ctl { AG (x == 0 || a < 9 || b < 9 || c < 9) }", {}],
])("runs beside a search find what it would not reach: %s %s %o", async (statement, property, options) => {
  const text = wideModel(statement) + property;
  const resultWith = async (randomProbeSteps) => {
    const tuning = { ...DEFAULT_TUNING, randomProbeSteps, rivalStartWork: Number.POSITIVE_INFINITY };
    const checks = (all) => all.slice(-1);
    return (await reportOf(text, { ...options, checks, tuning, maxStates: 200_000 })).checks[0];
  };
  expect((await resultWith(Number.POSITIVE_INFINITY)).result).toBe("incomplete");
  const { result, reason, trail } = await resultWith(1);
  expect([result, reason, (await replayed(text, trail)).result]).toEqual(["violated", undefined, "violated"]);
});
