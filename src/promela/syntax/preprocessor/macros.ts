// Macro definition and expansion, by the rules of C99 with GNU's variadic extensions and C23's `__VA_OPT__`.
import type { Tick } from "../../../text/checkpoint.js";
import { refuse } from "../../../text/diagnostic.js";
import { joinSpans, positionOf, type Span } from "../../../text/source.js";
import { checkLimit, Quota } from "../limits.js";
import { type Lexeme, lex, refuseAnyInvalid, spell } from "./lexer.js";

/** Told of each definition and use of a macro, for tools that lead from a use to its definition. */
export interface MacroObserver {
  /** `parameters` is what stands between the parentheses, and `whole` runs from the name to the end of the body. */
  defined(name: Lexeme, parameters: readonly Lexeme[], whole: Span): void;
  /** `use` was expanded, tested or undefined while `definition` named the macro. */
  used(use: Lexeme, definition: Lexeme): void;
}

interface Macro {
  readonly name: Lexeme;
  /** Maps each name to its index. Absent for an object-like macro. */
  readonly parameters: ReadonlyMap<string, number> | undefined;
  readonly variadic: boolean;
  readonly body: readonly Lexeme[];
  expanding: boolean;
}

interface Call {
  readonly args: readonly (readonly Lexeme[])[];
  /** Each argument is expanded at most once, when it is first needed. */
  readonly expandedArgs: (readonly Lexeme[])[];
  readonly span: Span;
}

type Read = () => Lexeme | undefined;

const OPTIONAL = "__VA_OPT__";

export class Macros {
  /** The names that were expanded or tested. */
  readonly namesRead = new Set<string>();
  private readonly macros = new Map<string, Macro>();
  private counter = 0;
  private readonly computed = new Map<string, (span: Span) => string>([
    ["__LINE__", (span) => String(positionOf(span).line)],
    ["__FILE__", (span) => JSON.stringify(span.file.path)],
    ["__COUNTER__", () => String(this.counter++)],
  ]);
  private readonly tokenQuota = new Quota("macroTokens");
  private readonly characterQuota = new Quota("macroCharacters");

  constructor(
    readonly tick: Tick,
    private readonly observer?: MacroObserver,
  ) {}

  /** `definition` is what follows `#define`. */
  define(definition: readonly Lexeme[], directive: Span): void {
    const name = macroName(definition, directive);
    const functionLike = definition[1]?.text === "(" && !definition[1].followsSpace;
    const bodyStart = functionLike ? definition.findIndex(({ text }) => text === ")") + 1 : 1;
    if (bodyStart === 0) refuse("bad-macro", definition[1].span, `the parameter list of \`${name.text}\` is never closed`);
    const header = definition.slice(2, bodyStart - 1);
    const body = definition.slice(bodyStart);
    refuseLoosePaste(body);
    const parameters = functionLike ? parametersIn(header) : undefined;
    const variadic = functionLike && header.at(-1)?.text === "...";
    for (const [index, { text }] of body.entries()) if (variadic && text === OPTIONAL) optionalPart(body, index);
    this.macros.set(name.text, { name, parameters, variadic, body, expanding: false });
    this.observer?.defined(name, functionLike ? header : [], joinSpans(name.span, definition[definition.length - 1].span));
  }

  undefine(name: Lexeme): void {
    if (this.find(name)) this.macros.delete(name.text);
    this.computed.delete(name.text);
  }

  private find(name: Lexeme): Macro | undefined {
    const macro = this.macros.get(name.text);
    if (macro) this.observer?.used(name, macro.name);
    return macro;
  }

  isDefined(name: Lexeme): boolean {
    this.namesRead.add(name.text);
    return this.find(name) !== undefined || this.computed.has(name.text);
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
      this.tick();
      for (let top = pending.pop(); top; top = pending.pop()) {
        if ("body" in top) top.expanding = false;
        else return top.kind === "name" && this.macros.get(top.text)?.expanding ? { ...top, noExpand: true } : top;
      }
      return read();
    };
    for (let lexeme = next(); lexeme; lexeme = next()) {
      if (lexeme.kind !== "name" || lexeme.noExpand || (inDirective && awaitsDefinedName(output))) {
        output.push(lexeme);
        continue;
      }
      const macro = this.macros.get(lexeme.text);
      if (!macro) {
        const computed = this.computed.get(lexeme.text)?.(lexeme.span);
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
      this.namesRead.add(lexeme.text);
      this.observer?.used(lexeme, macro.name);
      const call = macro.parameters
        ? readCall(lexeme, macro.parameters.size, macro.variadic, next)
        : { args: [], expandedArgs: [], span: lexeme.span };
      checkLimit("nesting", depth, call.span);
      const argumentTokens = call.args.reduce((total, { length }) => total + length, 0);
      this.tokenQuota.spend(1 + argumentTokens, call.span);
      const replacement = this.substitute(macro, macro.body, call, depth);
      checkLimit("expandedTokens", output.length + pending.length + replacement.length, call.span);
      macro.expanding = true;
      pending.push(macro);
      for (let index = replacement.length - 1; index >= 0; index--) {
        const { text, span, followsSpace } = replacement[index];
        this.characterQuota.spend(text.length, span);
        pending.push(placed(replacement[index], span, lexeme.line, index === 0 ? lexeme.followsSpace : followsSpace));
      }
    }
    return output;
  }

  private expandedArgument({ args, expandedArgs }: Call, parameter: number, depth: number): readonly Lexeme[] {
    expandedArgs[parameter] ??= this.expand(reader(args[parameter]), depth + 1, false);
    return expandedArgs[parameter];
  }

