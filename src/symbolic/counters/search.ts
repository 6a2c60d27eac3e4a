// The questions that the symbolic engine answers about a counter system. They share one set of reachable states.
import type { Work } from "../../budget/work.js";
import type { Buchi } from "../../logic/buchi.js";
import type { Ctl } from "../../logic/ctl.js";
import { subformulasOf } from "../../logic/ctl.js";
import type { CounterFormula, Term } from "../../lts/counters.js";
import { SymbolicLabelling } from "../ctl.js";
import type { Node } from "../diagrams/forest.js";
import { EMPTY } from "../diagrams/forest.js";
import { cheapestIn } from "./conditions.js";
import { CounterGraph } from "./graph.js";
import type { Path } from "./paths.js";
import { distanceOf, nearestIn, pathBackFrom } from "./paths.js";
import { within } from "./reachability.js";
import type { CounterSpace } from "./space.js";
import { SumOnDiagram } from "./sums.js";

/** What it spends, in operations on diagrams, on a shortest path before it takes any, and on a run that only explains a verdict. */
export interface PathTuning {
  readonly shortestPathWork: number;
  readonly explanationWork: number;
}

/** How many times the work of a shortest path goes into any path. */
const BACKWARD_LEAD = 8;

/** `EX` is false at a dead end, although the graph has a loop there. */
function withDeadEnds(root: Ctl<CounterFormula>, anyEnabled: CounterFormula): Ctl<CounterFormula> {
  const moves: Ctl<CounterFormula> = { kind: "condition", condition: anyEnabled };
  const copies = new Map<Ctl<CounterFormula>, Ctl<CounterFormula>>();
  const copyOf = (formula: Ctl<CounterFormula>): Ctl<CounterFormula> => copies.get(formula) ?? formula;
  for (const formula of subformulasOf(root)) {
    if (formula.kind === "condition") continue;
    const copy: Ctl<CounterFormula> =
      formula.kind === "and"
        ? { ...formula, left: copyOf(formula.left), right: copyOf(formula.right) }
        : {
            ...formula,
            operand: copyOf(formula.operand),
            ...("before" in formula && { before: formula.before && copyOf(formula.before) }),
          };
    copies.set(formula, formula.kind === "EX" ? { kind: "and", left: moves, right: copy } : copy);
  }
  return copyOf(root);
}

/** Its work must run in `scoped`. On a space that is not complete, only the paths that it finds mean anything. */
export class CounterSearch {
  private readonly graph: CounterGraph;
  private enabled?: readonly boolean[];
  /** The states from which the initial one cannot be reached. */
  private lost?: Node;

  constructor(
    readonly space: CounterSpace,
    private readonly tuning: PathTuning,
  ) {
    this.graph = new CounterGraph(space);
    space.diagrams.holders.push(() => [this.lost ?? EMPTY]);
  }

  /** Lets go of all that the work has made, even if it is dropped. */
  *scoped<Result>(work: Work<Result>): Work<Result> {
    const { diagrams } = this.space;
    const [leave, holders] = [diagrams.scope(), diagrams.holders.length];
    try {
      return yield* work;
    } finally {
      leave();
      diagrams.holders.length = holders;
    }
  }

  private *attempt<Result>(operations: number, work: Work<Result>): Work<Result | undefined> {
    return (yield* within(this.space.diagrams.forest, operations, this.scoped(work)))?.result;
  }

  private *pathTo(goals: Node): Work<Path | undefined> {
    const { space, graph, tuning } = this;
    if (goals === EMPTY) return undefined;
    const { forest } = space.diagrams;
    let back: Work<number[]> | undefined;
    for (let operations = tuning.shortestPathWork; ; operations *= 4) {
      const path = yield* this.attempt(operations, graph.shortestPathTo(goals));
      if (path) return path;
      back ??= pathBackFrom(space, nearestIn(space, goals));
      for (const limit = forest.work + BACKWARD_LEAD * operations; forest.work < limit; yield) {
        const step = back.next();
        if (step.done) return { shifts: step.value };
      }
    }
  }

  /** A path to a state that meets the goal. */
  *pathWhere(goal: CounterFormula): Work<Path | undefined> {
    const { space, graph } = this;
    const isMet = (yield* graph.conditions.where(goal, space.initial)) !== EMPTY;
    return isMet ? { shifts: [] } : yield* this.pathTo(yield* graph.conditions.where(goal, space.reachable));
  }

  *pathToDeadEnd(): Work<Path | undefined> {
    return yield* this.pathTo(yield* this.graph.dead());
  }

  acceptedRun(automaton: Buchi<CounterFormula>): Work<Path | undefined> {
    return this.graph.acceptedRun(automaton);
  }

  /** Its value in the initial state, and a path that explains it if one can and is cheap. */
  *decide(given: Ctl<CounterFormula>): Work<{ value: boolean; path?: Path }> {
    const { graph, tuning } = this;
    const formula = withDeadEnds(given, graph.anyEnabled);
    const structure = yield* graph.kripkeStructure();
    const labelling = new SymbolicLabelling<CounterFormula, CounterFormula>(structure, false, (condition) => condition);
    yield* labelling.label(formula);
    const value = labelling.isTrue(formula, structure.product.pick(structure.initial));
    const run = yield* this.attempt(tuning.explanationWork, labelling.explain(formula));
    return { value, path: run && (yield* graph.pathOf(run)) };
  }

  greatestAt(slot: number): number {
    return this.graph.conditions.greatestAt(slot);
  }

  greatestSum(terms: readonly Term[]): number {
    return new SumOnDiagram(this.space, terms).rangeIn(this.space.reachable)[1];
  }

  /** By shift, whether some reachable state enables it. */
  *everEnabled(): Work<readonly boolean[]> {
    this.enabled ??= yield* this.graph.enabledIn(this.space.reachable);
    return this.enabled;
  }

  private *lostStates(): Work<Node> {
    const { diagrams, reachable, initial } = this.space;
    this.lost ??= diagrams.difference(reachable, yield* this.graph.reaching(initial));
    return this.lost;
  }

  /** A path after which the initial state cannot come again. */
  *pathOfNoReturn(): Work<Path | undefined> {
    const { diagrams, initial } = this.space;
    const dead = diagrams.difference(yield* this.graph.dead(), initial);
    return yield* this.pathTo(dead === EMPTY ? yield* this.lostStates() : dead);
  }

  /**
   * A path after which no shift of some group can ever be taken, and that group. Each must have a shift that is ever enabled.
   * Every run can go on into a component with no way out, so only those need a look.
   */
  *starvedGroup(groups: readonly (readonly number[])[]): Work<{ group: number; path?: Path } | undefined> {
    const { space, graph } = this;
    const { diagrams } = space;
    const farthestIn = (states: Node): Int32Array => cheapestIn(space, states, (slot, value) => -distanceOf(space, slot, value));
    const leave = diagrams.scope();
    for (let left = yield* this.lostStates(); left !== EMPTY; leave(left)) {
      const component = yield* graph.terminalComponent(left, farthestIn);
      const enabled = yield* graph.enabledIn(component);
      const group = groups.findIndex((shifts) => !shifts.some((shift) => enabled[shift]));
      if (group >= 0) return { group, path: yield* this.pathTo(component) };
      left = diagrams.difference(left, yield* graph.reaching(component, left));
    }
    return undefined;
  }
}
