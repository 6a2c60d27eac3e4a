// The formulas of `--ltl` and `--ctl`. The operators and their precedence are those of Promela's formulas.
import type { CounterFormula } from "../../lts/counters.js";
import { refuse } from "../../text/diagnostic.js";
import type { SourceFile, Span } from "../../text/source.js";
import { joinSpans } from "../../text/source.js";
import { didYouMean } from "../../text/suggest.js";
import type { Net, Place } from "../net.js";
import type { NetFormula, Sum } from "./conditions.js";
import { atMost, checked, constantSum, deadlock, fireable, not, scaled, stated, tokensAt, total } from "./conditions.js";
import type { NodeNames } from "./names.js";

interface Token {
  readonly text: string;
  readonly span: Span;
}

/** What a part of a formula is depends on where it stands: a sum counts as true unless it is 0. */
type Value = NetFormula | Sum;

const TOKEN = /"[^"]*"|[\p{L}\p{M}\p{N}_]+|<->|->|<>|\[\]|&&|\|\||\/\\|\\\/|[<>=!]=|\S/gu;
const MOST = { tokens: 2000, depth: 200 };

/** From the loosest to the tightest. Each level groups from the left. */
const CONNECTIVES = [
  { "->": "implies", implies: "implies", "<->": "equivalent", equivalent: "equivalent" },
  { "||": "or", "\\/": "or" },
  { "&&": "and", "/\\": "and" },
  { U: "until", until: "until", W: "weak-until", weakuntil: "weak-until", V: "release", R: "release", release: "release" },
] as const;
const MODIFIERS = {
  "[]": "always",
  always: "always",
  G: "always",
  "<>": "eventually",
  eventually: "eventually",
  F: "eventually",
  X: "next",
  next: "next",
} as const;

const equal = (left: Sum, right: Sum): CounterFormula => ({ kind: "and", operands: [atMost(left, right), atMost(right, left)] });
const COMPARISONS: Readonly<Record<string, (left: Sum, right: Sum) => CounterFormula>> = {
  "<=": (left, right) => atMost(left, right),
  "<": (left, right) => atMost(left, right, 1),
  ">=": (left, right) => atMost(right, left),
  ">": (left, right) => atMost(right, left, 1),
  "==": equal,
  "=": equal,
  "!=": (left, right) => not(equal(left, right)),
};

function entryOf<Table extends object>(table: Table, key: string): Table[keyof Table] | undefined {
  return Object.hasOwn(table, key) ? table[key as keyof Table] : undefined;
}

function asFormula(value: Value): NetFormula {
  return "kind" in value ? value : stated(not(equal(value, constantSum(0))));
}

function unquoted({ text }: Token): string {
  return text.replace(/^"(.*)"$/s, "$1");
}

class Parser {
  private readonly tokens: readonly Token[];
  private at = 0;
  private depth = 0;

  constructor(
    file: SourceFile,
    private readonly logic: "ltl" | "ctl",
    private readonly net: Net,
    private readonly names: NodeNames,
  ) {
    const tokenAt = (text: string, start: number): Token => ({ text, span: { file, start, end: start + text.length } });
    const tokens = [...file.text.matchAll(TOKEN)].map((match) => tokenAt(match[0], match.index));
    if (tokens.length > MOST.tokens)
      refuse("too-large", tokens[MOST.tokens].span, `the formula has more than ${MOST.tokens} tokens`);
    this.tokens = [...tokens, tokenAt("", file.text.trimEnd().length)];
  }

  private get next(): Token {
    return this.tokens[this.at];
  }

  private accept(text: string): boolean {
    if (this.next.text !== text) return false;
    this.at++;
    return true;
  }

