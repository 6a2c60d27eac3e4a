// The state equation: a reachable state is the initial one plus each shift some number of times, with no slot below 0.
// If no such numbers meet a goal, no reachable state does. The converse is false, so it can only rule goals out.
import type { Budget } from "../../budget/budget.js";
import type { Work } from "../../budget/work.js";
import type { CounterFormula, CounterSystem, Term } from "../../lts/counters.js";
import { changingPartOf } from "./levels.js";
import { greatestDivisor, Inexact, Simplex } from "./simplex.js";

const MOST = { entries: 2 ** 22, depth: 400, constant: 2 ** 50 };

/** A variable of the simplex is at most, or at least, a whole number. */
interface Bound {
  readonly variable: number;
  readonly isUpper: boolean;
  readonly limit: number;
}

type Constraint = Bound | { readonly needsAll: boolean; readonly parts: readonly Constraint[] };

function joined(needsAll: boolean, parts: readonly Constraint[]): Constraint {
  const flat = parts.flatMap((part) => ("parts" in part && part.needsAll === needsAll ? part.parts : [part]));
  return flat.length === 1 ? flat[0] : { needsAll, parts: flat };
}

/** Turns a goal into bounds on weighted sums of how often each shift is taken. */
class Translation {
  /** By their entries, in lowest terms and with a positive first one. */
  readonly sums = new Map<string, { readonly variable: number; readonly terms: readonly Term[] }>();
  readonly unknowns: number;
  private readonly isTaken: readonly boolean[];
  /** By slot, what each unknown adds to it. */
  private readonly changes: Term[][];

  constructor(private readonly system: CounterSystem) {
    const { effects } = changingPartOf(system);
    const taken = effects.filter((own) => own !== undefined);
    this.isTaken = effects.map((own) => own !== undefined);
    this.unknowns = taken.length;
    this.changes = Array.from(system.initial, () => []);
    for (const [unknown, own] of taken.entries()) for (const { slot, change } of own) this.changes[slot].push([unknown, change]);
  }

  atMost(terms: readonly Term[], most: number): Constraint {
    const weights = new Map<number, number>();
    let [left, size] = [most, Math.abs(most)];
    for (const [slot, weight] of terms) {
      left -= weight * this.system.initial[slot];
      size += Math.abs(weight) * this.system.initial[slot];
      for (const [unknown, change] of this.changes[slot]) {
        weights.set(unknown, (weights.get(unknown) ?? 0) + weight * change);
        size += Math.abs(weight * change);
      }
    }
    if (size > MOST.constant) throw new Inexact();
    const own = [...weights].filter(([, weight]) => weight !== 0).sort(([first], [second]) => first - second);
    if (own.length === 0) return joined(left >= 0, []);
    const unit = Math.sign(own[0][1]) * own.reduce((common, [, weight]) => greatestDivisor(weight, common), 0);
    const reduced = own.map(([unknown, weight]): Term => [unknown, weight / unit]);
    const sum = this.sums.get(String(reduced)) ?? { variable: this.unknowns + this.sums.size, terms: reduced };
    this.sums.set(String(reduced), sum);
    // Each shift is taken a whole number of times.
    return { variable: sum.variable, isUpper: unit > 0, limit: unit > 0 ? Math.floor(left / unit) : Math.ceil(left / unit) };
  }

  constraintOf(formula: CounterFormula, value: boolean): Constraint {
    switch (formula.kind) {
      case "not":
        return this.constraintOf(formula.operand, !value);
      case "sum":
        if (value) return this.atMost(formula.terms, formula.most);
        return this.atMost(
          formula.terms.map(([slot, weight]) => [slot, -weight]),
          -formula.most - 1,
        );
      case "enabled": {
        const each = formula.shifts
          .filter((shift) => this.isTaken[shift])
          .map((shift) => {
            const needs = this.system.shifts[shift].effects.filter(({ least }) => least > 0);
            return joined(
              value,
              needs.map(({ slot, least }) => (value ? this.atMost([[slot, -1]], -least) : this.atMost([[slot, 1]], least - 1))),
            );
          });
        return joined(!value, each);
      }
      default:
        return joined(
          value === (formula.kind === "and"),
          formula.operands.map((operand) => this.constraintOf(operand, value)),
        );
    }
  }
}

/** Splits on the disjunctions that the present solution does not meet. */
class CaseSearch {
  /** Each undoes a bound. */
  private readonly trail: Bound[] = [];

  constructor(private readonly simplex: Simplex) {}

