import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { seededRandom } from "../../src/lts/random.js";
import { attempt } from "../../src/text/diagnostic.js";
import { positionOf } from "../../src/text/source.js";
import { RESTLESS, read, solve } from "./support.js";

const outcomesOf = ({ answers }) => answers.map(({ result, value }) => value ?? result).join(" ");
const example = (name) => solve(readFileSync(new URL(`../../models/${name}.smv`, import.meta.url), "utf8"));
const COUNTER = "VAR x : 0..3; ASSIGN init(x) := 0; next(x) := (x + 1) mod 4;";

test.each([
  ["request", 4n, "holds holds violated"],
  ["mutex", 16n, "holds violated holds"],
  ["mutex-fair", 16n, "holds holds holds"],
  ["foxes-and-rabbits", 24n, "violated 9"],
  ["ring", 16n, "violated"],
])("the example %s", (name, states, outcomes) => {
  const solved = example(name);
  expect([solved.states, outcomesOf(solved), solved.warnings]).toEqual([states, outcomes, []]);
});

test("the examples' counterexamples are shortest", () => {
  expect(["foxes-and-rabbits", "ring"].map((name) => example(name).answers[0].run.steps.length)).toEqual([9, 4]);
});

test.each([
  "-7 / 2 = -3 & -7 mod 2 = -1 & 1 + 2 * 3 = 7 & 8 - 2 - 1 = 5",
  "FALSE -> FALSE -> FALSE",
  "TRUE | FALSE & FALSE",
  "(FALSE ? 1 : FALSE ? 2 : 3) = 3",
  "{1, 2} in 0..2 & !(1..3 in {1, 3}) & 2 in 1 union 2",
  "0ud4_15 + 0ud4_1 = 0ud4_0 & -0sd4_8 >> 1 = -0sd4_4 & !0b_1 :: 0b_1 = 0b_01 & 0uh_a5[7:4] = 0ub4_1010",
  "-0ud4_1 :: 0ud4_1 = 0uh8_f1 & 0ud4_1 :: -0ud4_1 :: 0ud4_1 = 0uh12_1f1 & -!0ud4_1 :: 0ud4_1 = 0uh8_21",
  "uwconst(-8, 4) = 0ud4_8 & swconst(-8, 4) < 0sd4_0 -- a comment ends at a newline\u2028 & FALSE\n",
  "swconst(123, 1) = swconst(-1, 1) & swconst(2, 1) = 0sd1_0",
  "resize(-0sd4_6, 3) = -0sd3_2 & toint(0sb2_11) = -1 & sizeof(extend(0b_1, 2)) = 3",
  "[[1, 2], [3, 4]][1][0] = 3 /-- a\n comment --/ & count(TRUE, FALSE, TRUE) = 2",
])("%s is true", (condition) => {
  expect(outcomesOf(solve(`MODULE main INVARSPEC ${condition} INVARSPEC !(${condition})`))).toBe("holds violated");
});

