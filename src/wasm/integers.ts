// 32-bit arithmetic. Constants fold and bounds propagate, which is what removes range and index checks.
import { Code, INT_MAX, INT_MIN, type Int, type Part, repeatable } from "./code.js";

export type Operand = Int | number;
type Bounds = readonly [min: number, max: number];
type Operator = (left: Operand, right: Operand) => Int;

const ANY: Bounds = [INT_MIN, INT_MAX];
const constants = new Map<number, Int>();

function constantParts(value: number): Part[] {
  const parts = [0x41];
  let rest = value;
  for (; rest < -64 || rest > 63; rest >>= 7) parts.push((rest & 0x7f) | 0x80);
  parts.push(rest & 0x7f);
  return parts;
}

export function int(operand: Operand): Int {
  if (typeof operand !== "number") return operand;
  const value = operand | 0;
  let code = constants.get(value);
  if (!code) {
    code = repeatable(new Code("i32", constantParts(value), true, value, value));
    constants.set(value, code);
  }
  return code;
}

export function constantOf(code: Int): number | undefined {
  return code.pure && code.min === code.max ? code.min : undefined;
}

/** Bounds that leave 32 bits mean that the value may wrap, so nothing is known. */
export function computed(parts: readonly Part[], pure: boolean, min: number, max: number): Int {
  if (min < INT_MIN || max > INT_MAX) return new Code("i32", parts, pure);
  return pure && min === max ? int(min) : new Code("i32", parts, pure, min, max);
}

/** Records bounds that the caller has established. */
export function within(code: Int, min: number, max: number): Int {
  const low = Math.max(min, code.min);
  const high = Math.min(max, code.max);
  // Contradictory bounds only arise in code that never runs.
  if (low > high) return computed([code], code.pure, min, min);
  if (low === code.min && high === code.max) return code;
  const narrowed = computed([code], code.pure, low, high);
  return code.repeatable ? repeatable(narrowed) : narrowed;
}

function operator(
  opcode: number,
  fold: (left: number, right: number) => number,
  bounds: (left: Int, right: Int) => Bounds,
  neutral?: { readonly value: number; readonly eitherSide: boolean },
): Operator {
  return (leftOperand, rightOperand) => {
    const leftValue = typeof leftOperand === "number" ? leftOperand | 0 : constantOf(leftOperand);
    const rightValue = typeof rightOperand === "number" ? rightOperand | 0 : constantOf(rightOperand);
    if (leftValue !== undefined && rightValue !== undefined) return int(fold(leftValue, rightValue));
    if (neutral && rightValue === neutral.value) return int(leftOperand);
    if (neutral?.eitherSide && leftValue === neutral.value) return int(rightOperand);
    const left = int(leftOperand);
    const right = int(rightOperand);
    const range = bounds(left, right);
    return computed([left, right, opcode], left.pure && right.pure, range[0], range[1]);
  };
}

function productBounds(left: Int, min: number, max: number): Bounds {
  const { min: low, max: high } = left;
  return [Math.min(low * min, low * max, high * min, high * max), Math.max(low * min, low * max, high * min, high * max)];
}

function bitsBounds(left: Int, right: Int): Bounds {
  return left.min < 0 || right.min < 0 ? ANY : [0, 2 ** (32 - Math.clz32(left.max | right.max)) - 1];
}

function maskBounds(left: Int, right: Int): Bounds {
  if (left.min < 0 && right.min < 0) return ANY;
  return [0, Math.min(left.min < 0 ? INT_MAX : left.max, right.min < 0 ? INT_MAX : right.max)];
}

function signedShiftBounds(left: Int, right: Int): Bounds {
  if (right.min === right.max) return [left.min >> right.min, left.max >> right.min];
  return [Math.min(left.min, 0), Math.max(left.max, 0)];
}

function unsignedShiftBounds(left: Int, right: Int): Bounds {
  if (left.min >= 0) return signedShiftBounds(left, right);
  return right.min === right.max ? [0, -1 >>> right.min] : ANY;
}

function leftShiftBounds(left: Int, right: Int): Bounds {
  return right.min < 0 || right.max > 31 ? ANY : productBounds(left, 2 ** right.min, 2 ** right.max);
}

const ZERO_RIGHT = { value: 0, eitherSide: false };
const ZERO_EITHER = { value: 0, eitherSide: true };

