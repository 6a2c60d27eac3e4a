// Numbers for terms, equal if a permutation turns one term into the other up to the order of operands that commute.

import { truncated } from "../../analysis/concrete.js";
import { isWithin, Order, rangeOfType } from "../../analysis/intervals.js";
import { classesOf } from "./classes.js";
import type { Guess } from "./guess.js";
import type { Permutation } from "./sorts.js";
import type { Flow, Operation, Term } from "./terms.js";

/** A value that may be truncated on its way is tried over its whole range, up to this size. */
const MAX_TRIED_VALUES = 1024;

/** The label of a term in which an id is used as a number, or a number as an id. */
export const BROKEN = -1;

const byValue = (first: number, second: number): number => first - second;

export class Numbering {
  private readonly numbers = new Map<string, number>();

  of(text: string): number {
    if (!this.numbers.has(text)) this.numbers.set(text, this.numbers.size);
    return this.numbers.get(text) as number;
  }
}

export class Labels {
  readonly false: number;
  private readonly true: number;

  constructor(
    private readonly guess: Guess,
    readonly numbering: Numbering,
    private readonly permutation: Permutation,
  ) {
    [this.false, this.true] = [numbering.of("0"), numbering.of("1")];
  }

  of(term: Term): number {
    if (term.kind === "operation") return this.ofOperation(term);
    const sort = this.guess.sortOf(term.slot);
    if (term.kind === "constant") return this.numbering.of(String(sort.image(term.value, this.permutation)));
    const source = this.of(term.source);
    if (source === BROKEN || !this.commutes(term)) return BROKEN;
    return this.numbering.of(`${source} + ${term.offset} in ${this.sortNumber(sort.key)}`);
  }

  private sortNumber(key: string): number {
    return key ? this.numbering.of(key) : 0;
  }

  /** Whether permuting the value before it flows gives the same as permuting it afterwards. */
  private commutes({ slot, offset, range, sink }: Flow): boolean {
    const { guess, permutation } = this;
    const [from, into] = [guess.sortOf(slot), guess.sortOf(sink.slot)];
    if (from.ids.size + into.ids.size === 0 || permutation.size === 0) return true;
    const values = [...from.movedBy(permutation), ...into.movedBy(permutation).map((value) => value - offset)];
    const { type, test } = sink;
    if (values.length > 0 && type && !isWithin(range, rangeOfType(type))) {
      if (range.max - range.min > MAX_TRIED_VALUES) return false;
      for (let value = range.min; value <= range.max; value++) values.push(value - offset);
    }
    const arriving = (value: number): number =>
      test ? Number(test(value + offset)) : type ? truncated(value + offset, type) : value + offset;
    return values.every((value) => arriving(from.image(value, permutation)) === into.image(arriving(value), permutation));
  }

  /** `a == b && b == c` says that the three are equal, in whichever pairs it is written. So does its negation deny it. */
  private withoutChains(run: number[], operator: string, operands: readonly Term[], labels: readonly number[]): number[] {
    const link = `compare ${operator === "&&" ? Order.equal : Order.less | Order.greater}`;
    const sides = new Map<number, readonly [number, number]>();
    for (const label of run.length > 1 && !run.includes(BROKEN) ? run : []) {
      const term = operands[labels.indexOf(label)];
      if (term.kind === "operation" && term.name === link)
        sides.set(label, [this.of(term.operands[0]), this.of(term.operands[1])]);
    }
    const chains = classesOf([...sides.values()]).map((alike) => this.numbering.of(`${link}(${alike.sort(byValue)})`));
    return [...run.filter((label) => !sides.has(label)), ...chains];
  }

  private ofOperation({ name, operands, commutes, mayFail }: Operation): number {
    const labels = operands.map((operand) => this.of(operand));
    if (mayFail) {
      const [neutral, final] = name === "&&" ? [this.true, this.false] : [this.false, this.true];
      const runs: number[][] = [[]];
      for (const [index, label] of labels.entries()) {
        if (label === final && runs.length === 1) return final;
        if (label === final || mayFail[index]) runs.push([label], []);
        else if (label !== neutral) runs[runs.length - 1].push(label);
        if (label === final) break;
      }
      const sorted = runs.map((run) => this.withoutChains(run, name, operands, labels).sort(byValue));
      const kept = sorted.flat();
      if (kept.length <= 1) return kept[0] ?? neutral;
      // An operand may be safe behind its guard, and fail in front of it. So the runs stay apart.
      return kept.includes(BROKEN) ? BROKEN : this.numbering.of(`${name}(${sorted.join(";")})`);
    }
    if (commutes) labels.sort(byValue);
    return labels.includes(BROKEN) ? BROKEN : this.numbering.of(`${name}(${labels})`);
  }
}
