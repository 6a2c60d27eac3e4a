// Formulas in negation normal form, shared and simplified as they are built.
//
// The rules come from Etessami and Holzmann 2000 (eventual and universal formulas), Somenzi and Bloem 2000
// (implication) and Babiak, Křetínský, Řehák and Strejček 2012 (formulas that are both). Here each term is made
// together with its negation, so the rules are written for "and" and "until" only and their duals follow.

import { type BddManager, FALSE, type Label, TRUE, type Variable } from "./labels.js";

type Shape =
  | { readonly kind: "guard"; readonly guard: Label }
  | { readonly kind: "and" | "or"; readonly operands: readonly Term[] }
  | { readonly kind: "next"; readonly operand: Term }
  | { readonly kind: "until"; readonly left: Term; readonly right: Term; readonly promise: Variable }
  | { readonly kind: "release"; readonly left: Term; readonly right: Term };

export type Term = Shape & {
  /** A term and its negation differ in the lowest bit. */
  readonly id: number;
  /** Equivalent to `<>` of itself. */
  readonly eventual: boolean;
  /** Equivalent to `[]` of itself. */
  readonly universal: boolean;
};

/** Above any term count that the work limit allows, so that two terms make one key. */
const PAIR = 2 ** 26;
/** What a new term and a new implication cost, in steps. */
const TERM_COST = 100;
const IMPLICATION_COST = 10;

export function conjunctsOf(term: Term): readonly Term[] {
  return term.kind === "and" ? term.operands : [term];
}

/** True of a word exactly when it is true of any suffix, as `[]<>p` and `<>[]p` are. */
export function ignoresPrefix(term: Term): boolean {
  return term.eventual && term.universal;
}

export class Terms {
  readonly true: Term;
  readonly false: Term;
  private readonly all: Term[] = [];
  private readonly byKey = new Map<string, Term>();
  private readonly implications = new Map<number, boolean>();

  constructor(private readonly labels: BddManager) {
    this.true = this.guard(TRUE);
    this.false = this.not(this.true);
  }

  not(term: Term): Term {
    return this.all[term.id ^ 1];
  }

  guard(guard: Label): Term {
    return this.intern({ kind: "guard", guard });
  }

  next(operand: Term): Term {
    return ignoresPrefix(operand) ? operand : this.intern({ kind: "next", operand });
  }

  eventually(operand: Term): Term {
    return this.until(this.true, operand);
  }

  always(operand: Term): Term {
    return this.release(this.false, operand);
  }

  or(operands: readonly Term[]): Term {
    return this.not(this.and(operands.map((operand) => this.not(operand))));
  }

  release(left: Term, right: Term): Term {
    return this.not(this.until(this.not(left), this.not(right)));
  }

  and(operands: readonly Term[]): Term {
    let guard = TRUE;
    const temporal: Term[] = [];
    for (const operand of operands.flatMap(conjunctsOf)) {
      if (operand.kind === "guard") guard = this.labels.and(guard, operand.guard);
      else temporal.push(operand);
    }
    let kept = [this.guard(guard)];
    // First operand first, since a guard grows cheaply by later propositions.
    temporal.reverse();
    for (let operand = temporal.pop(); operand; operand = temporal.pop()) {
      let merged: Term | undefined;
      const partner = kept.find((other) => {
        merged = this.merge(other, operand);
        return merged !== undefined;
      });
      if (!merged) kept.push(operand);
      else if (merged !== partner) {
        kept = kept.filter((other) => other !== partner);
        if (merged.kind === "guard" || merged.kind === "and") return this.and([...kept, ...temporal, merged]);
        temporal.push(merged);
      }
    }
    return kept.length === 1 ? kept[0] : this.intern({ kind: "and", operands: kept.sort((a, b) => a.id - b.id) });
  }

  until(left: Term, right: Term): Term {
    if (right.eventual || this.implies(left, right)) return right;
    if (left !== this.true && this.implies(this.not(left), right)) return this.eventually(right);
    if (left.kind === "until" && left.right === right) return left;
    if (left.kind === "next" && right.kind === "next") return this.next(this.until(left.operand, right.operand));
    if (right.kind === "until" && this.implies(left, right.left)) return right;

    // a U (b U c) is a U c if b implies a; likewise for each alternative of the goal.
    const goals = right.kind === "or" ? right.operands : [right];
    const direct = goals.map((goal) => (goal.kind === "until" && this.implies(goal.left, left) ? goal.right : goal));
    if (direct.some((goal, index) => goal !== goals[index])) return this.until(left, this.or(direct));

    // Made now, the promise sits beside the goal's propositions in the variable order, which keeps labels small.
    return this.intern({ kind: "until", left, right, promise: this.labels.newVariable("promise") });
  }

