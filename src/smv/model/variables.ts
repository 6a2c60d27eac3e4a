// Types, variables, and how a value is shown.
import type { Span } from "../../text/source.js";

/** A value of an enumeration with names is twice its number, or twice the index of its name plus one. */
export type Type =
  | { readonly kind: "boolean" | "integer" | "symbolic" }
  | { readonly kind: "word"; readonly width: number; readonly isSigned: boolean };

export const BOOLEAN: Type = { kind: "boolean" };
export const INTEGER: Type = { kind: "integer" };
export const SYMBOLIC: Type = { kind: "symbolic" };

/** The `size` values from `low` on, or else the `values`, which rise. */
export interface Domain {
  readonly low: bigint;
  readonly size: bigint;
  readonly values?: readonly bigint[];
}

export interface Variable {
  /** Among all the variables and inputs. */
  readonly index: number;
  readonly name: string;
  readonly role: "state" | "frozen" | "input";
  readonly type: Type;
  readonly domain: Domain;
  readonly span: Span;
}

export function bitsFor({ size }: Domain): number {
  return size > 1n ? (size - 1n).toString(2).length : 0;
}

export function valueAt({ low, values }: Domain, position: bigint): bigint {
  return values ? values[Number(position)] : low + position;
}

export function positionOf({ low, values }: Domain, value: bigint): bigint {
  return values ? BigInt(values.indexOf(value)) : value - low;
}

export function contains(domain: Domain, value: bigint): boolean {
  const position = positionOf(domain, value);
  return position >= 0n && position < domain.size;
}

export function typeText(type: Type): string {
  if (type.kind === "word") return `${type.isSigned ? "a signed" : "an unsigned"} word[${type.width}]`;
  return { boolean: "a boolean", integer: "an integer", symbolic: "a value of an enumeration" }[type.kind];
}

export function valueText(type: Type, value: bigint, symbols: readonly string[]): string {
  switch (type.kind) {
    case "boolean":
      return value ? "TRUE" : "FALSE";
    case "integer":
      return String(value);
    case "symbolic":
      return value & 1n ? symbols[Number(value >> 1n)] : String(value >> 1n);
    case "word":
      return `${value < 0n ? "-" : ""}0${type.isSigned ? "s" : "u"}d${type.width}_${value < 0n ? -value : value}`;
  }
}
