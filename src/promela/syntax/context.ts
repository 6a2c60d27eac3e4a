// The lexical rules that depend on context: implied separators, and words that are keywords only in places.
import type { Tick } from "../../text/checkpoint.js";
import { CLOSER_OF, isChoice, OPENER_OF } from "./brackets.js";
import { CTL_PREFIXES, FORMULA_BLOCKS, markCtlWords } from "./ctl-words.js";
import { ENDS_OPERAND, makeToken, STARTS_OPERAND, STARTS_STATEMENT, type Token, withKind, words } from "./tokens.js";

/** What lies directly inside a pair of brackets. */
export type Contents = "statements" | "formula" | "other";

const SEPARATES_ANYWHERE = words("} fi od else");
const SEPARATES_AT_LINE_END = words(`${[...ENDS_OPERAND].join(" ")} ++ -- break`);

const spellings = (table: Record<string, string>): ReadonlyMap<string, string> =>
  new Map(Object.entries(table).flatMap(([kind, list]) => [...words(list)].map((word) => [word, kind] as const)));

const INFIX_SPELLINGS = spellings({
  U: "U until stronguntil",
  W: "W weakuntil",
  V: "V R release",
  S: "S since",
  T: "T triggered",
  "->": "implies",
  "<->": "equivalent",
  "&&": "/\\",
  "||": "\\/",
});
const PREFIX_SPELLINGS = spellings({ X: "X next", "[]": "always", "<>": "eventually" });

const PAST_SPELLINGS = spellings({ Y: "Y", Z: "Z", H: "H historically", O: "O once" });

/** What the opener at `index` holds, judging by the tokens before it. */
export function contentsAt(tokens: readonly Token[], index: number): Contents {
  const { kind } = tokens[index];
  if (kind !== "{") return isChoice(kind) ? "statements" : "other";
  const before = (distance: number): string | undefined => tokens[index - distance]?.kind;
  if ([before(1), before(2)].some((keyword = "") => FORMULA_BLOCKS.has(keyword))) return "formula";
  // `= [2] {` lacks its `of`, which is easier to explain if this is still taken for a list.
  if (before(4) === "=" && before(3) === "[" && before(1) === "]") return "other";
  const isList = before(1) === "=" || before(1) === "of" || before(1) === "mtype" || (before(3) === "mtype" && before(2) === ":");
  return isList ? "other" : "statements";
}

/** The brackets of `written` must pair up. */
export function applyContext(written: readonly Token[], tick: Tick): Token[] {
  const output: Token[] = [];
  const proctypes = declarations(written, words("proctype D_proctype"));
  const typedefs = declarations(written, words("typedef"));
  const tokens = markCtlWords(written, typedefs, tick);
  const open: { readonly index: number; readonly contents: Contents }[] = [];
  let formulaDepth = 0;
  let lastClosed = 0;
  let inCopyReceive = false;

  const impliesSeparator = (index: number): boolean => {
    const { kind, startsLine } = tokens[index];
    const previous = tokens[index - 1];
    // Where SPIN's separator could only cause an error, as before `&&`, the statement goes on instead.
    if (!STARTS_STATEMENT.has(kind)) return false;
    if (SEPARATES_ANYWHERE.has(previous.kind)) return true;
    if (!startsLine) return false;
    if (previous.kind === ">") return inCopyReceive;
    if (previous.kind === ")") return tokens[lastClosed - 1]?.kind !== "for";
    if (previous.kind === "name" && (tokens[index - 2].kind === "run" || (kind === "name" && typedefs.has(previous.text))))
      return false;
    return SEPARATES_AT_LINE_END.has(previous.kind);
  };

  // Only the name tells `P:x` from a label, or from the end of `(c -> P : x)`.
  const followsProctype = (index: number): boolean => {
    const nameIndex = (tokens[index - 1]?.kind === "]" ? lastClosed : index) - 1;
    if (tokens[nameIndex]?.kind !== "name" || tokens[nameIndex - 1]?.kind === ".") return false;
    const declaredAt = proctypes.get(tokens[nameIndex].text) ?? Number.POSITIVE_INFINITY;
    return formulaDepth > 0 ? proctypes.size === 0 || proctypes.has(tokens[nameIndex].text) : declaredAt < index;
  };

  for (let index = 0; index < tokens.length; index++) {
    tick();
    let token = tokens[index];
    const { kind } = token;
    const innermost = open[open.length - 1] as (typeof open)[number] | undefined;
    if (innermost?.contents === "statements" && impliesSeparator(index)) {
      output.push(makeToken(";", tokens[index - 1].span, ""));
      inCopyReceive = false;
    }
    if (CLOSER_OF.has(kind)) {
      const contents = contentsAt(tokens, index);
      open.push({ index, contents });
      if (contents === "formula") formulaDepth++;
    } else if (innermost && OPENER_OF.has(kind)) {
      open.pop();
      lastClosed = innermost.index;
      if (innermost.contents === "formula") formulaDepth--;
    } else if (kind === ":") {
      if (followsProctype(index)) token = withKind(token, "remoteColon");
    } else if (formulaDepth > 0) {
      const inCtl = [1, 2].some((distance) => tokens[open[0].index - distance]?.kind === "ctl");
      // The `)` that ends the range of a quantifier ends no operand.
      const endsRange = tokens[index - 1].kind === ")" && tokens[lastClosed - 1]?.kind === "binder";
      token = withKind(
        token,
        kindInFormula(token, endsRange ? tokens[lastClosed - 1] : output[output.length - 1], tokens[index + 1], inCtl),
      );
    } else if (kind === "<") {
      inCopyReceive = tokens[index - 1]?.kind === "?" || tokens[index - 1]?.kind === "??";
    } else if (kind === ";" && output.at(-1)?.kind === ")" && tokens[lastClosed - 1]?.kind === "for") {
      // SPIN allows separators between a `for` and its body.
      continue;
    } else if (kind === ";" || kind === "->" || kind === "::") {
      inCopyReceive = false;
    } else if (token.text === "in" && innermost && tokens[innermost.index - 1]?.kind === "for") {
      if (ENDS_OPERAND.has(output[output.length - 1].kind)) token = withKind(token, "in");
    }
    output.push(token);
  }
  return output;
}

/** The names that follow one of `keywords`, each with its index. */
function declarations(tokens: readonly Token[], keywords: ReadonlySet<string>): Map<string, number> {
  const names = new Map<string, number>();
  for (let index = 1; index < tokens.length; index++) {
    if (keywords.has(tokens[index - 1].kind)) names.set(tokens[index].text, index);
  }
  return names;
}

/** A temporal word is an operator only where a variable could not stand, so a variable may share its name. */
function kindInFormula({ kind, text }: Token, previous: Token, next: Token, inCtl: boolean): string {
  if (kind === "pathUntil" || kind === "strength") return kind;
  if (ENDS_OPERAND.has(previous.kind)) return INFIX_SPELLINGS.get(text) ?? kind;
  const operandFollows = STARTS_OPERAND.has(next.kind) || ["[]", "<>", "quantifier", "binder"].includes(next.kind);
  const isMember = previous.kind === "." || previous.kind === "@" || previous.kind === "remoteColon";
  if (!operandFollows || isMember) return kind;
  // `H - 1` and `H U p` are about a variable.
  const past = next.kind === "-" || INFIX_SPELLINGS.has(next.text) ? undefined : PAST_SPELLINGS.get(text);
  if (past) return past;
  return inCtl && CTL_PREFIXES.has(text) ? "ctlPrefix" : (PREFIX_SPELLINGS.get(text) ?? kind);
}
