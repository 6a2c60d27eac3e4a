// Which checks a command line asks for. pan's flags narrow the choice less than in pan, so that none hides an error.
import type { Given } from "./options.js";
import type { PanHabits } from "./pan-flags.js";

const LABEL_CHECKS = ["acceptance", "progress"];

/** `claims` are the names given with `-N` and `-ltl`. */
export function chooseChecks(defaults: readonly string[], given: Given, claims: readonly string[], habits: PanHabits): string[] {
  // A claim that is named like a built-in check has a prefix.
  const named = claims.map(
    (name) => defaults.find((check) => ["ltl", "ctl", "never"].some((kind) => check === `${kind}:${name}`)) ?? name,
  );
  const isWanted = (check: string): boolean => {
    if (check === "safety") return true;
    if (!LABEL_CHECKS.includes(check)) return named.length === 0 && !habits.noClaim;
    if (check === "acceptance") return habits.acceptance === true || !habits.safetyOnly;
    return named.length === 0 && !habits.safetyOnly;
  };
  return [...(given.check ?? defaults.filter(isWanted)), ...(given.progress ? ["progress"] : []), ...named];
}
