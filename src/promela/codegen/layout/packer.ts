import { WORD_BITS } from "./column.js";

/** Looking further back for a gap saves little and would make packing quadratic. */
const OPEN_WORDS = 32;

/** Places columns in words, first fit. */
export class Packer {
  /** The bits taken at the bottom of each word. */
  private readonly used: number[];

  constructor(used: readonly number[] = []) {
    this.used = [...used];
  }

  get words(): number {
    return this.used.length;
  }

  /** Returns the position of the first bit. */
  readonly place = (bits: number): number => {
    const { used } = this;
    if (bits > WORD_BITS) {
      const first = used.length;
      for (let left = bits; left > 0; left -= WORD_BITS) used.push(WORD_BITS);
      return first * WORD_BITS;
    }
    let word = Math.max(0, used.length - OPEN_WORDS);
    while (word < used.length && used[word] + bits > WORD_BITS) word++;
    const taken = used[word] ?? 0;
    used[word] = taken + bits;
    return word * WORD_BITS + taken;
  };

  /** Lays out alternatives over each other, since only one of them is there at a time. */
  overlay<T, R>(alternatives: readonly T[], pack: (alternative: T, packer: Packer) => R): R[] {
    if (alternatives.length === 1) return [pack(alternatives[0], this)];
    const before = [...this.used];
    return alternatives.map((alternative) => {
      const packer = new Packer(before);
      const result = pack(alternative, packer);
      for (const [word, bits] of packer.used.entries()) this.used[word] = Math.max(bits, this.used[word] ?? 0);
      return result;
    });
  }
}
