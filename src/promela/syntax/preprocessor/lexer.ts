// Cuts a file into the tokens that the preprocessor works on, dropping comments and line splices.

import { REPLACEMENT_CHARACTER, refuseCharacter } from "../../../parsing/characters.js";
import type { Tick } from "../../../text/checkpoint.js";
import { type Diagnostic, refuse } from "../../../text/diagnostic.js";
import type { SourceFile, Span } from "../../../text/source.js";
import type { Quota } from "../limits.js";

export interface Lexeme {
  /** A stray character or an unclosed quote is `invalid`: a mistake only if it survives preprocessing. */
  readonly kind: "name" | "number" | "character" | "string" | "symbol" | "invalid";
  readonly text: string;
  readonly span: Span;
  /** Where it was typed. For text from a macro that is the definition, while `span` is the use. */
  readonly written: Span;
  /** Equal for neighbours that `cpp` would print on one line. */
  readonly line: number;
  readonly followsSpace: boolean;
  /** First on its line, not counting spliced lines or line ends within comments. */
  readonly opensLine: boolean;
  /** Set on a macro's name within that macro's own expansion. C never expands it, even later. */
  readonly noExpand: boolean;
}

const BLANKS = /[^\S\n]+/y;
const WORD = /\w+/y;
// The bound on escapes keeps the regular expression within its stack.
const QUOTED = /'''|"[^"\\\n]*(?:\\.[^"\\\n]*){0,99999}"|'[^'\\\n]*(?:\\.[^'\\\n]*){0,99999}'/y;
const SYMBOL = /<->|\.\.\.?|->|::|\+\+|--|<<|>>|<>|\[\]|[<>=!]=|&&|\|\||!!|\?\?|##|\/\\|\\\/|[-+*/%&|^~!?<>=()[\]{},;:.@#]/y;
const REST_OF_LINE = /[^\n]*/y;
const ANY_CHARACTER = /./suy;
const SPLICE = /\\[ \t]*\n/g;
// In Shift-JIS, Big5 and GBK, the second byte of a character can be that of a backslash. Read as UTF-8, the first byte is
// undecodable or joins the bytes before it in some other character. These two patterns are for files that are not UTF-8.
const SPLICE_AFTER_ASCII = /(?<![\x80-\uFFFF])\\[ \t]*\n/g;
const STRING_ENDING_IN_TRAIL_BYTE = /"[^"\n]*[\x80-\uFFFF]\\"/y;
const AFTER_STRING = /[ \t]*[,)"\n]/y;
/** A continued line that holds more than blanks and comments. */
const CONTINUED_CODE = /\\[ \t]*\n[ \t]*(?!\/\/|\/\*.*\*\/[ \t\\]*$)[^\s\\]/m;

function endOfMatch(pattern: RegExp, text: string, start: number): number {
  pattern.lastIndex = start;
  return pattern.test(text) ? pattern.lastIndex : start;
}

function scanToken({ text, isUtf8 }: SplicedText, start: number): { kind: Lexeme["kind"]; end: number } {
  const first = text[start];
  let end = endOfMatch(WORD, text, start);
  if (end > start) return { kind: first <= "9" ? "number" : "name", end };
  end = endOfMatch(SYMBOL, text, start);
  if (end > start) return { kind: "symbol", end };
  end = endOfMatch(QUOTED, text, start);
  if (!isUtf8 && (end === start || endOfMatch(AFTER_STRING, text, end) === end)) {
    const earlierEnd = endOfMatch(STRING_ENDING_IN_TRAIL_BYTE, text, start);
    if (earlierEnd > start) end = earlierEnd;
  }
  if (end > start) return { kind: first === '"' ? "string" : "character", end };
  return { kind: "invalid", end: endOfMatch(first === '"' || first === "'" ? REST_OF_LINE : ANY_CHARACTER, text, start) };
}

/** A file's text with its spliced lines joined, and a map from its offsets to those of the file. */
class SplicedText {
  readonly text: string;
  readonly isUtf8: boolean;
  splicesPassed = 0;
  private readonly splices: { readonly at: number; readonly removed: number }[] = [];

  constructor(
    private readonly file: SourceFile,
    tick?: Tick,
  ) {
    let removed = 0;
    this.isUtf8 = !file.text.includes(REPLACEMENT_CHARACTER);
    this.text = file.text.replace(this.isUtf8 ? SPLICE : SPLICE_AFTER_ASCII, (splice: string, offset: number) => {
      tick?.();
      this.splices.push({ at: offset - removed, removed: removed + splice.length });
      removed += splice.length;
      return "";
    });
  }

  /** Calls must move forward through the text. */
  span(start: number, end: number): Span {
    return { file: this.file, start: this.offsetInFile(start), end: this.offsetInFile(end - 1) + 1 };
  }

  private offsetInFile(offset: number): number {
    const { splices } = this;
    while (this.splicesPassed < splices.length && splices[this.splicesPassed].at <= offset) this.splicesPassed++;
    return this.splicesPassed === 0 ? offset : offset + splices[this.splicesPassed - 1].removed;
  }
}

function warnIfCommentHidesCode({ file, start, end }: Span, warnings: Diagnostic[]): void {
  const offset = file.text.slice(start, end).search(CONTINUED_CODE);
  if (offset < 0) return;
  warnings.push({
    code: "continued-comment",
    span: { file, start: start + offset, end: start + offset + 1 },
    message: "this backslash continues the `//` comment, so the next line is ignored",
    hint: "remove the backslash, or write the comment as `/* ... */`",
  });
}

export function lex(file: SourceFile, quota?: Quota, warnings?: Diagnostic[]): Lexeme[] {
  const spliced = new SplicedText(file, quota?.tick);
  const { text } = spliced;
  const lexemes: Lexeme[] = [];
  let lineEnds = 0;
  let line = 0;
  let followsSpace = true;
  let opensLine = true;
  let start = 0;
  while (start < text.length) {
    let end = endOfMatch(BLANKS, text, start);
    if (end > start) {
      followsSpace = true;
    } else if (text[start] === "\n") {
      end++;
      lineEnds++;
      quota?.tick?.();
      followsSpace = opensLine = true;
    } else if (text.startsWith("//", start)) {
      end = endOfMatch(REST_OF_LINE, text, start);
      if (warnings && text.length < file.text.length) warnIfCommentHidesCode(spliced.span(start, end), warnings);
    } else if (text.startsWith("/*", start)) {
      end = text.indexOf("*/", start + 2) + 2;
      if (end < start + 4)
        refuse("unclosed-comment", spliced.span(start, start + 2), "this comment is never closed", "end it with `*/`");
      if (text.slice(start, end).includes("\n")) lineEnds++;
      followsSpace = true;
    } else {
      const token = scanToken(spliced, start);
      end = token.end;
      const span = spliced.span(start, end);
      quota?.spend(1, span);
      // `cpp` breaks its output at a splice too, unless that would separate adjacent tokens.
      if (followsSpace) line = lineEnds + spliced.splicesPassed;
      const { kind } = token;
      lexemes.push({ kind, text: text.slice(start, end), span, written: span, line, followsSpace, opensLine, noExpand: false });
      followsSpace = opensLine = false;
    }
    start = end;
  }
  return lexemes;
}

/** For lexemes that are about to be refused: an invalid one among them is the likely cause. */
export function refuseAnyInvalid(lexemes: readonly Lexeme[]): void {
  const invalid = lexemes.find(({ kind }) => kind === "invalid");
  if (invalid) refuseCharacter(invalid.text, invalid.written);
}

/** The lexemes as they were written, with each stretch of space reduced to one blank. */
export function spell(lexemes: readonly Lexeme[]): string {
  return lexemes.map(({ text, followsSpace }, index) => (followsSpace && index > 0 ? ` ${text}` : text)).join("");
}
