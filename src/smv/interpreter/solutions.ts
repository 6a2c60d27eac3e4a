// Finds the values that satisfy some constraints, by backtracking.
import type { Random } from "../../language/interpreter.js";
import type { Checkpoint } from "../../text/checkpoint.js";
import type { Constraint } from "../model/model.js";
import type { Reading, Term } from "../model/terms.js";
import { conjunctsIn, readingsIn } from "../model/terms.js";
import { candidatesFor } from "./candidates.js";
import type { Valuation } from "./valuation.js";

export class Backtracking {
  private readonly conditions: readonly Term[];
  /** In the order in which they are chosen, each with the conditions that read it. */
  private readonly unknowns = new Map<Reading, Term[]>();

  constructor(
    constraints: readonly Constraint[],
    unknowns: readonly Reading[],
    private readonly checkpoint: Checkpoint,
  ) {
    const wanted = new Set(unknowns);
    this.conditions = constraints.flatMap(({ term }) => conjunctsIn(term));
    for (const { term, assigns } of constraints) {
      for (const condition of conjunctsIn(term)) {
        checkpoint();
        const readings = readingsIn([condition]).filter((reading) => wanted.has(reading));
        for (const reading of readings.sort(
          (first, second) => Number(first.variable === assigns) - Number(second.variable === assigns),
        )) {
          if (!this.unknowns.has(reading)) this.unknowns.set(reading, []);
          this.unknowns.get(reading)?.push(condition);
        }
      }
    }
    for (const reading of unknowns) if (!this.unknowns.has(reading)) this.unknowns.set(reading, []);
  }

  /** Chooses the values that are still open. It yields whenever the valuation is a solution. */
  *solutions(valuation: Valuation, random?: Random): Generator<void> {
    const allow = (conditions: readonly Term[]): boolean => conditions.every((condition) => valuation.evaluate(condition) !== 0n);
    if (!allow(this.conditions)) return;
    const open = [...this.unknowns].filter(([unknown]) => valuation.get(unknown) === undefined);
    const choices: Iterator<bigint>[] = [];
    for (let goesDeeper = true; ; this.checkpoint()) {
      if (goesDeeper && choices.length === open.length) yield;
      else if (goesDeeper) choices.push(candidatesFor(...open[choices.length], valuation, random));
      if (choices.length === 0) return;
      const [unknown, conditions] = open[choices.length - 1];
      const { done, value } = choices[choices.length - 1].next();
      valuation.set(unknown, done ? undefined : value);
      if (done) choices.pop();
      goesDeeper = !done && allow(conditions);
    }
  }
}
