// The integer expressions of `#if`, which follow C and not Promela: 64 bits, octal, hexadecimal, `?:`.
import { refuse } from "../../../text/diagnostic.js";
import type { Span } from "../../../text/source.js";
import { checkLimit } from "../limits.js";
import { OPERATIONS, PRECEDENCE } from "../operators.js";
import type { BinaryOperator } from "../tree.js";
import { type Lexeme, refuseAnyInvalid } from "./lexer.js";
import { type Macros, macroName } from "./macros.js";

interface Integer {
  readonly value: bigint;
  readonly unsigned: boolean;
}

const INTEGER_LITERAL = /^(0x[\da-f]+|0b[01]+|0[0-7]*|[1-9]\d*)(u?l{0,2}|l{1,2}u)$/;
const CHARACTER_ESCAPES: Readonly<Record<string, number>> = { a: 7, b: 8, t: 9, n: 10, v: 11, f: 12, r: 13 };

export function conditionHolds(line: readonly Lexeme[], macros: Macros, directive: Span): boolean {
  return new Condition(macros.expandLine(line), macros, directive).holds();
}

/** Evaluates as it reads. An operand that `&&`, `||` or `?:` passes over is not `live`, and may divide by zero. */
class Condition {
  private position = 0;

  constructor(
    private readonly lexemes: readonly Lexeme[],
    private readonly macros: Macros,
    private readonly directive: Span,
  ) {}

  holds(): boolean {
    const { value } = this.conditional(true, 0);
    if (this.position < this.lexemes.length) this.refuseHere("an operator");
    return value !== 0n;
  }

  private conditional(live: boolean, depth: number): Integer {
    const test = this.binary(0, live, depth);
    if (!this.accept("?")) return test;
    const ifTrue = this.conditional(live && test.value !== 0n, depth + 1);
    this.expect(":");
    const ifFalse = this.conditional(live && test.value === 0n, depth + 1);
    return integer((test.value === 0n ? ifFalse : ifTrue).value, ifTrue.unsigned || ifFalse.unsigned);
  }

  private binary(above: number, live: boolean, depth: number): Integer {
    let left = this.operand(live, depth);
    while (this.lexemes[this.position]?.kind === "symbol") {
      const { text, span } = this.lexemes[this.position];
      const operator = text as BinaryOperator;
      if (!(PRECEDENCE[operator] > above)) break;
      this.position++;
      const decided = operator === (left.value === 0n ? "&&" : "||");
      const right = this.binary(PRECEDENCE[operator], live && !decided, depth + 1);
      if (live && right.value === 0n && (operator === "/" || operator === "%")) {
        refuse("bad-condition", span, "this condition divides by zero");
      }
      left = apply(operator, left, right);
    }
    return left;
  }

  private operand(live: boolean, depth: number): Integer {
    this.macros.tick();
    checkLimit("nesting", depth, this.directive);
    if (this.accept("+")) return this.operand(live, depth + 1);
    if (this.accept("!")) return truth(this.operand(live, depth + 1).value === 0n);
    if (this.accept("!!")) return truth(this.operand(live, depth + 1).value !== 0n);
    const negates = this.accept("-");
    if (negates || this.accept("~")) {
      const { value, unsigned } = this.operand(live, depth + 1);
      return integer(negates ? -value : ~value, unsigned);
    }
    if (this.accept("(")) {
      const inner = this.conditional(live, depth + 1);
      this.expect(")");
      return inner;
    }
    if (this.accept("defined")) {
      const parenthesised = this.accept("(");
      const name = macroName(this.lexemes.slice(this.position, ++this.position), this.directive);
      if (parenthesised) this.expect(")");
      return truth(this.macros.isDefined(name));
    }
    const value = literal(this.lexemes[this.position]) ?? this.refuseHere("a whole number");
    this.position++;
    return value;
  }

  private accept(text: string): boolean {
    const found = this.lexemes[this.position]?.text === text;
    if (found) this.position++;
    return found;
  }

  private expect(text: string): void {
    if (!this.accept(text)) this.refuseHere(`\`${text}\``);
  }

  private refuseHere(wanted: string): never {
    refuseAnyInvalid(this.lexemes);
    const found: Lexeme | undefined = this.lexemes[this.position];
    if (!found) refuse("bad-condition", this.directive, `this condition ends where it needs ${wanted}`);
    const hint = found.text === "=" ? "to compare, write `==`" : undefined;
    refuse("bad-condition", found.span, `this condition has \`${found.text}\` where it needs ${wanted}`, hint);
  }
}

function integer(value: bigint, unsigned: boolean): Integer {
  return { value: unsigned ? BigInt.asUintN(64, value) : BigInt.asIntN(64, value), unsigned };
}

function truth(holds: boolean): Integer {
  return integer(BigInt(holds), false);
}

function apply(operator: BinaryOperator, left: Integer, right: Integer): Integer {
  if (operator === "<<" || operator === ">>") {
    const leftShift = operator === "<<" ? right.value : -right.value;
    return integer(leftShift > 64n ? 0n : left.value << leftShift, left.unsigned);
  }
  const unsigned = left.unsigned || right.unsigned;
  const result = OPERATIONS[operator](integer(left.value, unsigned).value, integer(right.value, unsigned).value);
  return typeof result === "boolean" ? truth(result) : integer(result, unsigned);
}

function literal(lexeme: Lexeme | undefined): Integer | undefined {
  // A name that is not a macro counts as 0.
  if (lexeme?.kind === "name") return truth(false);
  if (lexeme?.kind === "character") return integer(BigInt(characterCode(lexeme.text.slice(1, -1))), false);
  const [, digits, suffix] = INTEGER_LITERAL.exec(lexeme?.text.toLowerCase() ?? "") ?? [];
  if (digits === undefined) return undefined;
  const value = BigInt(digits.replace(/^0(?=\d)/, "0o"));
  return integer(value, suffix.includes("u") || value >= 2n ** 63n);
}

function characterCode(spelling: string): number {
  if (/^\\[0-7]/.test(spelling)) return Number.parseInt(spelling.slice(1), 8) & 0xff;
  if (spelling.startsWith("\\x")) return Number.parseInt(spelling.slice(2), 16) & 0xff;
  if (spelling.startsWith("\\")) return CHARACTER_ESCAPES[spelling[1]] ?? spelling.charCodeAt(1);
  return spelling.codePointAt(0) ?? 0;
}
