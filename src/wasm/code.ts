// The intermediate representation: typed trees of WebAssembly instructions that know the bounds of their values.

export const INT_MIN = -0x8000_0000;
export const INT_MAX = 0x7fff_ffff;

export type ValueType = "i32" | "i64" | "v128";
export type CodeType = ValueType | "none";

export const TYPE_CODES: Readonly<Record<CodeType, number>> = { i32: 0x7f, i64: 0x7e, v128: 0x7b, none: 0x40 };

/** Local indices and branch depths depend on where a tree ends up, so they are settled while it is written. */
export interface BodyWriter {
  unsigned(value: number): void;
  /** Enters a block. Without a label, nothing can branch to it. */
  open(label?: Label): void;
  close(): void;
  depthOf(label: Label): number;
  claim(local: Local): void;
  release(local: Local): void;
}

export interface Label {
  depth: number;
}

export interface Local {
  readonly type: ValueType;
  index: number;
}

/** A byte, a longer number from `immediate`, a subtree, or something to settle late. */
export type Part = number | Code<CodeType> | ((writer: BodyWriter) => void);

export class Code<T extends CodeType> {
  // A field that is only declared is set once, not first to `undefined`. There are millions of these objects.
  declare readonly type: T;
  declare readonly parts: readonly Part[];
  /** Whether it may be dropped, or run when its value is not needed. */
  declare readonly pure: boolean;
  declare readonly min: number;
  declare readonly max: number;
  /** Roughly its length in bytes. */
  declare readonly size: number;
  /** Whether it is as cheap and safe to repeat as a temporary would be. */
  declare repeatable: boolean;

  constructor(type: T, parts: readonly Part[], pure = false, min: number = INT_MIN, max: number = INT_MAX) {
    this.type = type;
    this.parts = parts;
    this.pure = pure;
    this.min = min;
    this.max = max;
    this.repeatable = false;
    let size = 0;
    for (let index = 0; index < parts.length; index++) {
      const part = parts[index];
      size += typeof part === "object" ? part.size : typeof part === "number" && part < 0 ? 2 : 1;
    }
    this.size = size;
  }
}

/** Also booleans and addresses. */
export type Int = Code<"i32">;
export type Long = Code<"i64">;
export type Effect = Code<"none">;

export const NOTHING: Effect = new Code("none", [], true);

export function repeatable<T extends CodeType>(code: Code<T>): Code<T> {
  code.repeatable = true;
  return code;
}

/** An unsigned operand of an instruction. */
export function immediate(value: number): Part {
  return value >>> 0 < 0x80 ? value : -(value >>> 0);
}

export function unsignedBytes(value: number): number[] {
  const bytes: number[] = [];
  let rest = value >>> 0;
  for (; rest > 0x7f; rest >>>= 7) bytes.push((rest & 0x7f) | 0x80);
  bytes.push(rest);
  return bytes;
}

export function signedBytes(value: bigint): number[] {
  const bytes: number[] = [];
  let rest = value;
  for (; rest < -64n || rest > 63n; rest >>= 7n) bytes.push(Number(rest & 0x7fn) | 0x80);
  bytes.push(Number(rest & 0x7fn));
  return bytes;
}
