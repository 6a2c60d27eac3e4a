// The types and meanings of SMV's operators and built-in functions.
import { balanced } from "../../logic/formula.js";
import { refuse } from "../../text/diagnostic.js";
import type { Span } from "../../text/source.js";
import { didYouMean } from "../../text/suggest.js";
import { checkLimit } from "../syntax/limits.js";
import type { Name } from "../syntax/tree.js";
import { sourceOf } from "../syntax/tree.js";
import type { Arithmetic, Term, Terms } from "./terms.js";
import type { Operand, Scalar, Value, Values } from "./values.js";
import { commonType, constantOf, refuseType, scalar, scalarOf } from "./values.js";
import type { Type } from "./variables.js";
import { BOOLEAN, INTEGER } from "./variables.js";

type Word = Type & { readonly kind: "word" };

const CALCULATIONS: Readonly<Record<string, Arithmetic>> = {
  "+": "add",
  "-": "subtract",
  "*": "multiply",
  "/": "divide",
  mod: "remainder",
};

export function wordType(width: bigint | number, isSigned: boolean, span: Span): Word {
  if (width < 1) refuse("bad-width", span, "a word has at least one bit");
  checkLimit("width", width, span);
  return { kind: "word", width: Number(width), isSigned };
}

function wordOf(operand: Operand): { type: Word; term: Term } {
  const { type, term } = scalarOf(operand, "word");
  return { type: type as Word, term };
}

export class Operators {
  private readonly terms: Terms;
  /** Each takes as many operands as it has parameters, but for `count`. */
  private readonly functions: ReadonlyMap<string, (...operands: Operand[]) => Scalar> = new Map(
    Object.entries({
      abs: (operand: Operand) => {
        const { type, term } = scalarOf(operand, "integer", "word");
        const { terms } = this;
        return this.fitted(
          type,
          terms.cases([[terms.apply("less", term, terms.false), terms.apply("subtract", terms.false, term)]], term),
        );
      },
      min: (left: Operand, right: Operand) => this.extreme(left, right, false),
      max: (left: Operand, right: Operand) => this.extreme(left, right, true),
      count: (...operands: Operand[]) =>
        scalar(
          INTEGER,
          balanced(
            operands.map((operand) => scalarOf(operand, "boolean").term),
            (left, right) => this.terms.apply("add", left, right),
          ) ?? this.terms.false,
        ),
      toint: (operand: Operand) => scalar(INTEGER, scalarOf(operand, "boolean", "integer", "word").term),
      floor: (operand: Operand) => scalarOf(operand, "integer"),
      bool: (operand: Operand) =>
        scalar(
          BOOLEAN,
          this.terms.not(this.terms.apply("equal", scalarOf(operand, "boolean", "integer", "word").term, this.terms.false)),
        ),
      word1: (operand: Operand) => scalar(wordType(1, false, operand.span), scalarOf(operand, "boolean").term),
      signed: (operand: Operand) => this.fitted({ ...wordOf(operand).type, isSigned: true }, wordOf(operand).term),
      unsigned: (operand: Operand) => this.fitted({ ...wordOf(operand).type, isSigned: false }, wordOf(operand).term),
      sizeof: (operand: Operand) => scalar(INTEGER, this.terms.constant(wordOf(operand).type.width)),
      uwconst: (value: Operand, width: Operand) => this.wordConstant(value, width, false),
      swconst: (value: Operand, width: Operand) => this.wordConstant(value, width, true),
      extend: (operand: Operand, more: Operand) => {
        const { type, term } = wordOf(operand);
        if (constantOf(more) < 0n) refuse("bad-width", more.span, "`extend` cannot take bits away", "use `resize`");
        return scalar(wordType(BigInt(type.width) + constantOf(more), type.isSigned, more.span), term);
      },
      resize: (operand: Operand, width: Operand) => this.resized(operand, width),
    }),
  );

  constructor(private readonly values: Values) {
    this.terms = values.terms;
  }

