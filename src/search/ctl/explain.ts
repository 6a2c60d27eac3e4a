// The run that explains a formula's value in the initial states, as far as one run can.

import type { Work } from "../../budget/work.js";
import { type Ctl, type PathFormula, pathToShow } from "../../logic/ctl.js";
import type { Counterexample, Edge } from "../explorer.js";
import { FairComponents } from "../graph/fair-components.js";
import type { StateSet } from "../graph/recorded-graph.js";
import type { Labelling } from "./labelling.js";

/** A cycle is first sought among this many states, which is far quicker than in a whole large graph. */
const NEAR_STATES = 100_000;

class Explainer<Condition> {
  private stem: number[] = [];
  private cycle?: Edge[];

  constructor(private readonly labelling: Labelling<Condition>) {}

  private get last(): number {
    return this.stem[this.stem.length - 1];
  }

  *explain(root: Ctl<Condition>): Work<Counterexample | undefined> {
    const { labelling } = this;
    const isTrue = (formula: Ctl<Condition>): boolean => labelling.isTrue(formula, this.last);
    this.stem = [Math.max(0, labelling.firstFalse(root))];
    let formula = pathToShow(root, isTrue);
    if (!formula) return undefined;
    for (; formula && !this.cycle; formula = pathToShow(formula.operand, isTrue)) yield* this.follow(formula);
    // Under constraints, a finite run only counts with a fair run that continues it.
    if (!this.cycle && labelling.fair) yield* this.circle(labelling.fair);
    return { stem: this.stem, cycle: this.cycle };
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
