// Checks that brackets, `if` and `do` pair up, which explains a mistake better than a failed match can.
import type { Tick } from "../../text/checkpoint.js";
import { refuse } from "../../text/diagnostic.js";
import { positionOf, type Span } from "../../text/source.js";
import { checkLimit } from "./limits.js";
import type { Token } from "./tokens.js";

export const CLOSER_OF: ReadonlyMap<string, string> = new Map(
  Object.entries({ "(": ")", "[": "]", "{": "}", if: "fi", do: "od" }),
);
export const OPENER_OF: ReadonlyMap<string, string> = new Map([...CLOSER_OF].map(([opener, closer]) => [closer, opener]));

interface Pair {
  readonly opener: Token;
  readonly closer: Token;
}

export function isChoice(kind: string | undefined): boolean {
  return kind === "if" || kind === "do";
}

export function checkBrackets(tokens: readonly Token[], tick?: Tick): void {
  const open: Token[] = [];
  const closed: Pair[] = [];
  for (let index = 0; index < tokens.length; index++) {
    tick?.();
    const token = tokens[index];
    const innermost = open[open.length - 1] as Token | undefined;
    if (CLOSER_OF.has(token.kind)) {
      if (isChoice(token.kind)) checkFirstOption(tokens, index);
      open.push(token);
      checkLimit("nesting", open.length, token.span);
    } else if (OPENER_OF.has(token.kind)) {
      if (!innermost || innermost.kind !== OPENER_OF.get(token.kind)) refuseCloser(token, open, closed);
      open.pop();
      closed.push({ opener: innermost, closer: token });
    } else if (token.kind === "::" && !isChoice(innermost?.kind)) {
      if (innermost && open.some(({ kind }) => isChoice(kind))) refuseUnclosed(innermost);
      refuse("syntax", token.span, "`::` starts an option, but this is not inside an `if` or a `do`");
    }
  }
  if (open.length > 0) refuseUnclosed(likelyUnclosed(open[open.length - 1], closed));
}

function checkFirstOption(tokens: readonly Token[], opener: number): void {
  const { kind, span } = tokens[opener];
  let next = opener + 1;
  while (tokens[next]?.kind === ";") next++;
  if (tokens[next]?.kind === "::") return;
  const hint = `write \`${kind} :: condition -> ... :: else -> ... ${CLOSER_OF.get(kind)}\``;
  refuse("syntax", span, `each option of this \`${kind}\` must start with \`::\``, hint);
}

export function refuseUnclosed({ kind, span }: Token, hint?: string): never {
  if (OPENER_OF.has(kind)) refuse("unopened-bracket", span, `this \`${kind}\` has no \`${OPENER_OF.get(kind)}\` to close`, hint);
  const message = isChoice(kind) ? `this \`${kind}\` has no \`${CLOSER_OF.get(kind)}\`` : `this \`${kind}\` is never closed`;
  refuse("unclosed-bracket", span, message, hint);
}

function refuseCloser(closer: Token, open: readonly Token[], closed: readonly Pair[]): never {
  const innermost = open.at(-1);
  if (innermost && open.some(({ kind }) => kind === OPENER_OF.get(closer.kind)))
    refuseUnclosed(likelyUnclosed(innermost, closed));
  if (innermost && innermost.kind !== "{" && isChoice(innermost.kind) === isChoice(OPENER_OF.get(closer.kind))) {
    refuseUnclosed(innermost, `line ${positionOf(closer.span).line} closes it with \`${closer.kind}\``);
  }
  refuseUnclosed(closer);
}

/** If an inner bracket lacks its closer, it pairs with the outer one's. The closer is then indented less than its opener. */
function likelyUnclosed(outer: Token, closed: readonly Pair[]): Token {
  const inner = closed.find(
    ({ opener, closer }) =>
      opener.kind === outer.kind &&
      opener.span.file === outer.span.file &&
      opener.span.start > outer.span.start &&
      closer.startsLine &&
      indentation(closer.span) < indentation(opener.span),
  );
  return inner?.opener ?? outer;
}

function indentation(span: Span): number {
  const lineStart = span.start - positionOf(span).column + 1;
  return span.file.text.slice(lineStart, span.start + 1).search(/\S/);
}
