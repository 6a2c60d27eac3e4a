// Gathers the names of a model from each stage of reading it.
import type { Token } from "../promela/syntax/tokens.js";
import { recordLooseNames } from "./loose-names.js";
import type { Preprocessed } from "./preprocess.js";
import { type Definition, SymbolTable } from "./symbols.js";
import { TolerantParser } from "./tolerant-parser.js";
import { TreeNames } from "./tree-names.js";

export function indexNames(preprocessed: Preprocessed): SymbolTable {
  const table = new SymbolTable();
  recordMacros(preprocessed, table);
  const parser = new TolerantParser(preprocessed.tokens);
  const inlines = [...parser.inlines.values()].map((inline) => {
    const { name, parameters, body, span } = inline;
    const signature = `inline ${name.text}(${parameters.map(({ text }) => text).join(", ")})`;
    const owner = table.define({ role: "inline", name: { text: name.text, span: name.origin }, extent: span, signature });
    const placeholders = recordPlaceholders(parameters, owner, table);
    for (const { text, origin } of body) table.use(origin, placeholders.get(text));
    return { inline, owner };
  });
  const tree = new TreeNames(table);
  tree.read(parser.units);
  // Last first, since an inline tends to call those above it.
  for (const { inline, owner } of inlines.reverse()) if (!tree.calledInlines.has(owner)) tree.readBodies(parser.callOf(inline));
  for (const file of preprocessed.files.values()) recordLooseNames(file, table);
  return table;
}

function recordMacros({ macros, macroUses }: Preprocessed, table: SymbolTable): void {
  const definitions = new Map(
    macros.map(({ name, parameters, whole }) => {
      const signature = `#define ${whole.file.text.slice(whole.start, whole.end)}`;
      const owner = table.define({ role: "macro", name, extent: whole, signature });
      const named = parameters.filter(({ kind }) => kind === "name").map(({ text, span }) => ({ text, origin: span }));
      recordPlaceholders(named, owner, table);
      return [name, owner];
    }),
  );
  for (const [use, names] of macroUses) for (const name of names) table.use(use, definitions.get(name));
}

function recordPlaceholders(
  parameters: readonly Pick<Token, "text" | "origin">[],
  owner: Definition,
  table: SymbolTable,
): Map<string, Definition> {
  return new Map(
    parameters.map(({ text, origin: span }) => [
      text,
      table.define({ role: "placeholder", name: { text, span }, extent: span, signature: text, owner }),
    ]),
  );
}
