// One state of a counter system that shifts change in place. It keeps up which shifts are enabled, so a step costs only what it touches.
import type { CounterFormula, CounterSystem } from "../../lts/counters.js";
import { MAX_COUNT } from "../../lts/counters.js";

/** How far a walker's state seems to be from a goal. It is 0 exactly if the state meets the goal. */
export type Distance = () => number;

export class Walker {
  readonly state: Int32Array;
  /** The shifts that are enabled come first, up to `count`. */
  readonly enabled: Int32Array;
  count = 0;
  /** By shift, whether it has ever been enabled. */
  readonly wasEnabled: Uint8Array;
  /** In effects and terms that were looked at. */
  work = 0;
  /** By shift, its place in `enabled`, and how many of its slots hold too little. */
  private readonly places: Int32Array;
  private readonly lacking: Int32Array;
  /** By slot, pairs of a shift and the least that it needs there. */
  private readonly needs: readonly number[][];

  constructor(private readonly system: CounterSystem) {
    const { initial, shifts } = system;
    this.state = new Int32Array(initial.length);
    this.enabled = new Int32Array(shifts.length);
    this.places = new Int32Array(shifts.length);
    this.lacking = new Int32Array(shifts.length);
    this.wasEnabled = new Uint8Array(shifts.length);
    this.needs = Array.from(initial, () => []);
    for (const [shift, { effects }] of shifts.entries()) {
      for (const { slot, least } of effects) {
        if (least === 0) continue;
        this.needs[slot].push(shift, least);
        this.lacking[shift]++;
      }
      if (this.lacking[shift] === 0) this.enable(shift);
    }
    this.restart();
  }

  isEnabled(shift: number): boolean {
    return this.lacking[shift] === 0;
  }

  private enable(shift: number): void {
    this.places[shift] = this.count;
    this.enabled[this.count++] = shift;
    this.wasEnabled[shift] = 1;
  }

  private add(slot: number, change: number): void {
    const { state, lacking, enabled, places } = this;
    const needs = this.needs[slot];
    const before = state[slot];
    const after = before + change;
    state[slot] = after;
    this.work += 2 + (needs.length >> 1);
    for (let at = 0; at < needs.length; at += 2) {
      const shift = needs[at];
      const least = needs[at + 1];
      if (before < least && after >= least) {
        if (--lacking[shift] === 0) this.enable(shift);
      } else if (before >= least && after < least && lacking[shift]++ === 0) {
        const last = enabled[--this.count];
        enabled[places[shift]] = last;
        places[last] = places[shift];
      }
    }
  }

  // Slots are lowered before any is raised, so no shift is enabled on the way that is not enabled in a real state.

  restart(): void {
    const { state } = this;
    const { initial } = this.system;
    this.work += state.length >> 1;
    for (let slot = 0; slot < state.length; slot++) if (state[slot] > initial[slot]) this.add(slot, initial[slot] - state[slot]);
    for (let slot = 0; slot < state.length; slot++) if (state[slot] < initial[slot]) this.add(slot, initial[slot] - state[slot]);
  }

  /** Takes an enabled shift, or with `sign` -1 takes it back. Returns whether every slot is still within `MAX_COUNT`. */
  take(shift: number, sign = 1): boolean {
    const { effects } = this.system.shifts[shift];
    let fits = true;
    for (const { slot, change } of effects) if (sign * change < 0) this.add(slot, sign * change);
    for (const { slot, change } of effects) {
      if (sign * change <= 0) continue;
      this.add(slot, sign * change);
      fits &&= this.state[slot] <= MAX_COUNT;
    }
    return fits;
  }

  /** A guess at how far its state is from one in which the formula has this value. */
  distanceTo(formula: CounterFormula, value = true): Distance {
    const { state, lacking } = this;
    switch (formula.kind) {
      case "not":
        return this.distanceTo(formula.operand, !value);
      case "sum": {
        const slots = Int32Array.from(formula.terms, ([slot]) => slot);
        const weights = Float64Array.from(formula.terms, ([, weight]) => weight);
        return () => {
          let sum = 0;
          this.work += 2 + slots.length;
          for (let at = 0; at < slots.length; at++) sum += weights[at] * state[slots[at]];
          return Math.max(0, value ? sum - formula.most : formula.most + 1 - sum);
        };
      }
      case "enabled": {
        const { shifts } = formula;
        if (!value && shifts.length === lacking.length) return () => this.count;
        return () => {
          let distance = value ? MAX_COUNT : 0;
          this.work += 2 + shifts.length;
          for (const shift of shifts)
            distance = value ? Math.min(distance, lacking[shift]) : distance + Number(lacking[shift] === 0);
          return distance;
        };
      }
      default: {
        const parts = formula.operands.map((operand) => this.distanceTo(operand, value));
        const needsAll = value === (formula.kind === "and");
        return () => {
          let distance = needsAll ? 0 : MAX_COUNT;
          for (const part of parts) distance = needsAll ? distance + part() : Math.min(distance, part());
          return distance;
        };
      }
    }
  }
}
