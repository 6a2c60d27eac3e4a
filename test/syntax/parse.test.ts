import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { printExpression } from "../../src/promela/syntax/print.js";
import type { Expression } from "../../src/promela/syntax/tree.js";
import { expressionOf, outline, parse, place, statementsOf, textOf } from "./support.js";

const read = (body: string, before = ""): string => outline(statementsOf(`${before} init { ${body} }`));

test.each([
  "a[i].b.c[0] = -x * (y + 1)",
  "x++; x--",
  "c!1, x; c!!x; c! !x",
  "c?x, 1, -2, eval(y + 1), _; c??x; c?<x>; c??<x, 1>",
  "c?[x] && c??[1, y] || len(c) > 0 && nfull(c)",
  'assert(x); printf("a\\n\\"%d\\\\", x); printm(m)',
  "x = run P(1, y) priority 2; set_priority(_pid, get_priority(0))",
  "P[0]@here && P@there && P[1]:a[2] == P:x",
  "enabled(1) && pc_value(0) > 1 && timeout && np_",
  "x = (a -> b[1] : (c -> 1 : 2))",
  "xr a, b[0]; xs c",
  "if :: a; goto done :: else; do :: break od fi; done: other: skip",
  "atomic { a }; d_step { b }; { c }",
  "for (i : 1 .. N) { a }; for (in in in) { b }; select (i : 0 .. 3)",
  "show byte a[2] = { 1, 2 }, b = 'x'; unsigned u : 3 = 1; mtype:fruit f; T t",
  "chan a = [1] of { bit, mtype:fruit, T }, b[2] = [0] of { chan }",
])("reads and prints %s", (text) => {
  expect(read(text, "proctype P() { skip }")).toBe(text);
});

test.each([
  ["c!a(b, c)", "c!a, b, c"],
  ["c?a(b, 1); c?(a, b); c?(a)", "c?a, b, 1; c?a, b; c?a"],
  ["c?(1 + 2)", "c?eval(1 + 2)"],
  ["assert x == 1", "assert(x == 1)"],
  ["x = !!y", "x = !(!y)"],
  ["a; end:", "a; end: skip"],
  ["L: a unless b", "<L: a> unless <b>"],
  ["chan c = [1] of { bit; }", "chan c = [1] of { bit }"],
  ["a;; -> b ->", "a; b"],
  ["{ a } b; if :: else c fi d", "{ a }; b; if :: else; c fi; d"],
  ["for (i : 1..2); { a }", "for (i : 1 .. 2) { a }"],
  ["a\n/* /* b */ */ c", "a; c"],
])("reads %s as %s", (text, expected) => {
  expect(read(text)).toBe(expected);
});

describe("a line end", () => {
  test.each(["x = 5\n-1", "a\n!b", "a\n(b)", "a[0]\nb", "x++\ny--", "c?<x>\ny", "timeout\nb", "goto L\nb", "byte a\nT t"])(
    "separates in %j",
    (text) => expect(statementsOf(`init { ${text} }`)).toHaveLength(2),
  );

  test.each(["x = 5 -\n1", "(a\n- b)", "a\n&& b", "a >\nb", "{ a }\nunless b", "for (i : 1 .. 2)\n{ a }", "T\nt", "run P\n()"])(
    "does not separate in %j",
    (text) => expect(statementsOf(`typedef T { bit a\nbit b } init { ${text} }`)).toHaveLength(1),
  );

  test("means nothing between globals", () => {
    expect(parse("byte a = 1\n- 2 byte b -> T t\nchan c = [1] of\n{ bit }\nactive\nproctype P()\n{ skip }").units).toHaveLength(
      5,
    );
  });
});

test("`!` fuses across a macro's edge, as in SPIN", () => {
  expect(read("c!NOT", "#define NOT !x\n")).toBe("c!!x");
});

test.each(
  Object.entries({ "010": 10, "4294967297": 1, "2147483648": -(2 ** 31), "'\\n'": 10, "'\\0'": 48, "'\\''": 39, skip: 1 }),
)("%s is %d", (text, value) => expect(expressionOf(text)).toMatchObject({ kind: "number", value, text }));

test.each([
  ["select (v : 0 .. 32)", true],
  ["select\n(v:1..1)", true],
  ["select (v : 0 .. 33)", false],
  ["select (a_b : 1 .. 2)", false],
  ["select (v : 1 .. (2))", false],
  ["select (v :\n1 .. 2)", false],
])("%j takes one step: %s", (text, oneStep) => {
  expect(statementsOf(`init { ${text} }`)).toMatchObject([{ oneStep }]);
});