  private isMet(constraint: Constraint): boolean {
    this.simplex.work += 4;
    if ("parts" in constraint) return constraint.parts[constraint.needsAll ? "every" : "some"]((part) => this.isMet(part));
    const value = this.simplex.valueOf(constraint.variable);
    return constraint.isUpper ? value <= constraint.limit : value >= constraint.limit;
  }

  /** Whether the bounds so far leave room for it, each taken by itself. */
  private isOpen(constraint: Constraint): boolean {
    if ("parts" in constraint) return constraint.parts[constraint.needsAll ? "every" : "some"]((part) => this.isOpen(part));
    const { variable, isUpper, limit } = constraint;
    this.simplex.work += 4;
    return isUpper ? this.simplex.lower[variable] <= limit : this.simplex.upper[variable] >= limit;
  }

  /** Sets its bounds, and adds its disjunctions to a list. Returns false if a bound contradicts another. */
  private impose(constraint: Constraint, choices: Constraint[]): boolean {
    if ("parts" in constraint)
      return constraint.needsAll ? constraint.parts.every((part) => this.impose(part, choices)) : choices.push(constraint) > 0;
    if (!this.isOpen(constraint)) return false;
    const { variable, isUpper, limit } = constraint;
    const limits = isUpper ? this.simplex.upper : this.simplex.lower;
    this.trail.push({ variable, isUpper, limit: limits[variable] });
    limits[variable] = (isUpper ? Math.min : Math.max)(limit, limits[variable]);
    return true;
  }

  /** False only if there is no solution. `earlier` are the disjunctions that must also be met. */
  *mayHold(constraint: Constraint, earlier: readonly Constraint[], depth: number): Work<boolean> {
    const { simplex, trail } = this;
    const [{ length }, choices] = [trail, [...earlier]];
    if (this.impose(constraint, choices) && (yield* simplex.isFeasible())) {
      const unmet = choices.filter((choice) => !this.isMet(choice));
      if (unmet.length === 0 || depth > MOST.depth) return true;
      const options = unmet.map((choice) => ("parts" in choice ? choice.parts : []).filter((part) => this.isOpen(part)));
      const fewest = options.reduce((best, { length }, at) => (length < options[best].length ? at : best), 0);
      const others = choices.filter((choice) => choice !== unmet[fewest]);
      const refuted: Constraint[] = [];
      for (const option of options[fewest]) {
        yield;
        if (yield* this.mayHold(joined(true, [...refuted, option]), others, depth + 1)) return true;
        if (!("parts" in option))
          refuted.push({ ...option, isUpper: !option.isUpper, limit: option.limit + (option.isUpper ? 1 : -1) });
      }
    }
    for (const { variable, isUpper, limit } of trail.splice(length).reverse())
      (isUpper ? simplex.upper : simplex.lower)[variable] = limit;
    return false;
  }
}

export class StateEquation {
  private earlierWork = 0;
  private simplex?: Simplex;

  constructor(
    private readonly system: CounterSystem,
    private readonly budget: Budget,
  ) {}

  /** In entries of the simplex. */
  get work(): number {
    return this.earlierWork + (this.simplex?.work ?? 0);
  }

  /** Whether it proves that no reachable state meets the goal. */
  *rulesOut(goal: CounterFormula): Work<boolean> {
    const { system, budget } = this;
    if (system.initial.length * system.shifts.length > 4 * MOST.entries) return false;
    let reserved = 0;
    try {
      const translation = new Translation(system);
      const signs = Array.from(system.initial, (_, slot) => translation.atMost([[slot, -1]], 0));
      const constraint = joined(true, [...signs, translation.constraintOf(goal, true)]);
      const { sums, unknowns } = translation;
      const bytes = 8 * sums.size * unknowns;
      if (bytes > Math.min(8 * MOST.entries, budget.availableBytes / 4)) return false;
      budget.reserve(bytes);
      reserved = bytes;
      const rows = [...sums.values()].map(({ terms }) => {
        const row = new Float64Array(unknowns);
        for (const [unknown, weight] of terms) row[unknown] = weight;
        return row;
      });
      this.simplex = new Simplex(unknowns, rows);
      return !(yield* new CaseSearch(this.simplex).mayHold(constraint, [], 0));
    } catch (error) {
      if (error instanceof Inexact) return false;
      throw error;
    } finally {
      budget.release(reserved);
      [this.earlierWork, this.simplex] = [this.work, undefined];
    }
  }
}
