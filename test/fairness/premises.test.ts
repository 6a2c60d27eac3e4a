import { expect, test } from "vitest";
import { lastCheck, verdictOf } from "../ctl/support.js";
import { longTest } from "../effort.js";

const ANY = "byte x; active proctype P() { do :: x = 0 :: x = 1 :: x = 2 od }";

test("a formula whose premise no run meets holds", async () => {
  expect(await verdictOf(ANY, { formula: "([]<> x == 7) -> false" })).toBe("holds");
});

test("a run that ends meets a premise by its last state", async () => {
  const text = "byte x; init { x = 1; x = 2 }";
  expect(await verdictOf(text, { formula: "([]<> x == 1 -> []<> x == 0) -> [] x < 2" })).toBe("violated");
  expect(await verdictOf(text, { formula: "([]<> x == 2 -> []<> x == 0) -> [] x < 2" })).toBe("holds");
});

test("twenty pairs add no states", async () => {
  const pairs = Array.from({ length: 20 }, (_, value) => `([]<> x == ${value} -> []<> x == ${value + 1})`);
  const text = "byte x; active proctype P() { do :: x = 0 :: d_step { x < 20; x++ } od }";
  const { result, statistics } = await lastCheck(text, { formula: `(${pairs.join(" && ")}) -> <> x == 20` });
  expect([result, statistics.states]).toEqual(["holds", 21]);
});

longTest("a deep cycle in a graph too large to search is found under a pair, and shortened", async () => {
  const text = `byte a[8]; bit p, q;
    active [8] proctype P() { do :: a[_pid] = (a[_pid] + 1) % 50 od }
    active proctype Q() { do :: a[0] == 40 -> p = !p; q = p od }`;
  const formula = "([]<> p -> []<> q) -> <>[] a[0] + a[1] + a[2] + a[3] + a[4] + a[5] + a[6] + a[7] < 40";
  const { result, trail } = await lastCheck(text, { formula, maxStates: 30_000 });
  expect([result, trail.steps.length < 200]).toEqual(["violated", true]);
});

test("the reductions still apply", async () => {
  const text =
    "bit p, q; active [3] proctype W() { byte n; do :: n = (n + 1) % 4 od } active proctype P() { do :: p = !p :: q = !q od }";
  const { reductions } = await lastCheck(text, { formula: "([]<> p && ([]<> p -> []<> q)) -> <> q" });
  expect(reductions.withheld).toBeUndefined();
});

test.each(["compact", "bitstate"])("a %s store still takes a formula with a pair", async (store) => {
  const options = { store, tableBits: store === "bitstate" ? 2 ** 16 : undefined };
  expect(await verdictOf(ANY, { ...options, formula: "([]<> x == 1 -> []<> x == 2) -> <> x == 2" })).toBe("violated");
  expect(await verdictOf(ANY, { ...options, formula: "([]<> x == 2) -> <> x == 2" })).toBe("not-found");
});
