// Formulas about counters, on sets of states.
import type { Work } from "../../budget/work.js";
import type { CounterFormula, Term } from "../../lts/counters.js";
import type { Node } from "../diagrams/forest.js";
import { EMPTY, UNIT } from "../diagrams/forest.js";
import type { CounterSpace } from "./space.js";
import { SumOnDiagram } from "./sums.js";

/** It serves the states that the space has when it is made. */
export class Conditions {
  /** By level, its values in order. */
  readonly domains: readonly (readonly number[])[];

  constructor(private readonly space: CounterSpace) {
    this.domains = space.diagrams.sets.domainsOf(space.reachable);
    for (const [level, values] of this.domains.entries()) for (const value of values) space.windows[level].add(value);
  }

  /** The states of a set in which the formula has this value. */
  *where(formula: CounterFormula, states: Node, value = true): Work<Node> {
    const { diagrams } = this.space;
    if (states === EMPTY) return EMPTY;
    if (formula.kind === "not") return yield* this.where(formula.operand, states, !value);
    yield* diagrams.pause();
    if (formula.kind === "sum") {
      const { terms, most } = formula;
      return new SumOnDiagram(this.space, value ? terms : negated(terms)).atMost(states, value ? most : -most - 1);
    }
    if (formula.kind === "enabled") {
      const disabled = diagrams.without(states, this.space.relationOf(formula.shifts, true));
      return value ? diagrams.difference(states, disabled) : disabled;
    }
    const leave = diagrams.scope();
    const neutral = formula.kind === "and";
    let open = states;
    for (const operand of formula.operands.toSorted((first, second) => this.effortOf(first) - this.effortOf(second))) {
      open = yield* this.where(operand, open, neutral);
      leave(open);
    }
    return value === neutral ? open : diagrams.difference(states, open);
  }

  /** A guess at how much a formula splits the nodes. The easy parts go first, since they may leave nothing for the others. */
  private effortOf(formula: CounterFormula): number {
    const { levelOf } = this.space;
    switch (formula.kind) {
      case "sum":
        return (
          formula.terms.reduce((sum, [slot]) => sum + (this.domains[levelOf[slot]]?.length ?? 0), 0) * (formula.terms.length - 1)
        );
      case "enabled":
        return formula.shifts.length;
      case "not":
        return this.effortOf(formula.operand);
      default:
        return formula.operands.reduce((sum, operand) => sum + 1 + this.effortOf(operand), 0);
    }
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
