// Models as long as generators write them.

import { describe, expect, test } from "vitest";
import { Code } from "../../src/wasm/code.js";
import { CodeTooLarge, ModuleBuilder } from "../../src/wasm/module.js";
import { LONG, longTest } from "../effort.js";
import { refusalOf } from "../model/support.js";
import { ENGINES, runCheck } from "./run-check.js";

const SLOW = { timeout: 120_000 };
const LENGTH = 1500;
const NO_OPERATION = 0x01;

const repeated = (count: number, make: (index: number) => string, separator = "; "): string =>
  Array.from({ length: count }, (_, index) => make(index)).join(separator);

describe.runIf(LONG).each(["stepper", "kernel", "shared"])(
  "code that is spread over several functions, on the %s engine",
  (engine) => {
    const tuning = ENGINES[engine];

    test("takes every handshake", SLOW, async () => {
      const text = `chan c = [0] of { short };
      active proctype sender() { ${repeated(LENGTH, (index) => `c!${index}`)} }
      active proctype receiver() { ${repeated(LENGTH, (index) => `c?${index}`)} }`;
      expect(await runCheck(text, { tuning })).toMatchObject({ result: "holds", states: LENGTH + 3 });
    });

    test("knows where a process can move, for fairness", SLOW, async () => {
      const text = `short x; bit y;
      active proctype busy() { do :: y = 1 - y od }
      active proctype counter() { ${repeated(LENGTH, () => "x++")} }
      ltl counts { <> (x == ${LENGTH}) }`;
      expect(await runCheck(text, { check: "counts", fair: true, tuning })).toMatchObject({ result: "holds" });
    });

    test("follows a claim to its end", SLOW, async () => {
      const text = `byte x; active proctype p() { do :: x = (x + 1) % 7 od }
      never long { ${repeated(LENGTH, (index) => `x == ${index % 7}`)} }`;
      expect(await runCheck(text, { check: "long", tuning })).toMatchObject({ result: "violated", kind: "property" });
    });

    test("stores no state within an atomic", SLOW, async () => {
      const text = `short x; active [2] proctype p() { atomic { ${repeated(3 * LENGTH, () => "x++")} } }`;
      expect(await runCheck(text, { tuning })).toMatchObject({ result: "holds", states: 7 });
    });
  },
);

longTest("a proctype may need more code than one WebAssembly function holds", SLOW, async () => {
  const escapes = repeated(100, (index) => `:: x == ${-1 - index}`, " ");
  const text = `short x; active proctype p() { { ${repeated(1000, () => "x++")} } unless { if ${escapes} fi } }`;
  expect(await runCheck(text, { tuning: ENGINES.stepper })).toMatchObject({ result: "holds", states: 1002 });
});

longTest("a single step that needs more is refused", SLOW, async () => {
  const text = `typedef T { byte v[4000] } T t; chan c = [1] of { T }; init { d_step { ${repeated(24, () => "c!t; c?t")} } }`;
  await expect(runCheck(text)).rejects.toMatchObject({ diagnostic: { message: expect.stringContaining("100,000 operations") } });
});

test("a function that is too large for WebAssembly is told from any other failure", () => {
  const module = new ModuleBuilder();
  const kilobyte = new Code("none", new Array(1000).fill(NO_OPERATION));
  module.export("large", 0, "none", () => new Code("none", new Array(8000).fill(kilobyte)));
  expect(() => module.compile()).toThrow(CodeTooLarge);
});

test.each([
  ["do :: i < 49999 -> i++; a[i] = i :: else -> break od", "holds"],
  ["do :: i = (i + 1) % 50000; a[i] = i od", "violated"],
])("a long loop over a large array in a d_step: %s", SLOW, async (loop, result) => {
  expect(await runCheck(`int a[50000], i; init { d_step { ${loop} } }`)).toMatchObject({ result });
});

test("structures nest only so deep", () => {
  const types = repeated(2000, (index) => `typedef T${index + 1} { T${index} inner }`);
  expect(refusalOf(`typedef T0 { bit b }; ${types}; T2000 t; init { skip }`).code).toBe("limit-exceeded");
});
