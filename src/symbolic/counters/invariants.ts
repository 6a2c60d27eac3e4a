// The weighted sums of slots that no shift changes. A diagram must remember the partial sum of each one that crosses a level,
// so they foretell its width (Amparore, Ciardo, Donatelli and Miner 2019). Weights are modulo a prime, so they prove nothing.
import type { Work } from "../../budget/work.js";

const PRIME = 32749;
/** How many entries it works out between two pauses. */
const STRIDE = 2 ** 14;

/** Indexes in rising order, each followed by its entry, which is not 0. */
export type Vector = readonly number[];

export function vectorOf(entries: (readonly [index: number, entry: number])[]): Vector {
  const vector: number[] = [];
  for (const [index, entry] of entries.sort((first, second) => first[0] - second[0]))
    if (entry % PRIME !== 0) vector.push(index, entry % PRIME);
  return vector;
}

/** The combination of two vectors that has no entry where the first has the one at `at`, and the second that at `otherAt`. */
function eliminated(first: Vector, at: number, second: Vector, otherAt: number): Vector {
  const [own, other] = [second[otherAt + 1], -first[at + 1]];
  const result: number[] = [];
  for (let left = 0, right = 0; left < first.length || right < second.length; ) {
    const index = right === second.length || (left < first.length && first[left] < second[right]) ? first[left] : second[right];
    let entry = 0;
    if (left < first.length && first[left] === index) {
      entry += own * first[left + 1];
      left += 2;
    }
    if (right < second.length && second[right] === index) {
      entry += other * second[right + 1];
      right += 2;
    }
    if (entry % PRIME !== 0) result.push(index, entry % PRIME);
  }
  return result;
}

/** A basis of the same space in which no two vectors have the same first, or last, index. It gives nothing after `mostWork`. */
function* echelon(vectors: readonly Vector[], end: "first" | "last", mostWork: number): Work<Vector[] | undefined> {
  const endOf = (vector: Vector): number => (end === "first" ? 0 : vector.length - 2);
  const basis = new Map<number, Vector>();
  let [work, nextPause] = [0, STRIDE];
  for (let vector of vectors) {
    while (vector.length > 0) {
      const pivot = basis.get(vector[endOf(vector)]);
      if (!pivot) {
        basis.set(vector[endOf(vector)], vector);
        break;
      }
      work += vector.length + pivot.length;
      vector = eliminated(vector, endOf(vector), pivot, endOf(pivot));
    }
    if (work > mostWork) return undefined;
    if (work < nextPause) continue;
    nextPause = work + STRIDE;
    yield;
  }
  return [...basis.values()];
}

/** A basis of the invariants. `changes` has by slot what each shift adds to it. */
export function* invariantsOf(changes: readonly Vector[], mostWork: number): Work<Vector[] | undefined> {
  const size = changes.length;
  // Each row also records of which slots it is made, at the indexes below `size`.
  const rows = changes.map((row, slot) => [slot, 1, ...row.map((value, at) => (at % 2 === 0 ? value + size : value))]);
  const basis = yield* echelon(
    rows.sort((first, second) => first.length - second.length),
    "last",
    mostWork,
  );
  return basis?.filter((vector) => vector[vector.length - 2] < size);
}

/** The slots of each invariant, in a basis whose spans in this order are the shortest (Kschischang and Sorokine 1995). */
export function* shortestSpans(basis: readonly Vector[], order: readonly number[], mostWork: number): Work<number[][]> {
  const position = new Int32Array(order.length);
  for (const [at, slot] of order.entries()) position[slot] = at;
  const indexesOf = (vector: Vector): number[] => vector.filter((_, at) => at % 2 === 0);
  const placed = basis.map((vector) => vectorOf(indexesOf(vector).map((slot, at) => [position[slot], vector[2 * at + 1]])));
  const byEnd = (yield* echelon(placed, "last", mostWork))?.sort((one, other) => one[one.length - 2] - other[other.length - 2]);
  const shortest = byEnd && (yield* echelon(byEnd, "first", mostWork));
  return (shortest ?? placed).map((vector) => indexesOf(vector).map((at) => order[at]));
}
