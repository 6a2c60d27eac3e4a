// Remembers the results of operations on diagrams. A new entry replaces the one in its place.
import type { Forest, Node } from "./forest.js";
import { Flag, mix } from "./forest.js";

export const NOT_CACHED = -1;

const ENTRY_WORDS = 4;
const FIRST_ENTRIES = 2 ** 12;
/** Up to this size it stays mostly empty, since a lost result costs more than the memory does. */
const SPARSE_ENTRIES = 2 ** 18;

/** A key is two nodes, of which the first is not empty, and a third that may instead be a negative tag. */
export class OperationCache {
  private entries: Int32Array;
  private added = 0;

  constructor(private readonly forest: Forest) {
    this.entries = forest.allocate(ENTRY_WORDS * FIRST_ENTRIES);
  }

  private placeOf(first: Node, second: Node, third: number): number {
    return mix(mix(first, Math.imul(third, 0x85ebca6b)), second) & (this.entries.length - ENTRY_WORDS);
  }

  get(first: Node, second: Node, third: number): Node {
    const { entries } = this;
    const at = this.placeOf(first, second, third);
    return entries[at] === first && entries[at + 1] === second && entries[at + 2] === third ? entries[at + 3] : NOT_CACHED;
  }

  /** Returns the result. */
  set(first: Node, second: Node, third: number, result: Node): Node {
    if (++this.added > this.entries.length >> (this.isSmall ? 4 : 2)) this.grow();
    this.write(first, second, third, result);
    return result;
  }

  private get isSmall(): boolean {
    return this.entries.length < ENTRY_WORDS * SPARSE_ENTRIES;
  }

  private write(first: Node, second: Node, third: number, result: Node): void {
    const { entries } = this;
    const at = this.placeOf(first, second, third);
    entries[at] = first;
    entries[at + 1] = second;
    entries[at + 2] = third;
    entries[at + 3] = result;
  }

  /** It keeps up with the number of nodes, as long as that takes a modest share of the memory that is left. */
  private grow(): void {
    const { forest, entries } = this;
    this.added = 0;
    const isEnough = !this.isSmall && entries.length > 2 * ENTRY_WORDS * forest.count;
    if (isEnough || 8 * entries.byteLength > forest.availableBytes) return;
    this.entries = forest.allocate(2 * entries.length);
    for (let at = 0; at < entries.length; at += ENTRY_WORDS) {
      if (entries[at] !== 0) this.write(entries[at], entries[at + 1], entries[at + 2], entries[at + 3]);
    }
    forest.discard(entries);
  }

  /** Drops the entries that mention a node which is not marked. */
  sweep(): void {
    const { entries } = this;
    const { nodes } = this.forest;
    for (let at = 0; at < entries.length; at += ENTRY_WORDS) {
      if (entries[at] === 0) continue;
      const flags = nodes[entries[at]] & nodes[entries[at + 1]] & nodes[Math.max(0, entries[at + 2])] & nodes[entries[at + 3]];
      if ((flags & Flag.live) === 0) entries[at] = 0;
    }
  }

  release(): void {
    this.forest.discard(this.entries);
  }
}
