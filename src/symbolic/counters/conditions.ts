// Formulas about counters, on sets of states. Each test becomes rules that apply where it holds, and so skips the other levels.
import type { Work } from "../../budget/work.js";
import type { CounterFormula, Term } from "../../lts/counters.js";
import type { Node } from "../diagrams/forest.js";
import { EMPTY, UNIT } from "../diagrams/forest.js";
import { END, readKey } from "../diagrams/relations.js";
import type { CounterSpace } from "./space.js";

/** It serves the states that the space has when it is made. */
export class Conditions {
  /** By level, its values in order. */
  readonly domains: readonly (readonly number[])[];

  constructor(private readonly space: CounterSpace) {
    this.domains = space.diagrams.sets.domainsOf(space.reachable);
    for (const [level, values] of this.domains.entries()) space.widen(level, values[0], values[values.length - 1]);
  }

  /** The states of a set in which the formula has this value. */
  *where(formula: CounterFormula, states: Node, value = true): Work<Node> {
    const { diagrams } = this.space;
    if (states === EMPTY) return EMPTY;
    if (formula.kind === "not") return yield* this.where(formula.operand, states, !value);
    yield* diagrams.pause();
    if (formula.kind === "sum") {
      const { terms, most } = formula;
      const opposite = value ? this.rulesOf(negated(terms), -most - 1) : this.rulesOf(terms, most);
      return diagrams.without(states, opposite);
    }
    if (formula.kind === "enabled") {
      const disabled = diagrams.without(states, this.space.relationOf(formula.shifts, true));
      return value ? diagrams.difference(states, disabled) : disabled;
    }
    const leave = diagrams.scope();
    const neutral = formula.kind === "and";
    let open = states;
    for (const operand of formula.operands) {
      open = yield* this.where(operand, open, neutral);
      leave(open);
    }
    return value === neutral ? open : diagrams.difference(states, open);
  }

  /** Rules that apply where the sum is at most `most`. */
  private rulesOf(terms: readonly Term[], most: number): Node {
    const { diagrams, levelOf, system } = this.space;
    const { forest } = diagrams;
    const fixed = terms.reduce((sum, [slot, weight]) => (levelOf[slot] < 0 ? sum + weight * system.initial[slot] : sum), 0);
    const own = terms
      .filter(([slot]) => levelOf[slot] >= 0)
      .map(([slot, weight]) => ({
        level: levelOf[slot],
        weight,
        values: this.domains[levelOf[slot]],
        known: new Map<number, Node>(),
      }))
      .sort((first, second) => first.level - second.level);
    // The range of the sum from each term on.
    const [least, greatest] = [new Float64Array(own.length + 1), new Float64Array(own.length + 1)];
    for (let index = own.length - 1; index >= 0; index--) {
      const { weight, values } = own[index];
      const ends = [weight * values[0], weight * values[values.length - 1]];
      least[index] = least[index + 1] + Math.min(...ends);
      greatest[index] = greatest[index + 1] + Math.max(...ends);
    }
    const from = (index: number, left: number): Node => {
      if (left < least[index]) return EMPTY;
      if (left >= greatest[index]) return forest.single(END, UNIT);
      const { level, weight, values, known } = own[index];
      let rules = known.get(left);
      if (rules !== undefined) return rules;
      const start = forest.top;
      for (const value of values) {
        forest.step();
        forest.push(value, forest.single(value, from(index + 1, left - weight * value)));
      }
      rules = forest.single(readKey(level), forest.make(start));
      known.set(left, rules);
      return rules;
    };
    return from(0, most - fixed);
  }

  /** The greatest value of one slot. */
  greatestAt(slot: number): number {
    const { levelOf, system } = this.space;
    return levelOf[slot] < 0 ? system.initial[slot] : (this.domains[levelOf[slot]].at(-1) ?? 0);
  }
}

function negated(terms: readonly Term[]): Term[] {
  return terms.map(([slot, weight]) => [slot, -weight]);
}

/** The state of a set, which must not be empty, for which the costs of the slots that have a level add up to the least. */
export function cheapestIn(space: CounterSpace, set: Node, costOf: (slot: number, value: number) => number): Int32Array {
  const { order, diagrams } = space;
  const { forest } = diagrams;
  const known = new Map<Node, number>([[UNIT, 0]]);
  const costAt = (at: number, level: number): number =>
    costOf(order[level], forest.nodes[at]) + leastOf(forest.nodes[at + 1], level + 1);
  const leastOf = (node: Node, level: number): number => {
    let least = known.get(node);
    if (least !== undefined) return least;
    forest.step();
    least = Number.POSITIVE_INFINITY;
    for (let at = node + 1, end = forest.endOf(node); at < end; at += 2) least = Math.min(least, costAt(at, level));
    known.set(node, least);
    return least;
  };
  const row: number[] = [];
  for (let node = set; node !== UNIT; ) {
    let at = node + 1;
    while (costAt(at, row.length) > leastOf(node, row.length)) at += 2;
    row.push(forest.nodes[at]);
    node = forest.nodes[at + 1];
  }
  return space.stateOf(row);
}
