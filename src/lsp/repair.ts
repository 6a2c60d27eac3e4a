// Edits that bring a row of tokens nearer to something that the parser accepts, while keeping its declarations.
import { CLOSER_OF, checkBrackets, isChoice, OPENER_OF } from "../promela/syntax/brackets.js";
import { contentsAt } from "../promela/syntax/context.js";
import { ENDS_OPERAND, makeToken, STARTS_UNIT, type Token, TYPES, words } from "../promela/syntax/tokens.js";
import { attempt } from "../text/diagnostic.js";
import { positionOf, type Span } from "../text/source.js";

const STRUCTURE = words("{ } if fi do od ::");
const BOUNDS_STATEMENT = words(`${[...STRUCTURE].join(" ")} ; ->`);
const MAY_END_LINE = words(`${[...ENDS_OPERAND, ...BOUNDS_STATEMENT].join(" ")} ++ -- else break`);
/** Within the parser's limit on nesting. It also bounds each search for a partner. */
const MOST_OPEN = 200;
const PROCTYPE = words("proctype D_proctype");

/** Cuts before each keyword that starts a unit, since those can be trusted when brackets cannot. */
export function splitAtUnits(tokens: readonly Token[]): Token[][] {
  const pieces: Token[][] = [[]];
  let awaitsProctype = false;
  for (const token of tokens) {
    if (STARTS_UNIT.has(token.kind) || token.kind === "inline") {
      if (!(awaitsProctype && PROCTYPE.has(token.kind))) pieces.push([]);
      awaitsProctype = token.kind === "active";
    }
    pieces[pieces.length - 1].push(token);
  }
  return pieces;
}

/** Adds the closers that are missing, and drops those that close nothing. */
export function balance(tokens: readonly Token[]): readonly Token[] {
  if (!attempt(() => checkBrackets(tokens))) return tokens;
  const output: Token[] = [];
  const open: string[] = [];
  const closeDownTo = (depth: number): void => {
    const { span } = output[output.length - 1] ?? tokens[0];
    for (const opener of open.splice(depth).reverse()) output.push(makeToken(CLOSER_OF.get(opener) ?? opener, span));
  };
  // A brace in the first column most likely ends the unit, whatever was left open.
  const unitEnd = tokens.findIndex(({ kind, span }) => kind === "}" && positionOf(span).column === 1);
  for (const [index, token] of tokens.entries()) {
    const { kind, span } = token;
    if (CLOSER_OF.has(kind) && open.length >= MOST_OPEN) continue;
    if (STRUCTURE.has(kind)) closeDownTo(open.findLastIndex((opener) => STRUCTURE.has(opener)) + 1);
    if (kind === "::" || OPENER_OF.has(kind)) {
      const partner = kind === "::" ? open.findLastIndex(isChoice) : open.lastIndexOf(OPENER_OF.get(kind) ?? kind);
      if (partner < 0 || (partner === 0 && kind === "}" && index < unitEnd)) continue;
      closeDownTo(index === unitEnd ? 1 : partner + 1);
      if (kind !== "::") open.pop();
    }
    output.push(token);
    if (CLOSER_OF.has(kind)) open.push(kind);
    if (isChoice(kind) && tokens[index + 1]?.kind !== "::") output.push(makeToken("::", span));
  }
  closeDownTo(0);
  return output;
}

/** Starts each sequence with a `skip`, so that none is empty. */
export function padSequences(tokens: readonly Token[]): Token[] {
  return tokens.flatMap((token, index) => {
    const opensBody = token.kind === "{" && contentsAt(tokens, index) === "statements" && tokens[index - 2]?.kind !== "typedef";
    return opensBody || token.kind === "::"
      ? [token, makeToken("number", token.span, "skip"), makeToken(";", token.span)]
      : token;
  });
}

/** Removes the statement at fault. Undefined if the mistake does not lie in these tokens. */
export function cutMistake(tokens: readonly Token[], mistake: Span): readonly Token[] | undefined {
  const isMistake = ({ file, start }: Span): boolean => file === mistake.file && start === mistake.start;
  let culprit = tokens.findIndex(({ span, origin }) => isMistake(span) || isMistake(origin));
  if (culprit < 0) return undefined;
  const isBound = (index: number): boolean => !tokens[index] || BOUNDS_STATEMENT.has(tokens[index].kind);
  // A statement that is still being typed is noticed only at whatever follows it.
  const followsUnfinished = isBound(culprit) || (tokens[culprit].startsLine && !MAY_END_LINE.has(tokens[culprit - 1]?.kind));
  if (followsUnfinished && !isBound(culprit - 1)) culprit--;
  let start = culprit;
  let end = culprit + 1;
  if (!isBound(culprit)) {
    while (!isBound(start - 1) && !tokens[start].startsLine) start--;
    while (!isBound(end) && !tokens[end].startsLine) end++;
  }
  const statement = tokens.slice(start, end);
  const kept = declarationIn(statement);
  const isProgress = kept.length !== statement.length || kept.some(({ kind }, index) => kind !== statement[index].kind);
  return balance(tokens.toSpliced(start, end - start, ...(isProgress ? kept : [])));
}

/** The least text that still declares the statement's first name. */
function declarationIn(statement: readonly Token[]): Token[] {
  const index = statement.findIndex(({ kind }) => TYPES.has(kind) || PROCTYPE.has(kind));
  const [keyword, name] = index < 0 ? [] : statement.slice(index, index + 2);
  if (name?.kind !== "name") return [];
  const header = [{ ...keyword, startsLine: statement[0].startsLine }, name];
  return PROCTYPE.has(keyword.kind) ? [...header, makeToken("(", name.span), makeToken(")", name.span)] : header;
}
