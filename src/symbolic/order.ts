// Chooses the order of the levels, so that slots which are used together lie close (Meijer and van de Pol 2016).
// FORCE (Aloul, Markov and Sakallah 2003) gives a first order, and sifting then shortens the total span of the supports.

const FORCE_ROUNDS = 40;
/** Sifting stops after it has looked at about this many slots of supports. */
const SIFTING_WORK = 2_000_000;

interface Support {
  readonly slots: readonly number[];
  readonly weight: number;
}

/** Slots are numbered from 0 here. */
class Arrangement {
  readonly position: Int32Array;
  order: number[];
  private readonly supportsOf: Support[][];
  private work = 0;

  constructor(
    count: number,
    private readonly supports: readonly Support[],
  ) {
    this.order = Array.from({ length: count }, (_, slot) => slot);
    this.position = Int32Array.from(this.order);
    this.supportsOf = this.order.map(() => []);
    for (const support of supports) for (const slot of support.slots) this.supportsOf[slot].push(support);
  }

  private arrange(order: number[]): void {
    this.order = order;
    for (const [position, slot] of order.entries()) this.position[slot] = position;
  }

  private spanOf(supports: readonly Support[]): number {
    const { position } = this;
    let total = 0;
    for (const { slots, weight } of supports) {
      let first = position.length;
      let last = 0;
      for (const slot of slots) {
        first = Math.min(first, position[slot]);
        last = Math.max(last, position[slot]);
      }
      total += weight * (last - first);
      this.work += slots.length;
    }
    return total;
  }

  force(): void {
    const { position, supports } = this;
    let best = { order: this.order, span: this.spanOf(supports) };
    for (let round = 0; round < FORCE_ROUNDS && this.work < SIFTING_WORK; round++) {
      const pulls = this.order.map(() => ({ sum: 0, weight: 0 }));
      for (const { slots, weight } of supports) {
        const centre = slots.reduce((sum, slot) => sum + position[slot], 0) / slots.length;
        for (const slot of slots) {
          pulls[slot].sum += weight * centre;
          pulls[slot].weight += weight;
        }
      }
      const targets = pulls.map(({ sum, weight }, slot) => (weight > 0 ? sum / weight : position[slot]));
      const order = this.order.toSorted((first, second) => targets[first] - targets[second]);
      if (order.every((slot, index) => slot === this.order[index])) break;
      this.arrange(order);
      const span = this.spanOf(supports);
      if (span < best.span) best = { order, span };
    }
    this.arrange(best.order);
  }

  /** Exchanges the slots at this position and the next, and gives the change in the total span. */
  private swap(at: number): number {
    const { order, position, supportsOf } = this;
    const [upper, lower] = [order[at], order[at + 1]];
    // A support that has both slots is counted twice, but its span does not change.
    const before = this.spanOf(supportsOf[upper]) + this.spanOf(supportsOf[lower]);
    [order[at], order[at + 1], position[upper], position[lower]] = [lower, upper, at + 1, at];
    return this.spanOf(supportsOf[upper]) + this.spanOf(supportsOf[lower]) - before;
  }

  /** Moves a slot to its best place, and returns whether that is another. */
  private sift(slot: number): boolean {
    const start = this.position[slot];
    const others = this.order.toSpliced(start, 1);
    let best = { at: start, change: -1e-9 };
    for (const direction of [-1, 1]) {
      for (let at = start + direction, change = 0; at >= 0 && at <= others.length; at += direction) {
        change += this.swap(Math.min(at, at - direction));
        if (change < best.change) best = { at, change };
      }
      this.arrange(others.toSpliced(direction < 0 ? start : best.at, 0, slot));
    }
    return best.at !== start;
  }

  siftAll(): void {
    for (let hasMoved = true; hasMoved; ) {
      hasMoved = false;
      for (const slot of [...this.order]) if (this.work < SIFTING_WORK && this.sift(slot)) hasMoved = true;
    }
  }

  /** How much further from the bottom the supports start than they would in the reverse order. */
  get topHeaviness(): number {
    const { position, supports } = this;
    const offCentre = ({ slots }: Support): number => {
      const positions = slots.map((slot) => position[slot]);
      return position.length - 1 - Math.max(...positions) - Math.min(...positions);
    };
    return supports.reduce((sum, support) => sum + support.weight * offCentre(support), 0);
  }
}

/** Orders that are worth a try, the likeliest first. Each lists the slots from the top. */
export function candidateOrders(slots: readonly number[], lists: readonly (readonly number[])[]): number[][] {
  const indexOf = new Map(slots.map((slot, index) => [slot, index]));
  const distinct = new Map<string, Support>();
  for (const list of lists) {
    const own = list.flatMap((slot) => indexOf.get(slot) ?? []).sort((first, second) => first - second);
    if (own.length > 1) distinct.set(String(own), { slots: own, weight: 1 / (own.length - 1) });
  }
  const arrangement = new Arrangement(slots.length, [...distinct.values()]);
  arrangement.force();
  arrangement.siftAll();
  const order = arrangement.order.map((index) => slots[index]);
  return arrangement.topHeaviness > 0 ? [order.toReversed(), order] : [order, order.toReversed()];
}
