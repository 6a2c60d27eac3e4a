// Macro definition and expansion, by the rules of C99 with GNU's variadic extensions.
import { refuse } from "../diagnostic.js";
import { Budget, checkLimit } from "../limits.js";
import { joinSpans, positionOf, type Span } from "../source.js";
import { type Lexeme, lex, spell } from "./lexer.js";

/** Told what becomes of macros, for tools that lead from a use to its definition. */
export interface MacroObserver {
  /** `parameters` is what stands between the parentheses, and `whole` runs from the name to the end of the body. */
  defined(name: Lexeme, parameters: readonly Lexeme[], whole: Span): void;
  /** `use` was expanded, tested or undefined while `definition` named the macro. */
  used(use: Lexeme, definition: Lexeme): void;
}

interface Macro {
  readonly name: Lexeme;
  /** Absent for an object-like macro. */
  readonly parameters: readonly string[] | undefined;
  readonly variadic: boolean;
  readonly body: readonly Lexeme[];
  expanding: boolean;
}

interface Call {
  readonly args: readonly (readonly Lexeme[])[];
  readonly span: Span;
}

type Read = () => Lexeme | undefined;

const COMPUTED_MACROS: ReadonlyMap<string, (span: Span) => string> = new Map([
  ["__LINE__", (span: Span) => String(positionOf(span).line)],
  ["__FILE__", (span: Span) => JSON.stringify(span.file.path)],
]);

export class Macros {
  private readonly macros = new Map<string, Macro>();
  private readonly tokenBudget = new Budget("macroTokens");
  private readonly characterBudget = new Budget("macroCharacters");

  constructor(private readonly observer?: MacroObserver) {}

  /** `definition` is what follows `#define`. */
  define(definition: readonly Lexeme[], directive: Span): void {
    const name = macroName(definition, directive);
    const functionLike = definition[1]?.text === "(" && !definition[1].followsSpace;
    const bodyStart = functionLike ? definition.findIndex(({ text }) => text === ")") + 1 : 1;
    if (bodyStart === 0) refuse("bad-macro", definition[1].span, `the parameter list of \`${name.text}\` is never closed`);
    const header = definition.slice(2, bodyStart - 1);
    const body = definition.slice(bodyStart);
    for (const edge of [body[0], body.at(-1)]) {
      if (edge?.text === "##") refuse("bad-macro", edge.span, "`##` needs something to join on both sides");
    }
    const parameters = functionLike ? parameterNames(header) : undefined;
    const variadic = functionLike && header.at(-1)?.text === "...";
    this.macros.set(name.text, { name, parameters, variadic, body, expanding: false });
    this.observer?.defined(name, functionLike ? header : [], joinSpans(name.span, definition[definition.length - 1].span));
  }

  undefine(name: Lexeme): void {
    if (this.isDefined(name)) this.macros.delete(name.text);
  }

  isDefined(name: Lexeme): boolean {
    const macro = this.macros.get(name.text);
    if (macro) this.observer?.used(name, macro.name);
    return macro !== undefined || COMPUTED_MACROS.has(name.text);
  }

  /** Expands everything that `read` gives. `read` may define macros as it goes. */
  expandStream(read: Read): Lexeme[] {
    return this.expand(read, 0, false);
  }

  /** Expands the rest of a directive's line, leaving alone the name after `defined`. */
  expandLine(lexemes: readonly Lexeme[]): Lexeme[] {
    return this.expand(reader(lexemes), 0, true);
  }

  private expand(read: Read, depth: number, inDirective: boolean): Lexeme[] {
    const output: Lexeme[] = [];
    // Text still to be rescanned, last first. A macro on this stack marks the end of its expansion.
    const pending: (Lexeme | Macro)[] = [];
    const next = (): Lexeme | undefined => {
      for (let top = pending.pop(); top; top = pending.pop()) {
        if ("body" in top) top.expanding = false;
        else return top.kind === "name" && this.macros.get(top.text)?.expanding ? { ...top, frozen: true } : top;
      }
      return read();
    };
    for (let lexeme = next(); lexeme; lexeme = next()) {
      if (lexeme.kind !== "name" || lexeme.frozen || (inDirective && awaitsDefinedName(output))) {
        output.push(lexeme);
        continue;
      }
      const macro = this.macros.get(lexeme.text);
      if (!macro) {
        const computed = COMPUTED_MACROS.get(lexeme.text)?.(lexeme.span);
        output.push(computed ? this.relex(computed, lexeme)[0] : lexeme);
        continue;
      }
      if (macro.parameters) {
        const following = next();
        if (following?.text !== "(") {
          if (following) pending.push(following);
          output.push(lexeme);
          continue;
        }
      }
      this.observer?.used(lexeme, macro.name);
      const call = macro.parameters
        ? readCall(lexeme, macro.parameters.length, macro.variadic, next)
        : { args: [], span: lexeme.span };
      checkLimit("nesting", depth, call.span);
      const replacement = this.substitute(macro, call, depth);
      macro.expanding = true;
      pending.push(macro);
      for (let index = replacement.length - 1; index >= 0; index--) {
        const { text, span, followsSpace } = replacement[index];
        this.characterBudget.spend(text.length, span);
        pending.push(placed(replacement[index], span, lexeme.line, index === 0 ? lexeme.followsSpace : followsSpace));
      }
    }
    return output;
  }

