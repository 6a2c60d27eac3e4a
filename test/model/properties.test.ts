import { expect, test } from "vitest";
import { allExpressions, propositionsOf } from "../../src/promela/model/traverse.js";
import { modelOf, table, warningsOf } from "./support.js";

test("checks are named as in SPIN", () => {
  const { properties } = modelOf("bit x; init { skip } never safety { x } never { x } ltl progress { x } ltl { x } ltl { !x }");
  expect(properties.map(({ name }) => name)).toEqual(["never:safety", "never_1", "ltl:progress", "ltl_0", "ltl_1"]);
});

test("a formula may come before its names, and shares equal propositions", () => {
  const [property] = modelOf("ltl { (x == 1) U (p:l > 0 && [] (x==1)) } byte x; active proctype p() { byte l; l++ }").properties;
  const propositions = property.kind === "ltl" ? propositionsOf(property.formula) : [];
  expect(propositions).toHaveLength(3);
  expect(propositions[2]).toBe(propositions[0]);
});

test("a claim keeps its skips, and its atomics keep control", () => {
  const [property] = modelOf("bit x; init { skip } never { do :: skip; skip; x :: atomic { x -> assert(false) } od }").properties;
  expect(property.kind === "never" && table(property.claim.locations)).toEqual([
    "2: skip >3",
    "3: x >7",
    "5: assert(false) >7",
    "7: skip >2 | x >>5",
  ]);
});

test("a trace moves only on events, and its variables match anything", () => {
  const { trace } = modelOf("chan c = [1] of { byte }; byte x; init { c!1 } trace { do :: c!1 :: break od; end: c?x }");
  expect(trace?.locations).toMatchObject([
    {
      finished: false,
      validEnd: true,
      events: [
        { direction: "send", patterns: [{ kind: "match" }], target: 0 },
        { direction: "receive", patterns: [{ kind: "ignore" }], target: 1 },
      ],
    },
    { finished: true, events: [] },
  ]);
});

test("allExpressions reaches every corner", () => {
  const model = modelOf(`
    byte a[2]; chan c = [1] of { byte };
    active proctype p() provided (_nr_pr > 0) { byte me = _pid; d_step { a[timeout] = 1 } }
    never { np_ }
    ltl { [] (_last < 2) }
    trace { c?eval(len(c)) }`);
  expect(allExpressions(model).map(({ kind }) => kind)).toEqual(
    expect.arrayContaining(["process-count", "pid", "timeout", "non-progress", "last", "length"]),
  );
});

test.each([
  ["a -> b -> c", ["chained-implication"]],
  ["[] (a <-> b && c -> <> a)", ["chained-implication"]],
  ["a -> (b -> c)", []],
  ["(a -> b) -> c", []],
  ["a <-> b <-> c", []],
])("the warnings about the grouping of %s", (formula, warnings) => {
  expect(warningsOf(`bit a, b, c; init { skip } ltl { ${formula} }`)).toEqual(warnings);
});

test.each([
  ["accept", ["label-in-trace"]],
  ["progress", ["label-in-trace"]],
  ["end", []],
])("the warnings about the label %s in a trace", (label, warnings) => {
  expect(warningsOf(`chan c = [1] of { bit }; init { c!1 } trace { ${label}: do :: c!1 od }`)).toEqual(warnings);
});
