/** An option that takes one value or a list of them. */
export type OneOrMany<Item> = Item | readonly Item[];

export function listOf<Item>(value: OneOrMany<Item> | undefined): readonly Item[] {
  if (value === undefined) return [];
  return Array.isArray(value) ? value : [value as Item];
}

/** The reverse of `listOf`: a list only for two or more values. */
export function unwrapped<Item>(value: OneOrMany<Item> | undefined): OneOrMany<Item> | undefined {
  const list = listOf(value);
  return list.length > 1 ? list : list[0];
}
