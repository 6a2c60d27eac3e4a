import { expect, test } from "vitest";
import { verify } from "../../src/index.js";

const MODEL = "byte x; active proctype P() { do :: x = 1; x = 2; x = 0 :: x = 3; x = 0 od }";

test.each([
  ["[] (x == 2 -> Y x == 1)", "holds"],
  ["[] (x == 0 -> Y x > 1)", "violated"],
  ["[] (x == 0 -> Z x > 1)", "holds"],
  ["[] (x == 2 -> O x == 1)", "holds"],
  ["[] (x == 3 -> O x == 1)", "violated"],
  ["[] (x == 2 -> (x > 0 S x == 1))", "holds"],
  ["[] (x == 2 -> (x == 1 T x > 0))", "holds"],
  ["<> H x < 3", "holds"],
  ["[]<> H x < 3", "violated"],
  ["[] (O x == 3 -> <> Y x == 1)", "violated"],
])("in Promela, %s %s", async (formula, result) => {
  const { checks } = await verify(
    { path: "model.pml", text: `${MODEL} ltl past { ${formula} }` },
    { checks: ["past"], threads: 1, memoryBytes: 2 ** 28 },
  );
  expect(checks.map((check) => check.result)).toEqual([result]);
});
