// Chooses a layout with room for the values and processes seen so far. Margins grow with each surprise, which bounds the refits.

import type { CheckConfig } from "../../analysis/check-config.js";
import { type Range, rangeOfType, unite } from "../../analysis/intervals.js";
import type { Proctype, Variable } from "../../model/model.js";
import { allTransitions } from "../../model/traverse.js";
import type { Profile } from "../profile.js";
import type { System } from "../system.js";
import { type Layout, layOut, type Plan } from "./layout.js";
import type { Quantity } from "./quantities.js";
import { contains, roundUp } from "./ranges.js";
import { possibleSlots } from "./unpacked.js";
import { ValueFlow } from "./value-flow.js";

/** After this many surprises of one kind the sample has proved a poor guide, and everything of that kind gets a margin. */
const TOLERATED_SURPRISES = 2;
/** A large step starts again after each refit, and the sample has seen little of it. */
const LARGE_STEP_MARGIN = 12;
/** The code that finds one process in a state is about as long as this many transitions. */
const FRAME_TRANSITIONS = 20;
/** Shared code takes a word or more for each process, so a search that has begun without it may pass the limit by this factor. */
const KEPT_SPECIALISED = 1.5;
const NOTHING_SEEN: Range = { min: 0, max: 0 };

/** The extra bits for each computed scalar, and for each cell of a computed array. */
type Spare = readonly [scalar: number, cell: number];

const NO_SPARE: Spare = [0, 0];
/** The margins to try, widest first. */
const SPARES: readonly Spare[] = [
  [4, 1],
  [1, 1],
  [4, 0],
  [1, 0],
];
/** The share of its words that a state may spend on them. */
const SPARE_WORDS = 1 / 8;

type Slots = readonly (readonly Proctype[])[];

/** JSON. */
export interface SavedLayout {
  readonly ranges: readonly (readonly [key: number, range: Range])[];
  /** By pid, the ids of the proctypes. */
  readonly slots: readonly (readonly number[])[];
  readonly specialised: boolean;
}

/** What one refit has to go on. */
interface Evidence {
  readonly slots: Slots;
  readonly specialised: boolean;
  readonly overflowed: ReadonlySet<Quantity>;
  readonly predicted: ReadonlyMap<Quantity, Range | undefined>;
}

export class Fitting {
  /** Whether everything gets the room that its declaration asks for, whatever has been seen. */
  declaredWidths = false;
  private granted = new Map<number, Range>();
  private slots: Slots = [];
  private specialised = false;
  private readonly surprises = { values: 0, lengths: 0, processes: 0 };
  /** The extra bits that each quantity got when it last overflowed. */
  private readonly overflows = new Map<Quantity, number>();
  private readonly flow: ValueFlow;
  private readonly lengths: ReadonlySet<Quantity>;
  private readonly sizes: readonly number[];

  constructor(
    private readonly system: System,
    private readonly config: CheckConfig,
    private readonly profile: Profile,
    private readonly constants: ReadonlyMap<Variable, readonly number[]>,
    private readonly limits: { readonly slots: number; readonly specialisedTransitions: number },
  ) {
    this.flow = new ValueFlow(system);
    this.sizes = system.model.proctypes.map(({ locations }) => allTransitions(locations).length);
    this.lengths = new Set(system.quantities.channels.map(({ length }) => length));
  }

  private keysOf({ key, perProcess }: Quantity, slots: Slots): number[] {
    return perProcess ? slots.map((_, pid) => key + pid) : [key];
  }

  private overflowing(quantity: Quantity): boolean {
    return this.keysOf(quantity, this.slots).some((key) => {
      const seen = this.profile.rangeSeen(key);
      return seen !== undefined && !contains(quantity, this.granted.get(key) ?? NOTHING_SEEN, seen);
    });
  }

  private lacksProcesses(): boolean {
    return this.profile.processesSeen().some((seen, pid) => seen.some((proctype) => !this.slots[pid]?.includes(proctype)));
  }

