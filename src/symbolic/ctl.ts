// CTL by fixed points on diagrams (Burch, Clarke, McMillan, Dill and Hwang 1992), and the run that explains a formula's value.
import type { Work } from "../budget/work.js";
import type { Ctl, PathFormula } from "../logic/ctl.js";
import { pathToShow, subformulasOf } from "../logic/ctl.js";
import type { StateFormula } from "../lts/transition-groups.js";
import type { Node } from "./diagrams/forest.js";
import { EMPTY } from "./diagrams/forest.js";
import type { FairCycleSearch } from "./fair-cycles.js";
import type { SetAlgebra } from "./scopes.js";
import type { Row, TransitionRelation } from "./transition-relation.js";
import type { SymbolicRun } from "./violations.js";

/** The reachable states of a model, in which a `Test` can be worked out. */
export interface KripkeStructure<Test> {
  readonly product: TransitionRelation;
  readonly initial: Node;
  readonly reachable: Node;
  cycleSearch(): Pick<FairCycleSearch, "fairlyStayingIn" | "lasso">;
  statesWhere(test: () => Test): Work<[holding: Node, failing: Node]>;
  runTo(goals: Node): Work<SymbolicRun>;
}

export class SymbolicLabelling<Condition, Test = StateFormula> {
  private readonly sets = new Map<Ctl<Condition>, Node>();
  private readonly diagrams: SetAlgebra;
  private readonly cycles: ReturnType<KripkeStructure<Test>["cycleSearch"]>;
  /** The states from which there is a fair run, if not all have one. */
  private fair?: Node;

  /** The space must have no observer. Without `isConstrained`, every state has a fair run. */
  constructor(
    private readonly observed: KripkeStructure<Test>,
    private readonly isConstrained: boolean,
    private readonly formulaOf: (condition: Condition) => Test,
  ) {
    this.diagrams = observed.product.diagrams;
    this.cycles = observed.cycleSearch();
    this.diagrams.holders.push(() => this.nodes);
  }

  get nodes(): Node[] {
    return [...this.sets.values(), this.fair ?? EMPTY];
  }

  setOf(formula: Ctl<Condition>): Node {
    const set = this.sets.get(formula);
    if (set === undefined) throw new Error("a subformula was not labelled");
    return set;
  }

  isTrue(formula: Ctl<Condition>, state: Row): boolean {
    return this.observed.product.has(this.setOf(formula), state);
  }

  private goalOf({ operand }: PathFormula<Condition>): Node {
    return this.diagrams.intersection(this.setOf(operand), this.fair ?? this.observed.reachable);
  }

  /** The states from which there is a fair run. */
  *fairStates(): Work<Node> {
    if (this.isConstrained) this.fair ??= yield* this.cycles.fairlyStayingIn(this.observed.reachable);
    return this.fair ?? this.observed.reachable;
  }

  /** Labels the states with a formula, in place of the last. If a condition fails in some state, it gives the path there. */
  *label(root: Ctl<Condition>): Work<SymbolicRun | undefined> {
    const { observed, sets } = this;
    const leave = this.diagrams.scope();
    yield* this.fairStates();
    sets.clear();
    for (const formula of subformulasOf(root)) {
      if (formula.kind === "condition") {
        const [holding, failing] = yield* observed.statesWhere(() => this.formulaOf(formula.condition));
        if (failing !== EMPTY) return yield* observed.runTo(failing);
        sets.set(formula, holding);
      } else sets.set(formula, yield* this.statesOf(formula));
      leave();
    }
    return undefined;
  }

  private *statesOf(formula: Exclude<Ctl<Condition>, { kind: "condition" }>): Work<Node> {
    const { diagrams } = this;
    const { product, reachable } = this.observed;
    switch (formula.kind) {
      case "not":
        return diagrams.difference(reachable, this.setOf(formula.operand));
      case "and":
        return diagrams.intersection(this.setOf(formula.left), this.setOf(formula.right));
      case "EX":
        return product.image("backward", this.goalOf(formula), reachable);
      case "EU":
        return yield* product.closure("backward", this.goalOf(formula), formula.before ? this.setOf(formula.before) : reachable);
      case "EG":
        return yield* this.cycles.fairlyStayingIn(this.setOf(formula.operand));
    }
  }

  /** For the formula that was labelled last, in one of the states `from`. Nothing if no run explains anything. */
  *explain(root: Ctl<Condition>, from: Node = this.observed.initial): Work<SymbolicRun | undefined> {
    const { product } = this.observed;
    let stem = [product.pick(from)];
    const last = (): Node => product.singleton(stem[stem.length - 1]);
    const isTrue = (formula: Ctl<Condition>): boolean => this.isTrue(formula, stem[stem.length - 1]);
    let formula = pathToShow(root, isTrue);
    if (!formula) return undefined;
    for (; formula && formula.kind !== "EG"; formula = pathToShow(formula.operand, isTrue)) {
      const goals = this.goalOf(formula);
      if (formula.kind === "EX") stem.push(product.pick(product.image("forward", last(), goals)));
      // The states of `EU` that are not its goal all have what it needs on the way.
      else stem = stem.concat((yield* product.pathWithin(last(), goals, this.setOf(formula))).slice(1));
    }
    // Under constraints, a finite run only counts with a fair run that continues it.
    const within = formula ? this.setOf(formula) : this.fair;
    if (within === undefined) return { stem };
    const ahead = yield* product.closure("forward", last(), within);
    const lasso = yield* this.cycles.lasso((goals) => product.pathWithin(last(), goals, ahead), ahead, ahead);
    if (!lasso) throw new Error("a state that has a fair run leads to no fair cycle");
    return { stem: stem.concat(lasso.stem.slice(1)), cycle: lasso.cycle };
  }
}
