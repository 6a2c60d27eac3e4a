// The recursive operations on binary decision diagrams, with one cache. Nothing protects their results from the next collection.
import type { Node } from "../diagrams/forest.js";
import { Cache, MISSING, OPERATION } from "./cache.js";
import type { NodeTable } from "./table.js";
import { FALSE, HIGH, LOW, TRUE } from "./table.js";

const AND = OPERATION.and;
const XOR = OPERATION.xor;
const RESTRICT = OPERATION.restrict;

export class Operations {
  readonly cache: Cache;

  constructor(private readonly table: NodeTable) {
    this.cache = new Cache(table);
  }

  get work(): number {
    return this.cache.work;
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
    const known = this.cache.recall(f, g, AND);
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
    return this.cache.remember(f, g, AND, this.table.make(level, low, this.and(fHigh, gHigh)));
  }

  xor(first: Node, second: Node): Node {
    const sign = (first ^ second) & 1;
    const f = Math.min(first, second) & ~1;
    const g = Math.max(first, second) & ~1;
    if (f === g) return sign;
    if (f === FALSE) return g ^ sign;
    const known = this.cache.recall(f, g, XOR);
    if (known !== MISSING) return known ^ sign;
    const level = Math.min(this.table.levelOf(f), this.table.levelOf(g));
    const low = this.xor(this.table.branch(f, level, LOW), this.table.branch(g, level, LOW));
    const high = this.xor(this.table.branch(f, level, HIGH), this.table.branch(g, level, HIGH));
    return this.cache.remember(f, g, XOR, this.table.make(level, low, high)) ^ sign;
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
    const known = this.cache.recall(f, g, rest);
    if (known !== MISSING) return known;
    const fLow = fLevel === level ? cells[fCell + LOW] ^ (f & 1) : f;
    const gLow = gLevel === level ? cells[gCell + LOW] ^ (g & 1) : g;
    const fHigh = fLevel === level ? cells[fCell + HIGH] ^ (f & 1) : f;
    const gHigh = gLevel === level ? cells[gCell + HIGH] ^ (g & 1) : g;
    const low = this.andExists(fLow, gLow, rest);
    if (cells[rest << 1] !== level)
      return this.cache.remember(f, g, rest, this.table.make(level, low, this.andExists(fHigh, gHigh, rest)));
    return this.cache.remember(f, g, rest, low === TRUE ? TRUE : this.and(low ^ 1, this.andExists(fHigh, gHigh, rest) ^ 1) ^ 1);
  }

  /** Moves every variable down a level, or up. */
  shift(node: Node, levels: 1 | -1): Node {
    if (node <= TRUE) return node;
    const plain = node & ~1;
    const known = this.cache.recall(plain, levels > 0 ? TRUE : FALSE, OPERATION.shift);
    if (known !== MISSING) return known ^ (node & 1);
    const { cells } = this.table;
    const cell = plain << 1;
    const low = this.shift(cells[cell + LOW], levels);
    const moved = this.table.make(cells[cell] + levels, low, this.shift(cells[cell + HIGH], levels));
    return this.cache.remember(plain, levels > 0 ? TRUE : FALSE, OPERATION.shift, moved) ^ (node & 1);
  }

  /** A function, usually smaller, that agrees with this one wherever `care` is true (Coudert and Madre 1990). */
  restrict(node: Node, care: Node): Node {
    if (node <= TRUE || care <= TRUE) return node;
    if (node >> 1 === care >> 1) return node === care ? TRUE : FALSE;
    const known = this.cache.recall(node, care, RESTRICT);
    if (known !== MISSING) return known;
    const level = Math.min(this.table.levelOf(node), this.table.levelOf(care));
    const [careLow, careHigh] = [this.table.branch(care, level, LOW), this.table.branch(care, level, HIGH)];
    const [low, high] = [this.table.branch(node, level, LOW), this.table.branch(node, level, HIGH)];
    let result: Node;
    if (low === high) result = this.restrict(node, this.or(careLow, careHigh));
    else if (careLow === FALSE) result = this.restrict(high, careHigh);
    else if (careHigh === FALSE) result = this.restrict(low, careLow);
    else result = this.table.make(level, this.restrict(low, careLow), this.restrict(high, careHigh));
    return this.cache.remember(node, care, RESTRICT, result);
  }
}
