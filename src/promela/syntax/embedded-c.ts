// Takes embedded C out of a model, for a simulation. As in SPIN's, `c_code` does nothing and `c_expr` is true.
import { type Diagnostic, refuse } from "../../text/diagnostic.js";
import { joinSpans } from "../../text/source.js";
import { EMBEDDED_C, makeToken, STARTS_STATEMENT, type Token } from "./tokens.js";

const STAND_INS: Readonly<Record<string, string>> = { c_code: "skip", c_expr: "true" };

/** The index after the brackets that open at `start`, or `start` if none do. */
function pastBrackets(tokens: readonly Token[], start: number, opener: string, closer: string): number {
  if (tokens[start]?.kind !== opener) return start;
  for (let index = start, depth = 0; index < tokens.length; index++) {
    depth += Number(tokens[index].kind === opener) - Number(tokens[index].kind === closer);
    if (depth === 0) return index + 1;
  }
  refuse("syntax", tokens[start].span, `this \`${opener}\` has no \`${closer}\``);
}

/** The index after the fragment whose keyword is at `start`. */
function pastFragment(tokens: readonly Token[], start: number): number {
  let index = start + 1;
  while (tokens[index]?.kind === "string") index++;
  return index > start + 1 ? index : pastBrackets(tokens, pastBrackets(tokens, index, "[", "]"), "{", "}");
}

/** Adds one warning if there is any embedded C. */
export function withoutEmbeddedC(tokens: readonly Token[], warnings: Diagnostic[]): Token[] {
  const kept: Token[] = [];
  let first: Token | undefined;
  for (let index = 0, depth = 0; index < tokens.length; ) {
    const token = tokens[index];
    const end = token.kind === "invalid" && EMBEDDED_C.has(token.text) ? pastFragment(tokens, index) : index + 1;
    if (end === index + 1) {
      depth += Number(token.kind === "{") - Number(token.kind === "}");
      kept.push(token);
    } else {
      first ??= token;
      const standIn = depth > 0 || token.text === "c_expr" ? STAND_INS[token.text] : undefined;
      if (standIn) kept.push(makeToken("number", joinSpans(token.span, tokens[end - 1].span), standIn, token.startsLine));
      // A closing brace separates statements, even on one line.
      if (standIn === "skip" && tokens[end]) kept.push(...separatorBefore(tokens[end]));
    }
    index = end;
  }
  if (first) {
    const message = "a simulation does not run embedded C: every `c_code` does nothing, and every `c_expr` is true";
    warnings.push({ code: "embedded-c", span: first.span, message });
  }
  return kept;
}

function separatorBefore({ kind, text, span }: Token): Token[] {
  return STARTS_STATEMENT.has(kind) || EMBEDDED_C.has(text) ? [makeToken(";", span)] : [];
}
