// Both slow checkers on one random symmetric family.
import { COUNTING } from "../engine/engines.js";
import { commutationFaults } from "./commutation.js";
import { disagreementsOn } from "./compare.js";
import { symmetricSystem } from "./random-symmetric.js";

/** One model in four also runs on a kernel. */
export async function disagreementsOnSymmetric(seed, host, covered) {
  const { text, question, hasNearMiss } = symmetricSystem(seed);
  const safety = { checks: ["safety"] };
  const options = { questions: [{ ...safety, ...COUNTING }, safety, question], kernels: Math.floor(seed / 8) % 4 === 0 };
  try {
    const found = [
      ...commutationFaults(text, "safety", seed % 2 ? COUNTING : {}, covered),
      ...commutationFaults(text, "p0", {}, covered),
      ...(await disagreementsOn(text, seed, host, covered, options)),
    ];
    if (hasNearMiss) covered.add("near misses");
    return { text, found };
  } catch (error) {
    return { text, found: [error.stack] };
  }
}
