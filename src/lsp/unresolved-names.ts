// Matches by spelling the names that the model builder does not resolve: calls of inlines, mtype subtypes, parameters of
// macros, and names in unused macros, skipped branches and broken statements.

import { lex } from "../promela/syntax/preprocessor/lexer.js";
import { attempt, ModelError } from "../text/diagnostic.js";
import type { SourceFile } from "../text/source.js";
import { type Definition, encloses, type Role, type SymbolTable } from "./symbols.js";

const ROLE_AFTER: ReadonlyMap<string, Role> = new Map([
  [".", "field"],
  ["@", "label"],
  ["goto", "label"],
  ["run", "proctype"],
  ["mtype:", "mtype"],
]);

/** Directives whose words are not names. */
const FREE_TEXT_DIRECTIVE = /^(include|error|warning|pragma)$/;

export function recordUnresolvedNames(file: SourceFile, table: SymbolTable): void {
  const lexemes = attempt(() => lex(file));
  if (lexemes instanceof ModelError) return;
  const upcoming = table
    .ownedBy()
    .filter((definition) => definition.extent.file.path === file.path && table.ownedBy(definition).length > 0)
    .sort((first, second) => second.extent.start - first.extent.start);
  let around: Definition[] = [];
  let isFreeText = false;
  for (const [index, lexeme] of lexemes.entries()) {
    const { kind, text, span, opensLine } = lexeme;
    if (opensLine) isFreeText = text === "#" && FREE_TEXT_DIRECTIVE.test(lexemes[index + 1]?.text);
    const isDirectiveName = lexemes[index - 1]?.text === "#" && lexemes[index - 1].opensLine;
    if (kind !== "name" || isFreeText || isDirectiveName || table.isKnown(span)) continue;
    while (upcoming.length > 0 && upcoming[upcoming.length - 1].extent.start <= span.start) around.push(...upcoming.splice(-1));
    around = around.filter(({ extent }) => encloses(extent, span));
    const previous =
      lexemes[index - 2]?.text === "mtype" && lexemes[index - 1].text === ":" ? "mtype:" : lexemes[index - 1]?.text;
    for (const meaning of likelyMeanings(table.named(text), around, previous, lexemes[index + 1]?.text)) table.use(span, meaning);
  }
}

function likelyMeanings(namesakes: readonly Definition[], around: Definition[], previous = "", next = ""): Definition[] {
  const wanted = ROLE_AFTER.get(previous) ?? (next === "(" ? "inline" : undefined);
  const isNear = ({ owner }: Definition): boolean => owner !== undefined && around.includes(owner);
  const preferences: ((definition: Definition) => boolean)[] = [
    (definition) => definition.role === "placeholder" && isNear(definition),
    ({ role }) => role === "macro",
    (definition) => definition.role === wanted && isNear(definition) && previous !== "@",
    ({ role }) => role === wanted,
    isNear,
    // Nothing in a model can name a property.
    ({ role, owner }) => owner === undefined && role !== "property",
  ];
  return preferences.map((isPreferred) => namesakes.filter(isPreferred)).find(({ length }) => length > 0) ?? [];
}
