// Chooses the range of a quantity in a packed state from the values that it has had.

import { type Range, rangeOfType } from "../../analysis/intervals.js";
import { cellWidth } from "./column.js";
import { bitsFor, isByte, NEGATIVE_BYTES, type Quantity } from "./quantities.js";

export function contains({ type }: Quantity, granted: Range, needed: Range): boolean {
  const whole = rangeOfType(type);
  return (granted.min === whole.min && granted.max === whole.max) || (granted.min <= needed.min && granted.max >= needed.max);
}

/** The bounds of any range of this quantity. The top few values of a byte count as negative. */
function limitsOf({ type }: Quantity): Range {
  return isByte(type) ? { min: -NEGATIVE_BYTES, max: 0xff - NEGATIVE_BYTES } : rangeOfType(type);
}

/** What the stepper would record for these values, leaving out those that would be truncated. */
export function storedIn(quantity: Quantity, values: Range): Range | undefined {
  const limits = limitsOf(quantity);
  const shift = isByte(quantity.type) && values.min > limits.max ? 0x100 : 0;
  const range = { min: Math.max(values.min - shift, limits.min), max: Math.min(values.max - shift, limits.max) };
  return range.min <= range.max ? range : undefined;
}

/** Widens `needed` to all that its bits plus `extraBits` can hold. The slack goes above it, unless it is `falling`. */
export function roundUp(quantity: Quantity, needed: Range, extraBits: number, falling: boolean): Range {
  const { type, cells } = quantity;
  const bits = cellWidth(Math.min(32, bitsFor(needed) + extraBits), cells);
  const whole = rangeOfType(type);
  if (bits >= type.bits) return whole;
  const limits = limitsOf(quantity);
  const span = 2 ** bits - 1;
  // Starting at zero saves an addition on every read.
  const fromZero = needed.min >= 0 && needed.max <= span;
  const wanted = fromZero ? 0 : falling ? needed.max - span : needed.min;
  const min = Math.max(limits.min, Math.min(wanted, limits.max - span));
  return { min, max: min + span };
}
