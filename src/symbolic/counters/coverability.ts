// Coverability graphs of a counter system (Karp and Miller 1969), in which a slot may be `Infinity`: as large as one likes.
// They are finite but can be huge, so each has a limit. They keep their progress when their work is dropped.
import type { Work } from "../../budget/work.js";
import type { CounterFormula, CounterSystem, Term } from "../../lts/counters.js";
import { isEnabled } from "../../lts/counters.js";
import type { Path } from "./paths.js";

/** What keeping one slot of a node counts as, so that the limit on work also bounds the memory. */
const KEEPING_WORK = 16;

interface Cover {
  readonly state: readonly number[];
  readonly parent?: Cover;
  /** From the parent. */
  readonly shift: number;
}

function isBelow(lower: readonly number[], upper: readonly number[]): boolean {
  for (let slot = 0; slot < lower.length; slot++) if (lower[slot] > upper[slot]) return false;
  return true;
}

abstract class CoverGraph {
  nodes: Cover[] = [];
  /** In slots of nodes that are looked at. */
  protected work = 0;

  constructor(
    private readonly system: CounterSystem,
    private readonly mostWork: number,
  ) {}

  protected abstract add(node: Cover): void;
  protected abstract take(): Cover | undefined;

  private expand(parent: Cover): void {
    this.work += this.system.shifts.length;
    for (const [shift, move] of this.system.shifts.entries()) {
      if (!isEnabled(move, parent.state)) continue;
      const state = [...parent.state];
      for (const { slot, change } of move.effects) state[slot] += change;
      for (let earlier: Cover | undefined = parent; earlier; earlier = earlier.parent, this.work += 4) {
        if (!isBelow(earlier.state, state)) continue;
        for (const [slot, value] of earlier.state.entries()) if (value < state[slot]) state[slot] = Number.POSITIVE_INFINITY;
      }
      this.work += 4 * state.length;
      this.add({ state, parent, shift });
    }
  }

  /** Returns whether the graph is complete. */
  *build(): Work<boolean> {
    if (this.nodes.length === 0) this.add({ state: [...this.system.initial], shift: -1 });
    for (; this.work <= this.mostWork; yield) {
      const node = this.take();
      if (!node) return true;
      this.expand(node);
    }
    return false;
  }
}

/** Every reachable state equals one of its nodes in that node's finite slots. It is built breadth first. */
class WholeGraph extends CoverGraph {
  private readonly seen = new Set<string>();
  private expanded = 0;

  protected add(node: Cover): void {
    if (this.seen.size === this.seen.add(String(node.state)).size) return;
    this.nodes.push(node);
    this.work += KEEPING_WORK * (node.state.length + 16);
  }

  protected take(): Cover | undefined {
    return this.expanded < this.nodes.length ? this.nodes[this.expanded++] : undefined;
  }
}

/** Every reachable state is at most one of its nodes. It keeps no node that is below another, and so is far smaller. */
class MaximalNodes extends CoverGraph {
  private waiting: Cover[] = [];

  protected add(node: Cover): void {
    this.work += this.nodes.length;
    if (this.nodes.findLast(({ state }) => isBelow(node.state, state))) return;
    this.work += KEEPING_WORK * node.state.length + this.nodes.length;
    const stays = ({ state }: Cover): boolean => !isBelow(state, node.state);
    [this.nodes, this.waiting] = [this.nodes, this.waiting].map((nodes) => [...nodes.filter(stays), node]);
  }

  protected take(): Cover | undefined {
    return this.waiting.pop();
  }
}

export class Coverability {
  private readonly whole: WholeGraph;
  private readonly maximal: MaximalNodes;

  constructor(
    private readonly system: CounterSystem,
    mostWork: number,
  ) {
    [this.whole, this.maximal] = [new WholeGraph(system, mostWork), new MaximalNodes(system, mostWork)];
  }

  /** By shift, whether some reachable state is known to enable it. If that is complete, none enables any other. */
  *everEnabled(): Work<{ enabled: readonly boolean[]; isComplete: boolean }> {
    const isComplete = yield* this.maximal.build();
    const enabled: boolean[] = [];
    for (const shift of this.system.shifts) yield enabled.push(this.maximal.nodes.some(({ state }) => isEnabled(shift, state)));
    return { enabled, isComplete };
  }

  /** The weights must be positive. It gives nothing if it cannot tell. */
  *greatestSum(terms: readonly Term[]): Work<number | undefined> {
    const isComplete = yield* this.maximal.build();
    const greatest = this.maximal.nodes.reduce((most, { state }) => Math.max(most, rangeOf(terms, state, state)[1]), 0);
    return isComplete || greatest === Number.POSITIVE_INFINITY ? greatest : undefined;
  }

  /** A path to a state that meets the goal, or that there is none. It gives nothing if it cannot tell. */
  *search(goal: CounterFormula): Work<Path | "unreachable" | undefined> {
    const { whole, maximal, system } = this;
    const zeros = Array.from(system.initial, () => 0);
    let isPossible = !(yield* maximal.build());
    for (const { state } of maximal.nodes) {
      isPossible ||= this.mayBe(true, goal, zeros, state);
      yield;
    }
    if (!isPossible) return "unreachable";
    isPossible = !(yield* whole.build());
    for (const node of whole.nodes) {
      const least = node.state.map((value) => (Number.isFinite(value) ? value : 0));
      yield;
      if (!this.mayBe(true, goal, least, node.state)) continue;
      if (node.state.every(Number.isFinite)) return pathTo(node);
      isPossible = true;
    }
    return isPossible ? undefined : "unreachable";
  }

  /** Whether the formula may have this value in a state between these two. */
  private mayBe(value: boolean, formula: CounterFormula, lower: readonly number[], upper: readonly number[]): boolean {
    switch (formula.kind) {
      case "sum": {
        const [least, greatest] = rangeOf(formula.terms, lower, upper);
        return value ? least <= formula.most : greatest > formula.most;
      }
      case "enabled":
        return value === formula.shifts.some((shift) => isEnabled(this.system.shifts[shift], value ? upper : lower));
      case "not":
        return this.mayBe(!value, formula.operand, lower, upper);
      case "and":
      case "or": {
        const quantifier = value === (formula.kind === "and") ? "every" : "some";
        return formula.operands[quantifier]((operand) => this.mayBe(value, operand, lower, upper));
      }
    }
  }
}

function pathTo(last: Cover): Path {
  const shifts: number[] = [];
  for (let node = last; node.parent; node = node.parent) shifts.push(node.shift);
  return { shifts: shifts.reverse() };
}

function rangeOf(terms: readonly Term[], lower: readonly number[], upper: readonly number[]): [least: number, greatest: number] {
  let [least, greatest] = [0, 0];
  for (const [slot, weight] of terms) {
    least += weight * (weight > 0 ? lower : upper)[slot];
    greatest += weight * (weight > 0 ? upper : lower)[slot];
  }
  return [least, greatest];
}
