// The syntax tree, after macros and inlines are expanded. Names are not yet resolved.
import type { Formula } from "../../logic/formula.js";
import type { Diagnostic } from "../../text/diagnostic.js";
import type { SourceFile, Span } from "../../text/source.js";

export interface Name {
  readonly text: string;
  readonly span: Span;
}

export type UnaryOperator = "!" | "-" | "~";
export type ArithmeticOperator = "*" | "/" | "%" | "+" | "-" | "<<" | ">>" | "&" | "^" | "|";
export type ComparisonOperator = "<" | "<=" | ">" | ">=" | "==" | "!=";
export type BinaryOperator = ArithmeticOperator | ComparisonOperator | "&&" | "||";

/** `a[i].b.c[j]`. Also mtype constants and predefined names: `_`, `_pid`, `_nr_pr`, `_last`, `_priority`, `STDIN`. */
export interface Reference {
  readonly kind: "reference";
  readonly span: Span;
  readonly path: readonly { readonly name: Name; readonly index?: Expression }[];
}

/** A number or a `reference` (variable, mtype constant, `_`), or `eval(...)` if `evaluated`. */
export interface ReceiveArgument {
  readonly value: Expression;
  readonly evaluated: boolean;
}

export type ChannelPredicate = "len" | "empty" | "nempty" | "full" | "nfull";

export type Expression = Reference | ({ readonly span: Span } & ExpressionForm);

type ExpressionForm =
  /** Also characters, `true`, `false` and `skip`; `text` is the spelling. */
  | { readonly kind: "number"; readonly value: number; readonly text: string }
  | { readonly kind: "unary"; readonly operator: UnaryOperator; readonly operand: Expression }
  | { readonly kind: "binary"; readonly operator: BinaryOperator; readonly left: Expression; readonly right: Expression }
  | { readonly kind: "conditional"; readonly test: Expression; readonly ifTrue: Expression; readonly ifFalse: Expression }
  | { readonly kind: "channel-predicate"; readonly predicate: ChannelPredicate; readonly channel: Reference }
  | { readonly kind: "poll"; readonly channel: Reference; readonly random: boolean; readonly args: readonly ReceiveArgument[] }
  | { readonly kind: "timeout" | "np_" }
  | { readonly kind: "enabled" | "pc_value" | "get_priority"; readonly pid: Expression }
  | { readonly kind: "remote-label"; readonly proctype: Name; readonly pid?: Expression; readonly label: Name }
  | { readonly kind: "remote-variable"; readonly proctype: Name; readonly pid?: Expression; readonly variable: Reference }
  /** Only in a formula, and gone once its quantifiers are written out. */
  | {
      readonly kind: "quantified";
      readonly isUniversal: boolean;
      readonly variable: Name;
      readonly from: Expression;
      readonly to: Expression;
      readonly body: Formula<Atom>;
    }
  | { readonly kind: "run"; readonly proctype: Name; readonly args: readonly Expression[]; readonly priority?: Expression };

export type BasicType = "bit" | "bool" | "byte" | "pid" | "short" | "int" | "unsigned" | "chan";

export type TypeName = { readonly span: Span } & (
  | { readonly kind: "basic"; readonly name: BasicType }
  | { readonly kind: "mtype"; readonly subtype?: Name }
  | { readonly kind: "typedef"; readonly name: Name }
);

export type Initialiser = { readonly span: Span } & (
  | { readonly kind: "value"; readonly value: Expression }
  | { readonly kind: "list"; readonly values: readonly Expression[] }
  | { readonly kind: "channel"; readonly capacity: Expression; readonly fields: readonly TypeName[] }
);

export interface Declarator {
  readonly span: Span;
  readonly name: Name;
  readonly length?: Expression;
  /** The `n` of `unsigned u : n`. */
  readonly width?: Expression;
  readonly initialiser?: Initialiser;
}

export interface Declaration {
  readonly kind: "declaration";
  readonly span: Span;
  readonly visibility?: "hidden" | "local" | "show";
  readonly type: TypeName;
  readonly declarators: readonly Declarator[];
}

export interface MtypeDeclaration {
  readonly kind: "mtype";
  readonly span: Span;
  readonly subtype?: Name;
  readonly names: readonly Name[];
}

export type ExpressionOf<Kind> = Extract<Expression, { kind: Kind }>;
export type StatementOf<Kind> = Extract<Statement, { kind: Kind }>;

export function numberAt(span: Span, value: number, text = String(value)): Expression {
  return { kind: "number", span, value, text };
}

export type Sequence = readonly Statement[];

