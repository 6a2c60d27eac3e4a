import { expect, test } from "vitest";
import { Budget } from "../../src/budget/budget.js";
import { ValueSet } from "../../src/verify/value-set.js";

test("it takes a few values even when a search has filled the memory, and lists them in order", () => {
  const set = new ValueSet(new Budget({ memoryBytes: 0 }));
  expect([31, -1, 2 ** 31 - 1, 31, -(2 ** 31), 65536].map((value) => set.add(value))).toEqual([
    true,
    true,
    true,
    false,
    true,
    true,
  ]);
  expect([set.size, set.lowest(4)]).toEqual([5, [-(2 ** 31), -1, 31, 65536]]);
});
