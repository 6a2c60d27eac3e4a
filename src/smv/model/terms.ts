// What is left of expressions once names and types are resolved: operations on unbounded integers, with equal terms shared.
// FALSE and TRUE are 0 and 1, and a word is its signed or unsigned value.
import type { Tick } from "../../text/checkpoint.js";
import type { Span } from "../../text/source.js";
import { bitsFor, type Variable } from "./variables.js";

/** The last operand of `word-multiply`, `shift`, `signed` and `unsigned` is a constant. Division by zero gives zero. */
const ARITHMETIC = {
  not: (value: bigint) => 1n - value,
  equal: (left: bigint, right: bigint) => BigInt(left === right),
  less: (left: bigint, right: bigint) => BigInt(left < right),
  add: (left: bigint, right: bigint) => left + right,
  subtract: (left: bigint, right: bigint) => left - right,
  multiply: (left: bigint, right: bigint) => left * right,
  "word-multiply": (left: bigint, right: bigint, width: bigint) => BigInt.asIntN(Number(width), left * right),
  divide: (left: bigint, right: bigint) => (right === 0n ? 0n : left / right),
  remainder: (left: bigint, right: bigint) => (right === 0n ? 0n : left % right),
  "bit-and": (left: bigint, right: bigint) => left & right,
  "bit-or": (left: bigint, right: bigint) => left | right,
  "bit-xor": (left: bigint, right: bigint) => left ^ right,
  shift: (value: bigint, distance: bigint) => value << distance,
  signed: (value: bigint, width: bigint) => BigInt.asIntN(Number(width), value),
  unsigned: (value: bigint, width: bigint) => BigInt.asUintN(Number(width), value),
};

export type Arithmetic = keyof typeof ARITHMETIC;

export function calculate(operator: Arithmetic, [first, second, third]: readonly bigint[]): bigint {
  return ARITHMETIC[operator](first, second, third);
}

/** Why a term has no value. */
export interface Failure {
  readonly code: string;
  readonly span: Span;
  readonly hint?: string;
  /** What it says may depend on the value of this. */
  readonly subject?: Term;
  message(value: bigint): string;
}

/** The bits of `Term.has`. */
export const HAS = { input: 1, next: 2, failure: 4 } as const;

export type Term = {
  /** Greater than those of its operands. */
  readonly id: number;
  readonly operands: readonly Term[];
  readonly has: number;
  /** For an operation: the levels of operators, and how many bits its value may have. */
  readonly depth?: number;
  readonly bits?: number;
} & (
  | { readonly kind: "constant"; readonly value: bigint }
  | { readonly kind: "variable"; readonly variable: Variable; readonly isNext: boolean }
  | { readonly kind: "failure"; readonly failure: Failure }
  /** The operands of `case` are a condition and a value by turns, and last the value if no condition is true. */
  | { readonly kind: Arithmetic | "and" | "or" | "case" }
);

export type Reading = Term & { readonly kind: "variable" };

/** All the terms under some, each after its operands. It does not go below those that `isKnown`, nor list them. */
export function subtermsOf(roots: readonly Term[], isKnown: (term: Term) => boolean = () => false): Term[] {
  const found = new Set(roots.filter((root) => !isKnown(root)));
  for (const term of found) for (const operand of term.operands) if (!isKnown(operand)) found.add(operand);
  return [...found].sort((first, second) => first.id - second.id);
}

export function readingsIn(roots: readonly Term[]): Reading[] {
  return subtermsOf(roots).filter((term) => term.kind === "variable");
}

export function conjunctsIn(term: Term): readonly Term[] {
  const found = new Set([term]);
  for (const own of found) if (own.kind === "and") for (const operand of own.operands) found.add(operand);
  return [...found].filter(({ kind }) => kind !== "and");
}

export function bitsIn(term: Term): number {
  if (term.kind === "constant") return 4 * term.value.toString(16).length;
  return term.kind === "variable"
    ? 1 + bitsFor(term.variable.domain) + term.variable.domain.low.toString(2).length
    : (term.bits ?? 1);
}

/** An estimate, to stop runaway products. */
function bitsOfResult(kind: Term["kind"], operands: readonly Term[]): number {
  const last = operands[operands.length - 1];
  if (kind === "multiply") return bitsIn(operands[0]) + bitsIn(last);
  if ((kind === "signed" || kind === "unsigned") && last.kind === "constant") return Number(last.value);
  return kind === "equal" || kind === "less" ? 1 : operands.reduce((most, operand) => Math.max(most, bitsIn(operand)), 0);
}

