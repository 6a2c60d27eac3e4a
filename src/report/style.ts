// The pieces that all text for people is made of.
import picocolors from "picocolors";
import type { Assignment } from "../promela/interpreter/describe.js";
import { sourceText } from "../promela/interpreter/statement-text.js";
import { grouped, processLabel } from "../promela/interpreter/wording.js";
import { callsTo, positionOf, type Span } from "../text/source.js";
import { plainLine } from "./escape.js";

export type Colours = ReturnType<typeof picocolors.createColors>;

export interface Style {
  readonly colours: Colours;
  /** In characters. Lines are fitted to it where nothing is lost by that. */
  readonly width: number;
  /** For a page, which can scroll: lists of processes and statements are not cut short. */
  readonly unabridged?: boolean;
}

/** Takes one line at a time, so that a long report needs no memory. */
export type Printer = (line: string) => void;

const DEFAULT_WIDTH = 110;
const NARROWEST = 60;

export function styleFor(coloured: boolean, width = DEFAULT_WIDTH): Style {
  return { colours: picocolors.createColors(coloured), width: Math.max(width, NARROWEST) };
}

/** Joins words with spaces, and starts a new line where the next would not fit. */
export function filled(words: readonly string[], width: number): string[] {
  const lines: string[] = [];
  for (const word of words) {
    if (lines.length > 0 && lines[lines.length - 1].length + 1 + word.length <= width) lines[lines.length - 1] += ` ${word}`;
    else lines.push(word);
  }
  return lines;
}

/** `filled`, with commas between the items. */
export function wrapped(items: readonly string[], width: number): string[] {
  if (items.length <= 1) return [...items];
  const words = items.map((item, index) => (index < items.length - 1 ? `${item},` : item));
  return filled(words, width);
}

export function longest(texts: readonly string[]): number {
  return texts.reduce((most, text) => Math.max(most, text.length), 0);
}

/** The first few items, and then how many more there are. */
export function atMost(items: readonly string[], limit: number, lead = "and "): readonly string[] {
  return items.length <= limit + 1 ? items : [...items.slice(0, limit), `${lead}${grouped(items.length - limit)} more`];
}

export function assignmentText({ name, value, owner }: Assignment): string {
  return `${owner ? `${processLabel(owner)}:` : ""}${name} = ${value}`;
}

export function shownStatement(text: string): string {
  return text === "}" ? "(ends)" : plainLine(text);
}

/** As the user wrote it, on one line and without comments. */
export function writtenText(span: Span): string {
  return plainLine(sourceText(span));
}

/** Only the number for a line of the model itself, and with the file's bare name for any other. */
export function shortLine(span: Span, model: string): string {
  const { file, line } = positionOf(span);
  return file === model ? String(line) : `${plainLine(file.replace(/.*[\\/]/, ""))}:${line}`;
}

/** Such as `in lock(m) at line 30`, for each call of an inline that leads to a statement, innermost first. */
export function callTexts(span: Span, model: string): string[] {
  return callsTo(span)
    .reverse()
    .map((call) => `in ${writtenText(call)} at ${lineText(call, model)}`);
}

/** Such as `line 3` or `lib.h:3`. */
export function lineText(span: Span, model: string): string {
  return shortLine(span, model).replace(/^\d+$/, "line $&");
}

export function fileAndLine(span: Span): string {
  const { file, line } = positionOf(span);
  return `${plainLine(file)}:${line}`;
}
