// Whether linear bounds can all be met, by the simplex method of Dutertre and de Moura (2006) with Bland's rule.
// All of its arithmetic is on whole numbers and exact, so "no" is a proof. It gives up if a number grows too large for that.
import type { Work } from "../../budget/work.js";

/** The sum of two numbers below this is exact. */
const EXACT = 2 ** 52;

export class Inexact extends Error {}

function exact(number: number): number {
  if (!(Math.abs(number) < EXACT)) throw new Inexact();
  return number;
}

export function greatestDivisor(first: number, second: number): number {
  return second === 0 ? Math.abs(first) : greatestDivisor(second, first % second);
}

/** `divisor * variable` is the sum of each entry times the variable of its column. The divisor is positive. */
interface Row {
  variable: number;
  divisor: number;
  readonly entries: Float64Array;
  /** That sum at present. */
  total: number;
}

/** The first variables, which are at least 0, are the unknowns. Each of the others is a weighted sum of those. */
export class Simplex {
  readonly lower: number[];
  readonly upper: number[];
  /** In entries that were looked at. */
  work = 0;
  private readonly rows: Row[];
  /** By column, its variable and that one's value, which is a whole number. */
  private readonly columns: number[];
  private readonly values: Float64Array;
  /** By variable, its row, or the number of its column. */
  private readonly places: (Row | number)[];

  /** It takes the arrays over. */
  constructor(unknowns: number, sums: readonly Float64Array[]) {
    this.columns = Array.from({ length: unknowns }, (_, column) => column);
    this.values = new Float64Array(unknowns);
    this.rows = sums.map((entries, row) => ({ variable: unknowns + row, divisor: 1, entries, total: 0 }));
    this.places = [...this.columns, ...this.rows];
    this.lower = this.places.map((_, variable) => (variable < unknowns ? 0 : Number.NEGATIVE_INFINITY));
    this.upper = this.places.map(() => Number.POSITIVE_INFINITY);
  }

  /** Its value in the present solution, rounded. */
  valueOf(variable: number): number {
    const place = this.places[variable];
    return typeof place === "number" ? this.values[place] : place.total / place.divisor;
  }

  private assign(column: number, value: number): void {
    const change = exact(value - this.values[column]);
    if (change === 0) return;
    this.values[column] = value;
    this.work += this.rows.length;
    for (const row of this.rows) row.total = exact(row.total + exact(row.entries[column] * change));
  }

  /** 1 if the row's variable is too low, -1 if it is too high, or else 0. Rounding a product cannot move it past the total. */
  private needOf({ variable, divisor, total }: Row): number {
    return total < divisor * this.lower[variable] ? 1 : total > divisor * this.upper[variable] ? -1 : 0;
  }

  private pivot(pivot: Row, column: number): void {
    const { entries } = pivot;
    const [leaving, entering] = [pivot.variable, this.columns[column]];
    const value = this.needOf(pivot) > 0 ? this.lower[leaving] : this.upper[leaving];
    const [divisor, sign] = [Math.abs(entries[column]), Math.sign(entries[column])];
    entries[column] = -pivot.divisor;
    const used: number[] = [];
    for (let at = 0; at < entries.length; at++) if (entries[at] !== 0) used.push(at);
    for (const at of used) entries[at] *= -sign;
    [pivot.variable, pivot.divisor, this.columns[column], this.values[column]] = [entering, divisor, leaving, value];
    [this.places[entering], this.places[leaving]] = [pivot, column];
    this.work += entries.length + this.rows.length;
    const held = this.columns.flatMap((_, at) => (this.values[at] === 0 ? [] : [at]));
    for (const row of this.rows) {
      const factor = row.entries[column];
      if (factor === 0) continue;
      if (row !== pivot) this.substitute(row, factor, pivot, column, used);
      row.total = 0;
      for (const at of held) row.total = exact(row.total + exact(row.entries[at] * this.values[at]));
      this.work += held.length;
    }
  }

  private substitute(row: Row, factor: number, pivot: Row, column: number, used: readonly number[]): void {
    const { entries } = row;
    entries[column] = 0;
    row.divisor = exact(row.divisor * pivot.divisor);
    if (pivot.divisor > 1) for (let at = 0; at < entries.length; at++) entries[at] = exact(entries[at] * pivot.divisor);
    for (const at of used) entries[at] = exact(entries[at] + exact(factor * pivot.entries[at]));
    this.work += used.length + (row.divisor > 1 ? 2 * entries.length : 0);
    let common = row.divisor;
    for (let at = 0; common > 1 && at < entries.length; at++)
      if (entries[at] !== 0) common = greatestDivisor(entries[at], common);
    if (common === 1) return;
    row.divisor /= common;
    for (let at = 0; at < entries.length; at++) entries[at] /= common;
  }

  /** The column of the first variable that can move the row's variable the way that it needs, or -1. */
  private enteringFor(row: Row): number {
    const { columns, values, lower, upper } = this;
    const need = this.needOf(row);
    let best = -1;
    for (let column = 0; column < columns.length; column++) {
      const [variable, way] = [columns[column], need * row.entries[column]];
      const canMove = way > 0 ? values[column] < upper[variable] : way < 0 && values[column] > lower[variable];
      if (canMove && (best < 0 || variable < columns[best])) best = column;
    }
    return best;
  }

  /** Whether some fractions meet the bounds, which must be whole numbers with no lower one above its upper one. Throws `Inexact`. */
  *isFeasible(): Work<boolean> {
    const { lower, upper, values } = this;
    for (const [column, variable] of this.columns.entries())
      this.assign(column, Math.max(lower[variable], Math.min(upper[variable], values[column])));
    for (; ; yield) {
      let first: Row | undefined;
      for (const row of this.rows) if ((!first || row.variable < first.variable) && this.needOf(row) !== 0) first = row;
      this.work += this.rows.length + 2 * values.length;
      if (!first) return true;
      const column = this.enteringFor(first);
      if (column < 0) return false;
      this.pivot(first, column);
    }
  }
}
