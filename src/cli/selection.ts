// Which checks a command line asks for. pan's flags narrow the choice less than in pan, so that none hides an error.

import type { CheckChoice } from "../verify/select-checks.js";
import type { Request } from "./command-line.js";

/** A property that is named like a built-in check has a prefix. */
export function checksNamed(name: string, checks: readonly string[]): readonly string[] {
  const prefixed = ["ltl", "ctl", "never"].map((kind) => `${kind}:${name}`).filter((check) => checks.includes(check));
  return prefixed.length > 0 ? prefixed : [name];
}

/** `names` are the properties named with `-N` and `-ltl`. `verify` adds the formulas and claim files. */
export function chooseChecks({ given, pan }: Request, names: readonly string[]): CheckChoice {
  return (defaults, all) => {
    const isImplied = (check: string): boolean => {
      if (check === "safety") return true;
      if (check === "acceptance") return !pan.safetyOnly && (names.length > 0 || defaults.includes(check));
      const isExcluded = check === "progress" ? pan.safetyOnly : pan.noClaim;
      return !isExcluded && names.length === 0 && defaults.includes(check);
    };
    // With `ltl progress` and no progress label, `--check progress` must not pass over the property.
    const withNamesakes = (check: string): readonly string[] =>
      all.includes(check) ? [check] : [check, ...checksNamed(check, all)];
    return [
      ...(given.check?.flatMap(withNamesakes) ?? all.filter(isImplied)),
      ...(pan.acceptance && all.includes("acceptance") ? ["acceptance"] : []),
      ...(given.progress ? ["progress"] : []),
      ...names.flatMap((name) => checksNamed(name, all)),
    ];
  };
}
