// Answers questions about a fair transition system on binary decision diagrams. Only infinite fair paths count for CTL and LTL.
import type { Work } from "../../budget/work.js";
import type { Ctl } from "../../logic/ctl.js";
import type { Formula } from "../../logic/formula.js";
import type { KripkeStructure } from "../ctl.js";
import { SymbolicLabelling } from "../ctl.js";
import type { Node } from "../diagrams/forest.js";
import { FairCycleSearch } from "../fair-cycles.js";
import type { Row } from "../transition-relation.js";
import type { SymbolicRun } from "../violations.js";
import type { Bdd } from "./bdd.js";
import { not } from "./bdd.js";
import { clustered, type Partition } from "./partition.js";
import type { FairnessConditions } from "./relation.js";
import { BinaryLabels, BinaryRelation } from "./relation.js";
import type { Search } from "./searches.js";
import { FALSE, TRUE } from "./table.js";
import { tableauOf } from "./tableau.js";

/** The work of the search back from some goals for each unit of the search forward, and how late it starts. */
const BACKWARD = { share: 1 / 4, headStarts: 8 };
const DEAD_END_HEAD_STARTS = 64;

export interface SystemDefinition extends FairnessConditions {
  readonly partition: Partition;
  readonly initial: Node;
  /** Whether every state is known to have a successor. */
  readonly isTotal: boolean;
  /** The bits from here on are free for a tableau. */
  readonly firstFreeBit: number;
}

/** Each edge has the values of all variables. `loop` is the position from which the edges repeat. */
export interface BinaryRun {
  readonly initial: Row;
  readonly edges: readonly Uint8Array[];
  readonly loop?: number;
}

/** Drops some states that are on no cycle with an edge of each of these kinds, so that a search for one need not try them in turn. */
function* afterCycles(relation: BinaryRelation, within: Node, kinds: readonly Node[]): Work<Node> {
  let states = within;
  for (const edges of kinds)
    states = yield* relation.closure("forward", relation.where(edges).image("forward", states, states), states);
  return yield* relation.trimmed("forward", states);
}

/** The owner holds its `nodes`, and the conditions that it passes. */
export class BinarySystem implements KripkeStructure<Node> {
  readonly product: BinaryRelation;
  readonly initial: Node;
  /** The number of reachable states, which lags behind while they are explored. */
  states = 0n;
  private countedAt = -1;
  private readonly search: Search;
  private readonly bdd: Bdd;
  private labelling?: SymbolicLabelling<unknown, Node>;
  /** For the CTL formula at hand. */
  private nodeOf: (condition: unknown) => Node = () => FALSE;
  private hasCompassionatePath?: boolean;

  constructor(private readonly definition: SystemDefinition) {
    this.product = new BinaryRelation(definition.partition);
    this.bdd = definition.partition.bdd;
    this.initial = definition.initial;
    this.search = this.product.searchFrom("forward", this.initial, TRUE);
    this.countStates();
  }

  /** Those found so far. */
  get reachable(): Node {
    return this.search.states;
  }

  get nodes(): Node[] {
    const { partition, justice, compassion } = this.definition;
    return [
      this.initial,
      ...this.search.nodes,
      ...partition.nodes,
      ...justice,
      ...compassion.flat(),
      ...(this.labelling?.nodes ?? []),
    ];
  }

  /** Whether every finite path is the start of a fair one, as far as CTL goes. */
  get isUnconstrained(): boolean {
    return this.definition.isTotal && this.definition.justice.length === 0;
  }

  get isExplored(): boolean {
    return this.search.isDone;
  }

  private countStates(): void {
    const states = this.bdd.count(this.reachable, this.definition.partition.stateBits.length);
    if (states > this.states) this.states = states;
    this.countedAt = this.bdd.operations.work;
  }

  /** Takes a turn of the search, and yields. */
  private *advance(): Work {
    const { bdd } = this;
    const leave = bdd.scope();
    this.search.advance();
    if (this.isExplored || bdd.operations.work > 2 * this.countedAt) this.countStates();
    leave();
    yield* bdd.pause();
  }

  *explore(): Work {
    while (!this.isExplored) yield* this.advance();
  }