  private refuseNext(wanted: string): never {
    const { text, span } = this.next;
    refuse("syntax", span, `expected ${wanted}, found ${text ? `\`${text}\`` : "the end of the formula"}`);
  }

  private expect(text: string): void {
    if (!this.accept(text)) this.refuseNext(`\`${text}\``);
  }

  private spanFrom({ span }: Token): Span {
    return joinSpans(span, this.tokens[this.at - 1].span);
  }

  whole(): NetFormula {
    const formula = asFormula(this.chain());
    if (this.next.text) this.refuseNext("an operator");
    return formula;
  }

  /** With `stopsAtUntil`, a `U` is left for the brackets of CTL. */
  private chain(stopsAtUntil = false, level = 0): Value {
    if (level === CONNECTIVES.length) return this.modified();
    const first = this.next;
    let previous: string | undefined;
    for (let left = this.chain(stopsAtUntil, level + 1); ; ) {
      const kind = entryOf<Record<string, Extract<NetFormula, { left: unknown }>["kind"]>>(CONNECTIVES[level], this.next.text);
      if (!kind || (stopsAtUntil && kind === "until")) return left;
      const isRowOfArrows = level === 0 && previous !== undefined && (kind === "implies" || previous === "implies");
      if (isRowOfArrows) refuse("syntax", this.next.span, "a row of arrows can be read in two ways", "add parentheses");
      previous = kind;
      this.at++;
      const right = asFormula(this.chain(stopsAtUntil, level + 1));
      left = { kind, left: asFormula(left), right, span: this.spanFrom(first) };
    }
  }

  /** A word is an operator only where an operand follows it, so a place may be called `X`. */
  private get hasOperand(): boolean {
    const [{ text }, after] = this.tokens.slice(this.at + 1);
    if (CONNECTIVES.some((level) => entryOf(level, text)) && !(this.isNode(text) && !/^[\p{L}"(!]/u.test(after.text)))
      return false;
    return /^([\p{L}\p{N}_"(!]|\[\]|<>)/u.test(text) && text !== "!=";
  }

  private isNode(name: string): boolean {
    return this.names.place.has(name) || this.names.transition.has(name);
  }

  private modified(): Value {
    const first = this.next;
    if (!first.text) this.refuseNext("a formula");
    if (++this.depth > MOST.depth) refuse("too-deep", first.span, `the formula is nested more than ${MOST.depth} deep`);
    const value = this.prefixed(first) ?? this.comparison();
    this.depth--;
    return value;
  }

  private prefixed(first: Token): NetFormula | undefined {
    const { text } = first;
    const quantifier = /^[AE][XFG]?$/.test(text) ? (text[0] as "A" | "E") : undefined;
    const kind = text === "!" ? "not" : entryOf(MODIFIERS, quantifier ? text.slice(1) : text);
    const isUntil = text === quantifier && this.tokens[this.at + 1].text === "[" && !this.names.place.get(text)?.colours;
    if (!isUntil && (!kind || (this.isNode(text) && !this.hasOperand))) return undefined;
    if (quantifier && this.logic === "ltl")
      refuse("syntax", first.span, `\`${text}\` belongs to CTL`, "use --ctl for this formula");
    this.at++;
    if (kind) return { kind, operand: asFormula(this.modified()), quantifier, span: this.spanFrom(first) };
    this.expect("[");
    const left = asFormula(this.chain(true));
    if (!this.accept("until")) this.expect("U");
    const right = asFormula(this.chain());
    this.expect("]");
    return { kind: "until", left, right, quantifier, span: this.spanFrom(first) };
  }

  private number(value: Value, { span }: Token): Sum {
    return "kind" in value ? refuse("type-mismatch", span, "this takes numbers of tokens, and is given a condition") : value;
  }

  private comparison(): Value {
    const left = this.sum();
    const operator = this.next;
    const compare = entryOf(COMPARISONS, operator.text);
    if (!compare) return left;
    this.at++;
    return stated(compare(this.number(left, operator), this.number(this.sum(), operator)));
  }

  private sum(): Value {
    for (let left = this.product(); ; ) {
      const operator = this.next;
      if (!this.accept("+") && !this.accept("-")) return left;
      const right = scaled(this.number(this.product(), operator), operator.text === "+" ? 1 : -1);
      left = checked(total([this.number(left, operator), right]), operator);
    }
  }

  private product(): Value {
    for (let left = this.primary(); ; ) {
      const operator = this.next;
      if (!this.accept("*")) return left;
      const factors = [left, this.primary()].map((factor) => this.number(factor, operator));
      const [constant, other] = factors[0].terms.length === 0 ? factors : factors.reverse();
      if (constant.terms.length > 0) refuse("unsupported", operator.span, "one factor must be a constant");
      left = checked(total([scaled(other, constant.constant)]), operator);
    }
  }

  private primary(): Value {
    const { net, names, next: token } = this;
    if (this.accept("(")) {
      const value = this.chain();
      this.expect(")");
      return value;
    }
    if (this.accept("-")) return scaled(this.number(this.primary(), token), -1);
    if (!/^([\p{L}\p{N}_]|".*")/su.test(token.text)) this.refuseNext("a place, a transition or a number");
    this.at++;
    if (/^\d+$/.test(token.text)) return checked(constantSum(+token.text), token);
    if (token.text === "true" || token.text === "false") return { kind: "constant", value: token.text === "true" };
    if (token.text === "deadlock" && !this.isNode(token.text)) return stated(deadlock(net));
    if (token.text === "fireable" && this.accept("(")) {
      const listed = this.listUpTo(")").map((name) => names.typed(unquoted(name), name.span, "transition"));
      return stated(fireable(listed));
    }
    const name = unquoted(token);
    if (!this.isNode(name)) names.refuseUnknown(name, token.span, ["place", "transition"]);
    if (!names.place.has(name)) return stated(fireable([names.typed(name, token.span, "transition")]));
    const place: Place = names.typed(name, token.span, "place");
    return tokensAt(place.colours && this.accept("[") ? [this.slotOf(place, token)] : place.members);
  }

  private listUpTo(closer: string): Token[] {
    const items: Token[] = [];
    do {
      const sign = this.accept("-") ? "-" : "";
      if (!/^[\p{L}\p{N}_"]/u.test(this.next.text)) this.refuseNext("a name");
      items.push({ text: sign + this.next.text, span: this.tokens[this.at++].span });
    } while (this.accept(","));
    this.expect(closer);
    return items;
  }

  private slotOf({ name, members, colours = [] }: Place, first: Token): number {
    const wanted = this.listUpTo("]").map(unquoted).join(", ");
    const written = colours.map((colour) => (colour.startsWith("(") ? colour.replace(/[()]/g, "") : colour));
    const colour = written.indexOf(wanted);
    if (colour < 0)
      refuse("undeclared-name", this.spanFrom(first), `${name} has no colour \`${wanted}\``, didYouMean(wanted, written));
    return members[colour];
  }
}

export function parseFormula(file: SourceFile, logic: "ltl" | "ctl", net: Net, names: NodeNames): NetFormula {
  return new Parser(file, logic, net, names).whole();
}