export const add: Operator = operator(
  0x6a,
  (a, b) => a + b,
  (a, b) => [a.min + b.min, a.max + b.max],
  ZERO_EITHER,
);
export const subtract: Operator = operator(
  0x6b,
  (a, b) => a - b,
  (a, b) => [a.min - b.max, a.max - b.min],
  ZERO_RIGHT,
);
export const multiply: Operator = operator(0x6c, Math.imul, (a, b) => productBounds(a, b.min, b.max), {
  value: 1,
  eitherSide: true,
});
export const or: Operator = operator(0x72, (a, b) => a | b, bitsBounds, ZERO_EITHER);
export const xor: Operator = operator(0x73, (a, b) => a ^ b, bitsBounds, ZERO_EITHER);
export const shiftLeft: Operator = operator(0x74, (a, b) => a << b, leftShiftBounds, ZERO_RIGHT);
export const shiftRight: Operator = operator(0x75, (a, b) => a >> b, signedShiftBounds, ZERO_RIGHT);
export const shiftRightUnsigned: Operator = operator(0x76, (a, b) => a >>> b, unsignedShiftBounds, ZERO_RIGHT);
const mask: Operator = operator(0x71, (a, b) => a & b, maskBounds, { value: -1, eitherSide: true });

export function and(left: Operand, right: Operand): Int {
  const value = int(left);
  const bits = constantOf(int(right));
  const keepsAll = bits !== undefined && (bits & (bits + 1)) === 0 && value.min >= 0 && value.max <= bits;
  return keepsAll ? value : mask(value, right);
}

/** These two trap on a zero divisor and `divide` on `INT_MIN / -1`, so they are impure unless the divisor is safe. */
function division(unchecked: Operator): Operator {
  return (left, right) => {
    const result = unchecked(left, right);
    const divisor = int(right);
    return divisor.min > 0 || divisor.max < -1 || constantOf(result) !== undefined ? result : new Code("i32", [result]);
  };
}

export const divide: Operator = division(
  operator(
    0x6d,
    (a, b) => a / b,
    (a, b) => (b.min > 0 ? [Math.min(Math.trunc(a.min / b.min), 0), Math.max(Math.trunc(a.max / b.min), 0)] : ANY),
  ),
);
export const remainder: Operator = division(
  operator(
    0x6f,
    (a, b) => a % b,
    (a, b) => (b.min > 0 ? [Math.max(Math.min(a.min, 0), 1 - b.max), Math.min(Math.max(a.max, 0), b.max - 1)] : ANY),
  ),
);

function truthBounds(always: boolean, never: boolean): Bounds {
  return [Number(always), Number(!never)];
}

const disjoint = (a: Int, b: Int): boolean => a.max < b.min || b.max < a.min;

export const equal: Operator = operator(
  0x46,
  (a, b) => Number(a === b),
  (a, b) => truthBounds(false, disjoint(a, b)),
);
export const notEqual: Operator = operator(
  0x47,
  (a, b) => Number(a !== b),
  (a, b) => truthBounds(disjoint(a, b), false),
);
export const less: Operator = operator(
  0x48,
  (a, b) => Number(a < b),
  (a, b) => truthBounds(a.max < b.min, a.min >= b.max),
);
export const greater: Operator = operator(
  0x4a,
  (a, b) => Number(a > b),
  (a, b) => truthBounds(a.min > b.max, a.max <= b.min),
);
export const atMost: Operator = operator(
  0x4c,
  (a, b) => Number(a <= b),
  (a, b) => truthBounds(a.max <= b.min, a.min > b.max),
);
export const atLeast: Operator = operator(
  0x4e,
  (a, b) => Number(a >= b),
  (a, b) => truthBounds(a.min >= b.max, a.max < b.min),
);
/** `greater` on unsigned numbers: for addresses, and to test both ends of a range at once. */
export const above: Operator = operator(
  0x4b,
  (a, b) => Number(a >>> 0 > b >>> 0),
  (a, b) => (a.min < 0 || b.min < 0 ? [0, 1] : truthBounds(a.min > b.max, a.max <= b.min)),
);

export function not(value: Int): Int {
  const bounds = truthBounds(value.min === 0 && value.max === 0, value.min > 0 || value.max < 0);
  return computed([value, 0x45], value.pure, bounds[0], bounds[1]);
}

export function leadingZeros(value: Int): Int {
  return computed([value, 0x67], value.pure, 0, 32);
}

export function trailingZeros(value: Int): Int {
  return computed([value, 0x68], value.pure, 0, 32);
}

/** 0 or 1. */
export function truth(value: Int): Int {
  return value.min >= 0 && value.max <= 1 ? value : notEqual(value, 0);
}

export function outside(value: Int, min: number, max: number): Int {
  if (value.pure && value.min >= min && value.max <= max) return int(0);
  if (value.pure && (value.max < min || value.min > max)) return int(1);
  return above(subtract(value, min), max - min);
}

/** Evaluates all three operands, and does not branch. */
export function select(test: Int, ifTrue: Operand, ifFalse: Operand): Int {
  const first = int(ifTrue);
  const second = int(ifFalse);
  const pure = test.pure && first.pure && second.pure;
  if (pure && test.min === test.max) return test.min ? first : second;
  return computed([first, second, test, 0x1b], pure, Math.min(first.min, second.min), Math.max(first.max, second.max));
}