  private substitute({ parameters = [], variadic, body }: Macro, { args, span }: Call, depth: number): Lexeme[] {
    const expandedArgs: (readonly Lexeme[])[] = [];
    const result: Lexeme[] = [];
    let leftIsEmpty = false;
    this.tokenBudget.spend(
      args.reduce((total, { length }) => total + length, 1),
      span,
    );
    for (let index = 0; index < body.length; index++) {
      const pastes = body[index].text === "##";
      if (pastes) index++;
      const part = placed(body[index], span, 0, body[index].followsSpace);
      const parameter = parameters.indexOf(part.text);
      const quoted = part.text === "#" ? parameters.indexOf(body[index + 1]?.text) : -1;
      let piece: readonly Lexeme[] = [part];
      if (quoted >= 0) {
        piece = this.relex(stringify(args[quoted]), part);
        index++;
      } else if (parameter >= 0) {
        if (pastes || body[index + 1]?.text === "##") piece = args[parameter];
        else piece = expandedArgs[parameter] ??= this.expand(reader(args[parameter]), depth + 1, false);
      }
      this.tokenBudget.spend(Math.max(piece.length, 1), span);

      let head = piece.slice(0, 1);
      if (pastes && variadic && parameter === parameters.length - 1 && body[index - 2].text === ",") {
        // GNU's `, ## __VA_ARGS__` drops the comma when there are no further arguments.
        if (piece.length === 0) result.pop();
      } else if (pastes && !leftIsEmpty && piece.length > 0) {
        const [left] = result.splice(-1);
        head = this.relex(left.text + piece[0].text, { ...left, span });
      } else if (parameter >= 0 && piece.length > 0) {
        head = [placed(piece[0], piece[0].span, 0, part.followsSpace)];
      }
      result.push(...head);
      for (let rest = 1; rest < piece.length; rest++) result.push(piece[rest]);
      leftIsEmpty = piece.length === 0 && (leftIsEmpty || !pastes);
    }
    return result;
  }

  /** The lexemes of text made by the preprocessor itself, standing where `place` does. */
  private relex(text: string, place: Lexeme): Lexeme[] {
    this.characterBudget.spend(text.length, place.span);
    if (/^\/[/*]/.test(text)) refuse("bad-macro", place.span, "`##` cannot make a comment");
    const { span, line, followsSpace } = place;
    return lex({ path: "", text }).map((lexeme) => placed({ ...lexeme, written: span }, span, line, followsSpace));
  }
}

/** The name that `#define`, `#undef` or `#ifdef` is about. */
export function macroName([name]: readonly Lexeme[], directive: Span): Lexeme {
  if (name?.kind !== "name") refuse("bad-directive", name?.span ?? directive, "a macro name is needed here");
  return name;
}

function parameterNames(header: readonly Lexeme[]): string[] {
  const list = header.map(({ text }) => text).join(" ");
  if (!/^(?:(?:[A-Za-z_]\w* , )*(?:[A-Za-z_]\w*(?: \.\.\.)?|\.\.\.))?$/.test(list)) {
    const hint = "if the `(` begins the macro's value, put a space before it";
    refuse("bad-macro", header[0].span, "a macro's parameters must be names, separated by commas", hint);
  }
  return list === "" ? [] : list.split(" , ").map((parameter) => (parameter === "..." ? "__VA_ARGS__" : parameter.split(" ")[0]));
}

/** Reads a call's arguments, from just after its `(`. */
function readCall(name: Lexeme, parameterCount: number, variadic: boolean, next: Read): Call {
  const args: Lexeme[][] = [[]];
  let depth = 0;
  for (let lexeme = next(); lexeme; lexeme = next()) {
    if (lexeme.text === ")" && depth === 0) {
      const span = joinSpans(name.span, lexeme.span);
      if (parameterCount === 0 && args.length === 1 && args[0].length === 0) args.pop();
      if (variadic && args.length === parameterCount - 1) args.push([]);
      if (args.length !== parameterCount) {
        const expected = variadic ? `at least ${countArguments(parameterCount - 1)}` : countArguments(parameterCount);
        refuse("macro-arguments", span, `the macro \`${name.text}\` takes ${expected}, but is given ${args.length}`);
      }
      return { args, span };
    }
    if (lexeme.text === "(") depth++;
    else if (lexeme.text === ")") depth--;
    if (lexeme.text === "," && depth === 0 && !(variadic && args.length === parameterCount)) args.push([]);
    else args[args.length - 1].push(lexeme);
  }
  refuse("unclosed-bracket", name.span, `this call of the macro \`${name.text}\` has no closing \`)\``);
}

export function countArguments(count: number): string {
  return count === 1 ? "1 argument" : `${count} arguments`;
}

function awaitsDefinedName(output: readonly Lexeme[]): boolean {
  return output.at(output.at(-1)?.text === "(" ? -2 : -1)?.text === "defined";
}

function stringify(lexemes: readonly Lexeme[]): string {
  return `"${spell(lexemes).replace(/["\\]/g, "\\$&")}"`;
}

function placed({ kind, text, written, frozen }: Lexeme, span: Span, line: number, followsSpace: boolean): Lexeme {
  return { kind, text, span, written, line, followsSpace, opensLine: false, frozen };
}

function reader(lexemes: readonly Lexeme[]): Read {
  let index = 0;
  return () => lexemes[index++];
}