  /** A word wraps. */
  private fitted(type: Type, term: Term): Scalar {
    const { terms } = this;
    return scalar(
      type,
      type.kind === "word" ? terms.apply(type.isSigned ? "signed" : "unsigned", term, terms.constant(type.width)) : term,
    );
  }

  private shifted(term: Term, distance: bigint | number): Term {
    return this.terms.apply("shift", term, this.terms.constant(distance));
  }

  /** Two operands of one type, which is of one of these kinds. */
  private alike(left: Operand, right: Operand, ...kinds: Type["kind"][]): [Type, Term, Term] {
    const [first, second] = [scalarOf(left, ...kinds), scalarOf(right, ...kinds)];
    return [commonType([left, right]), first.term, second.term];
  }

  private extreme(left: Operand, right: Operand, isGreatest: boolean): Scalar {
    const [type, first, second] = this.alike(left, right, "integer", "word");
    return scalar(
      type,
      this.terms.cases([[this.terms.apply("less", first, second), isGreatest ? second : first]], isGreatest ? first : second),
    );
  }

  private wordConstant(value: Operand, width: Operand, isSigned: boolean): Scalar {
    const [type, number] = [wordType(constantOf(width), isSigned, width.span), constantOf(value)];
    const half = 1n << BigInt(type.width - 1);
    // NuSMV lets any positive number wrap into a signed word of one bit.
    if (number < -half || (isSigned ? number >= half && type.width > 1 : number >= 2n * half))
      refuse("bad-number", value.span, `${number} does not fit in ${type.width} bits`);
    return this.fitted(type, this.terms.constant(number));
  }

  /** A signed word keeps its sign. */
  private resized(operand: Operand, width: Operand): Scalar {
    const { terms } = this;
    const { type: old, term } = wordOf(operand);
    const type = wordType(constantOf(width), old.isSigned, width.span);
    if (!type.isSigned || type.width >= old.width) return this.fitted(type, term);
    const sign = this.shifted(terms.apply("less", term, terms.false), type.width - 1);
    return scalar(type, terms.apply("subtract", terms.apply("unsigned", term, terms.constant(type.width - 1)), sign));
  }

  call({ text, span }: Name, operands: readonly Operand[]): Scalar {
    const apply = this.functions.get(text);
    if (!apply)
      refuse("undeclared-name", span, `there is no function \`${text}\``, didYouMean(text, ["next", ...this.functions.keys()]));
    if (text !== "count" && operands.length !== apply.length)
      refuse("arity-mismatch", span, `\`${text}\` takes ${apply.length === 1 ? "one argument" : "two arguments"}`);
    return apply(...operands);
  }

  slice(operand: Operand, high: Operand, low: Operand): Scalar {
    const { type, term } = wordOf(operand);
    const [top, bottom] = [constantOf(high), constantOf(low)];
    if (bottom < 0n || top < bottom || top >= type.width)
      refuse("index-out-of-range", high.span, `this word has no bits [${top}:${bottom}]`, `its bits are [${type.width - 1}:0]`);
    return this.fitted(wordType(top - bottom + 1n, false, high.span), this.shifted(term, -bottom));
  }

  unary(operator: string, operand: Operand): Scalar {
    const { terms } = this;
    if (operator === "!") return this.negation(scalarOf(operand, "boolean", "word"));
    const { type, term } = scalarOf(operand, "integer", "word");
    return operator === "+" ? scalar(type, term) : this.fitted(type, terms.apply("subtract", terms.false, term));
  }

  private negation({ type, term }: Scalar): Scalar {
    const { terms } = this;
    return this.fitted(type, type.kind === "word" ? terms.apply("bit-xor", term, terms.constant(-1)) : terms.not(term));
  }