  /** Whether one of some states can be reached. A long search also goes back from them, so it may end before all states are found. */
  private *reaches(goals: Node): Work<boolean> {
    const { bdd, search } = this;
    const { operations } = bdd;
    const back = this.product.searchFrom("backward", goals, TRUE);
    const leave = bdd.scope();
    const started = operations.work;
    let [backWork, isRefuted, isMet] = [0, false, bdd.intersection(search.states, goals) !== FALSE];
    while (!isMet && !search.isDone) {
      leave(...back.nodes);
      const before = operations.work;
      const allowance = BACKWARD.share * (before - started - backWork) - BACKWARD.headStarts * bdd.tuning.headStart;
      if (backWork >= allowance) {
        yield* this.advance();
        isMet = bdd.intersection(search.isDone ? search.states : search.fresh, goals) !== FALSE;
        continue;
      }
      operations.cache.within(2 * allowance, () => {
        if (!back.isDone) back.advance();
        isMet = bdd.intersection(back.states, search.states) !== FALSE;
        isRefuted = back.isDone && !isMet;
      });
      if (isRefuted) break;
      backWork += operations.work - before + 1;
      leave(...back.nodes);
      yield* bdd.pause();
    }
    leave();
    if (!search.isDone) this.countStates();
    return isMet;
  }

  private deadEndsIn(states: Node): Node {
    return this.definition.isTotal ? FALSE : this.bdd.difference(states, this.product.image("backward", TRUE, states));
  }

  /** A condition that is true of the reachable states with a successor, and of no other reachable state. */
  *statesWithStep(): Work<Node> {
    const { bdd } = this;
    // Among all states, those with no successor may make a far larger diagram. If they do not, a search can stop at the first.
    const anywhere = bdd.operations.cache.within(DEAD_END_HEAD_STARTS * bdd.tuning.headStart, () => this.deadEndsIn(TRUE));
    if (anywhere !== undefined) return not(anywhere);
    yield* this.explore();
    return not(this.deadEndsIn(this.reachable));
  }

  /** A state with no successor, among those found so far. */
  deadEnd(): Row | undefined {
    const dead = this.deadEndsIn(this.reachable);
    return dead === FALSE ? undefined : this.product.pick(dead);
  }

  cycleSearch(): Pick<FairCycleSearch, "fairlyStayingIn" | "lasso"> {
    const { product } = this;
    const search = new FairCycleSearch(product, this.justiceLabels);
    return {
      fairlyStayingIn: (within) => search.fairlyStayingIn(within),
      *lasso(pathTo, within, accepting) {
        return yield* search.lasso(pathTo, yield* afterCycles(product, within, []), accepting);
      },
    };
  }

  private get justiceLabels(): BinaryLabels {
    return new BinaryLabels({ justice: this.definition.justice, compassion: [] });
  }

  *statesWhere(condition: () => Node): Work<[holding: Node, failing: Node]> {
    yield;
    return [this.bdd.intersection(this.reachable, condition()), FALSE];
  }

  *runTo(goals: Node): Work<SymbolicRun> {
    return { stem: yield* this.product.pathWithin(this.initial, goals, this.isExplored ? this.reachable : TRUE) };
  }

  /** Finds the inputs of each edge. Those of a cycle must give the edge its label. */
  private *withInputs({ stem, cycle }: SymbolicRun, relation = this.product, labels = this.justiceLabels): Work<BinaryRun> {
    const leave = this.bdd.scope();
    const edges: Uint8Array[] = [];
    let [source] = stem;
    for (const { target, label } of [...stem.slice(1).map((target) => ({ target, label: undefined })), ...(cycle ?? [])]) {
      edges.push((label === undefined ? relation : labels.withLabel(relation, label)).edgeBetween(source, target));
      source = target;
      leave();
      yield* this.bdd.pause();
    }
    return { initial: stem[0], edges, loop: cycle && stem.length - 1 };
  }

  /** A shortest run to a state in which a condition is false, or with `isOnEdges` through such an edge. */
  *refuteInvariant(condition: Node, isOnEdges: boolean): Work<BinaryRun | undefined> {
    const { product } = this;
    const badEdges = product.where(not(condition));
    const bad = isOnEdges ? badEdges.image("backward", TRUE, TRUE) : not(condition);
    if (!(yield* this.reaches(bad))) return undefined;
    const path = yield* this.runTo(bad);
    const run = yield* this.withInputs(path);
    if (!isOnEdges) return run;
    const last = path.stem[path.stem.length - 1];
    const target = product.pick(badEdges.image("forward", product.singleton(last), TRUE));
    return { ...run, edges: [...run.edges, badEdges.edgeBetween(last, target)] };
  }

