/** Gives each distinct item a number, in the order of their first use. */
export class Numbering<Item> {
  readonly items: Item[] = [];
  private readonly indices = new Map<string, number>();

  indexOf(key: string, item: Item): number {
    const index = this.indices.get(key) ?? this.items.push(item) - 1;
    this.indices.set(key, index);
    return index;
  }
}