test("every kind of unit", () => {
  const { units } = parse(`
    mtype = { a, b c }; mtype:fruit = { pear }
    typedef T { byte x = 1; chan c }
    hidden int h
    active [2] D_proctype P(byte a, b; chan c) priority 3 provided (h) { skip }
    proctype Q() { skip }
    init priority 2 { skip }
    never watch { skip } trace { c!1 } notrace { c?1 } ltl { h; }`);
  expect(units).toMatchObject([
    { kind: "mtype", names: [{ text: "a" }, { text: "b" }, { text: "c" }] },
    { kind: "mtype", subtype: { text: "fruit" } },
    { kind: "typedef", fields: { length: 2 } },
    { kind: "declaration", visibility: "hidden" },
    {
      active: { value: 2 },
      deterministic: true,
      parameters: { length: 2 },
      priority: { value: 3 },
      provided: { kind: "reference" },
    },
    { name: { text: "Q" }, deterministic: false },
    { name: { text: "init" }, active: { value: 1 }, priority: { value: 2 } },
    { kind: "never", name: { text: "watch" } },
    { kind: "trace" },
    { kind: "notrace" },
    { kind: "ltl" },
  ]);
  expect(units[5]).not.toHaveProperty("active");
});

test("a claim file and a formula follow the model and see its macros", () => {
  const { units } = parse("#define p (x > 0)\nbyte x", { claimFile: { path: "claim", text: "never { p }" }, formula: "[] p" });
  expect(units.map(({ kind, span }) => `${kind} ${place(span)}`)).toEqual([
    "declaration model.pml:2:1",
    "never claim:1:1",
    "ltl --ltl:1:1",
  ]);
});

describe("inlines", () => {
  test.each([
    ["inline f(v) { x = v * 2 }", "f(1 + 2) f(a[1])", "f{x = 1 + 2 * 2}; f{x = a[1] * 2}"],
    ["inline f(a, b) { g(b, a) } inline g(a, b) { a = b }", "f(b, a)", "f{g{a = b}}"],
    ["inline f(v) { return v; y++ }", "L: t[i].x = f(1)", "L: f{t[i].x = 1; y++}"],
    ["inline f() { return g() } inline g() { return 1 }", "x = f()", "f{g{x = 1}}"],
    ["inline f(v) { v\nv }", "f(a\n- b)", "f{a - b; a - b}"],
    ["inline f(field) { t.field++ }", "f(b)", "f{t.b++}"],
    ["inline f() { }", "f()", "f{skip}"],
    ["inline unused() { $ fi }", "skip", "skip"],
  ])("%s", (definitions, body, expected) => {
    expect(read(body, definitions)).toBe(expected);
  });

  test("a select in an inline is never one step", () => {
    expect(statementsOf("inline f() { select (v : 1 .. 2) } init { f() }")).toMatchObject([{ body: [{ oneStep: false }] }]);
  });

  test("statements point into the body, and an argument's name at the call", () => {
    const [call] = statementsOf("inline f(v) { v = 1 }\ninit { f(count) }");
    if (call.kind !== "inline" || call.body[0].kind !== "assign") throw new Error("not an inlined assignment");
    const spans = [call.span, call.body[0].span, call.body[0].target.path[0].name.span];
    expect(spans.map(textOf)).toEqual(["f(count)", "v = 1", "count"]);
  });
});

describe("operators", () => {
  /** JavaScript has C's precedence, so it can evaluate the same text independently. */
  const evaluate = (text: string): number => Number(new Function(`return ${text}`)());
  const bracket = (e: Expression): string =>
    e.kind === "binary" ? `(${bracket(e.left)} ${e.operator} ${bracket(e.right)})` : printExpression(e);
  const chain = (operators: string[], minLength: number): fc.Arbitrary<string> =>
    fc
      .array(fc.tuple(fc.constantFrom(...operators), fc.constantFrom("1", "2", "3", "-1", "~0", "(1 - 3)")), { minLength })
      .map((links) => `2 ${links.flat().join(" ")}`);

  test.each([
    ["short", chain("+ - * << >> < <= > >= == != & ^ | && ||".split(" "), 1)],
    ["long", chain(["+", "-", "-", "*"], 150)],
  ])("%s chains keep their value, in the tree and in print", (_length, texts) => {
    fc.assert(
      fc.property(texts, (text) => {
        const tree = expressionOf(text);
        for (const same of [bracket(tree), printExpression(tree)]) expect(evaluate(same) + 0).toBe(evaluate(text) + 0);
      }),
      { seed: 1 },
    );
  });
});
