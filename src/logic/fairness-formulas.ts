// Recognises the LTL formulas that are fairness conditions, which a search can check without an automaton for them.

import { type Formula, isTemporal } from "./formula.js";

/** `[]<> request -> []<> response`, or just `[]<> response`. Neither part has a temporal operator. */
export interface FairnessCondition<Proposition> {
  readonly request?: Formula<Proposition>;
  readonly response: Formula<Proposition>;
}

/** True if one of `often` is true infinitely often, or one of `finally` is true from some point on. */
interface Clause<Proposition> {
  readonly often: readonly Formula<Proposition>[];
  readonly finally: readonly Formula<Proposition>[];
}

/** Multiplying out a disjunction stops here. */
const MOST_CLAUSES = 256;

function signed<Proposition>(formula: Formula<Proposition>, positive: boolean): Formula<Proposition> {
  if (positive) return formula;
  return formula.kind === "not" ? formula.operand : { kind: "not", operand: formula };
}

/** The operands of a conjunction, each with its sign, or those of a disjunction. */
function junctionOf<Proposition>(
  formula: Formula<Proposition>,
  positive: boolean,
): { readonly isConjunction: boolean; readonly operands: readonly (readonly [Formula<Proposition>, boolean])[] } | undefined {
  if (formula.kind !== "and" && formula.kind !== "or" && formula.kind !== "implies") return undefined;
  const left = [formula.left, formula.kind === "implies" ? !positive : positive] as const;
  return { isConjunction: (formula.kind === "and") === positive, operands: [left, [formula.right, positive]] };
}

/** Directly under `[]`, a `<> p` says as much as `[]<> p`, since the other terms of a clause do not depend on the position. */
function clausesOf<Proposition>(
  formula: Formula<Proposition>,
  positive: boolean,
  underAlways: boolean,
): Clause<Proposition>[] | undefined {
  if (formula.kind === "constant") return formula.value === positive ? [] : [{ often: [], finally: [] }];
  if (formula.kind === "not") return clausesOf(formula.operand, !positive, underAlways);
  const junction = junctionOf(formula, positive);
  if (junction) {
    const [left, right] = junction.operands.map(([operand, sign]) => clausesOf(operand, sign, underAlways));
    if (!left || !right) return undefined;
    if (junction.isConjunction) return [...left, ...right];
    if (left.length * right.length > MOST_CLAUSES) return undefined;
    return left.flatMap((one) =>
      right.map((other) => ({ often: [...one.often, ...other.often], finally: [...one.finally, ...other.finally] })),
    );
  }
  if (formula.kind !== "always" && formula.kind !== "eventually") return undefined;
  const { operand } = formula;
  if ((formula.kind === "always") === positive) return clausesOf(operand, positive, true);
  if (!isTemporal(operand)) return underAlways ? [{ often: [signed(operand, positive)], finally: [] }] : undefined;
  const lasting = lastingIn(operand, positive);
  return lasting ? [{ often: [], finally: [lasting] }] : clausesOf(operand, positive, underAlways);
}

/** The `p` of `[] p`. */
function lastingIn<Proposition>(formula: Formula<Proposition>, positive: boolean): Formula<Proposition> | undefined {
  if (formula.kind === "not") return lastingIn(formula.operand, !positive);
  const isAlways = formula.kind === (positive ? "always" : "eventually");
  return isAlways && "operand" in formula && !isTemporal(formula.operand) ? signed(formula.operand, positive) : undefined;
}

/** The conditions that together say what the formula says, if there are such. */
export function asFairnessConditions<Proposition>(formula: Formula<Proposition>): FairnessCondition<Proposition>[] | undefined {
  const clauses = clausesOf(formula, true, false);
  if (!clauses || clauses.some((clause) => clause.finally.length > 1)) return undefined;
  return clauses.map(({ often, finally: [lasting] }) => ({
    request: lasting && signed(lasting, false),
    response:
      often.length === 0 ? { kind: "constant", value: false } : often.reduce((left, right) => ({ kind: "or", left, right })),
  }));
}

export function conjunctsOf<Proposition>(formula: Formula<Proposition>): Formula<Proposition>[] {
  return formula.kind === "and" ? [...conjunctsOf(formula.left), ...conjunctsOf(formula.right)] : [formula];
}

/** A formula is true on the runs that fail one of its `conditions`, and on those where `rest` is true. */
export interface Assumption<Proposition> {
  readonly conditions: readonly FairnessCondition<Proposition>[];
  readonly rest: Formula<Proposition>;
}

/** Takes at most `room` fairness conditions out of the premises of `a && b -> (c -> f)`. A mere `<>[] p` is cheaper left in. */
export function withoutFairnessPremises<Proposition>(formula: Formula<Proposition>, room: number): Assumption<Proposition> {
  const isImplication = formula.kind === "implies" || (formula.kind === "or" && formula.left.kind === "not");
  if (!isImplication) return { conditions: [], rest: formula };
  const conditions: FairnessCondition<Proposition>[] = [];
  const kept: Formula<Proposition>[] = [];
  for (const premise of conjunctsOf(signed(formula.left, formula.kind === "implies"))) {
    const own = asFairnessConditions(premise);
    if (!own || conditions.length + own.length > room || own.some(({ response }) => response.kind === "constant"))
      kept.push(premise);
    else conditions.push(...own);
  }
  const inner = withoutFairnessPremises(formula.right, room - conditions.length);
  return {
    conditions: [...conditions, ...inner.conditions],
    rest: kept.reduceRight((right, left) => ({ kind: "implies", left, right }), inner.rest),
  };
}