export class Terms {
  readonly false: Term;
  readonly true: Term;
  private readonly known = new Map<string, Term>();
  private readonly nextForms = new Map<Term, Term>();

  constructor(readonly tick: Tick) {
    this.false = this.constant(0n);
    this.true = this.constant(1n);
  }

  private shared(key: string, make: (id: number) => Term): Term {
    this.tick();
    let term = this.known.get(key);
    if (!term) {
      term = make(this.known.size);
      this.known.set(key, term);
    }
    return term;
  }

  constant(value: bigint | number): Term {
    return this.shared(String(value), (id) => ({ kind: "constant", id, operands: [], has: 0, value: BigInt(value) }));
  }

  variable(variable: Variable, isNext = false): Reading {
    const has = variable.role === "input" ? HAS.input : isNext ? HAS.next : 0;
    return this.shared(`v${variable.index} ${isNext}`, (id) => ({
      kind: "variable",
      id,
      operands: [],
      has,
      variable,
      isNext,
    })) as Reading;
  }

  failure(failure: Failure): Term {
    return this.shared(`f${this.known.size}`, (id) => ({ kind: "failure", id, operands: [], has: HAS.failure, failure }));
  }

  private compound(kind: Arithmetic | "and" | "or" | "case", operands: readonly Term[]): Term {
    const has = operands.reduce((all, operand) => all | operand.has, 0);
    const depth = 1 + operands.reduce((most, operand) => Math.max(most, operand.depth ?? 0), 0);
    return this.shared(`${kind} ${operands.map(({ id }) => id)}`, (id) => ({
      kind,
      id,
      operands,
      has,
      depth,
      bits: bitsOfResult(kind, operands),
    }));
  }

  apply(operator: Arithmetic, ...operands: Term[]): Term {
    if (operands.every((operand) => operand.kind === "constant"))
      return this.constant(
        calculate(
          operator,
          operands.map(({ value }) => value),
        ),
      );
    return operator === "not" && operands[0].kind === "not" ? operands[0].operands[0] : this.compound(operator, operands);
  }

  not(operand: Term): Term {
    return this.apply("not", operand);
  }

  and(operands: readonly Term[]): Term {
    return this.junction("and", operands, this.true, this.false);
  }

  or(operands: readonly Term[]): Term {
    return this.junction("or", operands, this.false, this.true);
  }

  private junction(kind: "and" | "or", operands: readonly Term[], neutral: Term, deciding: Term): Term {
    const others = [...new Set(operands)].filter((operand) => operand !== neutral);
    if (others.includes(deciding)) return deciding;
    return others.length > 1 ? this.compound(kind, others) : (others[0] ?? neutral);
  }

  cases(arms: readonly (readonly [condition: Term, value: Term])[], otherwise: Term): Term {
    const last = arms.findIndex(([condition]) => condition === this.true);
    const rest = last < 0 ? otherwise : arms[last][1];
    const live = (last < 0 ? arms : arms.slice(0, last)).filter(([condition]) => condition !== this.false);
    const isNeeded = live.some(([condition, value]) => value !== rest || condition.has & HAS.failure);
    return isNeeded ? this.compound("case", [...live.flat(), rest]) : rest;
  }

  /** The same in the next state. It must read neither inputs nor next values. */
  next(root: Term): Term {
    const { nextForms } = this;
    const formOf = (term: Term): Term => nextForms.get(term) ?? term;
    for (const term of subtermsOf([root], (own) => nextForms.has(own))) {
      if (term.kind === "variable") nextForms.set(term, this.variable(term.variable, true));
      else if (term.kind === "failure")
        nextForms.set(term, this.failure({ ...term.failure, subject: term.failure.subject && this.next(term.failure.subject) }));
      else if (term.kind !== "constant") nextForms.set(term, this.compound(term.kind, term.operands.map(formOf)));
    }
    return formOf(root);
  }
}

export function armsOf({ operands }: Term): { arms: [condition: Term, value: Term][]; otherwise: Term } {
  const arms = Array.from({ length: operands.length >> 1 }, (_, arm): [Term, Term] => [operands[2 * arm], operands[2 * arm + 1]]);
  return { arms, otherwise: operands[operands.length - 1] };
}