  /** Whether the last layout has room for everything that the stepper has produced. */
  isSufficient(): boolean {
    return !this.lacksProcesses() && !this.system.quantities.all.some((quantity) => this.overflowing(quantity));
  }

  private nextSlots(): Slots {
    const seen = this.profile.processesSeen();
    const surprised = this.slots.length > 0 && this.lacksProcesses();
    const surprises = surprised ? ++this.surprises.processes : 0;
    const grown = surprised && seen.length > this.slots.length;
    const count = Math.max(this.slots.length, seen.length + (grown ? Math.ceil((seen.length * surprises) / 4) : 0));
    return possibleSlots(this.system)
      .slice(0, Math.min(count, this.limits.slots))
      .map((candidates, pid) => {
        if (surprises > TOLERATED_SURPRISES + 1) return candidates;
        // A process that turned up at one pid is likely to turn up at the next.
        const nearby = surprises > 1 ? seen.slice(Math.max(0, pid - 1), pid + 2).flat() : [];
        const likely = new Set([...(this.slots[pid] ?? []), ...seen[Math.min(pid, seen.length - 1)], ...nearby]);
        const chosen = candidates.filter((proctype) => likely.has(proctype));
        return chosen.length > 0 ? chosen : candidates;
      });
  }

  private noteOverflows(leastMargin: number): Set<Quantity> {
    const { all, processCount } = this.system.quantities;
    const overflowed = this.slots.length > 0 ? all.filter((quantity) => this.overflowing(quantity)) : [];
    for (const quantity of overflowed)
      this.overflows.set(quantity, Math.max(leastMargin, 2 * (this.overflows.get(quantity) ?? 0)));
    if (overflowed.some((quantity) => this.lengths.has(quantity))) this.surprises.lengths++;
    if (overflowed.some((quantity) => !this.lengths.has(quantity) && quantity !== processCount)) this.surprises.values++;
    return new Set(overflowed);
  }

  /** For a channel's length, the extra messages. Otherwise the extra bits. */
  private marginOf(quantity: Quantity, { overflowed }: Evidence, spareBits: number): number {
    const { values, lengths } = this.surprises;
    const isLength = this.lengths.has(quantity);
    if (overflowed.has(quantity)) return Math.max(this.overflows.get(quantity) ?? 1, isLength ? 0 : spareBits);
    // Where one channel fills further than the sample showed, others tend to.
    if (isLength) return [...overflowed].some((other) => this.lengths.has(other)) && lengths > 1 ? 1 : 0;
    if (!this.flow.computed.has(quantity)) return 0;
    return spareBits + Number(overflowed.size > 0 && values > TOLERATED_SURPRISES);
  }

  private nextRanges(evidence: Evidence, spare: Spare): Map<number, Range> {
    const { slots, specialised, overflowed, predicted } = evidence;
    const granted = new Map<number, Range>();
    for (const quantity of this.system.quantities.all) {
      this.system.model.checkpoint();
      const keys = this.keysOf(quantity, slots);
      const including = (held: Range | undefined, more: Range | undefined): Range | undefined =>
        held && more && contains(quantity, held, more) ? held : unite(held, more);
      const needs = keys.map((key) => including(this.granted.get(key), this.profile.rangeSeen(key)));
      const pooled = including(needs.reduce(unite, undefined), predicted.get(quantity));
      const apart =
        quantity.perProcess && specialised && !overflowed.has(quantity) && this.surprises.values <= TOLERATED_SURPRISES;
      const margin = this.marginOf(quantity, evidence, apart ? 0 : spare[Number(quantity.cells > 1)]);
      for (const [pid, key] of keys.entries()) {
        const previous = this.granted.get(key);
        const needed = (apart ? needs[pid] : undefined) ?? pooled ?? NOTHING_SEEN;
        const isCount = quantity === this.system.quantities.processCount;
        if (isCount) granted.set(key, { min: previous ? 0 : needed.min, max: slots.length });
        else if (this.declaredWidths) granted.set(key, rangeOfType(quantity.type));
        else if (this.lengths.has(quantity)) granted.set(key, { min: 0, max: needed.max + margin });
        else granted.set(key, roundUp(quantity, needed, margin, previous !== undefined && needed.min < previous.min));
      }
    }
    return granted;
  }

