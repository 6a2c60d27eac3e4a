// One search for several invariants.
import { expect, test } from "vitest";
import { replay } from "../../src/index.js";
import { ENGINES } from "../engine/engines.js";
import { active, run, source } from "./run.js";

const tuning = { ...ENGINES.stepper, sharingStates: 0 };
const COUNTERS = `byte x, y; ${active("do :: x < 5 -> x++ od", "do :: y < 5 -> y++ od")}`;
const verified = (text, options) => run(text, { ignoreEndStates: true, tuning, ...options });
const summary = ({ checks }) =>
  checks
    .slice(1)
    .map(({ name, result, reductions }) => `${name} ${result}${reductions?.used.includes("shared search") ? ", shared" : ""}`);

test("each invariant has its own verdict and its own shortest counterexample", async () => {
  const text = `${COUNTERS} ltl a { [] (x < 6) } ltl b { [] (x + y < 4) } ltl c { !<> (y > 5) } ltl d { [] (y < 1) } ctl e { AG (x + y < 11) }`;
  const report = await verified(text);
  expect(summary(report)).toEqual([
    "a holds, shared",
    "b violated, shared",
    "c holds, shared",
    "d violated, shared",
    "e holds, shared",
  ]);
  const violated = report.checks.filter(({ trail }) => trail);
  expect(violated.map(({ trail }) => [trail.check, trail.steps.length])).toEqual([
    ["b", 8],
    ["d", 2],
  ]);
  for (const { trail } of violated) expect((await replay(source(text), trail)).checks[0].result).toBe("violated");
});

test("the symbolic engine shares its search too", async () => {
  const report = await verified(`${COUNTERS} ltl a { [] (x < 6) } ltl b { [] (y < 3) } ltl c { [] (y < 6) }`, {
    engine: "symbolic",
  });
  expect(summary(report)).toEqual(["a holds, shared", "b violated, shared", "c holds, shared"]);
  expect(report.checks.map(({ statistics }) => statistics.engine)).toEqual(Array(4).fill("symbolic"));
});

test("other formulas stay out of it", async () => {
  const report = await verified(
    `${COUNTERS} ltl a { [] (x < 6) } ltl b { [] (x == 1 -> [] (x == 1)) } ltl c { x == 0 } ltl d { [] (y < 6) }`,
  );
  expect(summary(report)).toEqual(["a holds, shared", "b violated", "c holds", "d holds, shared"]);
});

test("an error in one formula is only that one's", async () => {
  const report = await verified(`byte v[3]; ${COUNTERS} ltl a { [] (x < 6) } ltl b { [] (v[x] == 0) } ltl c { [] (y < 6) }`);
  expect(summary(report)).toEqual(["a holds, shared", "b violated, shared", "c holds, shared"]);
  expect(report.checks[2].violation.kind).toBe("runtime-error");
});

test.each(["[] true", "!<> false", "[] (x < 6 || true)"])("%s gets the verdict that it gets alone", async (formula) => {
  const text = `byte v[3]; ${COUNTERS} active proctype R() { v[x] = 1 } ltl a { ${formula} } ltl b { [] (x < 6) } ltl c { [] (y < 6) }`;
  const verdicts = async (options) => (await verified(text, options)).checks.map(({ result }) => result);
  const alone = await verdicts({ reduce: false });
  expect(alone).toEqual(["violated", "holds", "violated", "violated"]);
  expect(await verdicts({})).toEqual(alone);
});

test("a premise that is never true still draws its warning", async () => {
  const { warnings } = await verified(`${COUNTERS} ltl a { [] (x == 5 -> y < 6) } ltl b { [] (x == 6 -> y < 6) }`);
  expect(warnings.map(({ code }) => code)).toEqual(["premise-never-true"]);
});

test("it is given up if it needs more states than separate searches would", async () => {
  const text = `byte x, y, z; ${active("do :: x++ od", "do :: y++ od", "do :: z++ od")} ltl a { [] (x < 256) } ltl b { [] (y < 256) } ltl c { [] (z < 256) }`;
  const report = await verified(text, { engine: "explicit", tuning: { ...ENGINES.kernel, sharingStates: 0 } });
  expect(summary(report)).toEqual(["a holds", "b holds", "c holds"]);
});

test.each([{ reduce: false }, { maxErrors: 2 }])("there is none with %o", async (options) => {
  expect(summary(await verified(`${COUNTERS} ltl a { [] (x < 6) } ltl b { [] (y < 6) }`, options))).toEqual([
    "a holds",
    "b holds",
  ]);
});
