// Promela's tokens, made from the preprocessor's output.

import { refuseCharacter } from "../../parsing/characters.js";
import { type Token, words } from "../../parsing/nodes.js";
import type { Tick } from "../../text/checkpoint.js";
import { refuse } from "../../text/diagnostic.js";
import { joinSpans, type Span } from "../../text/source.js";
import type { Lexeme } from "./preprocessor/lexer.js";

export { type Token, words };

export const EMBEDDED_C = words("c_code c_decl c_expr c_state c_track");
const NAMED_CONSTANTS: ReadonlyMap<string, number> = new Map(Object.entries({ false: 0, true: 1, skip: 1 }));
const ESCAPES: Readonly<Record<string, string>> = { n: "\n", r: "\r", t: "\t", f: "\f" };

const OPERAND_KEYWORDS = "len empty nempty full nfull enabled pc_value get_priority run timeout np_";
const TYPE_KEYWORDS = "bit bool byte pid short int unsigned chan mtype";
const STATEMENT_KEYWORDS = `${TYPE_KEYWORDS} hidden local show if do for select atomic d_step else break goto
  assert printf printm set_priority xr xs`;
const UNIT_KEYWORDS = "active proctype D_proctype init never trace notrace ltl typedef";

export const KEYWORDS = words(`${OPERAND_KEYWORDS} ${STATEMENT_KEYWORDS} ${UNIT_KEYWORDS}
  fi od of unless eval priority provided inline return`);
export const TYPES = words(TYPE_KEYWORDS);
export const STARTS_UNIT = words(UNIT_KEYWORDS);
export const STARTS_OPERAND = words(`${OPERAND_KEYWORDS} name number ( ! !! - ~`);
export const STARTS_STATEMENT = words(`${[...STARTS_OPERAND].join(" ")} ${STATEMENT_KEYWORDS} { inlineName`);
export const ENDS_OPERAND = words("name number ) ] timeout np_");

export function makeToken(kind: string, span: Span, text = kind, startsLine = false): Token {
  return { kind, text, span, origin: span, startsLine };
}

export function withKind({ text, span, origin, startsLine }: Token, kind: string): Token {
  return { kind, text, span, origin, startsLine };
}

/** With `asWritten`, the origin of every token from a macro is in the definition. */
export function toTokens(lexemes: readonly Lexeme[], tick: Tick, asWritten = false): Token[] {
  const tokens: Token[] = [];
  let previous: Lexeme | undefined;
  for (const lexeme of lexemes) {
    tick();
    const { text, span } = lexeme;
    const touching = lexeme.followsSpace ? undefined : tokens[tokens.length - 1]?.kind;
    if (touching === "*" && text === "/") {
      // SPIN ignores a stray `*/`, which is what nested comments leave.
      if (tokens.pop()?.startsLine) {
        previous = undefined;
        continue;
      }
    } else if (touching === text && (text === "!" || text === "?")) {
      // SPIN reads the preprocessor's output as text, so these fuse even across a macro's edge.
      const [first] = tokens.splice(-1);
      tokens.push(makeToken(text + text, joinSpans(first.span, span), text + text, first.startsLine));
    } else {
      const startsLine = lexeme.line !== previous?.line || span.file !== previous.span.file;
      const kind = kindOf(lexeme);
      // In `x==1U y`, a formula, C sees a number with a suffix.
      const split = lexeme.kind === "number" && /^\d+[UVW]$/.test(text);
      if (split) tokens.push(makeToken("number", span, text.slice(0, -1), startsLine), makeToken("name", span, text.slice(-1)));
      else tokens.push({ kind, text, span, origin: asWritten || kind === "invalid" ? lexeme.written : span, startsLine });
    }
    previous = lexeme;
  }
  return tokens;
}

function kindOf({ kind, text }: Lexeme): string {
  switch (kind) {
    case "name":
      if (KEYWORDS.has(text)) return text;
      if (NAMED_CONSTANTS.has(text)) return "number";
      return EMBEDDED_C.has(text) ? "invalid" : "name";
    case "number":
      return /^\d+$/.test(text) ? "number" : "invalid";
    case "character":
      return /^'\\?[ -~\t]'$/.test(text) ? "number" : "invalid";
    case "symbol":
      return text;
    case "string":
    case "invalid":
      return kind;
  }
}

export function numberValue(text: string): number {
  if (text.startsWith("'")) return stringValue(text).charCodeAt(0);
  // 10^32 is a multiple of 2^32, so earlier digits do not affect the wrapped value.
  return NAMED_CONSTANTS.get(text) ?? (text.length < 10 ? Number(text) : Number(BigInt.asIntN(32, BigInt(text.slice(-32)))));
}

export function stringValue(quoted: string): string {
  return quoted.slice(1, -1).replace(/\\(.)/g, (_escape, letter: string) => ESCAPES[letter] ?? letter);
}

export function refuseInvalidToken({ text, origin }: Token): never {
  if (EMBEDDED_C.has(text)) {
    const message = `\`${text}\` is embedded C, which tspin does not run`;
    refuse("embedded-c", origin, message, "write this part in Promela, or use SPIN");
  }
  if (/^\d/.test(text)) {
    const hint = Number.isSafeInteger(Number(text)) ? `write \`${Number(text)}\`` : "a name cannot start with a digit";
    refuse("bad-number", origin, `\`${text}\` is not a number: Promela has only decimal whole numbers`, hint);
  }
  refuseCharacter(text, origin);
}
