// Binary decision diagrams over numbered bits. A bit has two variables on neighbouring levels: its value now, and its next value.
import type { Budget } from "../../budget/budget.js";
import type { Work } from "../../budget/work.js";
import type { Node } from "../diagrams/forest.js";
import type { SetAlgebra } from "../scopes.js";
import { Scopes } from "../scopes.js";
import { Operations } from "./operations.js";
import { Sifting } from "./sifting.js";
import { cellOf, FALSE, HIGH, LOW, NodeTable, TRUE } from "./table.js";

/** Twice a bit's number, plus one for its next value. */
export type BitVariable = number;

export const now = (bit: number): BitVariable => 2 * bit;
export const next = (bit: number): BitVariable => 2 * bit + 1;
export const not = (node: Node): Node => node ^ 1;

export interface BddTuning {
  /** With fewer nodes than this, no garbage is collected. */
  readonly collectionNodes: number;
  /** With fewer live nodes than this, the order stays. */
  readonly siftingNodes: number;
  /** Sifting may take this much work for each unit of other work, and more while it pays. */
  readonly siftingShare: number;
  /** A second way to search starts once the first has done this work, which is positive. Turns are measured in it too. */
  readonly headStart: number;
}

export const BDD_TUNING: BddTuning = { collectionNodes: 2 ** 15, siftingNodes: 2 ** 13, siftingShare: 1 / 2, headStart: 2 ** 13 };

const MOST_PATIENCE = 48;
/** Once the live nodes have doubled, sifting may take this much more work for each. */
const GROWTH_WORK = 40;

export class Bdd extends Scopes implements SetAlgebra {
  readonly table: NodeTable;
  readonly operations: Operations;
  /** The bits from the top, and the place of each. */
  private order: number[] = [];
  private readonly places: number[] = [];
  /** Those that have had their turn in this round of sifting. */
  private siftedBits: number[] = [];
  private survivors = 0;
  private sifted = { work: 0, nodes: 0, share: 1 };

  constructor(
    budget: Budget,
    readonly tuning: BddTuning = BDD_TUNING,
  ) {
    super();
    this.table = new NodeTable(budget);
    this.operations = new Operations(this.table);
  }

  get bits(): number {
    return this.order.length;
  }

  /** It starts at the bottom. */
  newBit(): number {
    const bit = this.bits;
    this.order.push(bit);
    this.places.push(bit);
    return bit;
  }

  release(): void {
    this.table.giveBack({ byteLength: this.table.bytes });
  }

  levelOf(variable: BitVariable): number {
    return 2 * this.places[variable >> 1] + (variable & 1);
  }

  private variableAt(level: number): BitVariable {
    return 2 * this.order[level >> 1] + (level & 1);
  }

  variable(variable: BitVariable): Node {
    return this.keep(this.table.make(this.levelOf(variable), FALSE, TRUE));
  }

  /** The conjunction in which each variable has its value. */
  cube(variables: readonly BitVariable[], isTrue: (variable: BitVariable) => boolean = () => true): Node {
    let cube = TRUE;
    for (const level of Int32Array.from(variables, (variable) => this.levelOf(variable))
      .sort()
      .reverse())
      cube = isTrue(this.variableAt(level)) ? this.table.make(level, FALSE, cube) : this.table.make(level, cube, FALSE);
    return this.keep(cube);
  }

  union(...sets: Node[]): Node {
    return this.keep(sets.reduce((all, set) => this.operations.or(all, set), FALSE));
  }

  intersection(first: Node, second: Node): Node {
    return this.keep(this.operations.and(first, second));
  }

  difference(set: Node, removed: Node): Node {
    return this.intersection(set, not(removed));
  }

  equivalence(first: Node, second: Node): Node {
    return this.keep(not(this.operations.xor(first, second)));
  }

  /** Values that make a function true, by variable. As many as the order allows are 0. */
  satisfying(root: Node): Uint8Array {
    if (root === FALSE) throw new Error("the empty set has no member");
    const { table } = this;
    const values = new Uint8Array(2 * this.bits);
    for (let node = root; node !== TRUE; ) {
      const level = table.levelOf(node);
      const side = table.branch(node, level, LOW) === FALSE ? HIGH : LOW;
      values[this.variableAt(level)] = Number(side === HIGH);
      node = table.branch(node, level, side);
    }
    return values;
  }

  evaluate(root: Node, isTrue: (variable: BitVariable) => boolean): boolean {
    let node = root;
    while (node > TRUE) {
      const level = this.table.levelOf(node);
      node = this.table.branch(node, level, isTrue(this.variableAt(level)) ? HIGH : LOW);
    }
    return node === TRUE;
  }

