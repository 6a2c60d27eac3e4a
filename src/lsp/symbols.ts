// What a model declares, and where each thing is named.

import { append } from "../promela/model/lists.js";
import type { Name } from "../promela/syntax/tree.js";
import { placeKey, type Span } from "../text/source.js";

export type Role =
  | "variable"
  | "parameter"
  | "bound variable"
  | "field"
  | "label"
  | "mtype constant"
  | "mtype"
  | "typedef"
  | "proctype"
  | "property"
  | "inline"
  | "macro"
  | "placeholder";

export interface Definition {
  readonly role: Role;
  readonly name: Name;
  /** The whole declaration. */
  readonly extent: Span;
  /** The declaration in Promela, without any body of statements. */
  readonly signature: string;
  readonly owner?: Definition;
  /** The value of an mtype constant. */
  readonly value?: number;
}

export interface Occurrence {
  readonly span: Span;
  /** Several, where callers give a name in an inline or a macro different meanings. */
  readonly meanings: Set<Definition>;
}

export function encloses(outer: Span, inner: Span): boolean {
  return outer.file.path === inner.file.path && outer.start <= inner.start && inner.end <= outer.end;
}

const nameKey = ({ text, span }: Name): string => `${text} ${placeKey(span)}`;

export class SymbolTable {
  private readonly definitions = new Map<string, Definition>();
  private readonly occurrences = new Map<string, Occurrence>();
  private readonly byOwner = new Map<Definition | undefined, Definition[]>();
  private readonly byName = new Map<string, Definition[]>();

  /** Text that is pasted many times still makes one definition. */
  define(definition: Definition): Definition {
    const { name, owner } = definition;
    const earlier = this.definedAt(name);
    if (earlier) return earlier;
    this.definitions.set(nameKey(name), definition);
    append(this.byOwner, owner, definition);
    append(this.byName, name.text, definition);
    this.use(name.span, definition);
    return definition;
  }

  definedAt(name: Name): Definition | undefined {
    return this.definitions.get(nameKey(name));
  }

  use(span: Span, meaning: Definition | undefined): void {
    if (!meaning) return;
    const key = placeKey(span);
    const occurrence = this.occurrences.get(key) ?? { span, meanings: new Set() };
    occurrence.meanings.add(meaning);
    this.occurrences.set(key, occurrence);
  }

  isKnown(span: Span): boolean {
    return this.occurrences.has(placeKey(span));
  }

  /** With no owner, what is declared at the top level. */
  ownedBy(owner?: Definition): readonly Definition[] {
    return this.byOwner.get(owner) ?? [];
  }

  named(text: string): readonly Definition[] {
    return this.byName.get(text) ?? [];
  }

  find(isWanted: (occurrence: Occurrence) => boolean): Occurrence[] {
    return [...this.occurrences.values()].filter(isWanted);
  }
}
