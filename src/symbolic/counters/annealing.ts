// Guesses what saturation costs in a variable order, and lowers that by simulated annealing. Slots are numbered from 0 here.
// The cost of the cut between two levels is exponential in the invariants that cross it, and grows slowly with the shifts that do.

/** By how much one invariant widens a cut. */
const GROWTH = 1.6;
/** What a cut costs with no shift across it, in shifts. */
const BASE = 4;
/** Widths are cut off at this, so that their sum stays finite. */
const WIDEST = 1e250;
/** Most moves take a slot at most so far. */
const NEAR = 16;

export class Cuts {
  readonly order: Int32Array;
  cost = 0;
  /** In sets that were looked at. */
  work = 0;
  private readonly position: Int32Array;
  /** By slot, the sets that have it. The invariants have the lowest numbers. */
  private readonly setsOf: readonly number[][];
  private readonly firsts: Int32Array;
  private readonly lasts: Int32Array;
  /** By set, the move or the swap in which it was last seen to have the moving slot, or both slots. */
  private readonly moving: Int32Array;
  private readonly shared: Int32Array;
  /** By position, how many sets cross the cut below it. */
  private readonly invariantsAt: Int32Array;
  private readonly shiftsAt: Int32Array;
  /** The two factors of a cut's cost, by those counts. */
  private readonly loads: Float64Array;
  private readonly widths: Float64Array;
  private readonly invariants: number;

  constructor(order: readonly number[], invariants: readonly (readonly number[])[], supports: readonly (readonly number[])[]) {
    const sets = [...invariants, ...supports];
    const size = order.length;
    this.order = Int32Array.from(order);
    this.invariants = invariants.length;
    this.position = new Int32Array(size);
    for (const [at, slot] of order.entries()) this.position[slot] = at;
    this.setsOf = order.map(() => []);
    this.firsts = new Int32Array(sets.length).fill(size);
    this.lasts = new Int32Array(sets.length);
    this.moving = new Int32Array(sets.length).fill(-1);
    this.shared = new Int32Array(sets.length);
    this.invariantsAt = new Int32Array(size);
    this.shiftsAt = new Int32Array(size);
    this.widths = Float64Array.from({ length: invariants.length + 1 }, (_, count) => Math.min(WIDEST, GROWTH ** count));
    this.loads = Float64Array.from({ length: supports.length + 1 }, (_, count) => Math.sqrt(BASE + count));
    for (const [set, slots] of sets.entries()) {
      for (const slot of slots) {
        this.setsOf[slot].push(set);
        this.firsts[set] = Math.min(this.firsts[set], this.position[slot]);
        this.lasts[set] = Math.max(this.lasts[set], this.position[slot]);
      }
      const counts = set < invariants.length ? this.invariantsAt : this.shiftsAt;
      counts[this.firsts[set]]++;
      counts[this.lasts[set]]--;
    }
    for (const counts of [this.invariantsAt, this.shiftsAt]) for (let at = 1; at < size; at++) counts[at] += counts[at - 1];
    this.recount();
  }

  private costAt(cut: number): number {
    return this.widths[this.invariantsAt[cut]] * this.loads[this.shiftsAt[cut]];
  }

  /** Rounding errors add up as the cost falls. */
  private recount(): void {
    this.cost = 0;
    for (let cut = 0; cut < this.order.length; cut++) this.cost += this.costAt(cut);
  }

  /** Takes a slot of a set one place on, and gives by how much the span grows. */
  private stretch(set: number, from: number, to: number): number {
    if (this.firsts[set] === from) {
      this.firsts[set] = to;
      return from - to;
    }
    if (this.lasts[set] !== from) return 0;
    this.lasts[set] = to;
    return to - from;
  }

  /** Exchanges the moving slot with its neighbour, and gives the change in the cost. */
  private swap(slot: number, direction: number): number {
    const { order, position, shared, moving, invariants, invariantsAt, shiftsAt } = this;
    const from = position[slot];
    const to = from + direction;
    const other = order[to];
    const own = this.setsOf[slot];
    const theirs = this.setsOf[other];
    const cut = Math.min(from, to);
    const before = this.costAt(cut);
    this.work += 4 + own.length + theirs.length;
    const stamp = this.work | 0;
    for (let at = 0; at < theirs.length; at++) {
      const set = theirs[at];
      if (moving[set] === slot) shared[set] = stamp;
      else (set < invariants ? invariantsAt : shiftsAt)[cut] += this.stretch(set, to, from);
    }
    for (let at = 0; at < own.length; at++) {
      const set = own[at];
      if (shared[set] !== stamp) (set < invariants ? invariantsAt : shiftsAt)[cut] += this.stretch(set, from, to);
    }
    order[to] = slot;
    order[from] = other;
    position[slot] = to;
    position[other] = from;
    return this.costAt(cut) - before;
  }

  /** Takes slots to the best place within some reach. With `heat`, a move may add about so many cuts' worth to the cost. */
  anneal(work: number, heat: number, random: (bound: number) => number): void {
    const { position, order } = this;
    const size = order.length;
    for (const limit = this.work + work; this.work < limit; this.work += 8) {
      const slot = random(size);
      for (const set of this.setsOf[slot]) this.moving[set] = slot;
      const direction = 2 * random(2) - 1;
      const reach = 1 + random(random(8) > 0 ? NEAR : size);
      const end = Math.max(0, Math.min(size - 1, position[slot] + direction * reach));
      let best = position[slot];
      let least = -heat * this.costAt(best) * Math.log((1 + random(1024)) / 1024);
      for (let change = 0; position[slot] !== end; ) {
        change += this.swap(slot, direction);
        if (change > least) continue;
        least = change;
        best = position[slot];
      }
      while (position[slot] !== best) this.swap(slot, -direction);
    }
    this.recount();
  }
}
