// Builds expressions from phrases, by precedence climbing.
import { balanced } from "../../logic/formula.js";
import {
  all,
  first,
  firstToken,
  lastToken,
  type Node,
  optional,
  required,
  type Token,
  unexpected,
  words,
} from "../../parsing/nodes.js";
import { refuse } from "../../text/diagnostic.js";
import { joinSpans } from "../../text/source.js";
import { checkLimit } from "./limits.js";
import type { Bounds, Expression, Name } from "./tree.js";

/** From the loosest. A prefix operator takes all that binds more tightly than its own place. */
const LEVELS = [
  "->",
  "<->",
  "?",
  "| xor xnor",
  "&",
  "U V S T",
  "temporal",
  "= != < > <= >=",
  "in",
  "union",
  "..",
  "<< >>",
  "+ -",
  "* / mod",
  "::",
  "unary",
];
const LEVEL_OF: ReadonlyMap<string, number> = new Map(
  LEVELS.flatMap((texts, level) => [...words(texts)].map((text) => [text, level])),
);
const levelOf = (operator: string): number => LEVEL_OF.get(operator) ?? 0;
const ASSOCIATIVE = words("& | + union");
const WORD = /^0([us]?)([bodh])(\d*)_([\da-f_]*[\da-f][\da-f_]*)$/i;
const BASES: Readonly<Record<string, { prefix: string; digits: RegExp; bits?: number }>> = {
  b: { prefix: "0b", digits: /^[01]+$/, bits: 1 },
  o: { prefix: "0o", digits: /^[0-7]+$/, bits: 3 },
  d: { prefix: "", digits: /^\d+$/ },
  h: { prefix: "0x", digits: /./, bits: 4 },
};

export function nameOf(node: Node): Name {
  const { text, span } = firstToken(node);
  return { text, span };
}

export function expressionsIn(node: Node | undefined): Expression[] {
  return all(node, "expression").map(expressionOf);
}

function wordOf({ text, span }: Token): Expression {
  const [, sign, letter = "", size, written = ""] = WORD.exec(text) ?? [];
  const [base, digits] = [BASES[letter.toLowerCase()], written.replaceAll("_", "")];
  const width = size ? Number(size) : (base?.bits ?? 0) * digits.length;
  if (!base?.digits.test(digits) || width === 0)
    refuse("bad-number", span, `\`${text}\` is not a number`, "a word is written as `0ub4_1010`, `0ud8_200` or `0sh8_7f`");
  checkLimit("width", width, span);
  const [value, isSigned] = [BigInt(base.prefix + digits), sign.toLowerCase() === "s"];
  // The least signed number is written as the negation of one that is just too large.
  if (isSigned && !base.bits ? value > 1n << BigInt(width - 1) : value >> BigInt(width) > 0n)
    refuse("bad-number", span, `\`${text}\` does not fit in ${width} bits`);
  return { kind: "word", value: isSigned ? BigInt.asIntN(width, value) : value, width, isSigned, span };
}

/** `G [1, 3] p` in LTL. */
function windowOf(list: Node): number[] {
  const ends = expressionsIn(list).map((end) => (end.kind === "number" ? Number(end.value) : Number.NaN));
  return ends.length === 2 && !ends.includes(Number.NaN)
    ? ends
    : refuse("syntax", list.span, "expected two numbers, as in `[1, 3]`");
}

function boundsIn(node: Node): Bounds | undefined {
  const window = optional(optional(node, "windowed"), "list");
  const bounds = window ?? optional(optional(node, "bounded") ?? optional(node, "boundedUntil"), "bounds");
  if (!bounds) return undefined;
  const [low, high] = window ? windowOf(window) : all(bounds, "number").map((number) => Number(nameOf(number).text));
  if (low > high) refuse("empty-range", bounds.span, "this range of steps is empty");
  checkLimit("steps", high, bounds.span);
  return [low, high];
}

