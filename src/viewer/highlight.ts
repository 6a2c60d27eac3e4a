// Colours for a model, a line at a time, for the viewer and the editor alike. Unlike the lexer it keeps comments and never fails.
import type { Language } from "../language/languages.js";
import { CTL_PREFIXES, FORMULA_KEYWORDS, KEYWORD_IN_PLACE } from "../promela/syntax/ctl-words.js";
import { KEYWORDS, TYPES } from "../promela/syntax/tokens.js";

export type Colour = "comment" | "keyword" | "typeName" | "string" | "number" | "meta";

export interface Scanner {
  inComment: boolean;
  /** Absent for Promela. */
  readonly language?: Language;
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

interface Syntax {
  readonly comment: readonly [open: string, close: string];
  /** Its groups are named by their colours. It matches anywhere. */
  readonly token: RegExp;
}

const SMV_WORDS =
  "MODULE|I?VAR|FROZENVAR|DEFINE|CONSTANTS|ASSIGN|INIT|INVAR|TRANS|(?:CTL|LTL|PSL|INVAR)?SPEC|COMPUTE|NAME|FAIRNESS|JUSTICE|" +
  "COMPASSION|ISA|TRUE|FALSE|[AE][FGX]|process|case|esac|init|next|mod|union|in|of|xn?or|self";

const SYNTAXES: Readonly<Record<Language, Syntax>> = {
  smv: {
    comment: ["/--", "--/"],
    token: new RegExp(
      `(?<comment>--.*)|(?:(?<keyword>${SMV_WORDS})|(?<typeName>boolean|array|word|signed|unsigned))(?![\\w$#-])|(?<number>\\d\\w*)|[a-zA-Z_][\\w$#-]*|\\s+|.`,
      "suy",
    ),
  },
  pnml: { comment: ["<!--", "-->"], token: /(?<keyword><[/?]?[\w:.-]+|[/?]?>)|(?<string>"[^"]*")|(?<number>\d+\b)|\w+|\s+|./suy },
};

export function tokenAt(line: string, start: number, scanner: Scanner): { readonly end: number; readonly colour?: Colour } {
  const syntax = scanner.language && SYNTAXES[scanner.language];
  const [opening, closing] = syntax?.comment ?? ["/*", "*/"];
  if (scanner.inComment || line.startsWith(opening, start)) {
    const close = line.indexOf(closing, scanner.inComment ? start : start + opening.length);
    scanner.inComment = close < 0;
    return { end: close < 0 ? line.length : close + closing.length, colour: "comment" };
  }
  if (syntax) {
    syntax.token.lastIndex = start;
    const { 0: token = line[start], groups = {} } = syntax.token.exec(line) ?? {};
    return { end: start + token.length, colour: (Object.keys(groups) as Colour[]).find((colour) => groups[colour]) };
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
