// A limit may strike wherever a search yields.

import { afterEach, expect, test, vi } from "vitest";
import { LIMITS, LimitReached } from "../../src/budget/budget.js";
import { Neighbourhood } from "../../src/search/neighbourhood.js";
import { StateStore } from "../../src/store/state-store.js";
import { StateTable } from "../../src/store/state-table.js";
import { ENGINES, runCheck } from "./run-check.js";

/** The cycle is near the start, and only the search for a shorter one gets as far as the wide values. */
const LATE_VALUES = `byte x; int n, v, w;
  init { do :: x = (x + 1) % 3 :: d_step { n < 3000; n++; v = n / 2000 * 1000003; w = -v } od }
  ltl rests { <> [] (x == 0) }`;

afterEach(() => vi.restoreAllMocks());

/** Makes a method that yields run out of memory, before or after its work, once the shortening has begun. */
function failWhileShortening(prototype, method, when) {
  const shortening = vi.spyOn(Neighbourhood.prototype, "grow");
  const original = prototype[method];
  const failed = vi.fn();
  vi.spyOn(prototype, method).mockImplementation(function* (...args) {
    const fails = shortening.mock.calls.length > 0;
    const result = fails && when === "before" ? undefined : yield* original.apply(this, args);
    if (!fails) return result;
    failed();
    throw new LimitReached(LIMITS.memory);
  });
  return failed;
}

test.each([
  ["no record has been converted", StateTable.prototype, "reshape", "before", "violated"],
  ["the records have been converted", StateStore.prototype, "rewrite", "after", "incomplete"],
])("a new layout that is cut short when %s does not spoil a counterexample", async (_, prototype, method, when, result) => {
  const failed = failWhileShortening(prototype, method, when);
  const found = await runCheck(LATE_VALUES, { check: "rests", tuning: ENGINES.refitting });
  expect(failed).toHaveBeenCalled();
  expect(found.result).toBe(result);
});
