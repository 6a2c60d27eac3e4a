// From the values that a quantity has had to the range that it is given room for.
import { cellWidth } from "./column.js";
import { bitsFor, isByte, NEGATIVE_BYTES, type Quantity, type Range, rangeOfType } from "./quantities.js";

export function unite(first: Range | undefined, second: Range | undefined): Range | undefined {
  if (!first || !second) return first ?? second;
  return { min: Math.min(first.min, second.min), max: Math.max(first.max, second.max) };
}

export function contains({ type }: Quantity, granted: Range, needed: Range): boolean {
  const whole = rangeOfType(type);
  return (granted.min === whole.min && granted.max === whole.max) || (granted.min <= needed.min && granted.max >= needed.max);
}

/** The range of one stored value, as the stepper would record it. */
export function rangeOfValue({ type }: Quantity, value: number): Range | undefined {
  const whole = rangeOfType(type);
  if (value < whole.min || value > whole.max) return whole;
  const seen = isByte(type) && value > 0xff - NEGATIVE_BYTES ? value - 0x100 : value;
  return { min: seen, max: seen };
}

/** All that fits in the bits for `needed` plus `extraBits`. The slack goes above it, unless it is `falling`. */
export function roundUp({ type, cells }: Quantity, needed: Range, extraBits: number, falling: boolean): Range {
  const bits = cellWidth(Math.min(32, bitsFor(needed) + extraBits), cells);
  const whole = rangeOfType(type);
  if (bits >= type.bits) return whole;
  const limits = isByte(type) ? { min: -NEGATIVE_BYTES, max: 0xff - NEGATIVE_BYTES } : whole;
  const span = 2 ** bits - 1;
  // Starting at zero saves an addition on every read.
  const fromZero = needed.min >= 0 && needed.max <= span;
  const wanted = fromZero ? 0 : falling ? needed.max - span : needed.min;
  const min = Math.max(limits.min, Math.min(wanted, limits.max - span));
  return { min, max: min + span };
}
