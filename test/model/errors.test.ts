// The builder reports independent errors together, and nothing that merely follows from one.
import { expect, test } from "vitest";
import { attempt } from "../../src/text/diagnostic.js";
import { Scratch } from "../cli/tspin.js";
import { modelOf } from "./support.js";

function errorsOf(text) {
  const { diagnostic, diagnostics } = attempt(() => modelOf(text));
  expect(diagnostics[0]).toBe(diagnostic);
  return diagnostics.map(({ code, span }) => `${code} ${text.slice(span.start, span.end)}`);
}

test("errors of every stage come in the order of the text", () => {
  const text = `ltl { [] (p@nowhere -> lost) }
    byte a[0]; bite b;
    active proctype p() { goto gone; x = y + 1; a = 1; break; run p(1) }
    never { a[0] = 1 }`;
  expect(errorsOf(text)).toEqual([
    "undeclared-label nowhere",
    "undeclared-name lost",
    "out-of-range 0",
    "undeclared-type bite",
    "undeclared-label gone",
    "undeclared-name x",
    "undeclared-name y",
    "missing-index a",
    "misplaced break",
    "argument-count run p(1)",
    "claim-side-effect a[0] = 1",
  ]);
});

test.each([
  ["init { x++; x[1].f = 2; x!1; for (x in x) { x?x } } ltl { x }", "undeclared-name x"],
  ["byte a[N]; chan c = [N] of { byte }; active [N] proctype p() { a[N] = 1; c!1 }", "undeclared-name N"],
  ["byte n = M; byte a[n - 1]; init { a[0] = n }", "undeclared-name M"],
  ["Pair p[2], q; proctype w(Pair r) { r.a = 1 } init { p[0].a = q.b[1]; run w(q) }", "undeclared-type Pair"],
  ["typedef T { Gone g; byte a[2] } T t; init { t.g.x[1] = t.a[0] }", "undeclared-type Gone"],
  ["typedef T { byte a[N] } proctype w(byte b[3]) { skip } init { T t; run w(t) }", "undeclared-name N"],
  ["typedef T { byte a } typedef T { byte b } T t; init { t.a = t.b }", "duplicate-name T"],
  ["byte x; chan x = [1] of { bit }; init { x!1; x++ }", "duplicate-name x"],
  ["mtype = { a, b }; mtype = { a, c }; init { mtype m = a; m = c }", "duplicate-name a"],
  ["proctype p() { skip } proctype p(byte a) { l: skip } init { run p(); run p(1) } ltl { p@l }", "duplicate-name p"],
  ["unsigned u; init { u = 1 }", "bad-width unsigned"],
  ["chan c = [1] of { Gone }; init { c!1 }", "undeclared-type Gone"],
  ["init { skip } never { byte n; n > 0 }", "misplaced byte n"],
  ["init { goto a; if :: else :: else :: a: skip fi }", "two-else else"],
  ["byte i; init { goto a; for (i in i) { a: skip } }", "not-an-array i"],
  ["byte a[2]; inline f() { l: a = 1; goto l } init { f(); f() }", "missing-index a"],
  ["proctype p(byte a = 1) { a++ } init { run p(1) }", "misplaced 1"],
  ["byte a[600000], b[600000], c; init { b[0] = c }", "limit-exceeded b"],
])("%s has one error", (text, error) => {
  expect(errorsOf(text)).toEqual([error]);
});

test("the command prints twenty errors, and says that it stopped", () => {
  const body = Array.from({ length: 30 }, (_, index) => `v${index}++`).join(";\n");
  const { status, stderr } = new Scratch({ "m.pml": `init { ${body} }` }).tspin(["-a", "m.pml"]);
  expect([status, stderr.match(/: error: /g).length]).toEqual([2, 20]);
  expect(stderr).toMatch(/m\.pml:20:1: error: `v19`.*Stopped after 20 errors/s);
});
