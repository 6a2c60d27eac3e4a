// Runs the Ohm grammar over a row of tokens, and turns its result into plain nodes.
//
// Ohm's cost is per character and per rule tried. So each token becomes one character, the grammar's
// terminals are recoded to suit, and rows that differ only in their names and numbers share one match.
import { pexprs } from "ohm-js";
import { checkLimit, refuseAtLimit } from "./limits.js";
import grammar from "./promela.ohm-bundle.js";
import { joinSpans, type Span } from "./source.js";
import type { Token } from "./tokens.js";

/** What a rule matched. Children of one kind are in text order; children of different kinds need not be. */
export interface Phrase {
  /** The rule's name. */
  readonly kind: string;
  readonly span: Span;
  readonly children: readonly Node[];
}

export type Node = Token | Phrase;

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

/** A match without its tokens: a number is the index of a node in the row. */
type Shape = number | { readonly kind: string; readonly first: number; readonly last: number; readonly children: Shape[] };

const UNKNOWN_KIND = "\0";
const CODES = recodeTerminals();

function recodeTerminals(): ReadonlyMap<string, string> {
  const codes = new Map<string, string>();
  const visit = (expression: object): void => {
    if (expression instanceof pexprs.Terminal) {
      const terminal = expression as unknown as { obj: string };
      const kind = terminal.obj.replace(/^<(\w+)>$/, "$1");
      terminal.obj = codes.get(kind) ?? String.fromCharCode(codes.size + 1);
      codes.set(kind, terminal.obj);
    }
    const { terms, factors, expr } = expression as { terms?: object[]; factors?: object[]; expr?: object };
    (terms ?? factors ?? (expr ? [expr] : [])).forEach(visit);
  };
  for (const rule of Object.values(grammar.rules)) visit(rule.body);
  return codes;
}

export class Matcher {
  private readonly outcomes = new Map<string, { readonly shape: Shape } | Failure>();

  /** `row` must not be empty. */
  match(rule: string, row: readonly Node[]): Phrase | Failure {
    checkLimit("phraseLength", row.length, row[0].span);
    let text = "";
    for (const { kind } of row) text += CODES.get(kind) ?? UNKNOWN_KIND;
    const key = `${rule} ${text}`;
    let outcome = this.outcomes.get(key);
    if (outcome === undefined) {
      outcome = runGrammar(rule, text, row[0].span);
      this.outcomes.set(key, outcome);
    }
    return typeof outcome === "number" ? outcome : (fill(outcome.shape, row) as Phrase);
  }
}

function runGrammar(rule: string, text: string, span: Span): { shape: Shape } | Failure {
  try {
    const result = grammar.match(text, rule);
    if (result.failed()) return result.getRightmostFailurePosition();
    const shapes: Shape[] = [];
    collectShapes((result as unknown as { _cst: OhmNode })._cst, 0, 0, shapes);
    return { shape: shapes[0] };
  } catch (error) {
    // Ohm recurses on nested indexes and temporal operators.
    if (error instanceof RangeError) refuseAtLimit("nesting", span);
    throw error;
  }
}

function collectShapes(node: OhmNode, start: number, ruleStart: number, shapes: Shape[]): void {
  const { ruleName, children, childOffsets, matchLength } = node;
  if (matchLength === 0) return;
  if (!children) {
    shapes.push(start);
    return;
  }
  // An iteration's children join those of its rule.
  const siblings: Shape[] = ruleName ? [] : shapes;
  const base = ruleName ? start : ruleStart;
  for (let index = 0; index < children.length; index++)
    collectShapes(children[index], base + childOffsets[index], base, siblings);
  if (ruleName) shapes.push({ kind: ruleName, first: start, last: start + matchLength - 1, children: siblings });
}

function fill(shape: Shape, row: readonly Node[]): Node {
  if (typeof shape === "number") return row[shape];
  const span = joinSpans(row[shape.first].span, row[shape.last].span);
  return { kind: shape.kind, span, children: shape.children.map((child) => fill(child, row)) };
}
