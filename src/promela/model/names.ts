import { refuse } from "../../text/diagnostic.js";
import { lineOf, type Span } from "../../text/source.js";
import { didYouMean } from "../../text/suggest.js";
import type { Name } from "../syntax/tree.js";
import type { ScalarType } from "./model.js";
import { type Instance, invalidInstance } from "./types.js";

export type MtypeConstant = { readonly kind: "mtype"; readonly span: Span; readonly value: number; readonly type: ScalarType };
type Binding = MtypeConstant | { readonly kind: "variable"; readonly span: Span; readonly instance: Instance };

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

/** The variables and mtype constants of one pair of braces. The innermost declaration wins. */
export class Names {
  /** How many scopes lie around it. */
  readonly depth: number;
  private readonly bindings = new Map<string, Binding>();

  constructor(
    private readonly outer?: Names,
    private readonly insideInline = false,
  ) {
    this.depth = outer ? outer.depth + 1 : 0;
  }

  nested(isInline = false): Names {
    return new Names(this, this.insideInline || isInline);
  }

  find(text: string): Binding | undefined {
    return this.bindings.get(text) ?? this.outer?.find(text);
  }

  /** The hint for a name that is not declared. */
  suggest(text: string): string {
    const visible = (scope?: Names): string[] => (scope ? [...scope.bindings.keys(), ...visible(scope.outer)] : []);
    const candidates = [...visible(this), ...PREDEFINED_NAMES.slice(1), ...KEYWORDS_LIKE_NAMES];
    return didYouMean(text, candidates) ?? "declare it before its first use, in these braces or outside them";
  }

  /** A duplicate becomes invalid, since its uses could mean either declaration. */
  declare(name: Name, binding: Binding): void {
    const { text, span } = name;
    if (isPredefined(text)) refuse("duplicate-name", span, `\`${text}\` is predefined and cannot be declared`);
    const earlier = this.find(text);
    const clashes = earlier?.kind === "mtype" || this.bindings.has(text);
    const isDuplicate = earlier && (clashes || this.insideInline);
    this.bindings.set(text, isDuplicate ? { kind: "variable", span, instance: invalidInstance(name) } : binding);
    const hint = clashes ? undefined : "rename one: an inline's variable would capture any argument of the same name";
    if (isDuplicate) refuseDuplicate("", name, earlier.span, hint);
  }
}
