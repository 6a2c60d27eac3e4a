// Narrows the values that a variable can take under some conditions, so that a wide one need not be tried value by value.
import type { Random } from "../../language/interpreter.js";
import type { Reading, Term } from "../model/terms.js";
import type { Valuation } from "./valuation.js";

/** Rising and apart. Each includes both of its ends. */
type Intervals = readonly (readonly [low: bigint, high: bigint])[];

/** A domain of this size is simply tried. */
const FEW_VALUES = 4n;

function unionOf(lists: readonly Intervals[]): Intervals {
  const merged: [bigint, bigint][] = [];
  for (const [low, high] of lists.flat().sort(([first], [second]) => Number(first - second))) {
    const last = merged.at(-1);
    if (!last || low > last[1] + 1n) merged.push([low, high]);
    else if (high > last[1]) last[1] = high;
  }
  return merged;
}

/** It may give too many values, but never too few. */
function narrowed(unknown: Reading, conditions: readonly Term[], valuation: Valuation): Intervals {
  const { low: least, size } = unknown.variable.domain;
  const most = least + size - 1n;
  const all: Intervals = [[least, most]];
  const between = (low: bigint, high: bigint): Intervals =>
    low > most || high < least || low > high ? [] : [[low < least ? least : low, high > most ? most : high]];
  const complementOf = (intervals: Intervals): Intervals =>
    [...intervals, [most + 1n]].flatMap(([low], index) => between(index > 0 ? intervals[index - 1][1] + 1n : least, low - 1n));
  const intersectionOf = (lists: readonly Intervals[]): Intervals => complementOf(unionOf(lists.map(complementOf)));
  const known = new Map<number, Intervals>();
  const where = (term: Term, isTrue: boolean): Intervals => {
    const key = 2 * term.id + Number(isTrue);
    const intervals = known.get(key) ?? workOut(term, isTrue);
    known.set(key, intervals);
    return intervals;
  };
  const workOut = (term: Term, isTrue: boolean): Intervals => {
    const outcome = valuation.evaluate(term);
    if (typeof outcome === "bigint") return outcome === BigInt(isTrue) ? all : [];
    const { kind, operands } = term;
    if (kind === "not") return where(operands[0], !isTrue);
    if (kind === "case") return where(valuation.chosen(term), isTrue);
    if (kind === "and" || kind === "or")
      return ((kind === "and") === isTrue ? intersectionOf : unionOf)(operands.map((operand) => where(operand, isTrue)));
    if ((kind !== "equal" && kind !== "less") || !operands.includes(unknown)) return all;
    const isLeft = operands[0] === unknown;
    const other = valuation.evaluate(operands[isLeft ? 1 : 0]);
    if (typeof other !== "bigint") return all;
    const holding = kind === "equal" ? between(other, other) : isLeft ? between(least, other - 1n) : between(other + 1n, most);
    return isTrue ? holding : complementOf(holding);
  };
  return size <= FEW_VALUES ? all : intersectionOf(conditions.map((condition) => where(condition, true)));
}

function randomBelow(bound: bigint, random: Random): bigint {
  let value = 0n;
  for (let reach = 1n; reach < bound << 20n; reach <<= 30n) value = (value << 30n) | BigInt(random(2 ** 30));
  return value % bound;
}

/** Includes every value of the variable with which all the conditions can be true. */
export function* candidatesFor(
  unknown: Reading,
  conditions: readonly Term[],
  valuation: Valuation,
  random?: Random,
): Generator<bigint> {
  const { values } = unknown.variable.domain;
  if (values) {
    for (const left = values.toReversed(); left.length > 0; ) yield* left.splice(random ? random(left.length) : -1, 1);
    return;
  }
  const intervals = narrowed(unknown, conditions, valuation);
  const count = intervals.reduce((sum, [low, high]) => sum + high - low + 1n, 0n);
  const start = random && count > 1n ? randomBelow(count, random) : 0n;
  for (let tried = 0n; tried < count; tried++) {
    let [offset, index] = [(start + tried) % count, 0];
    for (; offset > intervals[index][1] - intervals[index][0]; index++) offset -= intervals[index][1] - intervals[index][0] + 1n;
    yield intervals[index][0] + offset;
  }
}
