import type { Budget } from "../budget/budget.js";

const PAGE_BITS = 16;
const PAGE_WORDS = 2 ** PAGE_BITS / 32;
/** So many count towards the overhead, so that the states of a search that has filled the memory can still be read. */
const FREE_PAGES = 1024;

/** A set of 32-bit integers, with a bit for each. Only the pages that have a member take memory. */
export class ValueSet {
  size = 0;
  private readonly pages = new Map<number, Int32Array>();

  constructor(private readonly budget: Budget) {}

  /** Returns whether it is new. */
  add(value: number): boolean {
    let page = this.pages.get(value >> PAGE_BITS);
    if (!page) {
      page = this.budget.allocate(this.pages.size < FREE_PAGES ? 0 : 4 * PAGE_WORDS, () => new Int32Array(PAGE_WORDS));
      this.pages.set(value >> PAGE_BITS, page);
    }
    const [word, bit] = [(value >> 5) & (PAGE_WORDS - 1), 1 << value];
    if (page[word] & bit) return false;
    page[word] |= bit;
    this.size++;
    return true;
  }

  /** At most so many, from the least up. */
  lowest(count: number): number[] {
    const values: number[] = [];
    for (const [high, page] of [...this.pages].sort(([one], [other]) => one - other)) {
      for (let word = 0; word < PAGE_WORDS && values.length < count; word++) {
        for (let bits = page[word]; bits !== 0; bits &= bits - 1)
          values.push((high << PAGE_BITS) + 32 * word + 31 - Math.clz32(bits & -bits));
      }
    }
    return values.slice(0, count);
  }
}
