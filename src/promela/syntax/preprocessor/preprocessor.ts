// The C preprocessor's directives.

import { dirname, isAbsolute, normalize, relative } from "pathe";
import { type Checkpoint, type Tick, ticker } from "../../../text/checkpoint.js";
import { type Diagnostic, refuse } from "../../../text/diagnostic.js";
import { joinSpans, type SourceFile, type Span, sourceFile } from "../../../text/source.js";
import { didYouMean } from "../../../text/suggest.js";
import { checkLimit, Quota } from "../limits.js";
import { conditionHolds } from "./condition.js";
import { GivenMacros } from "./given-macros.js";
import { pathIn } from "./include-path.js";
import { type Lexeme, lex, refuseAnyInvalid, spell } from "./lexer.js";
import { type MacroObserver, Macros, macroName } from "./macros.js";

export interface PreprocessorOptions {
  /** As after `-D`: "N=3", "FAST", "F(x)=x". One such as "-Ulinux" removes a macro. */
  readonly defines?: readonly string[];
  readonly includePaths?: readonly string[];
  /** Gives `undefined` when there is no such file. */
  readonly readFile?: (path: string) => string | undefined;
  /** The same for all paths of one file or folder, with symbolic links followed. Without it there are no links. */
  readonly realPath?: (path: string) => string;
  /** @internal Those of `defines`, by name, that draw a warning if nothing reads them. */
  readonly expectedMacros?: readonly string[];
  /** @internal Those of `defines`, by name, that the model may not replace or remove. */
  readonly fixedMacros?: readonly string[];
  /** @internal If given, only files within these folders may be included. */
  readonly includableFolders?: readonly string[];
  /** @internal Called every few milliseconds while a large model is read. What it throws is passed on. */
  readonly checkpoint?: Checkpoint;
}

export interface PreprocessorObserver extends MacroObserver {
  included(directive: Span, file: SourceFile): void;
}

interface Conditional {
  readonly span: Span;
  readonly directive: string;
  /** `waiting` skips text until a branch is taken; `finished` skips all further branches. */
  state: "taking" | "waiting" | "finished";
  hasElse: boolean;
}

interface OpenFile {
  readonly file: SourceFile;
  readonly lexemes: readonly Lexeme[];
  readonly conditionals: Conditional[];
  position: number;
}

/** What models can see of SPIN's preprocessor, `gcc -std=gnu99 -E` on Linux. The same on every platform here. */
const PREDEFINED = ["linux", "unix", "__linux__", "__unix__", "__STDC__", "__STDC_VERSION__=199901L"];

/** The path of the text that `-D` and the predefined macros come from. */
export const COMMAND_LINE = "-D";

/** Starts an entry of `defines` that removes a macro. */
export const UNDEFINE = "-U";

