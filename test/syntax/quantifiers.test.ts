import { expect, test } from "vitest";
import { claimFor } from "../../src/cli/translate.js";
import { tokensOf } from "../../src/viewer/highlight.js";
import { lastCheck, reportOf, verdictOf } from "../ctl/support.js";

const MODEL = `byte a[3], i, R[2], forall; chan c = [1] of { byte }; byte n = 2
active [3] proctype P() { byte own = _pid; a[_pid] = _pid + 1; there: own++ }`;

test.each([
  ["<> forall (i : 0 .. 2) a[i] == i + 1", "holds"],
  ["[] forall (i : 0 .. 2) a[i] < 3", "violated"],
  ["[] forall (i : 0 .. n - 1) a[i] < 3", "holds"],
  ["forall (i : 0 .. 2) <> a[i]", "holds"],
  ["exists (i : 0 .. 2) [] !a[i]", "violated"],
  ["forall (i : 1 .. 0) false", "holds"],
  ["exists (i : 1 .. 0) true", "violated"],
  ["exists (i : -2 .. -1) 0 - i == 2", "holds"],
  ["forall (i : 0 .. 2) a[i] == 0 && i == 0", "holds"],
  ["[] forall (i : 0 .. 2) forall (j : i + 1 .. 2) (a[i] -> a[i] != a[j])", "holds"],
  ["[] forall (i : 0 .. 3) (i < 3 -> a[i] < 4)", "holds"],
  ["forall (i : 0 .. 1) forall (i : 2 .. 2) i == 2", "holds"],
  ["forall (k : 0 .. 2) always (P[k]@there -> P[k]:own == k)", "holds"],
  ["always forall (k : 0 .. 1) R[k] == forall", "holds"],
  ["[] !exists (P : 0 .. 1) c?[P]", "holds"],
  ["[] (exists (k : 0 .. 2) a[k]) + (forall (k : 0 .. 2) a[k]) < 2", "violated"],
  ["forall (k : 0 .. 2) (k > 0 -> a[k] : 0) == 0", "holds"],
  ["[] (exists (k : 2 .. 2) a[k]) + (forall (k : 0 .. 1) (k == 0 -> n)) <= 2", "holds"],
  ["[] (exists (k : 0 .. 1) (k == 0 && n)) != 1", "violated"],
])("%s %s", async (formula, verdict) => {
  expect(await verdictOf(MODEL, { formula })).toBe(verdict);
});

test("a report says for which values a subformula of CTL fails", async () => {
  const { violation } = await lastCheck(MODEL, {
    ctlFormula: "forall (j : 0 .. 1) forall (k : j .. 2) EF a[k] + j < 1 + (j == 0)",
  });
  expect(violation.message).toBe("`EF a[k] + j < 1 + (j == 0)` is false for j = 1, k = 1 in the initial state");
});

test("in CTL, the prefixes go on either side", async () => {
  expect(await verdictOf(MODEL, { ctlFormula: "AG forall (k : 0 .. 2) EF a[k] && EF exists (k : 0 .. 2) AG a[k]" })).toBe(
    "holds",
  );
});

test.each([
  ["forall (k : 0 .. 1) []<> b[k]", "holds"],
  ["exists (k : 0 .. 1) b[k]", "violated"],
  ["forall (k : 0 .. 1) weak Q[k]@set", "holds"],
  ["forall (k : 0 .. 1) forall (j : 0 .. 1) (k != j -> ([]<> !b[k] -> []<> b[k]))", "holds"],
  ["forall (k : 1 .. 0) []<> b[k]", "violated"],
])("fairness { %s } %s", async (constraint, verdict) => {
  const text = `bit b[2]; active [2] proctype Q() { do :: set: b[_pid] = 1 :: b[_pid] = 0 od } fairness { ${constraint} }`;
  expect(await verdictOf(text, { formula: "forall (k : 0 .. 1) <> b[k]" })).toBe(verdict);
});

test.each([
  ["forall (k : 0 .. a[0]) true", "must be a constant"],
  ["forall (k : 0 .. 2) k[1]", "not a variable"],
  ["forall k : a[k]", "needs a name and a range"],
  ["forall (k in 0 .. 2) a[k]", "needs a name and a range"],
  ["forall (k : 0, 2) a[k]", "needs a name and a range"],
  ["forall (k : 0 .. 2) a[k] -> a[k]", "`k` is not declared"],
  ["(forall (k : 0 .. 2) <> a[k]) == 1", "no value"],
  ["forall (k : 0 .. 2000000000) a[0]", "limit of 200,000"],
  ["forall (k : 0 .. 999) forall (j : 0 .. 999) a[0]", "limit of 200,000"],
])("%s is refused", async (formula, message) => {
  await expect(lastCheck(MODEL, { formula })).rejects.toThrow(message);
});

test("a premise is vacuous only if it is so for every value", async () => {
  const codes = async (formula) => (await reportOf(MODEL, { formula })).warnings.map(({ code }) => code);
  expect(await codes("[] forall (k : 0 .. 2) (a[k] == 3 -> k == 2)")).toEqual([]);
  expect(await codes("[] forall (k : 0 .. 2) (a[k] == 4 -> i)")).toEqual(["premise-never-true"]);
});

test("a formula without a model can range over numbers", () => {
  expect(claimFor("<> forall (i : 0 .. 1) p[i]")).toMatch(/p\[0\].*p\[1\]/);
});

test("the words are coloured only as keywords", () => {
  const coloured = (line) =>
    tokensOf(line, { inComment: false }).flatMap(({ text, colour }) => (colour === "keyword" ? text : []));
  expect(coloured("forall (i : 0 .. 1) weak P[i]@a; exists = strong")).toEqual(["forall", "weak"]);
});
