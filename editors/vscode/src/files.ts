// Files as the user sees them.
import { TextDocument } from "vscode-languageserver-textdocument";
import { Files } from "../../../src/lsp/files.js";
import { DISK } from "../../../src/node/disk.js";
import { sourceFile } from "../../../src/text/source.js";
import type { Unsaved } from "./protocol.js";

export function filesWith(unsaved: readonly Unsaved[]): Files {
  const files = new Files(DISK);
  files.setOpen(unsaved.map(({ uri, text }) => TextDocument.create(uri, "promela", 0, text)));
  return files;
}

/** Saving a buffer may add a byte-order mark or change its line ends, which changes no model. */
export function cleaned(text: string | undefined): string | undefined {
  return text && sourceFile("", text).text;
}
