// Short texts that ask for a huge model.
import { expect, test } from "vitest";
import { refusalOf } from "../model/support.js";

const rows = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join("\n");

test.each([
  ["250,000 statements", `int x; init { ${"select (x : 1 .. 32); ".repeat(9_000)} }`],
  ["500,000 transitions", `int x; init { { ${"x++; ".repeat(1_000)} } unless { if ${rows(1_000, (n) => `:: x == ${n}`)} fi } }`],
  [
    "100,000 variables",
    `typedef T0 { bit a, b }\n${rows(18, (n) => `typedef T${n + 1} { T${n} a; T${n} b }`)}\nT18 t; init { skip }`,
  ],
  ["8,388,608 values", "chan c[255] = [1000000] of { int }; init { skip }"],
  ["8,388,608 values", `${rows(9, (n) => `proctype p${n}() { int a[1000000] }`)} init { skip }`],
  ["500,000 values", `typedef T { byte v[4000] }; T t; chan c = [1] of { T }; init { ${"c!t; ".repeat(200)} }`],
])("the limit of %s", (limit, text) => {
  expect(refusalOf(text)).toMatchObject({ code: "limit-exceeded", message: expect.stringContaining(limit) });
});

test("a mistaken name is not compared with others if it is very long", () => {
  const name = "a".repeat(200);
  expect(refusalOf(`byte ${name}; init { ${name}b++ }`).hint ?? "").not.toContain("did you mean");
});