  private layOutWith(evidence: Evidence, spare: Spare): { granted: Map<number, Range>; layout: Layout } {
    const granted = this.nextRanges(evidence, spare);
    return { granted, layout: this.layOutFor(granted, evidence.slots, evidence.specialised) };
  }

  private layOutFor(granted: ReadonlyMap<number, Range>, slots: Slots, specialised: boolean): Layout {
    const { system, config } = this;
    const firstCode = config.claim?.firstCode ?? 0;
    const plan: Plan = {
      rangeOf: ({ key, perProcess }, pid = 0) => granted.get(perProcess ? key + pid : key) ?? NOTHING_SEEN,
      slots,
      specialised,
      constants: this.constants,
      claimCodes: { min: firstCode, max: firstCode + (config.claim?.automaton.locations.length ?? 1) - 1 },
      followsTrace: config.trace && system.model.trace !== undefined,
      headerWords: 0,
    };
    return layOut(system, plan);
  }

  save({ plan: { slots, specialised, rangeOf } }: Layout): SavedLayout {
    const ranges = this.system.quantities.all.flatMap((quantity) =>
      this.keysOf(quantity, slots).map((key, pid) => [key, rangeOf(quantity, pid)] as const),
    );
    return { ranges, slots: slots.map((proctypes) => proctypes.map(({ id }) => id)), specialised };
  }

  /** The layout that was saved. Later ones have room for its states. */
  restore({ ranges, slots, specialised }: SavedLayout): Layout {
    this.granted = new Map(ranges);
    this.slots = slots.map((ids) => ids.map((id) => this.system.model.proctypes[id]));
    this.specialised = specialised;
    return this.layOutFor(this.granted, this.slots, specialised);
  }

  /** Code for each pid is compiled again whenever new processes turn up, so each such surprise counts against it. */
  private specialisingPays(slots: Slots): boolean {
    const frame = FRAME_TRANSITIONS * (1 + this.surprises.processes);
    const total = (proctypes: readonly Proctype[]): number => proctypes.reduce((sum, { id }) => sum + this.sizes[id] + frame, 0);
    const limit = this.limits.specialisedTransitions * (this.specialised ? KEPT_SPECIALISED : 1);
    return total(slots.flat()) - total(this.system.model.proctypes) <= limit;
  }

  /** A layout with room for every state of the last one, too. */
  refit(inLargeStep: boolean): Layout {
    const overflowed = this.noteOverflows(inLargeStep ? LARGE_STEP_MARGIN : 1);
    const slots = this.nextSlots();
    const predicted = this.flow.predict((quantity) =>
      this.keysOf(quantity, slots)
        .map((key) => this.profile.rangeSeen(key))
        .reduce(unite, undefined),
    );
    const evidence = { slots, specialised: this.specialisingPays(slots), overflowed, predicted };
    // A margin is free while the state takes no more words. After a surprise, a wide state can spare a few.
    let chosen = this.layOutWith(evidence, NO_SPARE);
    const words = chosen.layout.words + (this.surprises.values > 0 ? Math.floor(chosen.layout.words * SPARE_WORDS) : 0);
    for (const spare of SPARES) {
      const generous = this.layOutWith(evidence, spare);
      if (generous.layout.words > words) continue;
      chosen = generous;
      break;
    }
    this.granted = chosen.granted;
    this.slots = slots;
    this.specialised = evidence.specialised;
    return chosen.layout;
  }
}
