// Gathers the names of a model from each stage of reading it.
import { resolveNames } from "../promela/model/build.js";
import { toName } from "../promela/syntax/nodes.js";
import type { Name, Unit } from "../promela/syntax/tree.js";
import type { Span } from "../text/source.js";
import { describeDeclared } from "./definitions.js";
import type { Preprocessed } from "./preprocess.js";
import { type Definition, SymbolTable } from "./symbols.js";
import { parseTolerantly } from "./tolerant-parser.js";
import { recordUnresolvedNames } from "./unresolved-names.js";

export function indexNames(preprocessed: Preprocessed): SymbolTable {
  const table = new SymbolTable();
  recordMacros(preprocessed, table);
  const { units, inlines } = parseTolerantly(preprocessed.tokens);
  for (const { name, parameters, body, span } of inlines) {
    const signature = `inline ${name.text}(${parameters.map(({ text }) => text).join(", ")})`;
    const owner = table.define({ role: "inline", name: toName(name), extent: span, signature });
    const placeholders = new Map(parameters.map((token) => [token.text, definePlaceholder(toName(token), owner, table)]));
    for (const { text, origin } of body) table.use(origin, placeholders.get(text));
  }
  recordResolvedNames(units, table);
  for (const file of preprocessed.files.values()) recordUnresolvedNames(file, table);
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
  for (const { name, parameters, whole } of macros) {
    const signature = `#define ${whole.file.text.slice(whole.start, whole.end)}`;
    const owner = table.define({ role: "macro", name, extent: whole, signature });
    for (const parameter of parameters) if (parameter.kind === "name") definePlaceholder(parameter, owner, table);
  }
  for (const [use, names] of macroUses) for (const name of names) table.use(use, table.definedAt(name));
}

function definePlaceholder(name: Name, owner: Definition, table: SymbolTable): Definition {
  return table.define({ role: "placeholder", name, extent: name.span, signature: name.text, owner });
}
