// The states in which each subformula is true, after Clarke, Emerson and Sistla (1986). Only fair runs count.

import type { Work } from "../../budget/work.js";
import type { Ctl, PathFormula } from "../../logic/ctl.js";
import { FairComponents } from "../graph/fair-components.js";
import type { RecordedGraph, StateSet } from "../graph/recorded-graph.js";

/** The states from which some fair run stays within a set. */
export function* fairlyStayingIn(graph: RecordedGraph, within: StateSet): Work<StateSet> {
  if (graph.stride === 1) return yield* graph.stayingIn(within);
  const components = yield* new FairComponents(graph).find(within);
  const { componentOf } = components;
  components.release();
  return yield* graph.addReaching(yield* graph.setOf((state) => Math.sign(componentOf[state])), within);
}

export class Labelling<Condition> {
  private readonly sets = new Map<Ctl<Condition>, StateSet>();

  constructor(
    readonly graph: RecordedGraph,
    /** The states from which there is a fair run. Without it, all are. */
    readonly fair: StateSet | undefined,
    private readonly valuesOf: (condition: Condition) => Work<StateSet>,
  ) {}

  /** The formula must have been labelled. */
  setOf(formula: Ctl<Condition>): StateSet {
    const set = this.sets.get(formula);
    if (!set) throw new Error("a subformula was not labelled");
    return set;
  }

  isTrue(formula: Ctl<Condition>, state: number): boolean {
    return this.setOf(formula)[state] === 1;
  }

  /** The first initial state in which the formula is false, or -1. */
  firstFalse(formula: Ctl<Condition>): number {
    return this.setOf(formula).subarray(0, this.graph.initialStates).indexOf(0);
  }

  /** 1 if a path for `EX` or `EU` may end in a state. */
  goalOf({ operand }: PathFormula<Condition>): (state: number) => number {
    const [set, fair] = [this.setOf(operand), this.fair];
    return fair ? (state) => set[state] & fair[state] : (state) => set[state];
  }

  /** Its operands must have been labelled. */
  *label(formula: Ctl<Condition>): Work {
    this.sets.set(formula, yield* this.statesOf(formula));
  }

  private *statesOf(formula: Ctl<Condition>): Work<StateSet> {
    const { graph } = this;
    switch (formula.kind) {
      case "condition":
        return yield* this.valuesOf(formula.condition);
      case "not": {
        const operand = this.setOf(formula.operand);
        return yield* graph.setOf((state) => operand[state] ^ 1);
      }
      case "and": {
        const [left, right] = [this.setOf(formula.left), this.setOf(formula.right)];
        return yield* graph.setOf((state) => left[state] & right[state]);
      }
      case "EX": {
        const goal = yield* graph.setOf(this.goalOf(formula));
        const before = yield* graph.setOf((state) => graph.leadsInto(state, goal));
        graph.release(goal);
        return before;
      }
      case "EU":
        return yield* graph.addReaching(yield* graph.setOf(this.goalOf(formula)), formula.before && this.setOf(formula.before));
      case "EG":
        return yield* fairlyStayingIn(graph, this.setOf(formula.operand));
    }
  }

  release(): void {
    for (const set of this.sets.values()) this.graph.release(set);
    this.sets.clear();
  }
}
