/** The sets that the pairs connect, without those of one. */
export function classesOf<Item>(pairs: readonly (readonly [Item, Item])[]): Item[][] {
  const classes = new Map<Item, Item[]>();
  for (const [first, second] of pairs) {
    const [small, large] = [first, second].map((item) => classes.get(item) ?? [item]).sort((a, b) => a.length - b.length);
    if (first === second || small === large) continue;
    for (const item of small) large.push(item);
    for (const item of [large[0], ...small]) classes.set(item, large);
  }
  return [...new Set(classes.values())];
}