test.each([
  [
    `${COUNTER} SPEC A [x < 3 BU 1..3 x = 3] SPEC ABF 0..2 x = 3 SPEC ABG 1..3 x > 0 SPEC EBF 4..4 x = 0`,
    "holds violated holds holds",
  ],
  [
    `${COUNTER} LTLSPEC G (x = 2 -> Y x = 1) LTLSPEC Y TRUE LTLSPEC Z FALSE LTLSPEC G (x = 3 -> (x > 0 S x = 1))`,
    "holds violated holds holds",
  ],
  [
    `${COUNTER} LTLSPEC G [1, 3] x > 0 LTLSPEC F [0, 2] x = 3 LTLSPEC G (x = 3 -> O [2, 2] x = 1) LTLSPEC H [1, 2] FALSE`,
    "holds violated holds holds",
  ],
  [
    `${COUNTER} COMPUTE MIN [x = 1, x = 0] COMPUTE MAX [x < 2, x = 3] COMPUTE MIN [x = 0, FALSE] COMPUTE MAX [FALSE, TRUE]`,
    "3 3 infinite incomplete",
  ],
  [
    "VAR x : boolean; INIT x TRANS FALSE SPEC FALSE LTLSPEC FALSE INVARSPEC x INVARSPEC !x",
    "incomplete incomplete holds violated",
  ],
  [`${COUNTER} COMPUTE MIN [x = 0, AX x = 3] COMPUTE MAX [EX x = 1, x = 3]`, "2 3"],
  [
    "VAR a : boolean; b : boolean; p : process m(a, b); q : process m(b, a); INIT !a & !b INVARSPEC !a MODULE m(x, y) ASSIGN next(x) := next(y);",
    "holds",
  ],
  ["VAR x : boolean; INIT FALSE INVARSPEC x", "incomplete"],
  ["VAR x : boolean; y : boolean; COMPASSION (x, y) LTLSPEC G F x -> G F y SPEC AG AF (y | !x)", "holds violated"],
  ["IVAR i : boolean; VAR x : boolean; ASSIGN next(x) := i; INVARSPEC i -> next(x) INVARSPEC next(x) = x", "holds violated"],
  [
    "SPEC FALSE VAR a : m(TRUE); SPEC a.d SPEC !d IN a MODULE m(p) ISA n SPEC p MODULE n DEFINE d := p;",
    "violated holds holds violated",
  ],
  ["VAR a : word[40]; b : word[40]; ASSIGN init(a) := b; next(a) := a + b; next(b) := b + a; INVARSPEC a = b", "holds"],
])("%s", (text, outcomes) => {
  expect(outcomesOf(solve(`MODULE main ${text}`))).toBe(outcomes);
});

test("a lasso of a cone of influence goes round until the other variables repeat", () => {
  const [{ run }] = solve(`MODULE main ${COUNTER} VAR y : boolean; ASSIGN next(y) := y; LTLSPEC F y`, RESTLESS).answers;
  expect(run.steps.length - run.loop).toBe(4);
});

test("a dead end gets a warning, and PSL is named and not checked", () => {
  const text = "MODULE main VAR x : 0..1; TRANS next(x) = x + 1 PSLSPEC NAME p := always {a; b[*2]} |=> c@'; INVARSPEC TRUE";
  expect(solve(text).warnings[0].message).toBe("a reachable state has no successor: x = 1");
  expect(read(text).model.checks[0]).toMatchObject({ name: "p", logic: "psl", question: { kind: "unsupported" } });
});

test("the interpreter steps through wide words without trying each value, and rejects foreign rows", () => {
  const { interpreter, display } = read(
    "MODULE main VAR w : word[64]; INIT w > 0ud64_5 & w < 0ud64_7 TRANS next(w) = w - 0ud64_7",
  ).model;
  const [initial] = interpreter.initialStates(seededRandom(1));
  const steps = [...interpreter.stepsFrom(initial)];
  expect(steps.map(({ target }) => display.valuesIn(target))).toEqual([["0ud64_18446744073709551615"]]);
  expect(
    [
      [6, 0, 0],
      [6, 0],
      [6, -1, 0],
      [6, 0, 16],
    ].map((row) => interpreter.isInitial(Int32Array.from(row))),
  ).toEqual([true, false, false, false]);
});

test("a runaway product is refused, whether or not it is constant", () => {
  const squares = Array.from({ length: 60 }, (_, index) => `d${index + 1} := d${index} * d${index};`).join(" ");
  for (const first of ["99999", "x"])
    expect(() => read(`MODULE main VAR x : 0..9; DEFINE d0 := ${first}; ${squares} INVARSPEC d60 > 0`)).toThrow(
      "bits in the value",
    );
});

