// Works out terms from the values of variables, some of which may not be chosen yet.
import type { Reading, Term } from "../model/terms.js";
import { calculate } from "../model/terms.js";

/** A value, or else the open variable or the failure that stands in its way. */
export type Outcome = bigint | Term;

export class Valuation {
  private readonly values = new Map<Term, bigint>();
  private readonly outcomes: Outcome[] = [];
  /** By term: the version of the values for which its outcome is known. */
  private readonly versions: number[] = [];
  private version = 0;

  get(reading: Reading): bigint | undefined {
    return this.values.get(reading);
  }

  set(reading: Reading, value: bigint | undefined): void {
    if (value === undefined) this.values.delete(reading);
    else this.values.set(reading, value);
    this.version++;
  }

  evaluate(term: Term): Outcome {
    if (term.kind === "constant") return term.value;
    if (term.kind === "variable" || term.kind === "failure") return this.values.get(term) ?? term;
    if (this.versions[term.id] === this.version) return this.outcomes[term.id];
    const { kind, operands } = term;
    let outcome: Outcome;
    if (kind === "case") outcome = this.evaluate(this.chosen(term));
    else if (kind === "and" || kind === "or") outcome = this.junction(operands, kind === "or" ? 1n : 0n);
    else {
      const values = operands.map((operand) => this.evaluate(operand));
      outcome = values.find((value) => typeof value !== "bigint") ?? calculate(kind, values as bigint[]);
    }
    this.versions[term.id] = this.version;
    this.outcomes[term.id] = outcome;
    return outcome;
  }

  /** The value that a `case` takes, or what stands in the way of one of its conditions. */
  chosen({ operands }: Term): Term {
    for (let at = 0; at + 1 < operands.length; at += 2) {
      const condition = this.evaluate(operands[at]);
      if (condition !== 0n) return typeof condition === "bigint" ? operands[at + 1] : condition;
    }
    return operands[operands.length - 1];
  }

  private junction(operands: readonly Term[], deciding: bigint): Outcome {
    let obstacle: Term | undefined;
    for (const operand of operands) {
      const outcome = this.evaluate(operand);
      if (outcome === deciding) return deciding;
      if (typeof outcome !== "bigint") obstacle ??= outcome;
    }
    return obstacle ?? 1n - deciding;
  }
}