function primaryOf(node: Node): Expression {
  const { span } = node;
  switch (node.kind) {
    case "name":
      return { kind: "name", ...nameOf(node) };
    case "number":
      return { kind: "number", value: BigInt(nameOf(node).text), span };
    case "wordConstant":
      return wordOf(firstToken(node));
    case "TRUE":
    case "FALSE":
      return { kind: "boolean", value: node.kind === "TRUE", span };
    case "call":
      return { kind: "call", name: nameOf(node), operands: expressionsIn(required(node, "arguments")), span };
    case "parenthesised":
      return { ...expressionOf(required(node, "expression")), span };
    case "set":
    case "list":
      return { kind: node.kind === "set" ? "set" : "array", members: expressionsIn(node), span };
    case "cases":
      return { kind: "case", arms: all(node, "arm").map((arm) => expressionsIn(arm) as [Expression, Expression]), span };
    case "pathFormula": {
      const [until, quantifier] = [required(node, "until"), nameOf(node)];
      const operator = { ...quantifier, text: `${quantifier.text}U` };
      return { kind: "temporal", operator, operands: expressionsIn(until), bounds: boundsIn(until), span };
    }
    default:
      return unexpected(node);
  }
}

/** For a `path`, or an `operand` without its prefixes. */
export function selectedOf(node: Node): Expression {
  const primary = optional(node, "primary");
  const selectors = all(node, "selector");
  checkLimit("nesting", selectors.length, firstToken(node).span);
  return selectors.reduce<Expression>(
    (of, selector) => {
      const span = joinSpans(of.span, selector.span);
      const member = optional(selector, "member");
      if (member) return { kind: "member", of, name: nameOf(lastToken(member)), span };
      const [index, low] = expressionsIn(required(selector, "subscript"));
      return low ? { kind: "slice", of, high: index, low, span } : { kind: "index", of, index, span };
    },
    primaryOf(primary ? first(primary) : required(node, "name")),
  );
}

function joined(infix: Node, left: Expression, right: Expression): Expression {
  const operator = nameOf(infix);
  const span = joinSpans(left.span, right.span);
  if (operator.text === "?") {
    const [whenTrue] = expressionsIn(first(infix));
    return {
      kind: "case",
      arms: [
        [left, whenTrue],
        [{ kind: "boolean", value: true, span }, right],
      ],
      span,
    };
  }
  if (levelOf(operator.text) === levelOf("U")) return { kind: "temporal", operator, operands: [left, right], span };
  return { kind: "binary", operator: operator.text, left, right, span };
}

export function expressionOf(node: Node): Expression {
  const [operands, infixes] = [all(node, "operand"), all(node, "infix")];
  const texts = infixes.map((infix) => firstToken(infix).text);
  /** The operand that comes next, and the infix operator after it. */
  let at = 0;
  const prefixed = (prefixes: Node[], depth: number): Expression => {
    const prefix = prefixes.shift();
    if (!prefix) return selectedOf(operands[at]);
    const operator = nameOf(prefix);
    const level = /[!+-]/.test(operator.text) ? "unary" : "temporal";
    const operand = climb(levelOf(level), depth + 1, prefixes);
    const span = joinSpans(operator.span, operand.span);
    if (level === "temporal") return { kind: "temporal", operator, operands: [operand], bounds: boundsIn(prefix), span };
    return { kind: "unary", operator: operator.text, operand, span };
  };
  const climb = (least: number, depth: number, prefixes = all(operands[at], "prefix")): Expression => {
    checkLimit("depth", depth, firstToken(operands[at]).span);
    let left = prefixed(prefixes, depth);
    for (let length = depth; at < infixes.length && levelOf(texts[at]) >= least; length++) {
      const [infix, text] = [infixes[at], texts[at]];
      checkLimit("depth", length, firstToken(infix).span);
      const chain = [left];
      do {
        at++;
        chain.push(climb(levelOf(text) + (text === "->" || text === "?" ? 0 : 1), depth + 1));
      } while (ASSOCIATIVE.has(text) && texts[at] === text);
      left = balanced(chain, (one, other) => joined(infix, one, other)) ?? left;
    }
    return left;
  };
  return climb(0, 0);
}
