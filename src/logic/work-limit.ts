import type { Tick } from "../text/checkpoint.js";

/** The formula's automaton cannot be built within the translator's limits. */
export class FormulaTooLarge extends Error {
  override readonly name = "FormulaTooLarge";

  constructor(limit: number, unit: string) {
    super(`the formula is too large to translate: it exceeds the limit of ${limit} ${unit}`);
  }
}

/** Counts work rather than time, so that a formula gets the same automaton, or the same refusal, on every machine. */
export class WorkLimit {
  private remaining: number;

  constructor(
    private readonly limit: number,
    private readonly tick: Tick,
  ) {
    this.remaining = limit;
  }

  /** A step is about one lookup in a hash table. */
  spend(steps: number): void {
    this.remaining -= steps;
    if (this.remaining < 0) throw new FormulaTooLarge(this.limit, "steps of work");
    this.tick(steps);
  }

  /** Runs work that we can do without on an allowance of its own, and gives up on it when that runs out. */
  attempt<Result>(allowance: number, work: () => Result): Result | undefined {
    const saved = this.remaining;
    this.remaining = allowance;
    try {
      return work();
    } catch (error) {
      if (error instanceof FormulaTooLarge) return undefined;
      throw error;
    } finally {
      this.remaining = saved;
    }
  }
}
