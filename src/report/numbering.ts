/** Gives each distinct item a number, in the order of their first use. */
export class Numbering<Item, Key = string> {
  readonly items: Item[] = [];
  private readonly indices = new Map<Key, number>();

  indexOf(key: Key, item: Item): number {
    const known = this.indices.get(key);
    if (known !== undefined) return known;
    this.indices.set(key, this.items.length);
    return this.items.push(item) - 1;
  }
}