  /** The cells of a diagram's nodes, each after those below it. */
  private cellsIn(root: Node): number[] {
    const { cells } = this.table;
    const found: number[] = [];
    // For now, a negative level marks a node as found.
    const visit = (cell: number): void => {
      if (cell === 0 || cells[cell] < 0) return;
      cells[cell] = ~cells[cell];
      visit(cellOf(cells[cell + LOW]));
      visit(cellOf(cells[cell + HIGH]));
      found.push(cell);
    };
    visit(cellOf(root));
    for (const cell of found) cells[cell] = ~cells[cell];
    return found;
  }

  sizeOf(root: Node): number {
    return this.cellsIn(root).length;
  }

  supportOf(root: Node): Set<BitVariable> {
    const levels = new Set<number>();
    for (const cell of this.cellsIn(root)) levels.add(this.table.cells[cell]);
    return new Set([...levels].map((level) => this.variableAt(level)));
  }

  /** The number of solutions over so many variables, which include all that it depends on. */
  count(root: Node, variables: number): bigint {
    const { cells } = this.table;
    const all = 1n << BigInt(variables);
    const known = new Map<number, bigint>([[0, 0n]]);
    const countOf = (node: Node): bigint => {
      const cell = cellOf(node);
      let plain = known.get(cell);
      if (plain === undefined) {
        plain = (countOf(cells[cell + LOW]) + countOf(cells[cell + HIGH])) >> 1n;
        if (known.set(cell, plain).size % 1024 === 0) this.table.budget.check();
      }
      return node & 1 ? all - plain : plain;
    };
    return countOf(root);
  }

  *pause(): Work {
    yield* this.tidy();
    yield;
  }

  /** Collects garbage and reorders, if those are due. Only what is kept or held survives. It yields only while it reorders. */
  *tidy(): Work {
    const { table, tuning, operations, sifted } = this;
    // A collection drops most of the cache, so a long search collects less often, as far as memory allows.
    const patient = Math.min(MOST_PATIENCE * tuning.collectionNodes, operations.work / 8);
    if (table.count < Math.max(tuning.collectionNodes, 2 * this.survivors)) return;
    if (table.count < patient && (table.count < 0.75 * table.capacity || table.budget.availableBytes > 16 * table.bytes)) return;
    const roots = this.collect();
    const earned = operations.work - sifted.work + (table.count > 2 * sifted.nodes ? GROWTH_WORK * table.count : 0);
    const allowance = sifted.share * tuning.siftingShare * earned;
    // Moving one bit through all the levels looks at each node a few times.
    if (table.count >= tuning.siftingNodes && allowance > 8 * table.count) yield* this.reorder(roots, allowance);
    this.survivors = table.count;
  }

  /** Gives the roots. */
  private collect(): Node[] {
    const { table } = this;
    const roots = [...this.kept, ...this.holders.flatMap((holder) => [...holder()])];
    const live = table.mark(roots);
    table.sweep(live);
    this.operations.cache.sweep(live);
    table.giveBack(live);
    return roots;
  }

  private arrange(order: number[]): void {
    this.order = order;
    for (const [place, bit] of order.entries()) this.places[bit] = place;
  }

  /**
   * Puts one bit below each of some others, from `firstBit` on, and makes more if they run out. It collects garbage,
   * and no diagram that survives may have a bit from `firstBit` on.
   */
  placeBelow(anchors: readonly (number | undefined)[], firstBit: number): void {
    while (this.bits < firstBit + anchors.length) this.newBit();
    this.collect();
    const { order, places } = this;
    const placeOf = (bit: number): number => places[bit < firstBit ? bit : (anchors[bit - firstBit] ?? -1)] ?? order.length;
    this.arrange(order.toSorted((first, second) => placeOf(first) - placeOf(second) || first - second));
    this.table.relevel(order.flatMap((bit) => [this.levelOf(now(bit)), this.levelOf(next(bit))]));
  }

  private *reorder(roots: readonly Node[], allowance: number): Work {
    const { table, order } = this;
    const before = table.count;
    this.operations.cache.forget();
    const sifting = new Sifting(table, roots, order.length);
    let least = before;
    const done = new Set(this.siftedBits.map((bit) => this.places[bit]));
    try {
      yield* sifting.run(done, () => {
        least = Math.min(least, table.count);
        return sifting.work < allowance * (before / least) ** 2;
      });
    } finally {
      sifting.finish();
      this.arrange(sifting.order.map((place) => order[place]));
    }
    this.siftedBits = done.size < order.length ? [...done].map((place) => order[place]) : [];
    const share = table.count < 0.8 * before ? 4 : table.count < 0.95 * before ? 1 : Math.max(1 / 4, this.sifted.share / 2);
    this.sifted = { work: this.operations.work, nodes: table.count, share };
  }
}