  private get labeller(): SymbolicLabelling<unknown, Node> {
    this.labelling ??= new SymbolicLabelling(this, !this.isUnconstrained, (condition) => this.nodeOf(condition));
    return this.labelling;
  }

  /** The reachable states from which there is a path that is fair to `justice`. */
  private *fairStates(): Work<Node> {
    yield* this.explore();
    return yield* this.labeller.fairStates();
  }

  *hasFairPath(withCompassion: boolean): Work<boolean> {
    const { definition } = this;
    const fair = yield* this.fairStates();
    if (!withCompassion || definition.compassion.length === 0) return fair !== FALSE;
    const search = new FairCycleSearch(this.product, new BinaryLabels(definition));
    this.hasCompassionatePath ??= (yield* search.fairlyStayingIn(fair)) !== FALSE;
    return this.hasCompassionatePath;
  }

  /** The reachable states in which a formula is true. */
  private *satisfying<Condition>(formula: Ctl<Condition>, nodeOf: (condition: Condition) => Node): Work<Node> {
    this.nodeOf = (condition) => nodeOf(condition as Condition);
    yield* this.labeller.label(formula);
    return this.bdd.keep(this.labeller.setOf(formula));
  }

  /** A run from a fair initial state in which the formula is false. It shows as much of the reason as one run can. */
  *refuteCtl<Condition>(formula: Ctl<Condition>, nodeOf: (condition: Condition) => Node): Work<BinaryRun | undefined> {
    const { bdd, labeller } = this;
    const starts = bdd.intersection(this.initial, yield* this.fairStates());
    const refuting = bdd.difference(starts, yield* this.satisfying(formula, nodeOf));
    if (refuting === FALSE) return undefined;
    return yield* this.withInputs((yield* labeller.explain(formula, refuting)) ?? { stem: [this.product.pick(refuting)] });
  }

  /** A fair lasso on which the formula is false. */
  *refuteLtl<Proposition>(
    formula: Formula<Proposition>,
    nodeOf: (proposition: Proposition) => Node,
  ): Work<BinaryRun | undefined> {
    const { bdd } = this;
    const { partition, justice, compassion, firstFreeBit } = this.definition;
    const tableau = tableauOf(bdd, { kind: "not", operand: formula }, nodeOf, firstFreeBit);

    const product = new BinaryRelation(partition.along(yield* clustered(bdd, tableau.parts), tableau.bits));
    bdd.holders.push(() => product.partition.nodes);
    const labels = new BinaryLabels({ justice: [...tableau.justice, ...justice], compassion });
    const initial = bdd.intersection(this.initial, tableau.initial);
    const reachable = yield* product.closure("forward", initial, TRUE);
    const pathTo = (goals: Node): Work<Row[]> => product.pathWithin(initial, goals, reachable);
    const lasso = yield* new FairCycleSearch(product, labels).lasso(
      pathTo,
      yield* afterCycles(product, reachable, tableau.justice),
      TRUE,
    );
    const run = lasso && (yield* this.withInputs(lasso, product, labels));
    bdd.holders.pop();
    return run;
  }

  /**
   * The least or greatest number of steps from a fair reachable state of `start` until the first state of `end` (Campos et al. 1994).
   * There is no greatest if either has no such state.
   */
  *distance<Condition>(
    which: "least" | "greatest",
    [start, end]: readonly Ctl<Condition>[],
    nodeOf: (condition: Condition) => Node,
  ): Work<number | "infinite" | undefined> {
    const { bdd, product } = this;
    const fair = yield* this.fairStates();
    const [from, to] = [yield* this.satisfying(start, nodeOf), yield* this.satisfying(end, nodeOf)];
    const [starts, goals, others] = [from, to, not(to)].map((condition) => bdd.intersection(fair, condition));
    if (starts === FALSE || goals === FALSE) return which === "least" ? "infinite" : undefined;
    const leave = bdd.scope();
    // After n rounds: the states within n steps of a start, or those from which n steps can avoid the goals.
    for (let steps = 0, states = which === "least" ? starts : others; ; steps++) {
      if (which === "least" ? bdd.intersection(states, goals) !== FALSE : bdd.intersection(states, starts) === FALSE)
        return steps;
      const after =
        which === "least" ? bdd.union(states, product.image("forward", states, fair)) : product.image("backward", states, states);
      if (after === states) return "infinite";
      states = after;
      leave(states);
      yield* bdd.pause();
    }
  }
}
