import fc from "fast-check";
import { describe, expect, test } from "vitest";
import type { Buchi } from "../../src/logic/buchi.js";
import { FormulaTooLarge, translate } from "../../src/logic/translate.js";
import { LONG } from "../effort.js";
import { BINARY_KINDS, type Ltl, ltl, repeated, UNARY_KINDS } from "./formulas.js";
import { accepts, enables, type Letter, reachableFrom, satisfies } from "./lasso.js";

const NAMES = ["p", "q", "r"];

function formulas(
  depth: number,
  unary: readonly (typeof UNARY_KINDS)[number][] = UNARY_KINDS,
  binary: readonly (typeof BINARY_KINDS)[number][] = BINARY_KINDS,
): fc.Arbitrary<Ltl> {
  const leaf = fc.constantFrom(...[...NAMES, ...NAMES, ...NAMES.map((name) => `!${name}`), "true", "false"].map(ltl));
  if (depth === 0) return leaf;
  const operand = formulas(depth - 1, unary, binary);
  return fc.oneof(
    { weight: 1, arbitrary: leaf },
    { weight: 4, arbitrary: fc.record({ kind: fc.constantFrom(...unary), operand }) },
    { weight: 4, arbitrary: fc.record({ kind: fc.constantFrom(...binary), left: operand, right: operand }) },
  );
}

function lassos(names: string[]) {
  const letter = fc.subarray(names);
  const lasso = fc.record({ stem: fc.array(letter, { maxLength: 3 }), cycle: fc.array(letter, { minLength: 1, maxLength: 4 }) });
  return fc.array(lasso, { minLength: 10, maxLength: 10 });
}

function acceptsOnlyInUniversalState({ states, universal }: Buchi<string>): boolean {
  return states.every(({ accepting }, state) => accepting === (state === universal));
}

const weakFairness = (count: number) => `${repeated(count, "&&", (i) => `[]<>p${i}`)} -> [](q -> <>r)`;
const strongFairness = (count: number) => `${repeated(count, "&&", (i) => `([]<>p${i} -> []<>s${i})`)} -> [](q -> <>r)`;

describe("the language", () => {
  test("is that of the formula, for random formulas", () => {
    const property = fc.property(formulas(4), lassos(NAMES), (formula, words) => {
      const automaton = translate(formula);
      return words.every((word) => accepts(automaton, word) === satisfies(word, formula));
    });
    fc.assert(property, { seed: 1, numRuns: LONG ? 1500 : 400 });
  });

  test.each([weakFairness(3), strongFairness(2), "[](p0 -> <>s0) && [](p1 -> <>s1)", "[]X<>q && <>[](r || X r)"])(
    "is that of %s, and of its negation",
    (text) => {
      for (const formula of [ltl(text), ltl(`!(${text})`)]) {
        const automaton = translate(formula);
        const property = fc.property(lassos(["p0", "p1", "p2", "s0", "s1", "q", "r"]), (words) =>
          words.every((word) => accepts(automaton, word) === satisfies(word, formula)),
        );
        fc.assert(property, { seed: 2, numRuns: 50 });
      }
    },
  );

  test("may be empty or everything", () => {
    expect(translate(ltl("[]<>p && <>[]!p"))).toEqual({ states: [{ accepting: false, edges: [] }] });
    expect(translate(ltl("[](<>p || []!p)"))).toEqual({
      states: [{ accepting: true, edges: [{ guard: [[]], target: 0 }] }],
      universal: 0,
    });
  });
});

describe("propositions", () => {
  test("are compared by identity", () => {
    const contradiction = (a: object, b: object) =>
      translate({
        kind: "and",
        left: { kind: "proposition", proposition: a },
        right: { kind: "not", operand: { kind: "proposition", proposition: b } },
      });
    const shared = {};
    expect(contradiction(shared, shared).states).toHaveLength(1);
    expect(contradiction({}, {}).states).toHaveLength(2);
  });

  test("may be many", () => {
    const { states } = translate(ltl(repeated(1000, "&&", (i) => `[]p${i}`)));
    expect(states).toHaveLength(1);
    expect(states[0].edges[0].guard[0]).toHaveLength(1000);
  });
});

describe("the shape", () => {
  test.each([
    ["[]p", 1, 2],
    ["p U q", 2, 2],
    ["p W q", 2, 2],
    ["X X p", 4, 4],
    ["[]<>p", 2, 2],
    ["[](p -> <>q)", 2, 2],
    ["[](p -> (q U r))", 2, 3],
    ["[]<>p && []<>q", 3, 3],
    ["[]q -> []<>r", 4, 2],
    ["[]<>p -> []<>q", 4, 3],
    ["([]q -> []<>p) && <>!p", 6, 4],
    [weakFairness(6), 10, 8],
    [weakFairness(10), 14, 12],
    [strongFairness(3), 10, 22],
  ])("of %s has %i states, and %i negated", (text, states, negatedStates) => {
    expect([text, `!(${text})`].map((each) => translate(ltl(each)).states.length)).toEqual([states, negatedStates]);
  });

  test("has one edge per target, and accepting states only on cycles", () => {
    const property = fc.property(formulas(4), (formula) => {
      const { states, universal } = translate(formula);
      const targetsOf = (state: number) => states[state].edges.map((edge) => edge.target);
      states.forEach(({ accepting }, state) => {
        expect(new Set(targetsOf(state)).size).toBe(targetsOf(state).length);
        if (accepting) expect(reachableFrom(state, targetsOf).has(state)).toBe(true);
      });
      if (universal === undefined) return;
      expect(states[universal]).toEqual({ accepting: true, edges: [{ guard: [[]], target: universal }] });
    });
    fc.assert(property, { seed: 3, numRuns: 300 });
  });

  test("of a negated safety formula accepts only in the universal state", () => {
    const safety = formulas(4, ["next", "always"], ["and", "or", "weak-until", "release"]);
    const property = fc.property(safety, (operand) => acceptsOnlyInUniversalState(translate({ kind: "not", operand })));
    fc.assert(property, { seed: 4, numRuns: 500 });
  });

  test.each(["(p U q) || []p", "<>r -> (!p U r)", "[]((q && !r && <>r) -> (!p U r))"])(
    "shows that %s is a safety formula, though its syntax does not",
    (text) => expect(acceptsOnlyInUniversalState(translate(ltl(`!(${text})`)))).toBe(true),
  );

  test("reaches the universal state as soon as the formula is certain", () => {
    const { states, universal } = translate(ltl("p && (<>(q && X !q) || <>(!q && X q) || <>(q <-> X q))"));
    expect(states[0].edges.map((edge) => edge.target)).toEqual([universal]);
  });

  test.each(["p U q", "[](p -> <>q)", "[]<>p && []<>q", "<>p && <>q && <>r"])("of %s is deterministic", (text) => {
    const letters = NAMES.reduce<Letter[]>((all, name) => all.flatMap((letter) => [letter, [...letter, name]]), [[]]);
    for (const { edges } of translate(ltl(text)).states) {
      for (const letter of letters) expect(edges.filter((edge) => enables(letter, edge)).length).toBeLessThanOrEqual(1);
    }
  });
});

test.each([
  ["steps of work", `[](p -> ${"X ".repeat(30)} q)`],
  ["nested operators", `${"X ".repeat(1000)} p`],
  ["propositions in one guard", repeated(5000, "&&", (i) => `p${i}`)],
])("a formula beyond the limit on %s is refused", (limit, text) => {
  const attempt = () => translate(ltl(text));
  expect(attempt).toThrow(FormulaTooLarge);
  expect(attempt).toThrow(limit);
});
