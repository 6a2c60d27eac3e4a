import { refuse } from "../../text/diagnostic.js";
import { lineOf, type Span } from "../../text/source.js";
import { didYouMean } from "../../text/suggest.js";
import type { Name } from "../syntax/tree.js";
import type { ScalarType } from "./model.js";
import type { Instance } from "./types.js";

export type Binding = { readonly span: Span } & (
  | { readonly kind: "variable"; readonly instance: Instance }
  | { readonly kind: "mtype"; readonly value: number; readonly type: ScalarType }
);

const PREDEFINED_NAMES = ["_", "_pid", "_nr_pr", "_last", "_priority"] as const;
const KEYWORDS_LIKE_NAMES = ["skip", "break", "else", "true", "false", "timeout"];

export type PredefinedName = (typeof PREDEFINED_NAMES)[number];

export function isPredefined(text: string): text is PredefinedName {
  return (PREDEFINED_NAMES as readonly string[]).includes(text);
}

/** `what` is the start of the sentence, such as "the label ". */
export function refuseDuplicate(what: string, name: Name, first: Span, hint?: string): never {
  refuse("duplicate-name", name.span, `${what}\`${name.text}\` is already declared, ${lineOf(first, name.span)}`, hint);
}

/** What names mean within one pair of braces. The innermost meaning wins. */
export class NestedScope<Meaning> {
  protected readonly bindings = new Map<string, Meaning>();

  constructor(private readonly outer?: NestedScope<Meaning>) {}

  find(text: string): Meaning | undefined {
    return this.bindings.get(text) ?? this.outer?.find(text);
  }

  bind(text: string, meaning: Meaning): void {
    this.bindings.set(text, meaning);
  }

  protected visible(): string[] {
    return [...this.bindings.keys(), ...(this.outer?.visible() ?? [])];
  }
}

/** The variables and mtype constants of one pair of braces. */
export class Names extends NestedScope<Binding> {
  /** How many scopes lie around it. */
  readonly depth: number;

  constructor(
    outer?: Names,
    private readonly insideInline = false,
  ) {
    super(outer);
    this.depth = outer ? outer.depth + 1 : 0;
  }

  nested(isInline = false): Names {
    return new Names(this, this.insideInline || isInline);
  }

  lookUp(name: Name): Binding {
    return (
      this.find(name.text) ??
      refuse(
        "undeclared-name",
        name.span,
        `\`${name.text}\` is not declared`,
        didYouMean(name.text, [...this.visible(), ...PREDEFINED_NAMES.slice(1), ...KEYWORDS_LIKE_NAMES]) ??
          "declare it before its first use, in these braces or outside them",
      )
    );
  }

  declare(name: Name, binding: Binding): void {
    if (isPredefined(name.text)) refuse("duplicate-name", name.span, `\`${name.text}\` is predefined and cannot be declared`);
    const earlier = this.find(name.text);
    if (earlier && (earlier.kind === "mtype" || this.bindings.has(name.text))) refuseDuplicate("", name, earlier.span);
    if (earlier && this.insideInline) {
      refuseDuplicate("", name, earlier.span, "rename one: an inline's variable would capture any argument of the same name");
    }
    this.bind(name.text, binding);
  }
}
