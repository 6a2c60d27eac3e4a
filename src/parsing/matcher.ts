// Runs an Ohm grammar over a row of tokens, and turns its result into a phrase.
//
// Each token becomes one character, and matches are cached. docs/architecture.md gives the reasons.

import { type Grammar, pexprs } from "ohm-js";
import type { Tick } from "../text/checkpoint.js";
import { memoize } from "../text/memoize.js";
import { isStackOverflow } from "../text/stack-overflow.js";
import { type Expression, FirstTokens } from "./first-tokens.js";
import { PHRASE_LENGTH, PHRASE_NESTING, refusePast } from "./limits.js";
import { firstToken, type Node, Phrase, type Shape } from "./nodes.js";

/** The index of the furthest node that the grammar could not get past; the row's length if it ended too soon. */
export type Failure = number;

/** Ohm's own tree. Its public wrappers cost more than the match itself. */
interface OhmNode {
  readonly matchLength: number;
  readonly ruleName?: string;
  readonly children?: readonly OhmNode[];
  /** Counted from the start of the enclosing rule. */
  readonly childOffsets: readonly number[];
}

const UNKNOWN_KIND = "\0";
/** A token costs Ohm about this many times what it costs our own passes. */
const WORK_PER_TOKEN = 16;
const LONGEST_UNINTERRUPTED_ROW = 500;
const codesOf = memoize(recodeTerminals);

function recodeTerminals(grammar: Grammar): ReadonlyMap<string, string> {
  const codes = new Map<string, string>();
  const firstTokens = new FirstTokens(grammar);
  const visit = (expression: Expression): void => {
    const { terms, factors, expr, ruleName } = expression;
    if (ruleName) firstTokens.guard(expression, ruleName);
    else if (expression instanceof pexprs.Terminal) {
      const kind = expression.obj.replace(/^<(\w+)>$/, "$1");
      expression.obj = codes.get(kind) ?? String.fromCharCode(codes.size + 1);
      codes.set(kind, expression.obj);
    }
    (terms ?? factors ?? (expr ? [expr] : [])).forEach(visit);
  };
  for (const rule of Object.values(grammar.rules)) visit(rule.body as unknown as Expression);
  return codes;
}

export class Matcher {
  private readonly outcomes = new Map<string, Shape | Failure>();

  private readonly codes: ReadonlyMap<string, string>;

  /** A terminal of the grammar is a kind of token or phrase, in angle brackets unless it is the token's text. */
  constructor(
    private readonly grammar: Grammar,
    private readonly tick: Tick,
  ) {
    this.codes = codesOf(grammar);
  }

  /** `row` must not be empty, and must not change afterwards. */
  match(rule: string, row: readonly Node[]): Phrase | Failure {
    let key = rule;
    for (let index = 0; index < row.length; index++) key += this.codes.get(row[index].kind) ?? UNKNOWN_KIND;
    let outcome = this.outcomes.get(key);
    if (outcome === undefined) {
      outcome = runGrammar(this.grammar, rule, key.slice(rule.length), row, this.tick);
      this.outcomes.set(key, outcome);
    }
    return typeof outcome === "number" ? outcome : new Phrase(outcome, row, this.tick);
  }
}

function runGrammar(grammar: Grammar, rule: string, text: string, row: readonly Node[], tick: Tick): Shape | Failure {
  const { span } = firstToken(row[0]);
  if (row.length > PHRASE_LENGTH.most) refusePast(PHRASE_LENGTH, span);
  tick(row.length * WORK_PER_TOKEN);
  // A long match takes seconds and Ohm has no callback, so for its duration each attempt at a terminal ticks.
  const terminal = pexprs.Terminal.prototype as unknown as { eval(state: unknown): boolean };
  const evaluate = terminal.eval;
  if (row.length > LONGEST_UNINTERRUPTED_ROW) {
    terminal.eval = function (state) {
      tick();
      return evaluate.call(this, state);
    };
  }
  try {
    const result = grammar.match(text, rule);
    if (result.failed()) return result.getRightmostFailurePosition();
    const parts: Shape[] = [];
    collectParts((result as unknown as { _cst: OhmNode })._cst, 0, 0, row, parts);
    return parts[0];
  } catch (error) {
    if (isStackOverflow(error)) refusePast(PHRASE_NESTING, span);
    throw error;
  } finally {
    terminal.eval = evaluate;
  }
}

function collectParts(node: OhmNode, start: number, ruleStart: number, row: readonly Node[], parts: Shape[]): void {
  const { ruleName, children, childOffsets, matchLength } = node;
  if (matchLength === 0) return;
  if (!children) {
    parts.push({ kind: row[start].kind, first: start, last: start, parts: undefined });
    return;
  }
  // An iteration's parts join those of its rule.
  const siblings: Shape[] = ruleName ? [] : parts;
  const base = ruleName ? start : ruleStart;
  for (let index = 0; index < children.length; index++)
    collectParts(children[index], base + childOffsets[index], base, row, siblings);
  if (ruleName) parts.push({ kind: ruleName, first: start, last: start + matchLength - 1, parts: siblings });
}
