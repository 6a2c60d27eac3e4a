// Gathers the names of a model from each stage of reading it.
import { resolveNames } from "../promela/model/build.js";
import type { Token } from "../promela/syntax/tokens.js";
import type { Name, Unit } from "../promela/syntax/tree.js";
import type { Span } from "../text/source.js";
import { describeDeclared } from "./definitions.js";
import { recordLooseNames } from "./loose-names.js";
import type { Preprocessed } from "./preprocess.js";
import { type Definition, SymbolTable } from "./symbols.js";
import { parseTolerantly } from "./tolerant-parser.js";

export function indexNames(preprocessed: Preprocessed): SymbolTable {
  const table = new SymbolTable();
  recordMacros(preprocessed, table);
  const { units, inlines } = parseTolerantly(preprocessed.tokens);
  for (const { name, parameters, body, span } of inlines) {
    const signature = `inline ${name.text}(${parameters.map(({ text }) => text).join(", ")})`;
    const owner = table.define({ role: "inline", name: { text: name.text, span: name.origin }, extent: span, signature });
    const placeholders = recordPlaceholders(parameters, owner, table);
    for (const { text, origin } of body) table.use(origin, placeholders.get(text));
  }
  recordResolvedNames(units, table);
  for (const file of preprocessed.files.values()) recordLooseNames(file, table);
  return table;
}

function recordResolvedNames(units: readonly Unit[], table: SymbolTable): void {
  const uses: [Name, Span][] = [];
  const ownerNamed = (name: Name): Definition | undefined =>
    table.definedAt(name) ?? table.named(name.text).find(({ role }) => role === "inline");
  resolveNames(units, {
    used: (name, declaration) => uses.push([name, declaration]),
    declared(name, syntax, owner) {
      // The tolerant parser gives an empty span to each name that it invents.
      if (name.span.start === name.span.end || table.definedAt(name)) return;
      const description = describeDeclared(name, syntax);
      const subtype = syntax.role === "mtype constant" && syntax.declaration.subtype;
      if (subtype && !table.named(subtype.text).some(({ role }) => role === "mtype"))
        table.define({ role: "mtype", name: subtype, extent: syntax.declaration.span, signature: description.signature });
      table.define({ ...description, name, owner: owner && ownerNamed(owner) });
    },
  });
  for (const [{ text, span }, declaration] of uses) table.use(span, table.definedAt({ text, span: declaration }));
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
