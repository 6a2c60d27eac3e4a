// A message about a place in the user's text. The frame is our own because the text must be escaped and a long line cut.
import { type Diagnostic, MOST_ERRORS } from "../text/diagnostic.js";
import { positionOf, type Span } from "../text/source.js";
import { plainLine } from "./escape.js";
import { fileAndLine, type Style } from "./style.js";

/** How much of a long line is shown. */
const CONTEXT = { before: 70, marked: 100, after: 40 };

function shown(text: string): string {
  return plainLine(text.replaceAll("\t", "    "));
}

/** In a terminal's cells: none for a combining mark, two for Chinese, Japanese and Korean. */
function cellsOf(text: string): number {
  return text.replace(/[\u0300-\u036f]/g, "").replace(/[\u2e80-\ua4cf\uac00-\ud7a3\uff01-\uff60]/g, "  ").length;
}

/** The first line of a span, and under it a row of carets. */
function sourceFrame(span: Span, paint: (text: string) => string, { colours }: Style): string[] {
  const { line, column } = positionOf(span);
  const { text } = span.file;
  const lineStart = span.start - column + 1;
  const newline = text.indexOf("\n", span.start);
  const lineEnd = newline < 0 ? text.length : newline;
  const from = Math.max(lineStart, span.start - CONTEXT.before);
  const markEnd = Math.min(span.end, lineEnd, span.start + CONTEXT.marked);
  const to = Math.min(lineEnd, markEnd + CONTEXT.after);
  const before = `${from > lineStart ? "..." : ""}${shown(text.slice(from, span.start))}`;
  const marked = shown(text.slice(span.start, markEnd));
  const after = `${shown(text.slice(markEnd, to))}${to < lineEnd ? "..." : ""}`;
  const number = String(line).padStart(4);
  return [
    `${colours.dim(`${number} |`)} ${before}${marked}${after}`.trimEnd(),
    `${colours.dim(`${" ".repeat(number.length)} |`)} ${" ".repeat(cellsOf(before))}${paint("^".repeat(cellsOf(marked) || 1))}`,
  ];
}

/** `file:line:column: label: message`, the source line, and the hint. */
export function formatDiagnostic({ span, message, hint }: Omit<Diagnostic, "code">, label: string, style: Style): string[] {
  const { bold, red, yellow, cyan } = style.colours;
  const paint = label === "warning" ? yellow : red;
  return [
    `${bold(`${fileAndLine(span)}:${positionOf(span).column}:`)} ${paint(`${label}:`)} ${plainLine(message)}`,
    ...sourceFrame(span, paint, style),
    ...(hint ? [`${cyan("hint:")} ${plainLine(hint)}`] : []),
  ];
}

export function formatErrors(diagnostics: readonly Diagnostic[], style: Style): string[] {
  const lines = diagnostics.flatMap((diagnostic) => formatDiagnostic(diagnostic, "error", style));
  return diagnostics.length < MOST_ERRORS ? lines : [...lines, `Stopped after ${MOST_ERRORS} errors; there may be more.`];
}