export type Statement = Declaration | MtypeDeclaration | ({ readonly span: Span } & StatementForm);

type StatementForm =
  /** A label with nothing after it labels a `skip`. */
  | { readonly kind: "labelled"; readonly label: Name; readonly statement: Statement }
  | { readonly kind: "condition"; readonly value: Expression }
  | { readonly kind: "assign"; readonly target: Reference; readonly value: Expression }
  | { readonly kind: "increment" | "decrement"; readonly target: Reference }
  | { readonly kind: "assert"; readonly value: Expression }
  /** `format` has its escapes decoded. */
  | { readonly kind: "printf"; readonly format: string; readonly args: readonly Expression[] }
  | { readonly kind: "printm"; readonly value: Expression }
  | { readonly kind: "send"; readonly channel: Reference; readonly sorted: boolean; readonly args: readonly Expression[] }
  | {
      readonly kind: "receive";
      readonly channel: Reference;
      readonly random: boolean;
      /** `c?<x>` leaves the message in the channel. */
      readonly copy: boolean;
      readonly args: readonly ReceiveArgument[];
    }
  | { readonly kind: "set_priority"; readonly pid: Expression; readonly priority: Expression }
  | { readonly kind: "xr" | "xs"; readonly channels: readonly Reference[] }
  | { readonly kind: "else" | "break" }
  | { readonly kind: "goto"; readonly label: Name }
  | { readonly kind: "if" | "do"; readonly options: readonly Sequence[] }
  | { readonly kind: "block" | "atomic" | "d_step"; readonly body: Sequence }
  /** An expanded call: a block with its own labels. In `x = f()`, each `return e` has become `x = e`. */
  | { readonly kind: "inline"; readonly name: Name; readonly body: Sequence }
  | { readonly kind: "unless"; readonly main: Statement; readonly escape: Statement }
  | {
      readonly kind: "for-range";
      readonly variable: Reference;
      readonly from: Expression;
      readonly to: Expression;
      readonly body: Sequence;
    }
  | { readonly kind: "for-in"; readonly variable: Reference; readonly collection: Reference; readonly body: Sequence }
  | {
      readonly kind: "select";
      readonly variable: Reference;
      readonly from: Expression;
      readonly to: Expression;
      /** Whether it is written in the form that SPIN turns into a one-step choice. */
      readonly oneStep: boolean;
    };

export interface Body {
  readonly statements: Sequence;
  readonly closingBrace: Span;
}

export interface Proctype {
  readonly kind: "proctype";
  readonly span: Span;
  /** `init` is a proctype of that name with one active instance. */
  readonly name: Name;
  /** How many instances start; the number 1 for a bare `active`. */
  readonly active?: Expression;
  /** `D_proctype`. */
  readonly deterministic: boolean;
  readonly parameters: readonly Declaration[];
  readonly priority?: Expression;
  readonly provided?: Expression;
  readonly body: Body;
}

/** `weak P@label` or `strong P@label`. */
export interface OptionFairness {
  readonly kind: "option-fairness";
  readonly span: Span;
  readonly strong: boolean;
  readonly option: ExpressionOf<"remote-label">;
}

/** What the operators of a formula apply to. */
export type Atom = Expression | OptionFairness;

export type Unit =
  | Declaration
  | MtypeDeclaration
  | Proctype
  | { readonly kind: "typedef"; readonly span: Span; readonly name: Name; readonly fields: readonly Declaration[] }
  | { readonly kind: "never"; readonly span: Span; readonly name?: Name; readonly body: Body }
  | { readonly kind: "trace" | "notrace"; readonly span: Span; readonly body: Body }
  | { readonly kind: "ltl" | "ctl"; readonly span: Span; readonly name?: Name; readonly formula: Formula<Atom> }
  | { readonly kind: "values" | "where"; readonly span: Span; readonly value: Expression }
  | { readonly kind: "fairness"; readonly span: Span; readonly formulas: readonly Formula<Atom>[] };

export interface Program {
  readonly units: readonly Unit[];
  /** The tokens after preprocessing, joined by spaces. Comments and layout do not change it. */
  readonly canonicalText: string;
  /** A digit for each of those tokens, which says whether it starts a line. */
  readonly lineStarts: string;
  readonly warnings: readonly Diagnostic[];
  /** Each claim file and formula that was read after the model, with the files that its tokens came from. */
  readonly additions: readonly { readonly path: string; readonly files: ReadonlySet<SourceFile> }[];
  /** The start of the main file, for messages about the model as a whole. */
  readonly span: Span;
}
