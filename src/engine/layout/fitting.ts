// Chooses a layout with room for the values and processes seen so far, and a margin that grows with each refit.
import type { Proctype, Variable } from "../../model/model.js";
import { allTransitions, writtenBy } from "../../model/traverse.js";
import type { Marks } from "../marks.js";
import type { Rules, System } from "../system.js";
import { type Layout, layOut, type Plan } from "./layout.js";
import type { Quantity, Range } from "./quantities.js";
import { contains, rangeOfValue, roundUp, unite } from "./ranges.js";
import { possibleSlots } from "./roomy.js";

/** After this many refits the sample has proved a poor guide, and every range gets a margin. */
const TRUSTED_REFITS = 2;
const NOTHING_SEEN: Range = { min: 0, max: 0 };

export class Fitting {
  private granted = new Map<number, Range>();
  private slots: readonly (readonly Proctype[])[] = [];
  private refits = -1;
  private readonly overflows = new Map<Quantity, number>();
  /** The constants that the text assigns, reached or not. */
  private readonly literals = new Map<Quantity, Range | undefined>();
  /** The quantities that get other values too. */
  private readonly computed: Set<Quantity>;
  private readonly lengths: ReadonlySet<Quantity>;
  private readonly sizes: readonly number[];

  constructor(
    private readonly system: System,
    private readonly rules: Rules,
    private readonly marks: Marks,
    private readonly constants: ReadonlyMap<Variable, readonly number[]>,
    private readonly limits: { readonly slots: number; readonly specialisedTransitions: number },
  ) {
    const { model, quantities } = system;
    const transitions = model.proctypes.map(({ locations }) => allTransitions(locations));
    this.sizes = transitions.map(({ length }) => length);
    this.lengths = new Set(quantities.channels.map(({ length }) => length));
    this.computed = new Set([quantities.last, ...quantities.channels.flatMap(({ fields }) => fields)]);
    for (const { action } of transitions.flat()) {
      for (const { id } of writtenBy(action)) {
        const quantity = quantities.variables[id];
        if (action.kind !== "assign" || action.value.kind !== "constant") this.computed.add(quantity);
        else this.literals.set(quantity, unite(this.literals.get(quantity), rangeOfValue(quantity, action.value.value)));
      }
    }
  }

  private keysOf({ key, perProcess }: Quantity, slots: number): number[] {
    return perProcess ? Array.from({ length: slots }, (_, pid) => key + pid) : [key];
  }

  private overflowing(quantity: Quantity): boolean {
    return this.keysOf(quantity, this.slots.length).some((key) => {
      const seen = this.marks.rangeSeen(key);
      return seen !== undefined && !contains(quantity, this.granted.get(key) ?? NOTHING_SEEN, seen);
    });
  }

  private lacksProcesses(): boolean {
    return this.marks.processesSeen().some((seen, pid) => seen.some((proctype) => !this.slots[pid]?.includes(proctype)));
  }

  /** Whether the last layout has room for everything that the stepper has produced. */
  isSufficient(): boolean {
    return !this.lacksProcesses() && !this.system.quantities.all.some((quantity) => this.overflowing(quantity));
  }

  private nextSlots(): (readonly Proctype[])[] {
    const seen = this.marks.processesSeen();
    const possible = possibleSlots(this.system).slice(0, this.limits.slots);
    const surprised = this.refits > 0 && this.lacksProcesses();
    const grown = surprised && seen.length > this.slots.length;
    const count = Math.max(this.slots.length, grown ? seen.length + Math.ceil(seen.length / 2) : seen.length);
    return possible.slice(0, count).map((candidates, pid) => {
      if (surprised && this.refits > TRUSTED_REFITS) return candidates;
      // A process that turned up at one pid is likely to turn up at the next.
      const nearby =
        surprised || pid >= seen.length ? seen.slice(Math.max(0, Math.min(pid, seen.length) - 1), pid + 2) : [seen[pid]];
      const likely = new Set([...(this.slots[pid] ?? []), ...nearby.flat()]);
      const chosen = candidates.filter((proctype) => likely.has(proctype));
      return chosen.length > 0 ? chosen : candidates;
    });
  }

