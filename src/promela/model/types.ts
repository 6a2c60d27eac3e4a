// Data as it is declared, before structures are flattened.
import type { Span } from "../../text/source.js";
import type { BasicType, Name } from "../syntax/tree.js";
import type { ChannelType, Expression, Reference, ScalarType, Variable } from "./model.js";

export interface Structure {
  readonly name: string;
  readonly fields: readonly Member[];
  readonly cells: number;
  readonly channelCount: number;
  /** 1, plus that of the deepest structure among its fields. */
  readonly depth: number;
}

export type DataType = ScalarType | Structure;

/** One declarator: a variable, a parameter or a field. */
export interface Member {
  readonly name: string;
  readonly span: Span;
  readonly type: DataType;
  readonly length?: number;
  /** The initial values of its elements. The last one repeats. */
  readonly values?: readonly Expression[];
  /** Each element starts with a new channel of this type. */
  readonly channel?: ChannelType;
}

/** A member with its storage: one flat variable for each scalar in it. */
export type Instance =
  { readonly member: Member; readonly variable: Variable } | { readonly member: Member; readonly fields: readonly Instance[] };

/** What a reference names: a scalar, a structure, or with `wholeArray` an array of either. */
export interface Place {
  readonly instance: Instance;
  readonly subscripts: Reference["subscripts"];
  readonly wholeArray: boolean;
}

export const BASIC_TYPES: Readonly<Record<Exclude<BasicType, "unsigned">, ScalarType>> = {
  bit: { name: "bit", bits: 1, signed: false },
  bool: { name: "bool", bits: 1, signed: false },
  byte: { name: "byte", bits: 8, signed: false },
  pid: { name: "pid", bits: 8, signed: false },
  short: { name: "short", bits: 16, signed: true },
  int: { name: "int", bits: 32, signed: true },
  chan: { name: "chan", bits: 8, signed: false },
};

/** The type of whatever has an error. Nothing that has it draws a further error, and no model holds it. */
export const INVALID_TYPE: ScalarType = { name: "?", bits: 32, signed: true };

export function invalidInstance({ text: name, span }: Name): Instance {
  const variable = { id: -1, path: [{ name }], type: INVALID_TYPE, cells: 1, span };
  return { member: { name, span, type: INVALID_TYPE }, variable };
}

export function isStructure(type: DataType): type is Structure {
  return "fields" in type;
}

function isBit(type: ScalarType): boolean {
  return type.name === "bit" || type.name === "bool";
}

/** SPIN's verifier has no room for a single bit in an array or as a whole message, and uses a byte. */
export function widenBit(type: ScalarType): ScalarType {
  return isBit(type) ? { ...type, bits: 8 } : type;
}

export function cellCount({ type, length = 1 }: Pick<Member, "type" | "length">): number {
  return length * (isStructure(type) ? type.cells : 1);
}

export function channelCount({ type, channel, length = 1 }: Member): number {
  return length * (isStructure(type) ? type.channelCount : channel ? 1 : 0);
}

/** The types of its cells, in the order of a message. */
export function scalarTypesOf(type: DataType): ScalarType[] {
  if (!isStructure(type)) return [type];
  return type.fields.flatMap((field) => new Array<ScalarType[]>(field.length ?? 1).fill(scalarTypesOf(field.type)).flat());
}

export function leavesOf(instance: Instance): { readonly member: Member; readonly variable: Variable }[] {
  return "fields" in instance ? instance.fields.flatMap(leavesOf) : [instance];
}

export function placeOf(instance: Instance, subscripts: Place["subscripts"] = []): Place {
  return { instance, subscripts, wholeArray: instance.member.length !== undefined };
}

/** Its cells, in the order of a message. */
export function cellsOf({ instance, subscripts, wholeArray }: Place): Reference[] {
  if (wholeArray) {
    const length = instance.member.length ?? 1;
    return Array.from({ length }, (_, value) =>
      cellsOf({ instance, subscripts: [...subscripts, { index: { kind: "constant", value }, length }], wholeArray: false }),
    ).flat();
  }
  if ("variable" in instance) return [{ variable: instance.variable, subscripts }];
  return instance.fields.flatMap((field) => cellsOf(placeOf(field, subscripts)));
}

export function keepsMoreThanABit(type: ScalarType, value: Expression): boolean {
  return value.kind === "constant" && (value.value & 0xfe) !== 0 && isBit(type) && type.bits > 1;
}
