import { expect, test } from "vitest";
import { parseFormula } from "../../src/promela/syntax/parse.js";
import { parse, showFormula } from "./support.js";

test.each([
  ["[] x == 2", "always({x == 2})"],
  ["[] p -> q", "implies(always({p}), {q})"],
  ["[] p && q", "and(always({p}), {q})"],
  ["[] p U q", "until(always({p}), {q})"],
  ["[]<>p", "always(eventually({p}))"],
  ["![]p", "not(always({p}))"],
  ["!p U X q", "until(not({p}), next({q}))"],
  ["a U b W c V d", "release(weak-until(until({a}, {b}), {c}), {d})"],
  ["a -> b <-> c -> d", "implies(equivalent(implies({a}, {b}), {c}), {d})"],
  ["a || b && c U d | e", "or({a}, and({b}, until({c}, {d | e})))"],
  ["a /\\ b \\/ c", "or(and({a}, {b}), {c})"],
  ["always eventually a implies next b", "implies(always(eventually({a})), next({b}))"],
  ["a until b stronguntil c weakuntil d", "weak-until(until(until({a}, {b}), {c}), {d})"],
  ["a release b equivalent true", "equivalent(release({a}, {b}), true)"],
  ["[] (p -> Y q S O r)", "always(implies({p}, since(previous({q}), once({r}))))"],
  ["historically Z p T q", "triggered(historically(weak-previous({p})), {q})"],
  ["H - 1 > Y U O U S S T", "since(until(until({H - 1 > Y}, {O}), {S}), {T})"],
  ["R R R", "release({R}, {R})"],
  ["X R && [] (R > X)", "and(next({R}), always({R > X}))"],
  ["x==1U y", "until({x == 1}, {y})"],
  ["[] !(a && (b || false))", "always(not(and({a}, or({b}, false))))"],
  ["(a && b) + 1 > !c", "{(a && b) + 1 > !c}"],
  ["[] ((p -> q) == r)", "always({(!p || q) == r})"],
  ["r != !(p <-> q) U s", "until({r != !(!p == !q)}, {s})"],
  ["!(p -> q)", "not(implies({p}, {q}))"],
  ["!x == 2", "{!x == 2}"],
  ["[] (x < -1 -> empty(c))", "always(implies({x < -1}, {empty(c)}))"],
  ["<> (c?[1] U (a -> 1 : 2) > 1)", "eventually(until({c?[1]}, {(a -> 1 : 2) > 1}))"],
  ["P[0]@L -> P[0]:a[1] == 1", "implies({P[0]@L}, {P[0]:a[1] == 1})"],
])("%s", (text, expected) => {
  expect(showFormula(parseFormula(text))).toBe(expected);
});

test("a formula may name a proctype declared after it", () => {
  const [unit] = parse("ltl { [] (a -> P:x) } proctype P() { bit x }").units;
  expect(unit.kind === "ltl" && showFormula(unit.formula)).toBe("always(implies({a}, {P:x}))");
});

test.each(["", "p U", "p q", "(p", "([] p) == 1", "p } init { skip"])("%j is refused", (text) => {
  expect(() => parseFormula(text)).toThrow(expect.objectContaining({ diagnostic: expect.anything() }));
});
