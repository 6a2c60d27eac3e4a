// Intervals of 32-bit integers, and how comparisons narrow them.

import { INT_MAX, INT_MIN } from "../../wasm/code.js";
import type { Expression, ScalarType } from "../model/model.js";
import type { BinaryOperator } from "../syntax/tree.js";
import { ZERO } from "./queries.js";

export interface Range {
  readonly min: number;
  readonly max: number;
}

export const ANY: Range = { min: INT_MIN, max: INT_MAX };
export const exactly = (value: number): Range => ({ min: value, max: value });
export const isWithin = (inner: Range, outer: Range): boolean => inner.min >= outer.min && inner.max <= outer.max;

export function rangeOfType({ bits, signed }: ScalarType): Range {
  if (bits === 32) return { min: INT_MIN, max: INT_MAX };
  return signed ? { min: -(2 ** (bits - 1)), max: 2 ** (bits - 1) - 1 } : { min: 0, max: 2 ** bits - 1 };
}

export function unite(first: Range | undefined, second: Range | undefined): Range | undefined {
  if (!first || !second) return first ?? second;
  return { min: Math.min(first.min, second.min), max: Math.max(first.max, second.max) };
}

/** The orders of two numbers that make a comparison true, as bits. */
export const Order = { less: 1, equal: 2, greater: 4, any: 7 } as const;
export const COMPARISONS: Partial<Record<BinaryOperator, number>> = { "<": 1, "==": 2, "<=": 3, ">": 4, "!=": 5, ">=": 6 };

export function mirrored(orders: number): number {
  return (orders & Order.equal) | (orders & Order.less ? Order.greater : 0) | (orders & Order.greater ? Order.less : 0);
}

/** The values of `range` that stand in one of these orders to some value of `other`. */
export function narrowed(range: Range, orders: number, other: Range): Range | undefined {
  const part = (order: number, min: number, max: number): Range | undefined => {
    const common = { min: Math.max(range.min, min), max: Math.min(range.max, max) };
    return orders & order && common.min <= common.max ? common : undefined;
  };
  const unequal = unite(part(Order.less, INT_MIN, other.max - 1), part(Order.greater, other.min + 1, INT_MAX));
  return unite(unequal, part(Order.equal, other.min, other.max));
}

/** True if the order of `left` and `right` is one of `orders`. */
export interface Comparison {
  readonly left: Expression;
  readonly orders: number;
  readonly right: Expression;
}

/** Any other condition is compared with zero. */
export function comparisonOf(condition: Expression): Comparison {
  if (condition.kind === "unary" && condition.operator === "!") {
    const inner = comparisonOf(condition.operand);
    return { ...inner, orders: Order.any & ~inner.orders };
  }
  const orders = condition.kind === "binary" ? COMPARISONS[condition.operator] : undefined;
  if (condition.kind === "binary" && orders) return { left: condition.left, orders, right: condition.right };
  return { left: condition, orders: Order.less | Order.greater, right: ZERO };
}
