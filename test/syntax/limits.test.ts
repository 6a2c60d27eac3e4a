import { expect, test } from "vitest";
import { printExpression } from "../../src/promela/syntax/print.js";
import { expressionOf, files, parse, refusal } from "./support.js";

const nested = (open: string, inner: string, close: string, depth: number): string =>
  open.repeat(depth) + inner + close.repeat(depth);
const levels = (define: (level: number) => string): string => Array.from({ length: 40 }, (_, level) => define(level)).join("\n");

test.each([
  ["tokens produced by macros", `#define M40\n${levels((n) => `#define M${n} M${n + 1} M${n + 1}`)}\nM0`],
  ["tokens once macros are expanded", `#define A ${"x ".repeat(2_000)}\n#define B(a) ${"a ".repeat(600)}\nB(A)`],
  ["tokens in a model", "x ".repeat(1_000_001)],
  ["characters produced by macros", `#define C(x) x##x\n#define D(x) C(x)\n${nested("D(", "x", ")", 40)}`],
  ["tokens produced by inlines", `${levels((n) => `inline f${n}() { f${n + 1}(); f${n + 1}() }`)} init { f0() }`],
  ["nested `#include`s", '#include "model.pml"'],
  ["characters in a model", " ".repeat(9_000_000)],
  ["parts in one statement", `init { ${"x + ".repeat(60_000)}x }`],
  ["levels of nesting", `init { ${nested("(", "x", ")", 10_000)} }`],
  ["levels of nesting", `init { ${"L: ".repeat(1_000)} skip }`],
  ["levels of nesting", `ltl { ${"[] ".repeat(10_000)} x }`],
  ["levels of nesting", `#if ${"(".repeat(10_000)}\n#endif`],
  ["levels of operators", `init { ${"x / ".repeat(2_000)}x }`],
])("names the limit on %s", (limit, text) => {
  expect(refusal(text, files({ "model.pml": text }))).toMatchObject({
    code: "limit-exceeded",
    message: expect.stringContaining(limit),
  });
});

test.each(["&&", "||", "+", "-", "*"])("a chain of thousands of %s can be walked recursively", (operator) => {
  expect(printExpression(expressionOf(`${`x ${operator} `.repeat(5_000)}x`)).match(/x/g)).toHaveLength(5_001);
});

test("hundreds of levels of nesting are accepted", () => {
  expect(parse(`init { ${nested("if :: ", "x", " fi", 350)}; ${nested("(1 + ", "x", ")", 350)} }`).units).toHaveLength(1);
});
