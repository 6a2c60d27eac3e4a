import { expect, test } from "vitest";
import { modelOf, refusalOf, warningsOf } from "./support.js";

// The model, the text that the message points at, and part of the message or its hint.
test.each([
  ["byte count; init { cuont++ }", "cuont", "did you mean `count`?"],
  ["init { { byte t }; t++ }", "t", "is not declared"],
  ["byte x; int x; init { skip }", "x", "already declared, on line 1"],
  ["inline f() { byte t } init { byte t; f() }", "t", "would capture"],
  ["byte n; byte a[n]; init { skip }", "n", "must be a constant"],
  ["byte n = 2; byte a[n]; init { d_step { n++ } }", "n", "is changed by `n++`, on line 1"],
  ["byte n = 2; byte m = n; chan c = [m] of { byte }; init { c?n }", "m", "`n` is changed by `c?n`"],
  ["byte n = 2; byte a[n + 1]; init { for (n : 1 .. 2) { skip } }", "n + 1", "is changed by"],
  ["byte n = 259; byte a[n]; init { skip }", "n", "cannot hold its initial value, 259"],
  ["proctype p(byte n) { byte a[n] } init { run p(2) }", "n", "must be a constant"],
  ["init { byte n = _pid + 1; byte a[n] }", "n", "can change"],
  ["typedef T { byte n = 2 } T t; byte a[t.n]; init { skip }", "t.n", "must be a constant"],
  ["chan c = [1] of { byte }; init { c?_pid }", "_pid", "`eval(_pid)`"],
  ["chan c = [1] of { byte, byte }; init { c?[1, _nr_pr] }", "_nr_pr", "`eval(_nr_pr)`"],
  ["byte a[N]; init { skip }", "N", "-DN=3"],
  ["byte a[0]; init { skip }", "0", "at least 1"],
  ["byte a[1 / 0]; init { skip }", "1 / 0", "divides by zero"],
  ["byte a[65536 * 65536 + 1]; init { skip }", "65536 * 65536 + 1", "the limit is 1048576"],
  ["byte a[600000], b[600000]; init { skip }", "b", "the limit is 1048576"],
  ["chan c[256] = [1] of { bit }; init { skip }", "c", "the limit is 255"],
  ["unsigned u : 32; init { skip }", "32", "the limit is 31"],
  ["active [256] proctype p() { skip }", "256", "the limit is 255"],
  ["mtype = { red, green }; init { red = green }", "red", "is an mtype constant"],
  ["mtype:a = { one }; mtype:b = { two }; mtype:a x = two; init { skip }", "two", "belongs to `mtype:b`"],
  ["init { _pid = 1 }", "_pid", "predefined"],
  ["byte x; init { x = _ }", "_", "cannot be read"],
  ["byte a[2]; init { a = 1 }", "a", "needs an index"],
  ["byte a; init { a[1] = 1 }", "a", "not an array"],
  ["typedef T { byte size } T t; init { t.sise = 1 }", "sise", "did you mean `size`?"],
  ["typedef T { byte a } T s, t; init { s = t }", "s", "whole structure"],
  ["byte c; init { c!1 }", "c", "not a channel"],
  ["byte i; init { for (i in i) { skip } }", "i", "is neither"],
  ["init { skip; break }", "break", "not inside a loop"],
  ["init { again: skip; goto agian }", "agian", "did you mean `again`?"],
  ["init { a: skip; a: skip }", "a", "already declared"],
  ["init { a: goto a }", "goto a", "leads back to itself"],
  ["init { if :: else :: else fi }", "else", "already has an `else`"],
  ["init { goto a; d_step { skip; a: skip } }", "goto a", "into a `d_step`"],
  ["init { do :: d_step { skip; break } od }", "break", "out of a `d_step`"],
  ["proctype worker() { skip } init { run wroker() }", "wroker", "did you mean `worker`?"],
  ["init { run w(1) } proctype w(byte a, b) { skip }", "run w(1)", "takes 2 arguments"],
  ["proctype w() { skip } init { run w() > 0 }", "run w()", "inside a condition"],
  ["proctype w() { skip } init { d_step { run w() } }", "run w()", "inside a `d_step`"],
  ["proctype w() { skip } init { pid p = run w(); skip }", "run w()", "in a declaration"],
  ["active proctype p() { here: skip } ltl { <> p@there }", "there", "`p` has no label `there`"],
  ["active proctype p() { byte lap } ltl { p:lop }", "lop", "did you mean `lap`?"],
  ["byte x; init { skip } never { x = 1 }", "x = 1", "only watches"],
  ["init { skip } never { byte x; x }", "byte x", "cannot declare"],
  ["init { np_ }", "np_", "only be used in a never claim"],
  ["byte x; init { skip } trace { x++ }", "x++", "sends and receives"],
  ["bit x; init { skip } ltl a { x } never a { x }", "a", "already declared"],
  ["byte x;", "", "starts no process"],
])("refuses %s", (text, culprit, words) => {
  const { span, message, hint } = refusalOf(text);
  expect(text.slice(span.start, span.end)).toBe(culprit);
  expect(`${message} ${hint}`).toContain(words);
});

test.each([
  ["bit x; init { do :: end: x od }", ["label-on-guard"]],
  ["bit x; inline f() { end: do :: x od } init { f(); f() }", ["label-on-guard"]],
  ["bit x; active proctype p() { if :: here: x fi } ltl { <> p@here }", ["label-never-reached"]],
  ["bit a[2]; init { a[0] = 2 }", ["bit-array-holds-bytes"]],
  ["typedef T { byte a } T t = 1; init { skip }", ["ignored-initialiser"]],
  ["bit a[2]; init { skip } ltl { [] a[_pid] }", ["pid-in-property"]],
  ["bit x, a[2]; init { a[0] = true; end: do :: plain: x; progress: x = 0 od }", []],
  ["bit x; init { atomic { end: x; x = 0 } }", []],
])("warns rightly about %s", (text, codes) => {
  expect(warningsOf(text)).toEqual(codes);
});

test("a variable that never changes can give a size, a capacity or a count", () => {
  const model = modelOf(`byte n = 3; short m = n - 1; byte a[n]; chan c = [m] of { bit };
    active [m] proctype p() { skip; byte k = n + 1; byte b[k] }`);
  expect(model.variables.map(({ path, cells }) => `${path[0].name}${cells}`).join(" ")).toBe("n1 m1 a3 c1 k1 b4");
  expect([model.channelTypes[0].capacity, model.initialProcesses.length]).toEqual([2, 2]);
});
