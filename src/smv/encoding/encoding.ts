// A model's variables as bits, and its terms as diagrams. The bits of a variable hold the position of its value in its domain.
import type { Work } from "../../budget/work.js";
import type { Bdd } from "../../symbolic/bdd/bdd.js";
import { next, not, now } from "../../symbolic/bdd/bdd.js";
import type { Bits } from "../../symbolic/bdd/integers.js";
import { bitwise, constant, Integers, shifted, wrapped } from "../../symbolic/bdd/integers.js";
import { FALSE, TRUE } from "../../symbolic/bdd/table.js";
import type { Node } from "../../symbolic/diagrams/forest.js";
import { memoize } from "../../text/memoize.js";
import type { SmvModel } from "../model/model.js";
import type { Term } from "../model/terms.js";
import { armsOf, subtermsOf } from "../model/terms.js";
import type { Variable } from "../model/variables.js";
import { valueAt } from "../model/variables.js";
import { bitOrderOf } from "./bit-order.js";

const firstOrderOf = memoize(bitOrderOf);
const truth = (node: Node): Bits => [node, FALSE];

export class Encoding {
  /** By variable: its bits, lowest first. */
  readonly bits: number[][];
  readonly bitCount: number;
  private readonly integers: Integers;

  /** The diagrams must have no bits yet. */
  constructor(
    readonly bdd: Bdd,
    model: SmvModel,
  ) {
    this.integers = new Integers(bdd.operations);
    this.bits = model.variables.map(() => []);
    for (const [variable, significance] of firstOrderOf(model)) this.bits[variable.index][significance] = bdd.newBit();
    this.bitCount = bdd.bits;
  }

  decode({ index, domain }: Variable, bitValue: (bit: number) => number): bigint {
    return valueAt(
      domain,
      this.bits[index].reduceRight((position, bit) => 2n * position + BigInt(bitValue(bit)), 0n),
    );
  }

  private positionOf({ index }: Variable, isNext: boolean): Bits {
    return [...this.bits[index].map((bit) => this.bdd.variable(isNext ? next(bit) : now(bit))), FALSE];
  }

  /** Where its bits stand for a value. */
  isValid(variable: Variable, isNext: boolean): Node {
    return this.bdd.keep(this.integers.less(this.positionOf(variable, isNext), constant(variable.domain.size)));
  }

  private valueOf(variable: Variable, isNext: boolean): Bits {
    const { low, values } = variable.domain;
    const position = this.positionOf(variable, isNext);
    if (!values) return this.integers.add(position, constant(low));
    const lookUp = (start: number, bit: number): Bits => {
      if (bit < 0) return constant(values[start]);
      const lower = lookUp(start, bit - 1);
      return start + 2 ** bit < values.length
        ? this.integers.choose(position[bit], lookUp(start + 2 ** bit, bit - 1), lower)
        : lower;
    };
    return lookUp(0, position.length - 2);
  }

  /** The diagrams of some conditions, kept in the present scope. Where one fails, or bits are not valid, its value means nothing. */
  *conditions(roots: readonly Term[]): Work<Node[]> {
    const { bdd } = this;
    const leave = bdd.scope();
    const terms = subtermsOf(roots);
    const lastUser = new Map<Term, Term | undefined>(terms.flatMap((term) => term.operands.map((operand) => [operand, term])));
    for (const root of roots) lastUser.delete(root);
    const values = new Map<Term, Bits>();
    const bitsOf = (term: Term): Bits => values.get(term) ?? [FALSE];
    const holder = (): Node[] => [...values.values()].flat();
    bdd.holders.push(holder);
    try {
      for (const [index, term] of terms.entries()) {
        values.set(term, this.encode(term, bitsOf));
        for (const operand of term.operands) if (lastUser.get(operand) === term) values.delete(operand);
        leave();
        yield* index % 16 === 0 ? bdd.pause() : bdd.tidy();
      }
    } finally {
      bdd.holders.splice(bdd.holders.indexOf(holder), 1);
    }
    return roots.map((root) => bdd.keep(bitsOf(root)[0]));
  }

  private conjunction(operands: readonly Node[]): Node {
    return operands.reduce((all, operand) => this.bdd.operations.and(all, operand), TRUE);
  }

  private encode(term: Term, bitsOf: (term: Term) => Bits): Bits {
    const { integers } = this;
    const { operations } = this.bdd;
    const operands = term.operands.map(bitsOf);
    const [left, right] = operands;
    const last = term.operands.at(-1);
    const amount = last?.kind === "constant" ? Number(last.value) : 0;
    switch (term.kind) {
      case "constant":
        return constant(term.value);
      case "variable":
        return this.valueOf(term.variable, term.isNext);
      case "failure":
        return [FALSE];
      case "not":
        return truth(not(left[0]));
      case "and":
        return truth(this.conjunction(operands.map(([own]) => own)));
      case "or":
        return truth(not(this.conjunction(operands.map(([own]) => not(own)))));
      case "case": {
        const { arms, otherwise } = armsOf(term);
        return arms.reduceRight(
          (rest, [condition, value]) => integers.choose(bitsOf(condition)[0], bitsOf(value), rest),
          bitsOf(otherwise),
        );
      }
      case "equal":
      case "less":
        return truth(integers[term.kind](left, right));
      case "add":
      case "subtract":
      case "multiply":
        return integers[term.kind](left, right);
      case "word-multiply":
        return wrapped(integers.multiply(left, right, amount), amount, true);
      case "divide":
        return integers.divide(left, right).quotient;
      case "remainder":
        return integers.divide(left, right).remainder;
      case "bit-and":
        return bitwise(left, right, (first, second) => operations.and(first, second));
      case "bit-or":
        return bitwise(left, right, (first, second) => operations.or(first, second));
      case "bit-xor":
        return bitwise(left, right, (first, second) => operations.xor(first, second));
      case "shift":
        return shifted(left, amount);
      case "signed":
      case "unsigned":
        return wrapped(left, amount, term.kind === "signed");
    }
  }
}
