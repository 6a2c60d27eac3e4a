// Colours for Promela, a line at a time, for the viewer and the editor alike. Unlike the lexer it keeps comments and never fails.
import { CTL_PREFIXES, FORMULA_KEYWORDS, KEYWORD_IN_PLACE } from "../promela/syntax/ctl-words.js";
import { KEYWORDS, TYPES } from "../promela/syntax/tokens.js";

export type Colour = "comment" | "keyword" | "typeName" | "string" | "number" | "meta";

export interface Scanner {
  inComment: boolean;
}

/** These are only keywords in their place, or constants. */
export const ALSO_KEYWORDS = new Set([...FORMULA_KEYWORDS, ...CTL_PREFIXES, "skip", "true", "false", "in"]);
const TOKEN = /\/\/.*|"(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.)'|#\s*[a-z]+|\w+|\s+|./uy;
const IN_PLACE = new RegExp(KEYWORD_IN_PLACE, "y");

function colourOf(token: string): Colour | undefined {
  if (token.startsWith("//")) return "comment";
  if (/^["']./.test(token)) return "string";
  if (/^#./.test(token)) return "meta";
  if (/^\d/.test(token)) return "number";
  if (TYPES.has(token)) return "typeName";
  return KEYWORDS.has(token) || ALSO_KEYWORDS.has(token) ? "keyword" : undefined;
}

export function tokenAt(line: string, start: number, scanner: Scanner): { readonly end: number; readonly colour?: Colour } {
  if (scanner.inComment || line.startsWith("/*", start)) {
    const close = line.indexOf("*/", scanner.inComment ? start : start + 2);
    scanner.inComment = close < 0;
    return { end: close < 0 ? line.length : close + 2, colour: "comment" };
  }
  TOKEN.lastIndex = IN_PLACE.lastIndex = start;
  const [token] = TOKEN.exec(line) ?? [line[start]];
  return { end: start + token.length, colour: IN_PLACE.test(line) ? "keyword" : colourOf(token) };
}

export function tokensOf(line: string, scanner: Scanner): { readonly text: string; readonly colour?: Colour }[] {
  const tokens: { text: string; colour?: Colour }[] = [];
  for (let start = 0; start < line.length; ) {
    const { end, colour } = tokenAt(line, start, scanner);
    tokens.push({ text: line.slice(start, end), colour });
    start = end;
  }
  return tokens;
}
