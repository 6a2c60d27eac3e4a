// What one file declares, as a tree.
import { type DocumentSymbol, type SymbolInformation, SymbolKind } from "vscode-languageserver";
import { plainLine } from "../report/escape.js";
import { type Definition, encloses, type Role } from "./symbols.js";
import type { Workspace } from "./workspace.js";

const MOST_DETAIL = 80;

const KINDS: Readonly<Record<Role, SymbolKind>> = {
  variable: SymbolKind.Variable,
  parameter: SymbolKind.Variable,
  "bound variable": SymbolKind.Variable,
  placeholder: SymbolKind.Variable,
  field: SymbolKind.Field,
  label: SymbolKind.Key,
  "mtype constant": SymbolKind.EnumMember,
  mtype: SymbolKind.Enum,
  typedef: SymbolKind.Struct,
  proctype: SymbolKind.Class,
  property: SymbolKind.Property,
  inline: SymbolKind.Function,
  macro: SymbolKind.Constant,
};

export function outline(uri: string, workspace: Workspace): DocumentSymbol[] {
  const { files } = workspace;
  const path = files.pathOf(uri);
  const [{ symbols }] = workspace.modelsOf(path);
  const isHere = ({ extent }: Definition): boolean => files.isSame(extent.file.path, path);
  const entries = (definitions: readonly Definition[]): DocumentSymbol[] =>
    definitions
      .filter(({ role }) => role !== "placeholder" && role !== "bound variable")
      .sort((first, second) => first.extent.start - second.extent.start)
      .map((definition) => {
        const { role, name, extent, signature } = definition;
        return {
          name: name.text,
          detail: plainLine(signature.slice(0, MOST_DETAIL).replace(/\s+/g, " ")),
          kind: KINDS[role],
          range: files.rangeOf(extent),
          // Editors refuse a name outside its entry, which is where a macro may have written it.
          selectionRange: files.rangeOf(encloses(extent, name.span) ? name.span : extent),
          children: entries(symbols.ownedBy(definition).filter((child) => encloses(extent, child.extent))),
        };
      });
  // A file that is included within a body declares things whose owner is elsewhere.
  return entries(symbols.ownedBy().flatMap((top) => (isHere(top) ? top : symbols.ownedBy(top).filter(isHere))));
}

/** For editors that cannot show a tree. */
export function flatten(uri: string, entries: readonly DocumentSymbol[], containerName?: string): SymbolInformation[] {
  return entries.flatMap(({ name, kind, range, children = [] }) => [
    { name, kind, location: { uri, range }, containerName },
    ...flatten(uri, children, name),
  ]);
}
