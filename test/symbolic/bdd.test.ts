import fc from "fast-check";
import { expect, test } from "vitest";
import { Budget, LimitReached } from "../../src/budget/budget.js";
import { Bdd, next, not, now } from "../../src/symbolic/bdd/bdd.js";
import { constant, Integers } from "../../src/symbolic/bdd/integers.js";
import { FALSE, TRUE } from "../../src/symbolic/bdd/table.js";

const BITS = 3;
const VARIABLES = Array.from({ length: 2 * BITS }, (_, variable) => variable);
const ROWS = Array.from({ length: 2 ** VARIABLES.length }, (_, row) => row);
const tables = fc.array(fc.boolean(), { minLength: ROWS.length, maxLength: ROWS.length });
const options = { seed: 1, numRuns: 40 };

function diagrams(bits = BITS, budget = new Budget()) {
  const bdd = new Bdd(budget, { collectionNodes: 0, siftingNodes: 0, siftingShare: 1000 });
  for (let bit = 0; bit < bits; bit++) bdd.newBit();
  return bdd;
}

const valuesIn = (row) => (variable) => ((row >> variable) & 1) === 1;
const nodeOf = (bdd, table) => bdd.union(...ROWS.filter((row) => table[row]).map((row) => bdd.cube(VARIABLES, valuesIn(row))));
const tableOf = (bdd, node) => ROWS.map((row) => bdd.evaluate(node, valuesIn(row)));

test("the operations agree with truth tables, and equal functions are one node, also after reordering", () => {
  const property = fc.property(tables, tables, fc.subarray(VARIABLES), (first, second, quantified) => {
    const bdd = diagrams();
    const { operations } = bdd;
    const leave = bdd.scope();
    const [f, g] = [nodeOf(bdd, first), nodeOf(bdd, second)];
    leave(f, g);
    bdd.table.budget.finish(bdd.tidy());
    const mask = quantified.reduce((bits, variable) => bits | (1 << variable), 0);
    const expectTable = (node, truthOf) => expect(node).toBe(nodeOf(bdd, ROWS.map(truthOf)));
    expect(tableOf(bdd, f)).toEqual(first);
    expectTable(not(f), (row) => !first[row]);
    expectTable(operations.and(f, g), (row) => first[row] && second[row]);
    expectTable(operations.xor(f, g), (row) => first[row] !== second[row]);
    expectTable(operations.ite(bdd.variable(2), f, g), (row) => (row & 4 ? first : second)[row]);
    expectTable(operations.andExists(f, g, bdd.cube(quantified)), (row) =>
      ROWS.some((other) => (other | mask) === (row | mask) && first[other] && second[other]),
    );
    expectTable(operations.and(operations.restrict(f, g), g), (row) => first[row] && second[row]);
    expect(bdd.count(f, VARIABLES.length)).toBe(BigInt(first.filter(Boolean).length));
    if (f !== FALSE) expect(first[bdd.satisfying(f).reduce((row, value, variable) => row | (value << variable), 0)]).toBe(true);
  });
  fc.assert(property, options);
});

test("sifting finds the order in which two words are compared in linear size", () => {
  const bdd = diagrams(16);
  const leave = bdd.scope();
  const pairs = Array.from({ length: 8 }, (_, bit) => bdd.equivalence(bdd.variable(now(bit)), bdd.variable(next(bit + 8))));
  const equal = pairs.reduce((all, pair) => bdd.intersection(all, pair), TRUE);
  expect(bdd.sizeOf(equal)).toBeGreaterThan(500);
  leave(equal);
  bdd.table.budget.finish(bdd.tidy());
  expect(bdd.sizeOf(equal)).toBeLessThan(60);
  expect(bdd.count(equal, 16)).toBe(256n);
});

test("a long sifting yields, and leaves the diagrams usable if it is dropped there", () => {
  const bdd = diagrams(24);
  const leave = bdd.scope();
  const build = () =>
    Array.from({ length: 12 }, (_, bit) => bdd.equivalence(bdd.variable(now(bit)), bdd.variable(next(bit + 12)))).reduce(
      (all, pair) => bdd.intersection(all, pair),
    );
  const equal = build();
  leave(equal);
  const work = bdd.tidy();
  expect([work.next().done, work.next().done]).toEqual([false, false]);
  work.return();
  expect([build(), bdd.count(equal, 24)]).toEqual([equal, 4096n]);
});

test("arithmetic on bits agrees with integers for all operands of three bits", () => {
  const bdd = diagrams();
  const integers = new Integers(bdd.operations);
  const [left, right] = [now, next].map((side) => [0, 1, 2].map((bit) => bdd.variable(side(bit))));
  const { quotient, remainder } = integers.divide(left, right);
  const results = [
    integers.add(left, right),
    integers.subtract(left, right),
    integers.multiply(left, right),
    integers.multiply(constant(-5n), left),
    [integers.less(left, right), FALSE],
    [integers.equal(left, right), FALSE],
  ];
  for (const row of ROWS) {
    const read = (bits) =>
      BigInt.asIntN(
        bits.length,
        bits.reduceRight((value, bit) => 2n * value + BigInt(bdd.evaluate(bit, valuesIn(row))), 0n),
      );
    const [a, b] = [read(left), read(right)];
    expect(results.map(read)).toEqual([a + b, a - b, a * b, -5n * a, BigInt(a < b), BigInt(a === b)]);
    if (b !== 0n) expect([read(quotient), read(remainder)]).toEqual([a / b, a % b]);
  }
});

test("one operation stops at the memory limit, and the memory is given back", () => {
  const budget = new Budget({ memoryBytes: 2 ** 20 });
  const bdd = diagrams(60, budget);
  const [left, right] = [0, 30].map((first) => Array.from({ length: 30 }, (_, bit) => bdd.variable(now(first + bit))));
  expect(() => new Integers(bdd.operations).equal(left, right)).toThrow(LimitReached);
  bdd.release();
  expect(budget.reservedBytes).toBe(0);
});