/** Of an entry of `defines`. */
export const macroNameOf = (define: string): string => define.trim().split(/[=(\s]/)[0];

const IGNORED_DIRECTIVES = ["warning", "line", "ident"];
const DIRECTIVES = ["define", "undef", "include", "if", "ifdef", "ifndef", "elif", "else", "endif", "error", "pragma"];

/** Macros last from one `read` to the next. */
export class Preprocessor {
  readonly warnings: Diagnostic[] = [];
  /** Where each name was last given a `#define`, even if an `#undef` followed. */
  readonly definedInText = new Map<string, Span>();
  readonly tick: Tick;
  private readonly macros: Macros;
  private readonly realPath: (path: string) => string;
  private readonly openFiles: OpenFile[] = [];
  private readonly given: GivenMacros;
  private readonly includedOnce = new Set<string>();
  private readonly characterQuota = new Quota("characters");
  private readonly tokenQuota: Quota;
  private readonly includeQuota = new Quota("includes");

  constructor(
    private readonly options: PreprocessorOptions,
    private readonly observer?: PreprocessorObserver,
  ) {
    this.tick = ticker(options.checkpoint);
    this.tokenQuota = new Quota("tokens", this.tick);
    this.macros = new Macros(this.tick, observer);
    this.realPath = options.realPath ?? normalize;
    this.given = new GivenMacros(options.fixedMacros);
    for (const define of PREDEFINED) this.predefine(define);
    for (const define of options.defines ?? []) {
      const lexemes = this.predefine(define);
      if (define.startsWith(UNDEFINE)) this.given.withdraw(lexemes[0]);
      else this.given.give(lexemes);
    }
  }

  private predefine(define: string): Lexeme[] {
    const removes = define.startsWith(UNDEFINE);
    const definition = define.includes("=") ? define.replace("=", " ") : `${define} 1`;
    const file = sourceFile(COMMAND_LINE, removes ? define.slice(UNDEFINE.length) : definition);
    const span = { file, start: 0, end: Math.min(define.length, file.text.length) };
    const lexemes = this.lex(file);
    if (removes) this.macros.undefine(macroName(lexemes, span));
    else this.macros.define(lexemes, span);
    return lexemes;
  }

  /** Call it once all is read. `others` have read further texts with the same options. */
  unreadMacros(others: readonly Preprocessor[]): Diagnostic[] {
    const { expectedMacros = [] } = this.options;
    if (expectedMacros.length === 0) return [];
    return this.given.unread(expectedMacros, new Set([this, ...others].flatMap(({ macros }) => [...macros.namesRead])));
  }

  read(file: SourceFile): Lexeme[] {
    this.open(file);
    return this.macros.expandStream(() => this.nextLexeme());
  }

  private lex(file: SourceFile): Lexeme[] {
    this.characterQuota.spend(file.text.length, { file, start: 0, end: 0 });
    return lex(file, this.tokenQuota, this.warnings);
  }

  private open(file: SourceFile): void {
    this.openFiles.push({ file, lexemes: this.lex(file), conditionals: [], position: 0 });
  }

  /** The next lexeme of ordinary text, after obeying the directives before it. */
  private nextLexeme(): Lexeme | undefined {
    while (this.openFiles.length > 0) {
      this.tick();
      const current = this.openFiles[this.openFiles.length - 1];
      const { lexemes, conditionals } = current;
      if (current.position === lexemes.length) {
        const unclosed = conditionals.at(-1);
        if (unclosed) refuse("unclosed-conditional", unclosed.span, `this \`#${unclosed.directive}\` has no \`#endif\``);
        this.openFiles.pop();
        continue;
      }
      const lexeme = lexemes[current.position++];
      if (lexeme.opensLine && lexeme.text === "#") {
        const start = current.position;
        while (current.position < lexemes.length && !lexemes[current.position].opensLine) current.position++;
        const [name, ...rest] = lexemes.slice(start, current.position);
        if (name) this.obey(name, rest, joinSpans(lexeme.span, name.span), current);
      } else if (isTaking(conditionals)) {
        return lexeme;
      }
    }
    return undefined;
  }

  private obey(name: Lexeme, rest: readonly Lexeme[], span: Span, { file, conditionals }: OpenFile): void {
    const directive = name.text;
    if (/^if(n?def)?$/.test(directive)) {
      const state = isTaking(conditionals) ? this.decide(directive, rest, span) : "finished";
      conditionals.push({ span, directive, state, hasElse: false });
    } else if (/^(elif(n?def)?|else|endif)$/.test(directive)) {
      this.endBranch(directive, rest, span, conditionals);
    } else if (!isTaking(conditionals)) {
      return;
    } else if (directive === "define") {
      this.macros.define(rest, span);
      this.definedInText.set(rest[0].text, rest[0].span);
      this.warnings.push(...this.given.replace(rest[0], rest));
    } else if (directive === "undef") {
      this.macros.undefine(macroName(rest, span));
      this.given.replace(rest[0]);
    } else if (directive === "include") {
      this.include(rest, span);
    } else if (directive === "error") {
      refuse("error-directive", span, `#error ${spell(rest)}`.trimEnd());
    } else if (directive === "pragma") {
      if (rest[0]?.text === "once") this.includedOnce.add(this.realPath(file.path));
    } else if (name.kind !== "number" && !IGNORED_DIRECTIVES.includes(directive)) {
      const hint = didYouMean(directive, DIRECTIVES) ?? "comments are written `/* ... */` or `// ...`";
      refuse("bad-directive", span, `\`#${directive}\` is not a preprocessor directive`, hint);
    }
  }

  private endBranch(directive: string, rest: readonly Lexeme[], span: Span, conditionals: Conditional[]): void {
    const conditional = conditionals.at(-1) ?? refuse("bad-directive", span, `this \`#${directive}\` has no \`#if\``);
    if (directive === "endif") {
      conditionals.pop();
      return;
    }
    if (conditional.hasElse) refuse("bad-directive", span, `this \`#${directive}\` comes after the \`#else\``);
    conditional.hasElse = directive === "else";
    conditional.state = conditional.state === "waiting" ? this.decide(directive, rest, span) : "finished";
  }

  private decide(directive: string, rest: readonly Lexeme[], span: Span): Conditional["state"] {
    if (directive === "else") return "taking";
    const holds = directive.endsWith("def")
      ? this.macros.isDefined(macroName(rest, span)) !== directive.endsWith("ndef")
      : conditionHolds(rest, this.macros, span);
    return holds ? "taking" : "waiting";
  }

  private mayInclude(path: string): boolean {
    const holds = (folder: string): boolean => {
      const route = relative(this.realPath(folder), this.realPath(path));
      return !route.startsWith("../") && !isAbsolute(route);
    };
    return this.options.includableFolders?.some(holds) ?? true;
  }

  private include(rest: readonly Lexeme[], directive: Span): void {
    const span = joinSpans(directive, rest.at(-1)?.span ?? directive);
    const [, quoted, bracketed] =
      /^"(.+?)"|^<(.+?)>/.exec(spell(rest[0]?.kind === "name" ? this.macros.expandLine(rest) : rest)) ?? [];
    const name = quoted ?? bracketed;
    if (name === undefined) {
      refuseAnyInvalid(rest);
      refuse("bad-directive", span, "`#include` needs a file name in double quotes");
    }
    checkLimit("includeDepth", this.openFiles.length, span);
    this.includeQuota.spend(1, span);
    this.options.checkpoint?.();
    const { includePaths = [], readFile } = this.options;
    const beside = dirname(span.file.path);
    const folders = quoted ? [beside, ...includePaths] : [...includePaths, beside];
    const paths = isAbsolute(name) ? [name] : folders.map((folder) => pathIn(folder, name, this.realPath));
    const allowed = paths.filter((path) => this.mayInclude(path));
    for (const path of allowed) {
      if (this.includedOnce.size > 0 && this.includedOnce.has(this.realPath(path))) return;
      const text = readFile?.(path);
      if (text === undefined) continue;
      const file = sourceFile(path, text);
      this.observer?.included(span, file);
      this.open(file);
      return;
    }
    if (allowed.length < paths.length)
      refuse(
        "foreign-include",
        span,
        "with `--properties`, a model may only include files in its own folder or one given with `-I`",
      );
    const hint = `looked in ${folders.map((folder) => `\`${folder}\``).join(", ")}; \`-I\` adds a folder`;
    refuse("missing-include", span, `cannot find the included file \`${name}\``, isAbsolute(name) ? undefined : hint);
  }
}

function isTaking(conditionals: readonly Conditional[]): boolean {
  return conditionals.length === 0 || conditionals[conditionals.length - 1].state === "taking";
}