  /** One term for the conjunction of two, if a rule gives one. */
  private merge(a: Term, b: Term): Term | undefined {
    if (this.implies(a, b)) return a;
    if (this.implies(b, a)) return b;
    if (this.implies(a, this.not(b))) return this.false;
    if (a.kind === "next" && b.kind === "next") return this.next(this.and([a.operand, b.operand]));
    if (a.kind === "release" && b.kind === "release" && a.left === b.left) {
      return this.release(a.left, this.and([a.right, b.right]));
    }
    if (a.kind === "until" && b.kind === "until") {
      if (a.right === b.right) return this.until(this.and([a.left, b.left]), a.right);
      if (a.universal && b.universal) return this.eventually(this.and([a.right, b.right]));
    }
    return undefined;
  }

  /** Sound, but it misses implications that the syntax does not show. */
  private implies(a: Term, b: Term): boolean {
    this.labels.workLimit.spend(1);
    if (a === b || a === this.false || b === this.true) return true;
    if (a.kind === "guard" && b.kind === "guard") return this.labels.implies(a.guard, b.guard);
    const key = a.id * PAIR + b.id;
    let result = this.implications.get(key);
    if (result === undefined) {
      this.labels.workLimit.spend(IMPLICATION_COST);
      result = this.followsFromParts(a, b) || this.followsFromParts(this.not(b), this.not(a));
      this.implications.set(key, result);
    }
    return result;
  }

  /** Whether `a` implies `b`, by taking `b` apart. The contrapositive takes `a` apart. */
  private followsFromParts(a: Term, b: Term): boolean {
    switch (b.kind) {
      case "guard":
        return false;
      case "and":
        return b.operands.every((operand) => this.implies(a, operand));
      case "or":
        return b.operands.some((operand) => this.implies(a, operand));
      case "next":
        return (a.kind === "next" && this.implies(a.operand, b.operand)) || (a.universal && this.implies(a, b.operand));
      case "until":
        return this.implies(a, b.right);
      case "release":
        if (a.kind === "release" && this.implies(a.left, b.left) && this.implies(a.right, b.right)) return true;
        return this.implies(a, b.right) && (a.universal || this.implies(a, b.left));
    }
  }

  private intern(shape: Shape): Term {
    const key = keyOf(shape);
    const known = this.byKey.get(key);
    if (known) return known;
    this.labels.workLimit.spend(TERM_COST);
    const dual = this.dualOf(shape);
    const id = this.all.length;
    const eventual = this.isEventual(shape);
    const universal = this.isEventual(dual);
    const term = { ...shape, id, eventual, universal };
    const negation = { ...dual, id: id + 1, eventual: universal, universal: eventual };
    this.all.push(term, negation);
    this.byKey.set(key, term).set(keyOf(dual), negation);
    return term;
  }

  private dualOf(shape: Shape): Shape {
    switch (shape.kind) {
      case "guard":
        return { kind: "guard", guard: this.labels.not(shape.guard) };
      case "and":
      case "or":
        return { kind: shape.kind === "and" ? "or" : "and", operands: shape.operands.map((operand) => this.not(operand)) };
      case "next":
        return { kind: "next", operand: this.not(shape.operand) };
      case "until":
        return { kind: "release", left: this.not(shape.left), right: this.not(shape.right) };
      case "release":
        throw new Error("a release is made only as the negation of an until");
    }
  }

  private isEventual(shape: Shape): boolean {
    switch (shape.kind) {
      case "guard":
        return shape.guard === TRUE || shape.guard === FALSE;
      case "and":
      case "or":
        return shape.operands.every((operand) => operand.eventual);
      case "next":
        return shape.operand.eventual;
      case "until":
        return shape.left === this.true;
      case "release":
        return shape.left === this.false && shape.right.eventual;
    }
  }
}

function keyOf(shape: Shape): string {
  switch (shape.kind) {
    case "guard":
      return `guard ${shape.guard}`;
    case "and":
    case "or":
      return `${shape.kind} ${shape.operands.map((operand) => operand.id).join(" ")}`;
    case "next":
      return `next ${shape.operand.id}`;
    case "until":
    case "release":
      return `${shape.kind} ${shape.left.id} ${shape.right.id}`;
  }
}
