import { expect, test } from "vitest";
import { lastCheck, replayed, reportOf, verdictOf } from "../ctl/support.js";
import { LONG } from "../effort.js";
import { ENGINES } from "../engine/run-check.js";

const DONE = "ltl { <> done }";

test.each([
  ["a receive of a rendezvous", "S() { do :: c!1 od } active proctype P() { do :: c?_ :: it: c?done od }", "weak", "holds"],
  ["a send of a rendezvous", "R() { do :: c?done od } active proctype P() { do :: c!0 :: it: c!1 od }", "weak", "holds"],
  ["an option that is ready now and then", "P() { do :: x = !x :: it: x -> done = 1 od }", "weak", "violated"],
  ["an option that is ready now and then", "P() { do :: x = !x :: it: d_step { x; done = 1 } od }", "strong", "holds"],
  ["an option that is never ready", "P() { do :: x = 0 :: it: x -> done = 1 od }", "strong", "violated"],
  ["an `else`", "Q() { do :: x = 0 od } active proctype P() { do :: x :: it: else -> done = 1; break od }", "strong", "violated"],
  ["an option that an escape outranks", "P() { do :: { it: done = 1 } unless { x = 0 } od }", "strong", "violated"],
  ["a label that opens a `d_step`", "P() { do :: x = 0 :: d_step { it: !x; done = 1 } od }", "weak", "holds"],
  ["an option in an `atomic`", "P() { do :: atomic { x = 0; if :: it: done = 1 :: x = 1 fi } od }", "strong", "holds"],
  ["a timeout", "P() { do :: timeout :: it: atomic { timeout -> done = 1 } od }", "weak", "holds"],
  [
    "processes that each live a short while",
    "M() { do :: _nr_pr == 1 -> run P() od } proctype P() { if :: it: done = 1 :: x = 0 fi }",
    "strong",
    "violated",
  ],
  ["a process that `run` starts", "M() { run P() } proctype P() { do :: it: done = 1 :: x = 0 od }", "weak", "holds"],
])("%s: %s is %s fair, and the check %s", async (_, body, strength, verdict) => {
  const text = `bit x, done; chan c = [0] of { bit }; active proctype ${body}\nfairness { ${strength} P@it } ${DONE}`;
  for (const tuning of LONG ? [ENGINES.stepper, ENGINES.kernel] : [ENGINES.kernel])
    expect(await verdictOf(text, { tuning })).toBe(verdict);
});

test("each instance is fair, unless a pid picks one", async () => {
  const model = "bit a[2]; active [2] proctype P() { do :: skip :: it: a[_pid] = 1 od } ltl { <> (a[0] && a[1]) }";
  expect(await verdictOf(`${model} fairness { weak P@it }`)).toBe("holds");
  expect(await verdictOf(`${model} fairness { weak P[1]@it }`)).toBe("violated");
  expect(await verdictOf(`${model} fairness { weak P[1]@it\n strong P[0]@it }`)).toBe("holds");
});

test("`init` can be fair to an option", async () => {
  expect(await verdictOf(`bit done; init { do :: skip :: it: done = 1 od } fairness { weak init@it } ${DONE}`)).toBe("holds");
});

test("a lossy store knows weak options, and refuses strong ones", async () => {
  const model = `bit done; init { do :: skip :: it: done = 1 od } ${DONE}`;
  expect(await verdictOf(`${model} fairness { weak init@it }`, { store: "compact" })).toBe("not-found");
  await expect(verdictOf(`${model} fairness { strong init@it }`, { store: "compact" })).rejects.toThrow("strong option");
});

test("each use of an inline has its own option", async () => {
  const text = `bit a, b; inline lossy(v) { if :: it: v = 1 :: skip fi } active proctype P() { do :: lossy(a); lossy(b) od }
    fairness { strong P@it } ltl { <> (a && b) }`;
  expect(await verdictOf(text)).toBe("holds");
});

test.each([
  ["progress", "progress: skip", ""],
  ["acceptance", "break", "accept: "],
  ["never_0", "break", ""],
])("the check %s is fair to an option", async (name, then, label) => {
  const model = `bit x; active proctype P() { ${label}do :: skip :: it: x = 1; ${then} od } never { accept: do :: !x od }`;
  expect(await verdictOf(model, { checks: [name] })).toBe("violated");
  expect(await verdictOf(`${model} fairness { weak P@it }`, { checks: [name] })).toBe("holds");
});

test.each(["strong P@it", "[]<> x == 0 -> []<> x == 1"])("replay refuses a cycle that is unfair to %s", async (constraint) => {
  const text = `bit x; active proctype P() { do :: x = 0 :: it: x = 1 od } fairness { ${constraint} } ltl { <>[] x }`;
  const { trail } = await lastCheck(text);
  await expect(replayed(text, { ...trail, steps: [[0, 0]], cycleStart: 0 })).rejects.toThrow(
    "never meets the fairness constraint",
  );
});

test("an invariant keeps its finite counterexample and its reductions", async () => {
  const check = await lastCheck("byte x; active proctype P() { do :: it: x++ od } fairness { strong P@it } ltl { [] x < 3 }");
  expect([check.result, check.trail.cycleStart, check.reductions.withheld]).toEqual(["violated", undefined, undefined]);
});

test("a label that starts no step, and a weak option in an atomic, draw warnings", async () => {
  const text = "bit x; init { skip } active proctype P() { d_step { x = 0; a: x = 1 }; atomic { x = 0; b: x = 1 } }";
  const { warnings } = await reportOf(`${text} fairness { strong P@a; weak P@b }`);
  expect(warnings.map(({ code }) => code)).toEqual(expect.arrayContaining(["label-never-reached", "weak-option-in-atomic"]));
});

test("`weak` and `strong` can still be names", async () => {
  const text =
    "bit weak, strong[2]; active proctype P() { do :: weak = !weak od } fairness { weak || strong[1] } ltl { <> weak }";
  expect(await verdictOf(text)).toBe("holds");
});

test("too many processes for a label make the check incomplete", async () => {
  const text = "bit x; active [200] proctype P() { do :: x :: it: x od } fairness { strong P@it } ltl { <> x }";
  expect(await lastCheck(text)).toMatchObject({ result: "incomplete", reason: expect.stringContaining("at most 144 processes") });
});
