// Exact arithmetic on integers whose bits are diagrams. Nothing here keeps its results.
import type { Node } from "../diagrams/forest.js";
import { not } from "./bdd.js";
import type { Operations } from "./operations.js";
import { FALSE, TRUE } from "./table.js";

/** In two's complement, lowest bit first. The last bit is the sign, and repeats for ever. */
export type Bits = readonly Node[];

const bitAt = (bits: Bits, index: number): Node => bits[Math.min(index, bits.length - 1)];
const signOf = (bits: Bits): Node => bits[bits.length - 1];

function bitsFrom(length: number, bitOf: (index: number) => Node): Bits {
  const bits = Array.from({ length }, (_, index) => bitOf(index));
  while (bits.length > 1 && signOf(bits) === bits[bits.length - 2]) bits.pop();
  return bits;
}

export function constant(value: bigint): Bits {
  return bitsFrom(value.toString(2).length + 1, (index) => Number((value >> BigInt(index)) & 1n));
}

/** The lowest bits, read with or without a sign. */
export function wrapped(bits: Bits, width: number, isSigned: boolean): Bits {
  return bitsFrom(isSigned ? width : width + 1, (index) => (index < width ? bitAt(bits, index) : FALSE));
}

/** To the left, or for a negative distance to the right. */
export function shifted(bits: Bits, distance: number): Bits {
  return bitsFrom(Math.max(1, bits.length + distance), (index) => (index < distance ? FALSE : bitAt(bits, index - distance)));
}

export function bitwise(left: Bits, right: Bits, join: (left: Node, right: Node) => Node): Bits {
  return bitsFrom(Math.max(left.length, right.length), (index) => join(bitAt(left, index), bitAt(right, index)));
}

export class Integers {
  constructor(private readonly operations: Operations) {}

  choose(condition: Node, whenTrue: Bits, whenFalse: Bits): Bits {
    return bitwise(whenTrue, whenFalse, (first, second) => this.operations.ite(condition, first, second));
  }

  equal(left: Bits, right: Bits): Node {
    const { operations } = this;
    return bitwise(left, right, (first, second) => operations.xor(first, second)).reduce(
      (all, bit) => operations.and(all, not(bit)),
      TRUE,
    );
  }

  less(left: Bits, right: Bits): Node {
    const { operations } = this;
    const last = Math.max(left.length, right.length) - 1;
    let isLess = FALSE;
    for (let index = 0; index <= last; index++) {
      const differs = operations.xor(bitAt(left, index), bitAt(right, index));
      isLess = operations.ite(differs, bitAt(index === last ? left : right, index), isLess);
    }
    return isLess;
  }

  /** With a `width`, the sum wraps to a signed number of so many bits. */
  add(left: Bits, right: Bits, firstCarry: Node = FALSE, width = Number.POSITIVE_INFINITY): Bits {
    const { operations } = this;
    let carry = firstCarry;
    return bitsFrom(Math.min(width, Math.max(left.length, right.length) + 1), (index) => {
      const differs = operations.xor(bitAt(left, index), bitAt(right, index));
      const sum = operations.xor(differs, carry);
      carry = operations.ite(differs, carry, bitAt(left, index));
      return sum;
    });
  }

  subtract(left: Bits, right: Bits, width?: number): Bits {
    return this.add(left, right.map(not), TRUE, width);
  }

  multiply(left: Bits, right: Bits, width?: number): Bits {
    const [factor, selector] = left.every((bit) => bit <= TRUE) ? [right, left] : [left, right];
    return selector.slice(0, width).reduce<Bits>(
      (sum, bit, index) => {
        const term = this.choose(bit, shifted(factor, index), [FALSE]);
        return index === selector.length - 1 ? this.subtract(sum, term, width) : this.add(sum, term, FALSE, width);
      },
      [FALSE],
    );
  }

  private negatedIf(condition: Node, bits: Bits): Bits {
    return condition === FALSE ? bits : this.choose(condition, this.subtract([FALSE], bits), bits);
  }

  /** Rounds towards zero. Where the divisor is zero, the results mean nothing. */
  divide(left: Bits, right: Bits): { quotient: Bits; remainder: Bits } {
    const [dividend, divisor] = [left, right].map((bits) => this.negatedIf(signOf(bits), bits));
    const quotient = [FALSE];
    let remainder: Bits = [FALSE];
    for (const bit of dividend.toReversed()) {
      const extended = [bit, ...remainder];
      const difference = this.subtract(extended, divisor);
      quotient.unshift(not(signOf(difference)));
      remainder = this.choose(signOf(difference), extended, difference);
    }
    return {
      quotient: this.negatedIf(this.operations.xor(signOf(left), signOf(right)), quotient),
      remainder: this.negatedIf(signOf(left), remainder),
    };
  }
}
