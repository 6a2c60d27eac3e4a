import { memoize } from "./memoize.js";

export const MOST_CHARACTERS = 8_000_000;
/** So many bytes are too many characters in any text, so there is no need to read more of a file. */
export const MOST_SOURCE_BYTES = 4 * MOST_CHARACTERS;

/** A file as the user wrote it, less any byte-order mark and with `\n` line ends. */
export interface SourceFile {
  readonly path: string;
  readonly text: string;
}

/** A stretch of a user's file. Text from a macro points at its use, text from an inline into its body. */
export interface Span {
  readonly file: SourceFile;
  readonly start: number;
  readonly end: number;
  /** For a statement in an inline: the call that it was pasted for, which may have a `call` of its own. */
  readonly call?: Span;
  /** For a copy that a `forall` or `exists` has made of a CTL subformula: the values of their names, as in `i = 1, j = 2`. */
  readonly bindings?: string;
}

/** The calls of inlines that lead to a statement, outermost first. */
export function callsTo({ call }: Span): Span[] {
  return call ? [...callsTo(call), call] : [];
}

/** Lines and columns count from 1. */
export interface Position {
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

const lineStarts = memoize((file: SourceFile): readonly number[] => {
  const starts = [0];
  for (let end = file.text.indexOf("\n"); end >= 0; end = file.text.indexOf("\n", end + 1)) starts.push(end + 1);
  return starts;
});

export function positionOf({ file, start }: Span): Position {
  const starts = lineStarts(file);
  let low = 0;
  let high = starts.length - 1;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (starts[middle] <= start) low = middle;
    else high = middle - 1;
  }
  return { file: file.path, line: low + 1, column: start - starts[low] + 1 };
}

/** The reverse of `positionOf`. A position past the end of its line stands for that end. */
export function offsetOf(file: SourceFile, { line, column }: Omit<Position, "file">): number {
  const starts = lineStarts(file);
  const lineEnd = line < starts.length ? starts[line] - 1 : file.text.length;
  return Math.min((starts[line - 1] ?? lineEnd) + column - 1, lineEnd);
}

export function sourceFile(path: string, text: string, most = MOST_CHARACTERS): SourceFile {
  // Of a text that will be refused for its length, only the start is ever shown.
  if (text.length > most) return { path, text: text.slice(0, most + 1) };
  const lines = text.replace(/^\uFEFF/, "").split("\r\n");
  return { path, text: lines.join("\n").split("\r").join("\n") };
}

/** The least span that covers both, or the first if they lie in different files. */
export function joinSpans(first: Span, last: Span): Span {
  if (first === last || first.file !== last.file) return first;
  return { file: first.file, start: Math.min(first.start, last.start), end: Math.max(first.end, last.end) };
}

/** "on line 3", or "at lib.h:3" if the message that says so is about another file. */
export function lineOf(span: Span, message: Span): string {
  const { file, line } = positionOf(span);
  return file === message.file.path ? `on line ${line}` : `at ${file}:${line}`;
}

/** Equal for one place, however often its file is included. */
export function placeKey({ file, start, end }: Span): string {
  return `${start} ${end} ${file.path}`;
}
