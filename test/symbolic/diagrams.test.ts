// Every operation on diagrams against the same one on plain sets.
import { expect, test } from "vitest";
import { Budget } from "../../src/budget/budget.js";
import { seededRandom } from "../../src/lts/random.js";
import { Diagrams } from "../../src/symbolic/diagrams/diagrams.js";
import { EMPTY } from "../../src/symbolic/diagrams/forest.js";
import { END, readKey, writeKey } from "../../src/symbolic/diagrams/relations.js";
import { UNBOUNDED } from "../../src/symbolic/diagrams/saturation.js";
import { seedsFor } from "../effort.js";

const LEVELS = 4;
const VALUES = [-2147483648, -1, 0, 2147483647];
const levels = [...Array(LEVELS).keys()];
const EVERYTHING = levels.reduce((rows) => rows.flatMap((row) => VALUES.map((value) => [...row, value])), [[]]);

const plain = (rows) => [...new Set(rows.map(String))].sort();
const within = (rows) => (row) => rows.some((other) => String(other) === String(row));
/** A rule is a list of what it does to each level that it touches. Without `from`, it only writes. */
const applies = (rule, row) => rule.every(({ level, from }) => from === undefined || row[level] === from);
const after = (rule, row) => row.map((value, at) => rule.find(({ level }) => level === at)?.to ?? value);
const imageOf = (rules, rows) =>
  rows.flatMap((row) => rules.filter((rule) => applies(rule, row)).map((rule) => after(rule, row)));

function closureOf(rules, rows, isInBound) {
  const found = new Map(rows.map((row) => [String(row), row]));
  for (const row of found.values()) for (const next of imageOf(rules, [row]).filter(isInBound)) found.set(String(next), next);
  return [...found.values()];
}

function setUp(seed) {
  const random = seededRandom(seed);
  const budget = new Budget();
  const diagrams = new Diagrams(budget, LEVELS, { sliceWork: seed % 2 ? 3 : 1000, collectionNodes: 0 });
  const value = () => VALUES[random(VALUES.length)];
  const someRows = (most) => Array.from({ length: random(most) }, () => levels.map(value));
  const ruleOn = (touched) => touched.map((level) => ({ level, from: random(4) ? value() : undefined, to: value() }));
  const encoded = (rule) => [
    ...rule.flatMap(({ level, from, to }) => (from === undefined ? [writeKey(level), to] : [readKey(level), from, to])),
    END,
  ];
  return {
    diagrams,
    budget,
    random,
    someRows,
    ruleOn,
    rules: Array.from({ length: random(14) }, () => ruleOn(levels.filter(() => random(2)))),
    setOf: (rows) => diagrams.keep(diagrams.sets.fromRows([...rows])),
    relationOf: (rules) => diagrams.keep(diagrams.sets.fromRows(rules.map(encoded))),
    rowsOf: (set) => plain(diagrams.sets.rowsOf(set, Number.POSITIVE_INFINITY)),
  };
}

const seeds = seedsFor(25, 300);

test("sets", () => {
  for (const seed of seeds) {
    const { diagrams, someRows, setOf, rowsOf } = setUp(seed);
    const [first, second] = [someRows(120), someRows(120)];
    const [one, other] = [setOf(first), setOf(second)];
    expect(rowsOf(one)).toEqual(plain(first));
    expect(diagrams.union(one, other)).toBe(setOf([...second, ...first]));
    expect(diagrams.intersection(one, other)).toBe(setOf(first.filter(within(second))));
    expect(diagrams.difference(one, other)).toBe(setOf(first.filter((row) => !within(second)(row))));
    expect(diagrams.sets.exactSize(one)).toBe(BigInt(plain(first).length));
    expect(second.map((row) => diagrams.sets.has(one, row))).toEqual(second.map(within(first)));
    if (first.length > 0)
      expect(diagrams.sets.domainsOf(one)).toEqual(
        levels.map((at) => VALUES.filter((own) => first.some((row) => row[at] === own))),
      );
  }
});

test("a count above 2^53 is exact", () => {
  const { forest, sets } = setUp(1).diagrams;
  const all = Array.from({ length: 40 }).reduce((child) => forest.fromEdges([0, 1, 2].map((value) => [value, child])), 1);
  expect(sets.exactSize(all)).toBe(3n ** 40n);
});

test("images, preimages and the rows that rules apply to", () => {
  for (const seed of seeds) {
    const { diagrams, someRows, rules, setOf, relationOf, rowsOf } = setUp(seed);
    const [rows, bound] = [someRows(40), someRows(300)];
    const [set, relation] = [setOf(rows), relationOf(rules)];
    expect(rowsOf(diagrams.image(set, relation))).toEqual(plain(imageOf(rules, rows)));
    expect(rowsOf(diagrams.image(set, relation, setOf(bound)))).toEqual(plain(imageOf(rules, rows).filter(within(bound))));
    expect(diagrams.matching(set, relation)).toBe(setOf(rows.filter((row) => rules.some((rule) => applies(rule, row)))));
    const inverse = diagrams.relations.inverse(relation, Array(LEVELS).fill(VALUES));
    expect(diagrams.image(set, inverse)).toBe(setOf(EVERYTHING.filter((row) => imageOf(rules, [row]).some(within(rows)))));
  }
});

test("projections", () => {
  for (const seed of seeds) {
    const { diagrams, random, someRows, ruleOn, setOf, relationOf, rowsOf } = setUp(seed);
    const added = random(LEVELS);
    const kept = levels.filter((level) => level !== added && random(2));
    const [rows, rules] = [someRows(100), Array.from({ length: 1 + random(5) }, () => ruleOn(kept))];
    const chosen = rows.filter((row) => rules.some((rule) => applies(rule, row)));
    const { relations } = diagrams;
    const cut = (touched) => plain(chosen.map((row) => row.filter((_, level) => touched.includes(level))));
    expect(rowsOf(relations.projection(setOf(rows), relationOf(rules), 0))).toEqual(cut(kept));
    expect(rowsOf(relations.projection(setOf(rows), relations.touching(relationOf(rules), added), 0))).toEqual(
      cut([...kept, added]),
    );
  }
});

test("saturation, also when it is stopped and garbage is collected at every turn", () => {
  for (const seed of seeds) {
    const { diagrams, budget, someRows, rules, setOf, relationOf, rowsOf } = setUp(seed);
    const [rows, bound] = [someRows(6), someRows(400)];
    const saturation = diagrams.saturationOf(relationOf(rules));
    const closed = (limit) => rowsOf(budget.finish(diagrams.closure(saturation, setOf(rows), limit)));
    expect(closed(UNBOUNDED)).toEqual(plain(closureOf(rules, rows, () => true)));
    expect(closed(setOf(bound))).toEqual(plain(closureOf(rules, rows, within(bound))));
    expect(closed(EMPTY)).toEqual(plain(rows));
  }
});

test("a collection frees what no scope keeps, and nothing else", () => {
  const { diagrams, budget, setOf, rowsOf } = setUp(1);
  const kept = setOf(EVERYTHING.slice(3, 90));
  const { count } = diagrams.forest;
  const leave = diagrams.scope();
  for (const row of EVERYTHING) diagrams.singleton(row);
  leave();
  budget.finish(diagrams.pause());
  expect(diagrams.forest.count).toBe(count);
  expect(setOf(EVERYTHING.slice(3, 90))).toBe(kept);
  expect(rowsOf(setOf(EVERYTHING.slice(100)))).toEqual(plain(EVERYTHING.slice(100)));
});
