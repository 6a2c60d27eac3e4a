// The reachable states of a model in one variable order, with the rules that are learnt on the way.
import type { Budget } from "../budget/budget.js";
import type { Work } from "../budget/work.js";
import type { Group, StateFormula, TransitionGroups } from "../lts/transition-groups.js";
import type { DiagramTuning } from "./diagrams/diagrams.js";
import { Diagrams } from "./diagrams/diagrams.js";
import type { Node } from "./diagrams/forest.js";
import { EMPTY } from "./diagrams/forest.js";
import type { Saturation } from "./diagrams/saturation.js";
import { UNBOUNDED } from "./diagrams/saturation.js";
import type { EarlyStop } from "./early-stop.js";
import type { Rules } from "./learner.js";
import { Learner } from "./learner.js";
import type { Supports } from "./supports.js";

/** A formula's value on some states. It is false where it fails. */
export interface Truth {
  readonly holding: Node;
  readonly failing: Node;
}

/** A search that may stop early looks at the states so far each time that its work has grown by this factor. */
const LOOK_GROWTH = 4;

export class StateSpace {
  readonly diagrams: Diagrams;
  readonly learner: Learner;
  readonly initial: Node;
  /** Those found so far. */
  reachable: Node;
  /** By rank above 0: the states in which its groups apply. */
  readonly applying = new Map<number, Node>();
  /** The states that the groups of every rank have seen. */
  private done = EMPTY;
  private violating = EMPTY;
  private readonly saturation: Saturation;

  /** `order` has the slot of each level, and is not empty. */
  constructor(
    private readonly model: TransitionGroups,
    readonly order: readonly number[],
    supports: Supports,
    budget: Budget,
    private readonly tuning: DiagramTuning,
    private readonly stop?: EarlyStop,
  ) {
    const diagrams = new Diagrams(budget, order.length, tuning);
    const learner = new Learner(diagrams, model, order, supports);
    const first = learner.ofRank(0);
    const mustStop = (): boolean => saturation.hasStopped;
    const saturation: Saturation = diagrams.saturationOf(EMPTY, (level, node) => {
      learner.learn(first, level, node, level, mustStop);
      if (first.lackingRoom !== EMPTY || (stop && first.failing !== EMPTY)) saturation.workLimit = 0;
    });
    learner.onRules = (level, relation) => {
      saturation.rules[level] = diagrams.sets.union(saturation.rules[level], relation);
    };
    [this.diagrams, this.learner, this.saturation] = [diagrams, learner, saturation];
    this.initial = this.reachable = diagrams.singleton(this.rowOf(model.initial));
    diagrams.holders.push(() => [this.reachable, this.done, this.violating, ...this.applying.values()]);
  }

  rowOf(slots: Int32Array): number[] {
    return this.order.map((slot) => slots[slot]);
  }

  slotsOf(row: readonly number[]): Int32Array {
    const slots = this.model.initial.slice();
    for (const [level, slot] of this.order.entries()) slots[slot] = row[level];
    return slots;
  }

  pick(set: Node): number[] {
    return this.diagrams.sets.rowsOf(set, 1)[0];
  }

  private get allRules(): Rules[] {
    return [...this.learner.byRank.values()];
  }

  /** Whether some moves are left out: for lack of room, or because a slot without a level changes. */
  private get lacksMoves(): boolean {
    return this.learner.changing.size > 0 || this.allRules.some(({ lackingRoom }) => lackingRoom !== EMPTY);
  }

  get hasStoppedAtFailure(): boolean {
    if (!this.stop || this.lacksMoves) return false;
    return this.violating !== EMPTY || this.allRules.some(({ failing }) => failing !== EMPTY);
  }

  get isCutShort(): boolean {
    return this.lacksMoves || this.hasStoppedAtFailure;
  }

  /** The learner must have the model whenever this runs. */
  *explore(): Work {
    const { diagrams, saturation } = this;
    const { forest } = diagrams;
    const leave = diagrams.scope();
    for (let [isClosed, nextLook] = [false, LOOK_GROWTH * this.tuning.sliceWork]; !isClosed && !this.isCutShort; leave()) {
      let isSaturated = false;
      yield* diagrams.closure(saturation, this.reachable, UNBOUNDED, (soFar) => {
        [this.reachable, isSaturated] = [soFar, !saturation.hasStopped];
        return this.isCutShort || (this.stop !== undefined && forest.work >= nextLook);
      });
      if (this.isCutShort) break;
      const fresh = diagrams.difference(this.reachable, this.done);
      this.done = this.reachable;
      if (!isSaturated) {
        yield* this.learnAll(this.learner.ofRank(0), fresh);
        nextLook = LOOK_GROWTH * forest.work;
      }
      this.reachable = diagrams.union(this.reachable, yield* this.examine(fresh));
      isClosed = isSaturated && this.reachable === this.done;
      yield* diagrams.pause();
    }
    diagrams.drop(saturation);
    if (this.stop?.isNearest && this.hasStoppedAtFailure) yield* this.exploreByLevels();
  }

