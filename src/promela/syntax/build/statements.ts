import { refuse } from "../../../text/diagnostic.js";
import { joinSpans, type Span } from "../../../text/source.js";
import { checkLimit } from "../limits.js";
import {
  all,
  childCount,
  first,
  firstToken,
  type Node,
  nameIn,
  optional,
  required,
  tokensOf,
  toName,
  unexpected,
} from "../nodes.js";
import { stringValue } from "../tokens.js";
import { type Expression, numberAt, type Reference, type Sequence, type Statement } from "../tree.js";
import { buildDeclaration, buildMtypeDeclaration } from "./declarations.js";
import { buildExpression, buildPattern, expressionIn, expressionsIn, referenceIn, referencesIn } from "./expressions.js";

/** What surrounds a statement. */
interface Place {
  readonly depth: number;
  readonly inInline: boolean;
}

export const WIDEST_ONE_STEP_SELECT = 32;

/** The statements of a `body` or an `option`. */
export function buildSequence(holder: Node, place: Place = { depth: 0, inInline: false }): Sequence {
  const steps = stepsIn(holder);
  if (steps.length === 0) {
    const message = holder.kind === "option" ? "this option has no statement" : "there is no statement between these braces";
    refuse("empty-sequence", holder.span, message, "to do nothing, write `skip`");
  }
  return steps.map((step) => buildStep(step, place));
}

function stepsIn(holder: Node): Node[] {
  return all(optional(holder, "sequence"), "step");
}

function buildStep(step: Node, { depth, inInline }: Place): Statement {
  const parts = all(step, "labelled");
  if (childCount(step) !== 2 * parts.length - 1) refuse("syntax", step.span, "`unless` needs a statement on each side");
  const place = { depth: depth + parts.length, inInline };
  let main = buildLabelled(parts[0], place);
  for (let index = 1; index < parts.length; index++) {
    main = { kind: "unless", span: joinSpans(step.span, parts[index].span), main, escape: buildLabelled(parts[index], place) };
  }
  return main;
}

function buildLabelled(node: Node, place: Place): Statement {
  const labels = all(node, "name");
  const inner = optional(node, "statement");
  const depth = place.depth + labels.length;
  checkLimit("nesting", depth, node);
  let statement = inner ? buildStatement(first(inner), { depth, inInline: place.inInline }) : skipAt(node.span);
  for (const label of labels.reverse()) {
    statement = { kind: "labelled", span: joinSpans(label.span, statement.span), label: toName(label), statement };
  }
  return statement;
}

function skipAt(span: Span): Statement {
  return { kind: "condition", span, value: numberAt(span, 1, "skip") };
}

function buildStatement(node: Node, place: Place): Statement {
  const { span } = node;
  const has = (kind: string): boolean => optional(node, kind) !== undefined;
  switch (node.kind) {
    case "expression":
      return { kind: "condition", span, value: buildExpression(node) };
    case "assignment":
      return { kind: "assign", span, target: referenceIn(node), value: expressionIn(node) };
    case "increment":
      return { kind: has("++") ? "increment" : "decrement", span, target: referenceIn(node) };
    case "choice":
      return { kind: has("if") ? "if" : "do", span, options: all(node, "option").map((option) => buildSequence(option, place)) };
    case "block":
      return buildBlock(node, place);
    case "else":
    case "break":
      return { kind: node.kind, span };
    case "jump":
      return { kind: "goto", span, label: nameIn(node) };
    case "send":
      return { kind: "send", span, channel: referenceIn(node), sorted: has("!!"), args: argumentsIn(node) };
    case "receive": {
      const args = buildPattern(required(optional(node, "copyPattern") ?? node, "pattern"));
      return { kind: "receive", span, channel: referenceIn(node), random: has("??"), copy: has("copyPattern"), args };
    }
    case "assertion":
      return { kind: "assert", span, value: expressionIn(node) };
    case "print": {
      const pieces = all(node, "string").map((piece) => stringValue(firstToken(piece).text));
      return { kind: "printf", span, format: pieces.join(""), args: argumentsIn(node) };
    }
    case "printMtype":
      return { kind: "printm", span, value: expressionIn(node) };
    case "forRange":
      return { kind: "for-range", span, ...rangeIn(node), body: buildSequence(required(node, "body"), place) };
    case "forIn": {
      const [variable, collection] = referencesIn(node);
      return { kind: "for-in", span, variable, collection, body: buildSequence(required(node, "body"), place) };
    }
    case "selection":
      return { kind: "select", span, ...rangeIn(node), oneStep: !place.inInline && isShortSelect(node) };
    case "setPriority": {
      const [pid, priority] = expressionsIn(node);
      return { kind: "set_priority", span, pid, priority };
    }
    case "exclusiveUse":
      return { kind: has("xr") ? "xr" : "xs", span, channels: referencesIn(node) };
    case "declaration":
      return buildDeclaration(node);
    case "mtypeDeclaration":
      return buildMtypeDeclaration(node);
  }
  return unexpected(node);
}

function buildBlock(node: Node, place: Place): Statement {
  const head = first(node);
  const body = required(node, "body");
  if (head.kind === "inlineName") {
    // Conditional compilation often leaves an inline empty.
    const statements = stepsIn(body).length === 0 ? [skipAt(head.span)] : buildSequence(body, { ...place, inInline: true });
    return { kind: "inline", span: head.span, name: toName(head), body: statements };
  }
  const kind = head.kind === "atomic" || head.kind === "d_step" ? head.kind : "block";
  return { kind, span: node.span, body: buildSequence(body, place) };
}

function argumentsIn(node: Node): Expression[] {
  return all(node, "arguments").flatMap((list) => expressionsIn(list));
}

function rangeIn(node: Node): { variable: Reference; from: Expression; to: Expression } {
  const range = required(node, "range");
  const [from, to] = expressionsIn(range);
  return { variable: referenceIn(range), from, to };
}

/** SPIN recognises this form by its spelling, so even a line break or parentheses around a bound disqualify it. */
function isShortSelect(selection: Node): boolean {
  const spelling = tokensOf(selection).map(({ text, startsLine }) => (startsLine ? `\n${text}` : text));
  const [, from, to] = /^\n?select\n?\([A-Za-z\d]+:(\d+)\.\.(\d+)\)$/.exec(spelling.join("")) ?? [];
  return from !== undefined && Number(to) - Number(from) <= WIDEST_ONE_STEP_SELECT;
}
