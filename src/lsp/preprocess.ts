// Runs the real preprocessor over text that may have mistakes, and notes what it does.

import type { ReadOptions } from "../promela/syntax/parse.js";
import type { Lexeme } from "../promela/syntax/preprocessor/lexer.js";
import { Preprocessor, type PreprocessorObserver } from "../promela/syntax/preprocessor/preprocessor.js";
import { type Token, toTokens } from "../promela/syntax/tokens.js";
import { ticker } from "../text/checkpoint.js";
import { attempt, type Diagnostic, ModelError } from "../text/diagnostic.js";
import { type SourceFile, type Span, sourceFile } from "../text/source.js";

const MOST_ROUNDS = 24;
/** Reaching a limit takes far longer than any other mistake, so it counts as this many rounds. */
const ROUNDS_PER_LIMIT = 12;

export class Preprocessed implements PreprocessorObserver {
  /** The `origin` of each is where it was typed, even if that is the body of a macro. */
  tokens: readonly Token[] = [];
  readonly macros: { readonly name: Lexeme; readonly parameters: readonly Lexeme[]; readonly whole: Span }[] = [];
  /** From each use of a macro to the name in its definition. */
  readonly macroUses = new Map<Span, Set<Lexeme>>();
  readonly includes: { readonly directive: Span; readonly file: SourceFile }[] = [];
  readonly files = new Map<string, SourceFile>();

  constructor(main: SourceFile) {
    this.files.set(main.path, main);
  }

  defined(name: Lexeme, parameters: readonly Lexeme[], whole: Span): void {
    this.macros.push({ name, parameters, whole });
  }

  used({ written }: Lexeme, definition: Lexeme): void {
    this.macroUses.set(written, (this.macroUses.get(written) ?? new Set<Lexeme>()).add(definition));
  }

  included(directive: Span, file: SourceFile): void {
    this.includes.push({ directive, file });
    this.files.set(file.path, file);
  }
}

/** Blanks out each mistake and starts again, which leaves everything else at its offset. */
export function preprocess(options: ReadOptions): Preprocessed {
  const repaired = new Map<string, string>();
  const readFile = (path: string): string | undefined => repaired.get(path) ?? options.readFile?.(path);
  for (let rounds = 0; ; ) {
    const main = sourceFile(options.path, repaired.get(options.path) ?? options.text);
    const result = new Preprocessed(main);
    const lexemes = attempt(() => new Preprocessor({ ...options, readFile }, result).read(main));
    if (!(lexemes instanceof ModelError)) {
      result.tokens = toTokens(lexemes, ticker(), true);
      return result;
    }
    const { diagnostic } = lexemes;
    rounds += diagnostic.code === "limit-exceeded" ? ROUNDS_PER_LIMIT : 1;
    if (rounds >= MOST_ROUNDS) return result;
    repaired.set(diagnostic.span.file.path, withoutMistake(diagnostic));
  }
}

function withoutMistake({ code, span: { file, start, end } }: Diagnostic): string {
  const { text } = file;
  const lineStart = start === 0 ? 0 : text.lastIndexOf("\n", start - 1) + 1;
  const isDirective = text.slice(lineStart, end).trimStart().startsWith("#");
  const from = isDirective ? lineStart : start;
  const to = isDirective || code === "unclosed-comment" ? `${text}\n`.indexOf("\n", end) : end;
  return text.slice(0, from) + text.slice(from, to).replace(/[^\n]/g, " ") + text.slice(to);
}
