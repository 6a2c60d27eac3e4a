// Removes inline definitions and replaces each call by `<inlineName> { body }`, pasting arguments as tokens.

import type { Tick } from "../../text/checkpoint.js";
import { refuse } from "../../text/diagnostic.js";
import { joinSpans, positionOf, type Span } from "../../text/source.js";
import { refuseUnclosed } from "./brackets.js";
import { checkLimit, Quota } from "./limits.js";
import { countArguments } from "./preprocessor/macros.js";
import { makeToken, type Token, words } from "./tokens.js";

export interface Inline {
  /** Covers the whole definition. */
  readonly span: Span;
  readonly name: Token;
  readonly parameters: readonly Token[];
  /** Includes its braces. */
  readonly body: readonly Token[];
}

/** A name and `(` after one of these is not a call, even if an inline has that name. */
const PRECEDES_OTHER_PARENTHESES = words("proctype D_proctype run ! !! ? ?? ,");

/** Separates the definitions from the rest of the text. */
export function takeInlines(tokens: readonly Token[]): { inlines: Map<string, Inline>; rest: Token[] } {
  const inlines = new Map<string, Inline>();
  const rest: Token[] = [];
  for (let index = 0; index < tokens.length; index++) {
    if (tokens[index].kind === "inline") index = readDefinition(tokens, index, inlines);
    else rest.push(tokens[index]);
  }
  return { inlines, rest };
}

export function pasteInlines(tokens: readonly Token[], inlines: ReadonlyMap<string, Inline>, tick: Tick): Token[] {
  const expander = new Expander(inlines, tick);
  expander.expand(tokens, undefined);
  return expander.output;
}

/** Returns the index of the definition's last token. */
function readDefinition(tokens: readonly Token[], start: number, inlines: Map<string, Inline>): number {
  const refuseHeader = (index: number): never =>
    refuse("syntax", (tokens[index] ?? tokens[start]).span, "an inline is written `inline name(a, b) { ... }`");
  const name = tokens[start + 1];
  if (name?.kind !== "name") refuseHeader(start + 1);
  if (tokens[start + 2]?.kind !== "(") refuseHeader(start + 2);
  const { args, close } = readArguments(tokens, start + 2);
  const parameters = args.map((parameter) => {
    if (parameter.length === 1 && parameter[0].kind === "name") return parameter[0];
    return refuse("syntax", parameter[0].span, "an inline's parameters are bare names, without types, separated by commas");
  });
  if (tokens[close + 1]?.kind !== "{") refuseHeader(close + 1);
  const end = findPartner(tokens, close + 1, "}", 1);
  const earlier = inlines.get(name.text);
  if (earlier) {
    const { file, line } = positionOf(earlier.name.span);
    refuse("duplicate-inline", name.span, `the inline \`${name.text}\` is already defined, at ${file}:${line}`);
  }
  const span = joinSpans(tokens[start].span, tokens[end].span);
  inlines.set(name.text, { span, name, parameters, body: tokens.slice(close + 1, end + 1) });
  return end;
}

function findPartner(tokens: readonly Token[], start: number, partner: string, direction: 1 | -1): number {
  let depth = 0;
  for (let index = start; index >= 0 && index < tokens.length; index += direction) {
    if (tokens[index].kind === tokens[start].kind) depth++;
    else if (tokens[index].kind === partner && --depth === 0) return index;
  }
  refuseUnclosed(tokens[start]);
}

function readArguments(tokens: readonly Token[], open: number): { args: Token[][]; close: number } {
  const close = findPartner(tokens, open, ")", 1);
  const args: Token[][] = close === open + 1 ? [] : [[]];
  let depth = 0;
  for (const token of tokens.slice(open + 1, close)) {
    if (token.kind === "(" || token.kind === "[") depth++;
    else if (token.kind === ")" || token.kind === "]") depth--;
    if (token.kind === "," && depth === 0) args.push([]);
    else args[args.length - 1].push(token);
  }
  if (args.some(({ length }) => length === 0)) {
    refuse("syntax", joinSpans(tokens[open].span, tokens[close].span), "this list has a comma too many");
  }
  return { args, close };
}

class Expander {
  readonly output: Token[] = [];
  private readonly callers: Inline[] = [];
  private readonly quota = new Quota("inlineTokens");

  constructor(
    private readonly inlines: ReadonlyMap<string, Inline>,
    private readonly tick: Tick,
  ) {}

  /** `target` is the `x` of `x = f()`, when `tokens` is the body of such an `f`. */
  expand(tokens: readonly Token[], target: readonly Token[] | undefined): void {
    for (let index = 0; index < tokens.length; index++) {
      this.tick();
      const token = tokens[index];
      const inline = token.kind === "name" && tokens[index + 1]?.kind === "(" ? this.inlines.get(token.text) : undefined;
      if (inline && !PRECEDES_OTHER_PARENTHESES.has(tokens[index - 1]?.kind)) {
        const { args, close } = readArguments(tokens, index + 1);
        this.call(inline, args, joinSpans(token.span, tokens[close].span));
        index = close;
      } else if (token.kind === "return") {
        this.assignResult(token, target);
      } else {
        this.output.push(token);
      }
    }
  }

  private call(inline: Inline, args: readonly (readonly Token[])[], callSpan: Span): void {
    const { name, parameters, body } = inline;
    const hint = "an inline is pasted in place; use a loop";
    if (this.callers.includes(inline)) refuse("recursive-inline", callSpan, `the inline \`${name.text}\` calls itself`, hint);
    if (args.length !== parameters.length) {
      const message = `the inline \`${name.text}\` takes ${countArguments(parameters.length)}, but is given ${args.length}`;
      refuse("inline-arguments", callSpan, message);
    }
    checkLimit("nesting", this.callers.length, callSpan);
    this.quota.spend(body.length, callSpan);
    // Of two parameters with one name, the first counts.
    const argsByName = new Map(parameters.map(({ text }, index) => [text, args[index]] as const).reverse());
    const pasted: Token[] = [];
    for (const token of body) {
      const argument = token.kind === "name" ? argsByName.get(token.text) : undefined;
      if (argument) this.paste(argument, token, pasted);
      else pasted.push(token);
    }
    const target = this.takeTarget();
    this.output.push(makeToken("inlineName", joinSpans(callSpan, target?.[0].span ?? callSpan), name.text, true));
    this.callers.push(inline);
    this.expand(pasted, target);
    this.callers.pop();
  }

  /** Removes a final `a[i].b =` from the output and returns its left side. */
  private takeTarget(): Token[] | undefined {
    const { output } = this;
    if (output.at(-1)?.kind !== "=") return undefined;
    let start = output.length - 1;
    do {
      start--;
      if (output[start]?.kind === "]") start = findPartner(output, start, "[", -1) - 1;
      if (output[start]?.kind !== "name") return undefined;
    } while (output[--start]?.kind === ".");
    return output.splice(start + 1).slice(0, -1);
  }

  private assignResult(keyword: Token, target: readonly Token[] | undefined): void {
    if (!target) {
      const message = "`return` works only in an inline whose result is assigned, as in `x = f()`";
      refuse("stray-return", keyword.span, message, "to leave early, `goto` a label at the end");
    }
    this.paste(target, keyword, this.output);
    this.output.push(makeToken("=", keyword.span));
  }

  private paste(tokens: readonly Token[], place: Token, destination: Token[]): void {
    this.quota.spend(tokens.length, place.span);
    this.tick(tokens.length);
    tokens.forEach(({ kind, text, origin }, index) => {
      destination.push({ kind, text, span: place.span, origin, startsLine: index === 0 && place.startsLine });
    });
  }
}
