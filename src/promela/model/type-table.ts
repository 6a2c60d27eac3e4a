import { refuse } from "../../text/diagnostic.js";
import type { Span } from "../../text/source.js";
import { didYouMean } from "../../text/suggest.js";
import { checkLimit } from "../syntax/limits.js";
import type { Name, TypeName } from "../syntax/tree.js";
import type { Diagnostics } from "./diagnostics.js";
import { checkAtMost, MAX_CELLS } from "./limits.js";
import type { ScalarType } from "./model.js";
import { refuseDuplicate } from "./names.js";
import { BASIC_TYPES, cellCount, channelCount, type DataType, INVALID_TYPE, isStructure, type Member } from "./types.js";

function refuseMissingWidth(span: Span): never {
  refuse("bad-width", span, "`unsigned` needs a number of bits", "write `unsigned name : 3`, or use `byte` or `int`");
}

/** The types that a model declares: its structures, and its mtypes with their constants. */
export class TypeTable {
  readonly structures = new Map<string, { readonly span: Span; readonly type: DataType }>();
  private readonly mtypes = new Map<string, ScalarType & { readonly symbols: string[] }>();

  constructor(private readonly diagnostics: Diagnostics) {}

  /** An mtype may be used before its constants are declared, so its `symbols` keep growing. */
  mtype(subtype?: Name): ScalarType & { readonly symbols: string[] } {
    const name = subtype ? `mtype:${subtype.text}` : "mtype";
    const type = this.mtypes.get(name) ?? { name, bits: 8, signed: false, symbols: [] };
    this.mtypes.set(name, type);
    return type;
  }

  declareStructure(name: Name, fields: readonly Member[]): void {
    const type = this.diagnostics.recover(() => this.structureOf(name, fields)) ?? INVALID_TYPE;
    this.structures.set(name.text, { span: name.span, type });
  }

  private structureOf(name: Name, fields: readonly Member[]): DataType {
    const earlier = this.structures.get(name.text);
    if (earlier) refuseDuplicate("the type ", name, earlier.span);
    const seen = new Map<string, Span>();
    for (const field of fields) {
      const first = seen.get(field.name);
      if (first) refuseDuplicate("the field ", { text: field.name, span: field.span }, first);
      seen.set(field.name, field.span);
    }
    const cells = fields.reduce((sum, field) => sum + cellCount(field), 0);
    checkAtMost(MAX_CELLS, cells, name.span, `\`${name.text}\` holds ${cells} values`);
    const depth = 1 + fields.reduce((most, { type }) => Math.max(most, isStructure(type) ? type.depth : 0), 0);
    checkLimit("nesting", depth, name.span);
    const channels = fields.reduce((sum, field) => sum + channelCount(field), 0);
    return { name: name.text, fields, cells, channelCount: channels, depth };
  }

  /** Only an `unsigned` has a `width`. */
  resolve(type: TypeName, width?: number): DataType {
    switch (type.kind) {
      case "basic":
        if (type.name !== "unsigned") return BASIC_TYPES[type.name];
        return width === undefined ? refuseMissingWidth(type.span) : { name: `unsigned : ${width}`, bits: width, signed: false };
      case "mtype":
        return this.mtype(type.subtype);
      case "typedef": {
        const { text } = type.name;
        const known = this.structures.get(text);
        const hint = () => didYouMean(text, [...this.structures.keys(), ...Object.keys(BASIC_TYPES), "mtype", "unsigned"]);
        return known?.type ?? this.diagnostics.refuseUndeclared("undeclared-type", type.name, `\`${text}\` is not a type`, hint);
      }
    }
  }
}
