// The run that explains a formula's value in the initial states, as far as one run can.

import type { Work } from "../../budget/work.js";
import { type Ctl, type PathFormula, withoutNegation } from "../../logic/ctl.js";
import type { Counterexample, Edge } from "../explorer.js";
import { FairComponents } from "../graph/fair-components.js";
import type { StateSet } from "../graph/recorded-graph.js";
import type { Labelling } from "./labelling.js";

/** A cycle is first sought among this many states, which is far quicker than in a whole large graph. */
const NEAR_STATES = 100_000;

/** A subformula with the value that it has. */
type Fact<Condition> = readonly [formula: Ctl<Condition>, value: boolean];

/** Whether a run can show any part of this fact. */
function hasRun<Condition>(fact: Fact<Condition>): boolean {
  const [formula, value] = withoutNegation(...fact);
  if (formula.kind === "and") return hasRun([formula.left, value]) || hasRun([formula.right, value]);
  return value && formula.kind !== "condition";
}

class Explainer<Condition> {
  private stem: number[] = [];
  private cycle?: Edge[];

  constructor(private readonly labelling: Labelling<Condition>) {}

  private get last(): number {
    return this.stem[this.stem.length - 1];
  }

  *explain(root: Ctl<Condition>): Work<Counterexample | undefined> {
    const { labelling } = this;
    let followed = false;
    this.stem = [Math.max(0, labelling.firstFalse(root))];
    for (let fact: Fact<Condition> | undefined = [root, labelling.isTrue(root, this.last)]; fact && !this.cycle; ) {
      const [formula, value]: ReturnType<typeof withoutNegation<Condition>> = withoutNegation(...fact);
      if (formula.kind === "and") fact = this.choose([formula.left, formula.right], value);
      else if (formula.kind === "condition" || !value) fact = undefined;
      else {
        yield* this.follow(formula);
        followed = true;
        fact = [formula.operand, true];
      }
    }
    if (!followed) return undefined;
    // Under constraints, a finite run only counts with a fair run that continues it.
    if (!this.cycle && labelling.fair) yield* this.circle(labelling.fair);
    return { stem: this.stem, cycle: this.cycle };
  }

  /** One false operand explains a conjunction, and a false condition best. Of two true ones, the run can follow only one. */
  private choose(operands: readonly Ctl<Condition>[], value: boolean): Fact<Condition> | undefined {
    const facts = operands
      .filter((operand) => this.labelling.isTrue(operand, this.last) === value)
      .map((operand): Fact<Condition> => [operand, value]);
    return !value && facts.some((fact) => withoutNegation(...fact)[0].kind === "condition") ? undefined : facts.find(hasRun);
  }

  private *follow(formula: PathFormula<Condition>): Work {
    const { labelling } = this;
    const set = labelling.setOf(formula);
    if (formula.kind === "EG") return yield* this.circle(set);
    const goal = labelling.goalOf(formula);
    if (formula.kind === "EU" && goal(this.last)) return;
    // The states of `EU` that are not its goal all have what it needs on the way.
    yield* this.walk(goal, set);
  }

  private *walk(goal: (state: number) => number, through: StateSet): Work {
    const path = yield* this.labelling.graph.shortestPath(
      this.last,
      (target) => goal(target) > 0,
      (state) => through[state] === 1,
    );
    this.stem = this.stem.concat(path.map(({ target }) => target));
  }

  private *circle(within: StateSet): Work {
    const { graph } = this.labelling;
    const near = graph.nearest(this.last, within, NEAR_STATES);
    let components = yield* new FairComponents(graph).find(near, false);
    graph.release(near);
    if (!components.componentOf.some((component) => component > 0)) {
      components.release();
      components = yield* new FairComponents(graph).find(within);
    }
    const { componentOf } = components;
    if (componentOf[this.last] === 0) yield* this.walk((state) => componentOf[state], within);
    this.cycle = yield* components.cycleThrough(this.last);
    components.release();
  }
}

/** Nothing if no run explains anything. */
export function explain<Condition>(labelling: Labelling<Condition>, formula: Ctl<Condition>): Work<Counterexample | undefined> {
  return new Explainer(labelling).explain(formula);
}