  /** The same breadth first, which is far slower but meets the nearest failure first. */
  *exploreByLevels(): Work {
    const { diagrams } = this;
    const first = this.learner.ofRank(0);
    const leave = diagrams.scope();
    for (let [ring, seen] = [this.initial, this.initial]; ring !== EMPTY; leave(ring, seen)) {
      this.reachable = diagrams.union(this.reachable, seen);
      yield* this.learnAll(first, ring);
      const later = yield* this.examine(ring);
      if (this.lacksMoves || this.where(ring, "failing") !== EMPTY) return;
      ring = diagrams.difference(diagrams.union(later, diagrams.image(ring, diagrams.union(...first.byLabel.values()))), seen);
      seen = diagrams.union(seen, ring);
      yield* diagrams.pause();
    }
  }

  /** Takes states whose moves of rank 0 are known. It looks for violations, and gives their successors by the later ranks. */
  private *examine(states: Node): Work<Node> {
    const { diagrams, learner, applying, stop } = this;
    if (stop) {
      const { holding, failing } = yield* this.evaluate(stop.violation, states);
      this.violating = diagrams.union(this.violating, holding, failing);
    }
    let successors = EMPTY;
    for (let [rank, waiting] = [0, states]; !this.lacksMoves; ) {
      const next = Math.min(...[...learner.byRank.keys()].filter((other) => other > rank));
      if (next === Number.POSITIVE_INFINITY) break;
      const { byLabel, failing } = learner.ofRank(rank);
      waiting = diagrams.without(waiting, diagrams.union(failing, ...byLabel.values()));
      if (waiting === EMPTY) break;
      rank = next;
      applying.set(rank, diagrams.union(applying.get(rank) ?? EMPTY, waiting));
      const rules = learner.ofRank(rank);
      yield* this.learnAll(rules, waiting);
      successors = diagrams.union(successors, diagrams.image(waiting, diagrams.union(...rules.byLabel.values())));
    }
    return successors;
  }

  private *learnAll(rules: Rules, set: Node): Work {
    const { diagrams, learner } = this;
    for (let top = diagrams.levels - 1; top >= 0; ) {
      const limit = diagrams.forest.work + this.tuning.sliceWork;
      // The first batch always runs, or a projection that takes a whole slice would never be done.
      let batches = 0;
      if (learner.learn(rules, top, set, 0, () => batches++ > 0 && diagrams.forest.work > limit)) top--;
      else yield* diagrams.pause();
    }
  }

  /** The states of a set that have a failure or a violation, or in which a group lacks room. */
  where(set: Node, finding: "failing" | "lackingRoom"): Node {
    const { diagrams, learner, applying } = this;
    const parts = [...learner.byRank].map(([rank, rules]) => {
      if (rules[finding] === EMPTY) return EMPTY;
      return diagrams.matching(rank === 0 ? set : diagrams.intersection(set, applying.get(rank) ?? EMPTY), rules[finding]);
    });
    return diagrams.union(...parts, finding === "failing" ? diagrams.intersection(set, this.violating) : EMPTY);
  }

  /** The states must be reachable. */
  *evaluate(formula: StateFormula, states: Node): Work<Truth> {
    const { diagrams } = this;
    if (states === EMPTY) return { holding: EMPTY, failing: EMPTY };
    if (formula.kind === "test") return yield* this.test(formula.group, states);
    if (formula.kind === "not") {
      const { holding, failing } = yield* this.evaluate(formula.operand, states);
      return { holding: diagrams.difference(diagrams.difference(states, holding), failing), failing };
    }
    const leave = diagrams.scope();
    let [open, failing] = [states, EMPTY];
    for (const operand of formula.operands) {
      const own = yield* this.evaluate(operand, open);
      failing = diagrams.union(failing, own.failing);
      open = formula.kind === "and" ? own.holding : diagrams.difference(diagrams.difference(open, own.holding), own.failing);
      leave(open, failing);
    }
    return { holding: formula.kind === "and" ? open : diagrams.difference(diagrams.difference(states, open), failing), failing };
  }

  private *test(group: Group, states: Node): Work<Truth> {
    const { diagrams } = this;
    const rules = this.learner.ofTest(group);
    yield* this.learnAll(rules, states);
    yield* diagrams.pause();
    return {
      holding: diagrams.matching(states, diagrams.union(...rules.byLabel.values())),
      failing: diagrams.matching(states, diagrams.union(rules.failing, rules.lackingRoom)),
    };
  }
}
