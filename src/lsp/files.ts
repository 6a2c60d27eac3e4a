// Reads files, preferring the editor's buffers to the disk, and converts between spans and the protocol's locations.
import type { Location, Position, Range } from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { offsetOf, positionOf, type SourceFile, type Span } from "../text/source.js";

/** Paths have forward slashes on every platform, as the preprocessor makes them. Nothing here throws. */
export interface Disk {
  read(path: string): string | undefined;
  list(folder: string): readonly { readonly name: string; readonly isFolder: boolean }[];
  /** The same for all paths of one file, whatever their links or their case. */
  identify(path: string): string;
  /** Undefined unless the URI names a file. */
  pathOf(uri: string): string | undefined;
  uriOf(path: string): string;
}

export class Files {
  /** Keyed by what `identify` gives. */
  private readonly buffers = new Map<string, TextDocument>();
  private readonly identities = new Map<string, string>();

  constructor(readonly disk: Disk) {}

  /** Also clears the cache of real paths. */
  setOpen(documents: readonly TextDocument[]): void {
    this.identities.clear();
    this.buffers.clear();
    for (const document of documents) this.buffers.set(this.identify(this.pathOf(document.uri)), document);
  }

  openPaths(): string[] {
    return [...this.buffers.values()].map(({ uri }) => this.pathOf(uri));
  }

  identify(path: string): string {
    const identity = this.identities.get(path) ?? this.disk.identify(path);
    this.identities.set(path, identity);
    return identity;
  }

  isSame(first: string, second: string): boolean {
    return this.identify(first) === this.identify(second);
  }

  bufferOf(path: string): TextDocument | undefined {
    return this.buffers.get(this.identify(path));
  }

  read(path: string): string | undefined {
    return this.bufferOf(path)?.getText() ?? this.disk.read(path);
  }

  /** The path of a buffer that has no file is its URI. */
  pathOf(uri: string): string {
    return this.disk.pathOf(uri) ?? uri;
  }

  /** Editors know a buffer only by their own spelling of its URI. */
  uriOf(path: string): string {
    return this.bufferOf(path)?.uri ?? this.disk.uriOf(path);
  }

  locationOf(span: Span): Location {
    return { uri: this.uriOf(span.file.path), range: this.rangeOf(span) };
  }

  rangeOf(span: Span): Range {
    const at = (start: number): Position => {
      const { line, column } = positionOf({ ...span, start });
      return { line: line - 1, character: column - 1 + this.markWidth(span.file, line - 1) };
    };
    return { start: at(span.start), end: at(span.end) };
  }

  offsetOf(file: SourceFile, { line, character }: Position): number {
    return offsetOf(file, { line: line + 1, column: Math.max(character - this.markWidth(file, line), 0) + 1 });
  }

  /** Our text has no byte-order mark. An editor counts one only if it has sent it to us. */
  private markWidth({ path }: SourceFile, line: number): number {
    return line === 0 && this.bufferOf(path)?.getText().startsWith("\uFEFF") ? 1 : 0;
  }
}
