// The recursive operations on binary decision diagrams, with one cache. Nothing protects their results from the next collection.
import type { Node } from "../diagrams/forest.js";
import type { NodeTable } from "./table.js";
import { FALSE, HIGH, hash, LOW, TRUE } from "./table.js";

/** The third part of a cache key. For `andExists` it is the cube, which is positive. */
const AND = -1;
const XOR = -2;
const SHIFT = -3;
const RESTRICT = -4;

const MISSING = -1;
const MOST_CACHE_ENTRIES = 2 ** 22;
const WORK_PER_CHECK = 2 ** 14;

export class Operations {
  /** The number of results that were not in the cache, at the last check of the budget and since. */
  private checkedWork = 0;
  private recentWork = 0;
  /** Entries of four cells: a key and its result. */
  private cache: Int32Array;

  constructor(private readonly table: NodeTable) {
    this.cache = table.allocate(4 * table.capacity);
  }

  get work(): number {
    return this.checkedWork + this.recentWork;
  }

  forget(): void {
    this.cache.fill(0);
  }

  private recall(first: number, second: number, third: number): Node {
    const { cache } = this;
    const at = (hash(first, second, third) << 2) & (cache.length - 1);
    return cache[at] === first && cache[at + 1] === second && cache[at + 2] === third ? cache[at + 3] : MISSING;
  }

  private remember(first: number, second: number, third: number, result: Node): Node {
    if (++this.recentWork === WORK_PER_CHECK) this.check();
    const { cache } = this;
    const at = (hash(first, second, third) << 2) & (cache.length - 1);
    cache[at] = first;
    cache[at + 1] = second;
    cache[at + 2] = third;
    cache[at + 3] = result;
    return result;
  }

  private check(): void {
    const { table, cache } = this;
    this.checkedWork += this.recentWork;
    this.recentWork = 0;
    table.budget.check();
    // Much work on few nodes also calls for a larger cache.
    const wanted = Math.min(MOST_CACHE_ENTRIES, Math.max(table.capacity, Math.min(this.checkedWork / 4, 2 ** 18)));
    if (2 * cache.length > 4 * wanted || 16 * cache.byteLength > table.budget.availableBytes) return;
    this.cache = table.allocate(2 * cache.length);
    this.cache.set(cache);
    this.cache.set(cache, cache.length);
    table.giveBack(cache);
  }

  or(first: Node, second: Node): Node {
    return this.and(first ^ 1, second ^ 1) ^ 1;
  }

  ite(condition: Node, whenTrue: Node, whenFalse: Node): Node {
    return whenTrue === whenFalse ? whenTrue : this.or(this.and(condition, whenTrue), this.and(condition ^ 1, whenFalse));
  }

  and(first: Node, second: Node): Node {
    const f = first < second ? first : second;
    const g = first < second ? second : first;
    if (f <= TRUE) return f === TRUE ? g : FALSE;
    if (f >> 1 === g >> 1) return f === g ? f : FALSE;
    const known = this.recall(f, g, AND);
    if (known !== MISSING) return known;
    const { cells } = this.table;
    const fCell = (f >> 1) << 2;
    const gCell = (g >> 1) << 2;
    const fLevel = cells[fCell];
    const gLevel = cells[gCell];
    const level = Math.min(fLevel, gLevel);
    const fHigh = fLevel === level ? cells[fCell + HIGH] ^ (f & 1) : f;
    const gHigh = gLevel === level ? cells[gCell + HIGH] ^ (g & 1) : g;
    const low = this.and(
      fLevel === level ? cells[fCell + LOW] ^ (f & 1) : f,
      gLevel === level ? cells[gCell + LOW] ^ (g & 1) : g,
    );
    return this.remember(f, g, AND, this.table.make(level, low, this.and(fHigh, gHigh)));
  }

