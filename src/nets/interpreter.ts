// The firing rule, one marking at a time. A step's label is the number of its shift.
import { LimitReached } from "../budget/budget.js";
import type { Interpreter, Random, State, Step } from "../language/interpreter.js";
import type { Display } from "../language/model.js";
import type { CounterFormula, Shift } from "../lts/counters.js";
import { isEnabled, MAX_COUNT } from "../lts/counters.js";
import type { Tick } from "../text/checkpoint.js";
import type { Net } from "./net.js";
import { bindingName, tokensIn } from "./net.js";

const SLAB_WORDS = 2 ** 12;

function isSame(first: State, second: State): boolean {
  return first.length === second.length && first.every((count, slot) => count === second[slot]);
}

/** Fires on the marking that starts at `at`. */
function apply({ effects }: Shift, words: Int32Array, at: number): void {
  for (const { slot, change } of effects) {
    words[at + slot] += change;
    if (words[at + slot] > MAX_COUNT) throw new LimitReached(`a place gets more than ${MAX_COUNT} tokens`);
  }
}

/** Shifts that need a token in this slot, or with -1 in none. */
interface Watcher {
  readonly slot: number;
  readonly shifts: readonly Shift[];
}

/** Each shift goes by a slot that starts empty if it needs one, since such a slot is the likeliest to be empty later. */
function watchersOf({ shifts, initial }: Net): Watcher[] {
  const bySlot = new Map<number, Shift[]>();
  for (const shift of shifts) {
    const needs = shift.effects.filter(({ least }) => least > 0);
    const slot = (needs.find(({ slot }) => initial[slot] === 0) ?? needs[0])?.slot ?? -1;
    if (!bySlot.get(slot)?.push(shift)) bySlot.set(slot, [shift]);
  }
  return Array.from(bySlot, ([slot, own]) => ({ slot, shifts: own }));
}

export class NetInterpreter implements Interpreter<CounterFormula> {
  readonly deadEnds = "repeat";
  readonly ignoresSteps = true;
  readonly justice = [];
  readonly compassion = [];
  /** Markings are cut from it, since a typed array of its own costs more than firing does. */
  private slab = new Int32Array(0);
  private used = 0;
  private watchers?: readonly Watcher[];

  /** `tick` hears of the slots of each successor, since those of one marking can fill the memory. */
  constructor(
    private readonly net: Net,
    private readonly tick?: Tick,
  ) {}

  isInitial(state: State): boolean {
    return isSame(state, this.net.initial);
  }

  isStep(source: State, { label, target }: Step): boolean {
    const shift = this.net.shifts[label[0]];
    return (
      label.length === 1 && shift !== undefined && isEnabled(shift, source) && isSame(this.fire(label[0], source).target, target)
    );
  }

  initialStates(): Iterable<State> {
    return [this.net.initial];
  }

  /** The shift must be enabled. */
  fire(shift: number, marking: State): Step {
    const { length } = marking;
    if (this.used + length > this.slab.length) [this.slab, this.used] = [new Int32Array(Math.max(length, SLAB_WORDS)), 0];
    const target = this.slab.subarray(this.used, this.used + length);
    this.used += length;
    target.set(marking);
    apply(this.net.shifts[shift], target, 0);
    return { label: [shift], target };
  }

  writeTargets(marking: State, out: Int32Array, at: number, stride: number, most: number): number {
    this.watchers ??= watchersOf(this.net);
    let count = 0;
    for (const { slot, shifts } of this.watchers) {
      if (slot >= 0 && marking[slot] === 0) continue;
      for (const shift of shifts) {
        if (!isEnabled(shift, marking)) continue;
        if (count === most) return -1;
        out.set(marking, at + count * stride);
        apply(shift, out, at + count++ * stride);
      }
    }
    return count;
  }

  *stepsFrom(marking: State, random?: Random): Iterable<Step> {
    const { shifts } = this.net;
    const enabled: number[] = [];
    for (let shift = 0; shift < shifts.length; shift++) if (isEnabled(shifts[shift], marking)) enabled.push(shift);
    for (let next = 0; next < enabled.length; next++) {
      const drawn = random ? next + random(enabled.length - next) : next;
      const shift = enabled[drawn];
      enabled[drawn] = enabled[next];
      this.tick?.(marking.length);
      yield this.fire(shift, marking);
    }
  }

  isTrue(formula: CounterFormula, marking: State): boolean {
    switch (formula.kind) {
      case "sum": {
        let sum = 0;
        for (const term of formula.terms) sum += term[1] * marking[term[0]];
        return sum <= formula.most;
      }
      case "enabled":
        return formula.shifts.some((shift) => isEnabled(this.net.shifts[shift], marking));
      case "not":
        return !this.isTrue(formula.operand, marking);
      case "and":
        return formula.operands.every((operand) => this.isTrue(operand, marking));
      case "or":
        return formula.operands.some((operand) => this.isTrue(operand, marking));
    }
  }

  covers(later: State, earlier: State): boolean {
    return later.every((count, slot) => count >= earlier[slot]) && !isSame(later, earlier);
  }
}

export function displayOf(net: Net): Display {
  return {
    style: "marking",
    names: net.places.map(({ name }) => name),
    valuesIn: (marking) => net.places.map((place) => tokensIn(place, marking)),
    describe: (_, { label: [shift] }) => ({
      action: bindingName(net, shift),
      span: net.transitions[net.shifts[shift].transition].span,
    }),
  };
}