  /** `body` is the macro's, or that of a `__VA_OPT__` in it. */
  private substitute(macro: Macro, body: readonly Lexeme[], call: Call, depth: number): Lexeme[] {
    const { parameters, variadic } = macro;
    const { args, span } = call;
    const isReplaced = (text: string): boolean => parameters?.has(text) || (variadic && text === OPTIONAL);
    const result: Lexeme[] = [];
    let leftIsEmpty = false;
    for (let index = 0; index < body.length; index++) {
      this.tick();
      const pastes = body[index].text === "##";
      if (pastes) index++;
      const part = placed(body[index], span, 0, body[index].followsSpace);
      const quotes = part.text === "#" && isReplaced(body[index + 1]?.text);
      if (quotes) index++;
      const { text } = body[index];
      const parameter = parameters?.get(text);
      let piece: readonly Lexeme[] = [part];
      if (parameter !== undefined) {
        const isLiteral = quotes || pastes || body[index + 1]?.text === "##";
        piece = isLiteral ? args[parameter] : this.expandedArgument(call, parameter, depth);
      } else if (isReplaced(text)) {
        const optional = optionalPart(body, index);
        index += optional.length + 2;
        this.tokenQuota.spend(optional.length, span);
        piece =
          this.expandedArgument(call, args.length - 1, depth).length > 0 ? this.substitute(macro, optional, call, depth) : [];
      }
      if (quotes) piece = this.relex(stringify(piece), part);
      this.tokenQuota.spend(Math.max(piece.length, 1), span);

      let head = piece.slice(0, 1);
      if (pastes && variadic && parameter === args.length - 1 && body[index - 2].text === ",") {
        // GNU's `, ## __VA_ARGS__` drops the comma when there are no further arguments.
        if (piece.length === 0) result.pop();
      } else if (pastes && !leftIsEmpty && piece.length > 0) {
        const [left] = result.splice(-1);
        head = this.relex(left.text + piece[0].text, { ...left, span });
      } else if (isReplaced(text) && piece.length > 0) {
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
    this.characterQuota.spend(text.length, place.span);
    if (/^\/[/*]/.test(text)) refuse("bad-macro", place.span, "`##` cannot make a comment");
    const { span, written, line, followsSpace } = place;
    const writtenAt = ({ kind }: Lexeme): Span => (kind === "invalid" ? written : span);
    return lex({ path: "", text }).map((lexeme) => placed({ ...lexeme, written: writtenAt(lexeme) }, span, line, followsSpace));
  }
}

/** The name that `#define`, `#undef` or `#ifdef` is about. */
export function macroName([name]: readonly Lexeme[], directive: Span): Lexeme {
  if (name?.kind === "name") return name;
  if (name) refuseAnyInvalid([name]);
  refuse("bad-directive", name?.span ?? directive, "a macro name is needed here");
}

function refuseLoosePaste(body: readonly Lexeme[]): void {
  const edge = [body[0], body.at(-1)].find((lexeme) => lexeme?.text === "##");
  if (edge) refuse("bad-macro", edge.span, "`##` needs something to join on both sides");
}

/** What stands in the parentheses after the `__VA_OPT__` at `start`. */
function optionalPart(body: readonly Lexeme[], start: number): Lexeme[] {
  let depth = 0;
  for (let index = start + 1; index < body.length && body[start + 1].text === "("; index++) {
    const { text, span } = body[index];
    if (text === OPTIONAL) refuse("bad-macro", span, `\`${OPTIONAL}\` cannot stand within another`);
    if (text === "(") depth++;
    if (text !== ")" || --depth > 0) continue;
    const optional = body.slice(start + 2, index);
    refuseLoosePaste(optional);
    return optional;
  }
  refuse("bad-macro", body[start].span, `\`${OPTIONAL}\` needs its text in parentheses`);
}

function parametersIn(header: readonly Lexeme[]): Map<string, number> {
  if (header.length === 0) return new Map();
  checkLimit("phraseLength", header.length, header[0]);
  const list = header.map(({ text }) => text).join(" ");
  if (!/^(?:(?:[A-Za-z_]\w* , )*(?:[A-Za-z_]\w*(?: \.\.\.)?|\.\.\.))?$/.test(list)) {
    refuseAnyInvalid(header);
    const hint = "if the `(` begins the macro's value, put a space before it";
    refuse("bad-macro", header[0].span, "a macro's parameters must be names, separated by commas", hint);
  }
  const names = list.split(" , ").map((parameter) => (parameter === "..." ? "__VA_ARGS__" : parameter.split(" ")[0]));
  const parameters = new Map(names.map((name, index) => [name, index]));
  const repeated = names.findIndex((name, index) => parameters.get(name) !== index);
  if (repeated >= 0) refuse("bad-macro", header[2 * repeated].span, `this macro has two parameters named \`${names[repeated]}\``);
  return parameters;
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
        refuseAnyInvalid(args.flat());
        const expected = variadic ? `at least ${countArguments(parameterCount - 1)}` : countArguments(parameterCount);
        refuse("macro-arguments", span, `the macro \`${name.text}\` takes ${expected}, but is given ${args.length}`);
      }
      return { args, expandedArgs: [], span };
    }
    if (lexeme.text === "(") depth++;
    else if (lexeme.text === ")") depth--;
    if (lexeme.text === "," && depth === 0 && !(variadic && args.length === parameterCount)) args.push([]);
    else args[args.length - 1].push(lexeme);
  }
  refuseAnyInvalid(args.flat());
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

function placed({ kind, text, written, noExpand }: Lexeme, span: Span, line: number, followsSpace: boolean): Lexeme {
  return { kind, text, span, written, line, followsSpace, opensLine: false, noExpand };
}

function reader(lexemes: readonly Lexeme[]): Read {
  let index = 0;
  return () => lexemes[index++];
}
