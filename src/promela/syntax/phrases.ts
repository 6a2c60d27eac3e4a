// Feeds the grammar from the inside out: each statement, bracket and unit is matched when it ends, and
// then counts as a single node. A row is the list of tokens and nodes that one match covers.

import { Matcher } from "../../parsing/matcher.js";
import type { Tick } from "../../text/checkpoint.js";
import { CLOSER_OF, OPENER_OF } from "./brackets.js";
import { type Contents, contentsAt } from "./context.js";
import { refuseSyntax } from "./mistakes.js";
import { all, type Node } from "./nodes.js";
import grammar from "./promela.ohm-bundle.js";
import { ENDS_OPERAND, KEYWORDS, STARTS_UNIT, type Token, TYPES } from "./tokens.js";

interface Bracket {
  readonly contents: Contents;
  /** Where its opener lies in the row. */
  readonly start: number;
  /** Whether it is a `(` that may group an expression. */
  mayGroup: boolean;
  stepStart: number;
}

/** The brackets of `tokens` must pair up. */
export function matchUnits(tokens: readonly Token[], inlineNames: readonly string[], tick: Tick): Node[] {
  const matcher = new Matcher(grammar, tick);
  const units: Node[] = [];
  const row: Node[] = [];
  const open: Bracket[] = [];

  const take = (rule: string, start: number, next: Token | undefined): Node => {
    const nodes = row.splice(start);
    const phrase = matcher.match(rule, nodes);
    return typeof phrase === "number" ? refuseSyntax({ rule, row: nodes, index: phrase, next, inlineNames }) : phrase;
  };
  const endStep = (bracket: Bracket, next: Token): void => {
    if (row.length > bracket.stepStart) row.push(take("step", bracket.stepStart, next));
    bracket.stepStart = row.length + 1;
  };
  const endUnits = (next: Token | undefined): void => {
    if (row.length > 0) for (const unit of all(take("units", 0, next), "unit")) units.push(unit);
  };
  // A failure here is not an error: these could be the parentheses of `c?(a, b)` or of a formula.
  const tryGroup = (start: number): boolean => {
    const phrase = matcher.match("parenthesised", row.slice(start));
    if (typeof phrase !== "number") row.splice(start, row.length, phrase);
    return typeof phrase !== "number";
  };

  for (let index = 0; index < tokens.length; index++) {
    tick();
    const token = tokens[index];
    const { kind } = token;
    const innermost = open[open.length - 1] as Bracket | undefined;
    if (!innermost) {
      if (index > 0 && startsUnit(token, tokens[index - 1])) endUnits(token);
    } else if (innermost.contents === "statements" && (kind === ";" || kind === "->" || kind === "::" || OPENER_OF.has(kind))) {
      endStep(innermost, token);
    }
    row.push(token);
    if (CLOSER_OF.has(kind)) {
      const mayGroup = kind === "(" && index > 0 && !takesArguments(tokens[index - 1]);
      open.push({ contents: contentsAt(tokens, index), start: row.length - 1, mayGroup, stepStart: row.length });
    } else if (innermost && OPENER_OF.has(kind)) {
      open.pop();
      if (innermost.contents === "statements") row.push(take(kind === "}" ? "body" : "choice", innermost.start, token));
      else if (innermost.mayGroup && !tryGroup(innermost.start)) for (const outer of open) outer.mayGroup = false;
    }
  }
  endUnits(undefined);
  return units;
}

/** True only where a unit surely starts; a row may hold several. */
function startsUnit({ kind, startsLine }: Token, previous: Token): boolean {
  if (previous.kind === ";") return true;
  const endsUnit = previous.kind === "}" || ENDS_OPERAND.has(previous.kind);
  return startsLine && endsUnit && (TYPES.has(kind) || (STARTS_UNIT.has(kind) && previous.kind === "}"));
}

function takesArguments({ kind }: Token): boolean {
  return ENDS_OPERAND.has(kind) || kind === "binder" || (KEYWORDS.has(kind) && kind !== "assert");
}
