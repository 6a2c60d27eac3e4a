// The coverability graph of a counter system (Karp and Miller 1969), in which a slot may be `Infinity`: as large as one likes.
// Every reachable state equals one of its nodes in that node's finite slots. The graph is finite but can be huge, so it has a limit.
import type { Work } from "../../budget/work.js";
import type { CounterFormula, CounterSystem, Term } from "../../lts/counters.js";
import { isEnabled } from "../../lts/counters.js";

/** What keeping one slot of a node counts as, so that the limit on work also bounds the memory. */
const KEEPING_WORK = 16;

interface Cover {
  readonly state: readonly number[];
  readonly parent?: Cover;
}

export class Coverability {
  private readonly nodes: Cover[] = [];
  private readonly seen = new Set<string>();
  private readonly enabled: boolean[];
  private expanded = 0;
  private work = 0;

  /** Work is in slots of nodes that are looked at. */
  constructor(
    private readonly system: CounterSystem,
    private readonly mostWork: number,
  ) {
    this.enabled = system.shifts.map(() => false);
  }

  private add(state: readonly number[], parent?: Cover): void {
    const key = String(state);
    if (this.seen.has(key)) return;
    this.nodes.push({ state, parent });
    this.work += KEEPING_WORK * (state.length + 16);
    this.seen.add(key);
  }

  private expand(node: Cover): void {
    this.work += this.system.shifts.length;
    for (const [index, shift] of this.system.shifts.entries()) {
      if (!isEnabled(shift, node.state)) continue;
      this.enabled[index] = true;
      const state = [...node.state];
      for (const { slot, change } of shift.effects) state[slot] += change;
      for (let earlier: Cover | undefined = node; earlier; earlier = earlier.parent, this.work += 4) {
        if (earlier.state.some((value, slot) => value > state[slot])) continue;
        for (const [slot, value] of earlier.state.entries()) if (value < state[slot]) state[slot] = Number.POSITIVE_INFINITY;
      }
      this.work += 4 * state.length;
      this.add(state, node);
    }
  }

  /** Returns whether the graph is complete. It keeps its progress when it is dropped. */
  private *build(): Work<boolean> {
    const { nodes, system } = this;
    this.add([...system.initial]);
    for (; this.expanded < nodes.length; yield) {
      if (this.work > this.mostWork) return false;
      this.expand(nodes[this.expanded++]);
    }
    return true;
  }

  /** By shift, whether some reachable state is known to enable it. If that is complete, none enables any other. */
  *everEnabled(): Work<{ enabled: readonly boolean[]; isComplete: boolean }> {
    return { enabled: this.enabled, isComplete: yield* this.build() };
  }

  /** The weights must be positive. It gives nothing if it cannot tell. */
  *greatestSum(terms: readonly Term[]): Work<number | undefined> {
    const isComplete = yield* this.build();
    const greatest = this.nodes.reduce((most, { state }) => Math.max(most, rangeOf(terms, state)[1]), 0);
    return isComplete || greatest === Number.POSITIVE_INFINITY ? greatest : undefined;
  }

  /** Whether it shows that no reachable state meets the goal. */
  *excludes(goal: CounterFormula): Work<boolean> {
    if (!(yield* this.build())) return false;
    for (const { state } of this.nodes) {
      if (this.mayBe(true, goal, state)) return false;
      yield;
    }
    return true;
  }

  /** Whether the formula may have this value, whatever the infinite slots hold. */
  private mayBe(value: boolean, formula: CounterFormula, state: readonly number[]): boolean {
    switch (formula.kind) {
      case "sum": {
        const [least, greatest] = rangeOf(formula.terms, state);
        return value ? least <= formula.most : greatest > formula.most;
      }
      case "enabled": {
        const shifts = formula.shifts.map((shift) => this.system.shifts[shift]);
        if (value) return shifts.some((shift) => isEnabled(shift, state));
        const least = state.map((count) => (Number.isFinite(count) ? count : 0));
        return !shifts.some((shift) => isEnabled(shift, least));
      }
      case "not":
        return this.mayBe(!value, formula.operand, state);
      case "and":
      case "or":
        return formula.operands[value === (formula.kind === "and") ? "every" : "some"]((operand) =>
          this.mayBe(value, operand, state),
        );
    }
  }
}

function rangeOf(terms: readonly Term[], state: readonly number[]): [least: number, greatest: number] {
  let [least, greatest] = [0, 0];
  for (const [slot, weight] of terms) {
    const isExact = Number.isFinite(state[slot]);
    if (isExact || weight < 0) least += weight * state[slot];
    if (isExact || weight > 0) greatest += weight * state[slot];
  }
  return [least, greatest];
}