/** `§` marks where the message must point. */
test.each([
  ["VAR x : §boolean\n  y : boolean;", "a `;` is missing after `boolean`"],
  ["VAR x : boolean; ASSIGN init(x) §= TRUE;", "`:=` assigns"],
  ["VAR x : boolean; SPEC x §&& x", "writes this as `&`"],
  ["VAR §X : boolean;", "reserved word"],
  ["VAR x : §bolean;", "did you mean `boolean`?"],
  ["VAR x : §integer;", "give a range"],
  ["VAR x : 0..3; SPEC §x-1 = 0", "spaces around a minus"],
  ["VAR count1 : 0..3; SPEC §cuont1 = 0", "did you mean `count1`?"],
  ["VAR x : boolean; ASSIGN next(x) := §case x : x; SPEC x", "this `case` is never closed"],
  ["VAR x : boolean; ASSIGN next(x) := case x : x; TRUE : §x esac;", "a `;` is missing"],
  ["VAR x : boolean; ASSIGN init(x) := §0;", "write `TRUE` and `FALSE`"],
  ["VAR x : boolean; §x : boolean;", "already declared on line 1"],
  ["VAR x : boolean; ASSIGN x := TRUE; §next(x) := x;", "already assigned"],
  ["VAR x : boolean; y : boolean; ASSIGN §x := y; y := !x;", "`x` needs `y` needs `x`"],
  [
    "VAR x : boolean; y : boolean; p : process m(x, y); ASSIGN §x := y; MODULE m(a, b) ASSIGN next(b) := next(a);",
    "`x` needs `y`",
  ],
  ["INVARSPEC swconst(§8, 4) > 0sd4_0", "8 does not fit"],
  ["DEFINE a := b; §b := !a;", "in terms of itself"],
  ["VAR a : m; MODULE m VAR b : §m;", "contains itself"],
  ["VAR a : §m(1); MODULE m", "takes 0 arguments"],
  ["IVAR i : boolean; SPEC AG §i", "the input `i`"],
  ["VAR x : boolean; INIT §next(x)", "`next`"],
  ["VAR x : boolean; SPEC §G x", "not an operator of CTL"],
  ["VAR x : 0..3; INVAR x < 3 ASSIGN next(x) := §x + 1;", "`x` cannot hold 4, which this gives it when x = 3"],
  ["VAR x : {a, b}; y : {c}; ASSIGN next(x) := §{a, c};", "cannot hold c"],
  ["VAR x : 0..2; ASSIGN next(x) := §case x = 0 : 1; x = 1 : 0; esac;", "is true when x = 2"],
  ["VAR x : 0..3; INVARSPEC 4 / §x > 0", "zero when x = 0"],
  ["VAR x : 0..3; a : array 0..2 of boolean; INVARSPEC a[§x]", "no element 3"],
  ["VAR a : array §0..99999999 of boolean;", "limit"],
  ["INVARSPEC TRUE §≠ FALSE", "write the plain `!=`"],
])("%s", (marked, words) => {
  const text = `MODULE main ${marked}`;
  for (const variant of [text, `\uFEFF${text.replaceAll("\n", "\r\n")}`]) {
    const { message, hint, span } = attempt(() => read(variant.replace("§", ""))).diagnostic;
    expect(`${message} ${hint}`).toContain(words);
    expect(positionOf(span).column).toBe(text.indexOf("§") + 1);
  }
});

test("saturation finds the states of a long counter, and its fair cycle", () => {
  const solved = solve(
    "MODULE main VAR c : word[32]; ASSIGN init(c) := 0ud32_0; next(c) := c + 0ud32_1; SPEC AG EF c = 0ud32_0 LTLSPEC G F c = 0ud32_0",
  );
  expect([solved.states, outcomesOf(solved)]).toEqual([2n ** 32n, "holds holds"]);
});

test("a formula about many parts of a model stays small", () => {
  const parts = Array.from({ length: 40 }, (_, part) => `p${part}`);
  const responses = parts.map((part) => `G (${part}.request -> F ${part}.grant)`).join(" & ");
  const text = `MODULE main VAR ${parts.map((part) => `${part} : part;`).join(" ")} LTLSPEC ${responses} LTLSPEC ${responses} & F p7.grant
    MODULE part VAR request : boolean; grant : boolean; ASSIGN next(grant) := request;`;
  expect(outcomesOf(solve(text))).toBe("holds violated");
});

test("a search back from the violations proves an invariant before the states are all found", () => {
  const text = `MODULE main VAR x : word[12]; y : boolean; INIT x = 0ud12_1 & y
    ASSIGN next(x) := x * 0ud12_5 + 0ud12_1; next(y) := y | x = 0ud12_7; INVARSPEC y INVARSPEC x != 0ud12_31`;
  const { answers, states } = solve(text, RESTLESS);
  expect(answers[0]).toMatchObject({ result: "holds", message: expect.stringContaining("not all states were counted") });
  expect([answers[1].run.steps.length, states]).toEqual([2, 4096n]);
});
