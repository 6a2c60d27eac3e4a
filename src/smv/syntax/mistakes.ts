// Explains why a row of tokens does not match, by asking the grammar what could have come next.
import type { Matcher } from "../../parsing/matcher.js";
import { firstToken, lastToken, type Node, type Token } from "../../parsing/nodes.js";
import { refuse } from "../../text/diagnostic.js";
import { didYouMean } from "../../text/suggest.js";
import { isReserved, SECTIONS } from "./tokens.js";

const FOREIGN: ReadonlyMap<string, string> = new Map(
  Object.entries({ "==": "=", "&&": "&", "||": "|", "<>": "!=", "~": "!", "%": "mod", "^": "xor" }),
);

/** Kinds to try, each with its description. A description hides the kinds that it lists. */
const CANDIDATES: readonly (readonly [kind: string, description: string, hides?: string])[] = [
  ["boolean", "a type", "number name"],
  ["TRUE", "an expression", "number name"],
  ["name", "a name"],
  ["number", "a number"],
  ["arm", "`condition : value;`"],
  ["pathUntil", "`U`"],
  ["MIN", "`MIN` or `MAX`"],
  ...[";", ":=", ":", ",", ")", "]", "}", "of", "word"].map((kind) => [kind, `\`${kind}\``] as const),
];
const LAST_CANDIDATES = [
  ["arguments", "`(`"],
  ["subscript", "`[`"],
  ["list", "`[`"],
  ["until", "`[`"],
  ["..", "`..`"],
] as const;

export interface Mismatch {
  readonly rule: string;
  readonly row: readonly Node[];
  /** Of the first node that cannot be right. It is the row's length if the row ends too soon. */
  readonly index: number;
  /** The tokens on either side of the row. */
  readonly before: Token;
  readonly after?: Token;
}

function expectedAt({ rule, row, index, before }: Mismatch, matcher: Matcher): string[] {
  const fits = (kind: string): boolean => {
    const outcome = matcher.match(rule, [...row.slice(0, index), { ...before, kind }]);
    return typeof outcome !== "number" || outcome > index;
  };
  const fitting = CANDIDATES.filter(([kind]) => fits(kind));
  const hidden = fitting.flatMap(([kind, , hides]) => [...(hides?.split(" ") ?? []), ...(kind === "boolean" ? ["TRUE"] : [])]);
  const shown = fitting.length > 0 ? fitting : LAST_CANDIDATES.filter(([kind]) => fits(kind));
  return shown.filter(([kind]) => !hidden.includes(kind)).map(([, description]) => description);
}

function hintFor(found: Token, previous: Token, expected: readonly string[], { rule, row, index }: Mismatch): string | undefined {
  const spelling = FOREIGN.get(found.text);
  if (spelling) return `SMV writes this as \`${spelling}\``;
  if (found.text.startsWith("/") && (previous.text === "/" || found.startsLine || index === 0))
    return "a comment starts with `--`";
  if (found.text === "=" && expected.includes("`:=`")) return "`:=` assigns, and `=` compares";
  if (found.text === ":=" && rule !== "assignment" && rule !== "definition") return "`:=` belongs in `ASSIGN` or `DEFINE`";
  const wantsName = expected.includes("a name") || expected.includes("an expression");
  const reserved = [found, previous].find((token) => isReserved(token) && !SECTIONS.has(token.kind));
  if (wantsName && reserved && (reserved === found || reserved.text.length === 1))
    return `\`${reserved.text}\` is a reserved word, and cannot be a name`;
  const word = [found, previous, ...row.slice(0, 1).map(firstToken)].find(
    ({ kind, startsLine }) => kind === "name" && startsLine,
  );
  if (previous.text.endsWith("-") && previous.kind === "name") return "a name may contain `-`, so put spaces around a minus";
  return word && word.text.length > 2 ? didYouMean(word.text, SECTIONS.keys()) : undefined;
}

export function refuseSyntax(mismatch: Mismatch, matcher: Matcher): never {
  const { row, index, before, after } = mismatch;
  const found = index < row.length ? firstToken(row[index]) : after;
  const previous = index > 0 ? lastToken(row[index - 1]) : before;
  const expected = expectedAt(mismatch, matcher);
  const wanted = expected.length > 0 ? expected.join(" or ") : "a new section";
  if (!found) refuse("syntax", previous.span, `expected ${wanted} after \`${previous.text}\`, but the text ends`);
  const hint = hintFor(found, previous, expected, mismatch);
  const needsSemicolon = expected.includes("`;`") && !["constraint", "property"].includes(mismatch.rule);
  if (needsSemicolon && (found.startsLine || found.kind === "esac") && !hint)
    refuse("syntax", previous.span, `a \`;\` is missing after \`${previous.text}\``);
  refuse("syntax", found.span, `expected ${wanted}, but found \`${found.text}\``, hint);
}
