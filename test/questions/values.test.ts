import { expect, test } from "vitest";
import { formatTrail, parseTrail } from "../../src/index.js";
import { seededRandom } from "../../src/lts/random.js";
import { replayed, reportOf } from "../ctl/support.js";
import { longTest, seedsFor } from "../effort.js";
import { ENGINES } from "../engine/run-check.js";
import { naiveDepths, randomCounters } from "./naive.js";

const valuesOf = async (text, values, options = {}) => (await reportOf(text, { values, ...options })).checks[0];
const finalValue = ({ story }, name) => Number(story.finalState().globals.find((global) => global.name === name).values[0]);

test.each(seedsFor(2, 60))("random model %i takes the values that plain enumeration finds", async (seed) => {
  const system = randomCounters(seed);
  const below = seededRandom(seed);
  const [factor, least] = [[1, -1, 70001, -9999999][below(4)], below(3)];
  const maxDepth = seed % 4 === 0 ? below(5) : undefined;
  const reached = [...naiveDepths(system).values()];
  const near = reached.filter(({ depth }) => depth <= (maxDepth ?? depth));
  const expected = new Set(near.filter(({ y }) => y >= least).map(({ x, y }) => x * factor + y));
  const tuning = [ENGINES.stepper, ENGINES.kernel, ENGINES.refitting][seed % 3];
  const check = await valuesOf(system.text, `x * ${factor} + y`, { where: `y >= ${least}`, maxDepth, tuning });
  const sorted = [...expected].sort((one, other) => one - other);
  expect(check.values.values, system.text).toEqual(sorted);
  if (near.length === reached.length) expect(check.result).toBe("holds");
  expect([check.values.least?.value, check.values.greatest?.value]).toEqual([sorted[0], sorted.at(-1)]);
  for (const extreme of sorted.length > 0 ? [check.values.least, check.values.greatest] : []) {
    expect(finalValue(extreme, "x") * factor + finalValue(extreme, "y")).toBe(extreme.value);
    expect((await replayed(system.text, parseTrail(formatTrail(extreme.trail)))).witness).toBeDefined();
  }
});

test("the ends of an int, a constant, and a quantifier have values", async () => {
  const text = "int x; bit a[2]; init { x = 2147483647; x++; a[1] = 1 }";
  expect((await valuesOf(text, "x // all of it")).values.values).toEqual([-(2 ** 31), 0, 2 ** 31 - 1]);
  expect((await valuesOf(text, "7")).values.values).toEqual([7]);
  expect((await valuesOf(text, "exists (i : 0 .. 1) a[i]", { where: "x < 0" })).values.values).toEqual([0, 1]);
});

test("assertions, deadlocks and fairness hide no state, and the runs replay", async () => {
  const text = "byte x; init { assert(false); x = 5; false } fairness { x == 9 }";
  const { values } = await valuesOf(text, "x");
  expect(values.values).toEqual([0, 5]);
  expect((await replayed(text, values.greatest.trail)).result).toBe("holds");
});

test("the condition guards an index, and an error without it is a violation", async () => {
  const text = "byte i, a[2]; init { a[1] = 4; i++; i++ }";
  expect((await valuesOf(text, "a[i]", { where: "i < 2" })).values.values).toEqual([0, 4]);
  const { violation, trail } = await valuesOf(text, "a[i]");
  expect(violation.span.file).toEqual({ path: "--values", text: "a[i]" });
  expect([violation.kind, (await replayed(text, trail)).violation.kind]).toEqual(["runtime-error", "runtime-error"]);
});

test("a run-time error in the model is a violation", async () => {
  expect((await valuesOf("byte x; init { x = 1 / x }", "x")).violation.kind).toBe("runtime-error");
});

longTest("a search that stops short says so, and its values are real", async () => {
  const check = await valuesOf("int x; init { do :: x++ od }", "x", { maxStates: 5000 });
  expect([check.result, check.values.least.value]).toEqual(["incomplete", 0]);
  expect(finalValue(check.values.greatest, "x")).toBe(check.values.count - 1);
});

test.each([
  [{ values: "<> x" }, "temporal operator"],
  [{ values: "y" }, "`y` is not declared"],
  [{ values: " " }, "the expression is empty"],
  [{ where: "x" }, "needs values"],
  [{ values: "x", store: "bitstate" }, "exact store"],
  [{ values: "x", formula: "[] x" }, "no property"],
])("%j is refused", async (options, message) => {
  await expect(reportOf("bit x; init { x = 1 }", options)).rejects.toThrow(message);
});
