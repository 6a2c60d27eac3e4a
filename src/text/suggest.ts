import { distance } from "fastest-levenshtein";

/** The time for a distance is the product of the lengths. */
const LONGEST_NAME = 100;

function sortedLetters(word: string): string {
  return [...word].sort().join("");
}

/** The hint "did you mean `count`?", if some candidate is close enough to be a typing error. */
export function didYouMean(name: string, candidates: Iterable<string>): string | undefined {
  if (name.length > LONGEST_NAME) return undefined;
  const wanted = name.toLowerCase();
  let closest: string | undefined;
  let shortest = Math.floor((name.length + 1) / 3) + 1;
  for (const candidate of candidates) {
    if (candidate === name) continue;
    const offered = candidate.toLowerCase();
    let edits = distance(wanted, offered);
    // Two swapped letters are one error, though they take two edits.
    if (edits === 2 && sortedLetters(wanted) === sortedLetters(offered)) edits = 1;
    if (edits < shortest) {
      closest = candidate;
      shortest = edits;
    }
  }
  return closest === undefined ? undefined : `did you mean \`${closest}\`?`;
}