  xor(first: Node, second: Node): Node {
    const sign = (first ^ second) & 1;
    const f = Math.min(first, second) & ~1;
    const g = Math.max(first, second) & ~1;
    if (f === g) return sign;
    if (f === FALSE) return g ^ sign;
    const known = this.recall(f, g, XOR);
    if (known !== MISSING) return known ^ sign;
    const level = Math.min(this.table.levelOf(f), this.table.levelOf(g));
    const low = this.xor(this.table.branch(f, level, LOW), this.table.branch(g, level, LOW));
    const high = this.xor(this.table.branch(f, level, HIGH), this.table.branch(g, level, HIGH));
    return this.remember(f, g, XOR, this.table.make(level, low, high)) ^ sign;
  }

  /** The conjunction, with the variables of `cube`, a conjunction of variables, quantified away. */
  andExists(first: Node, second: Node, cube: Node): Node {
    const f = first === second ? TRUE : first < second ? first : second;
    const g = first < second ? second : first;
    if (f === FALSE || f === (g ^ 1)) return FALSE;
    if (g === TRUE) return TRUE;
    const { cells } = this.table;
    const fCell = (f >> 1) << 2;
    const gCell = (g >> 1) << 2;
    const fLevel = cells[fCell];
    const gLevel = cells[gCell];
    const level = Math.min(fLevel, gLevel);
    let rest = cube;
    while (cells[(rest >> 1) << 2] < level) rest = cells[(rest << 1) + HIGH];
    if (rest === TRUE) return this.and(f, g);
    const known = this.recall(f, g, rest);
    if (known !== MISSING) return known;
    const fLow = fLevel === level ? cells[fCell + LOW] ^ (f & 1) : f;
    const gLow = gLevel === level ? cells[gCell + LOW] ^ (g & 1) : g;
    const fHigh = fLevel === level ? cells[fCell + HIGH] ^ (f & 1) : f;
    const gHigh = gLevel === level ? cells[gCell + HIGH] ^ (g & 1) : g;
    const low = this.andExists(fLow, gLow, rest);
    if (cells[rest << 1] !== level)
      return this.remember(f, g, rest, this.table.make(level, low, this.andExists(fHigh, gHigh, rest)));
    return this.remember(f, g, rest, low === TRUE ? TRUE : this.and(low ^ 1, this.andExists(fHigh, gHigh, rest) ^ 1) ^ 1);
  }

  /** Moves every variable down by some levels. */
  shift(node: Node, levels: number): Node {
    if (node <= TRUE) return node;
    const plain = node & ~1;
    const known = this.recall(plain, levels, SHIFT);
    if (known !== MISSING) return known ^ (node & 1);
    const { cells } = this.table;
    const cell = plain << 1;
    const low = this.shift(cells[cell + LOW], levels);
    const moved = this.table.make(cells[cell] + levels, low, this.shift(cells[cell + HIGH], levels));
    return this.remember(plain, levels, SHIFT, moved) ^ (node & 1);
  }

  /** A function, usually smaller, that agrees with this one wherever `care` is true (Coudert and Madre 1990). */
  restrict(node: Node, care: Node): Node {
    if (node <= TRUE || care <= TRUE) return node;
    if (node >> 1 === care >> 1) return node === care ? TRUE : FALSE;
    const known = this.recall(node, care, RESTRICT);
    if (known !== MISSING) return known;
    const level = Math.min(this.table.levelOf(node), this.table.levelOf(care));
    const [careLow, careHigh] = [this.table.branch(care, level, LOW), this.table.branch(care, level, HIGH)];
    const [low, high] = [this.table.branch(node, level, LOW), this.table.branch(node, level, HIGH)];
    let result: Node;
    if (low === high) result = this.restrict(node, this.or(careLow, careHigh));
    else if (careLow === FALSE) result = this.restrict(high, careHigh);
    else if (careHigh === FALSE) result = this.restrict(low, careLow);
    else result = this.table.make(level, this.restrict(low, careLow), this.restrict(high, careHigh));
    return this.remember(node, care, RESTRICT, result);
  }
}