  binary(operator: string, left: Operand, right: Operand, span: Span): Value {
    const { terms, values } = this;
    switch (operator) {
      case "union":
        return values.union([left, right]);
      case "in":
        return scalar(BOOLEAN, values.isSubset(left, right));
      case "..": {
        const [low, high] = rangeOf(left, right, span);
        return { kind: "set", type: INTEGER, members: { kind: "range", low, high, isDoubled: false } };
      }
      case "=":
        return scalar(BOOLEAN, values.equal(left, right));
      case "!=":
        return scalar(BOOLEAN, terms.not(values.equal(left, right)));
      case "<":
      case ">":
      case "<=":
      case ">=": {
        const [, first, second] = this.alike(left, right, "integer", "word");
        const less =
          operator === "<" || operator === ">=" ? terms.apply("less", first, second) : terms.apply("less", second, first);
        return scalar(BOOLEAN, operator.length === 1 ? less : terms.not(less));
      }
      case "<<":
      case ">>":
        return this.shift(left, right, operator === "<<" ? 1 : -1);
      case "::": {
        const [high, low] = [left, right].map(wordOf);
        const lowBits = this.fitted({ ...low.type, isSigned: false }, low.term).term;
        return this.fitted(
          wordType(high.type.width + low.type.width, false, span),
          terms.apply("bit-or", this.shifted(high.term, low.type.width), lowBits),
        );
      }
      default:
        return operator in CALCULATIONS
          ? this.calculation(CALCULATIONS[operator], left, right)
          : this.connective(operator, left, right);
    }
  }

  private calculation(operator: Arithmetic, left: Operand, right: Operand): Scalar {
    const { terms } = this;
    const [type, first, second] = this.alike(left, right, "integer", "word");
    if (operator === "multiply" && type.kind === "word")
      return this.fitted(type, terms.apply("word-multiply", first, second, terms.constant(type.width)));
    const result = this.fitted(type, terms.apply(operator, first, second));
    if (operator !== "divide" && operator !== "remainder") return result;
    const message = (): string => `this divides by \`${sourceOf(right)}\`, which is zero`;
    const failure = terms.failure({
      code: "division-by-zero",
      span: right.span,
      message,
      hint: "test the divisor first, in a `case`",
    });
    return scalar(type, terms.cases([[terms.apply("equal", second, terms.false), failure]], result.term));
  }

  private connective(operator: string, left: Operand, right: Operand): Scalar {
    const { terms } = this;
    const [type, first, second] = this.alike(left, right, "boolean", "word");
    const isWord = type.kind === "word";
    if (operator === "&") return scalar(type, isWord ? terms.apply("bit-and", first, second) : terms.and([first, second]));
    if (operator === "|" || operator === "->") {
      const own = operator === "|" ? first : this.negation(scalar(type, first)).term;
      return scalar(type, isWord ? terms.apply("bit-or", own, second) : terms.or([own, second]));
    }
    const differs = scalar(type, isWord ? terms.apply("bit-xor", first, second) : terms.not(terms.apply("equal", first, second)));
    return operator === "xor" ? differs : this.negation(differs);
  }

  private shift(left: Operand, right: Operand, direction: number): Scalar {
    const { terms } = this;
    const { type, term } = wordOf(left);
    const { term: distance, type: own } = scalarOf(right, "integer", "word");
    if (own.kind === "word" && own.isSigned) refuseType(right, "an integer or an unsigned word");
    const message = (value: bigint): string => `a word of ${type.width} bits cannot be shifted by ${value}`;
    const arms = Array.from(
      { length: type.width + 1 },
      (_, bits) => [terms.apply("equal", distance, terms.constant(bits)), this.shifted(term, direction * bits)] as const,
    );
    return this.fitted(
      type,
      terms.cases(arms, terms.failure({ code: "bad-shift", span: right.span, subject: distance, message })),
    );
  }
}

export function rangeOf(left: Operand, right: Operand, span: Span): [low: bigint, high: bigint] {
  const [low, high] = [left, right].map(constantOf);
  if (low > high) refuse("empty-range", span, `the range ${low}..${high} is empty`);
  return [low, high];
}
