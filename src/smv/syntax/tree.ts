// The syntax tree of an SMV file.
import type { Span } from "../../text/source.js";

export interface Name {
  readonly text: string;
  readonly span: Span;
}

/** The steps of a bounded temporal operator. */
export type Bounds = readonly [first: number, last: number];

export type Expression = { readonly span: Span } & (
  | { readonly kind: "number"; readonly value: bigint }
  | { readonly kind: "boolean"; readonly value: boolean }
  | { readonly kind: "word"; readonly value: bigint; readonly width: number; readonly isSigned: boolean }
  | { readonly kind: "name"; readonly text: string }
  | { readonly kind: "member"; readonly of: Expression; readonly name: Name }
  | { readonly kind: "index"; readonly of: Expression; readonly index: Expression }
  | { readonly kind: "slice"; readonly of: Expression; readonly high: Expression; readonly low: Expression }
  | { readonly kind: "call"; readonly name: Name; readonly operands: readonly Expression[] }
  | { readonly kind: "unary"; readonly operator: string; readonly operand: Expression }
  | { readonly kind: "binary"; readonly operator: string; readonly left: Expression; readonly right: Expression }
  /** `A [p U q]` has the operator `AU`. */
  | { readonly kind: "temporal"; readonly operator: Name; readonly operands: readonly Expression[]; readonly bounds?: Bounds }
  | { readonly kind: "case"; readonly arms: readonly (readonly [condition: Expression, value: Expression])[] }
  | { readonly kind: "set" | "array"; readonly members: readonly Expression[] }
);

export type TypeSyntax = { readonly span: Span } & (
  | { readonly kind: "boolean" }
  | { readonly kind: "word"; readonly width: Expression; readonly isSigned: boolean }
  | { readonly kind: "array"; readonly range: Expression; readonly element: TypeSyntax }
  | { readonly kind: "instance"; readonly module: Name; readonly operands: readonly Expression[]; readonly isProcess: boolean }
  /** A range or an enumeration. */
  | { readonly kind: "values"; readonly values: Expression }
);

export interface Specification {
  readonly kind: "specification";
  readonly logic: "ctl" | "ltl" | "invariant" | "compute" | "psl";
  readonly title?: string;
  readonly context?: Expression;
  /** One formula, none for PSL, or the two conditions of `COMPUTE`. */
  readonly formulas: readonly Expression[];
  readonly isMaximum?: boolean;
  /** On one line, without comments. */
  readonly text: string;
  readonly span: Span;
}

export type Item =
  | Specification
  | ({ readonly span: Span } & (
      | { readonly kind: "variable"; readonly section: string; readonly name: Expression; readonly type: TypeSyntax }
      | { readonly kind: "definition"; readonly name: Expression; readonly value: Expression }
      | {
          readonly kind: "assignment";
          readonly when: "init" | "next" | "always";
          readonly target: Expression;
          readonly value: Expression;
        }
      | { readonly kind: "constants"; readonly names: readonly Name[] }
      | { readonly kind: "inclusion"; readonly module: Name }
      | { readonly kind: "constraint"; readonly section: string; readonly conditions: readonly Expression[] }
    ));

export interface Module {
  readonly name: Name;
  readonly parameters: readonly Name[];
  readonly items: Item[];
}

export function sourceOf({ span }: { readonly span: Span }): string {
  const text = span.file.text
    .slice(span.start, Math.min(span.end, span.start + 200))
    .replace(/--.*/g, "")
    .replace(/\s+/g, " ");
  return text.length > 60 ? `${text.slice(0, 57)}...` : text;
}