  private grant(quantity: Quantity, needed: Range, previous: Range | undefined, extraBits: number, slots: number): Range {
    if (quantity === this.system.quantities.processCount) return { min: this.refits > 0 ? 0 : needed.min, max: slots };
    if (this.lengths.has(quantity)) return { min: 0, max: needed.max + (extraBits > 0 ? Math.ceil((needed.max + 1) / 2) : 0) };
    return roundUp(quantity, needed, extraBits, previous !== undefined && needed.min < previous.min);
  }

  private nextRanges(
    slots: number,
    specialised: boolean,
    overflowed: ReadonlySet<Quantity>,
    spareBits: number,
  ): Map<number, Range> {
    const granted = new Map<number, Range>();
    const distrusted = this.refits > TRUSTED_REFITS;
    for (const quantity of this.system.quantities.all) {
      const keys = this.keysOf(quantity, slots);
      const needs = keys.map((key) => {
        const [previous, seen] = [this.granted.get(key), this.marks.rangeSeen(key)];
        return previous && seen && contains(quantity, previous, seen) ? previous : unite(previous, seen);
      });
      const pooled = needs.reduce(unite, undefined);
      const shared = !specialised || distrusted || overflowed.has(quantity);
      const margin = Number(distrusted && (this.computed.has(quantity) || this.lengths.has(quantity)));
      const extraBits = overflowed.has(quantity)
        ? (this.overflows.get(quantity) ?? 1)
        : margin + (this.computed.has(quantity) ? spareBits : 0);
      for (const [pid, key] of keys.entries()) {
        const previous = this.granted.get(key);
        const own = (shared ? pooled : needs[pid]) ?? pooled;
        const needed = (previous ? own : unite(own, this.literals.get(quantity))) ?? NOTHING_SEEN;
        granted.set(key, this.grant(quantity, needed, previous, extraBits, slots));
      }
    }
    return granted;
  }

  /** A layout with room for every state of the last one, too. */
  refit(): Layout {
    const { system, rules, sizes } = this;
    this.refits++;
    const overflowed = new Set(this.refits > 0 ? system.quantities.all.filter((quantity) => this.overflowing(quantity)) : []);
    for (const quantity of overflowed) this.overflows.set(quantity, 2 * (this.overflows.get(quantity) ?? 0.5));
    const slots = this.nextSlots();
    const total = (proctypes: readonly Proctype[]): number => proctypes.reduce((sum, { id }) => sum + sizes[id], 0);
    // What counts is the code that sharing would save.
    const specialised = total(slots.flat()) - total(system.model.proctypes) <= this.limits.specialisedTransitions;
    const firstCode = rules.claim?.firstCode ?? 0;

    const attempt = (spareBits: number): { granted: Map<number, Range>; layout: Layout } => {
      const granted = this.nextRanges(slots.length, specialised, overflowed, spareBits);
      const plan: Plan = {
        rangeOf: ({ key, perProcess }, pid = 0) => granted.get(perProcess ? key + pid : key) ?? NOTHING_SEEN,
        slots,
        specialised,
        constants: this.constants,
        claimCodes: { min: firstCode, max: firstCode + (rules.claim?.automaton.locations.length ?? 1) - 1 },
        followsTrace: rules.trace && system.model.trace !== undefined,
        headerWords: 0,
      };
      return { granted, layout: layOut(system, plan) };
    };
    // A margin is free while the state takes no more words.
    const tight = attempt(0);
    const generous = attempt(1);
    const chosen = generous.layout.words <= tight.layout.words ? generous : tight;
    this.granted = chosen.granted;
    this.slots = slots;
    return chosen.layout;
  }
}
