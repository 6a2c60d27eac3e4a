import { bitsOf } from "../lts/fairness.js";

/** The lowest set bit of a word from `from` up, or -1. */
function firstBit(word: number, from: number): number {
  const rest = from < 32 ? word & (-1 << from) : 0;
  return rest === 0 ? -1 : 31 - Math.clz32(rest & -rest);
}

/** Labels as single numbers: the bits themselves if all are below 31, or else a negative index into a list of this thread. */
export class EdgeLabels {
  private readonly sets: Int32Array[] = [];
  private readonly byText = new Map<string, number>();

  of(words: Int32Array, start = 0, count: number = words.length): number {
    let used = count;
    while (used > 1 && words[start + used - 1] === 0) used--;
    if (used === 1 && words[start] >= 0) return words[start];
    const set = words.slice(start, start + used);
    const label = this.byText.get(set.join()) ?? -this.sets.push(set);
    this.byText.set(set.join(), label);
    return label;
  }

  /** The label here for what another's label stands for. */
  copy(other: EdgeLabels, label: number): number {
    return label >= 0 ? label : this.of(other.sets[-label - 1]);
  }

  bitsOf(label: number): bigint {
    return label >= 0 ? BigInt(label) : bitsOf(this.sets[-label - 1]);
  }

  /** The lowest bit from `pid` up, or -1. Each stands for a process or a constraint that the edge neglects. */
  firstNeglected(label: number, pid: number): number {
    if (label >= 0) return firstBit(label, pid);
    const set = this.sets[-label - 1];
    for (let word = pid >> 5; word < set.length; word++) {
      const bit = firstBit(set[word], Math.max(0, pid - 32 * word));
      if (bit >= 0) return 32 * word + bit;
    }
    return -1;
  }
}
