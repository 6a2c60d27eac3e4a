// The longest common subsequence of two lists (Myers, "An O(ND) difference algorithm and its variations", 1986).

/** Past this many insertions and deletions, the lists count as having nothing in common. */
const MOST_EDITS = 4000;

/** The pairs of indices of the equal items, rising. */
export function commonSubsequence<Item>(first: readonly Item[], second: readonly Item[]): [number, number][] {
  // For each number of edits: how far into `first` each diagonal gets, from the lowest diagonal up in twos.
  const rounds: Int32Array[] = [];
  const entryOf = (edits: number, at: number): { readonly from: number; readonly x: number } => {
    if (edits === 0) return { from: 0, x: 0 };
    const last = rounds[edits - 1];
    const inserts = at === 0 || (at < edits && last[at - 1] < last[at]);
    return inserts ? { from: at, x: last[at] } : { from: at - 1, x: last[at - 1] + 1 };
  };
  const pathTo = (end: number): [number, number][] => {
    const pairs: [number, number][] = [];
    for (let edits = rounds.length - 1, at = end; edits >= 0; edits--) {
      const { from, x: start } = entryOf(edits, at);
      for (let x = rounds[edits][at] - 1; x >= start; x--) pairs.push([x, x - (2 * at - edits)]);
      at = from;
    }
    return pairs.reverse();
  };
  for (let edits = 0; edits <= MOST_EDITS; edits++) {
    rounds.push(new Int32Array(edits + 1));
    for (let at = 0; at <= edits; at++) {
      const diagonal = 2 * at - edits;
      let { x } = entryOf(edits, at);
      while (x < first.length && x - diagonal < second.length && first[x] === second[x - diagonal]) x++;
      rounds[edits][at] = x;
      if (x >= first.length && x - diagonal >= second.length) return pathTo(at);
    }
  }
  return [];
}
