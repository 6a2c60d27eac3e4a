import { expect, test } from "vitest";
import { tspin } from "../cli/tspin.js";
import { ENGINES } from "../engine/run-check.js";
import { lastCheck, reportOf } from "./support.js";

const TOGGLE = "byte x; active proctype P() { do :: x = 1; progress: x = 0 od } ";
const UNMET = `${TOGGLE}fairness { x == 7 } `;
const PASSING = "ltl { [] x < 2 } never { do :: true :: x == 2 -> break od } ctl { AG x < 2 } ";

test.each([
  [{}, "no fair run exists"],
  [{ tuning: ENGINES.kernel, reduce: false }, "no fair run exists"],
  [{ strongFair: true }, "no fair run exists"],
  [{ store: "compact" }, "no fair run was found: a lossy search may miss one"],
  [{ store: "bitstate", tableBits: 2 ** 20 }, "no fair run was found: a lossy search may miss one"],
])("with %j, a pass needs a fair run", async (options, reason) => {
  const { checks, warnings } = await reportOf(UNMET + PASSING, options);
  expect(checks.map((check) => check.reason)).toEqual([undefined, reason, reason, reason, reason]);
  expect(checks.slice(1).map(({ result }) => result)).toEqual(Array(4).fill("incomplete"));
  expect(warnings.map(({ code }) => code)).toEqual(["no-fair-run"]);
  const fair = await reportOf(`${TOGGLE}fairness { x == 1 } ${PASSING}`, options);
  expect(fair.checks.map(({ result }) => result)).toEqual(Array(5).fill(options.store ? "not-found" : "holds"));
});

test("a formula that needs a fair run is violated without one", async () => {
  const { checks } = await reportOf(`${UNMET}ctl { EF x == 1 } ctl { AF EG x == 3 }`, { checks: (all) => all.slice(-2) });
  expect(checks.map(({ result }) => result)).toEqual(["violated", "incomplete"]);
});

test("a pass does not stand if the search for a fair run stops short", async () => {
  const text = "int i; active proctype P() { do :: i++ od } fairness { i < 0 } ltl { i == 0 }";
  expect(await lastCheck(text, { maxStates: 100 })).toMatchObject({
    result: "incomplete",
    reason: "no fair run was found: too many states",
  });
});

test.each([
  ["x == 2", "holds"],
  ["x == 7", "incomplete"],
])("a run-time error is no fair run, and hides none (%s)", async (constraint, result) => {
  const body = "x = 1; if :: x = x / (x - 1) :: x = 3; x = 4; do :: x = 2 od fi";
  expect((await lastCheck(`byte x; init { ${body} } fairness { ${constraint} } ltl { x == 0 }`)).result).toBe(result);
});

test("the command exits with 3, and says why", () => {
  const { status, stdout } = tspin(["-a", "m.pml"], { "m.pml": `${UNMET}ctl { AG x == 0 }` });
  expect([status, stdout]).toEqual([
    3,
    expect.stringContaining("incomplete (no fair run exists)\n  No violation was found, but"),
  ]);
});
