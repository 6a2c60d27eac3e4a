// Options that cannot all be obeyed. They are refused, since to drop one could change a verdict.

import { macroNameOf, UNDEFINE } from "../promela/syntax/preprocessor/preprocessor.js";
import { UsageError } from "../text/usage-error.js";
import type { Request } from "./command-line.js";
import { flagName, type Given, type OptionName, refuseRepeated } from "./options.js";

function refuseRedefinition(defines: readonly string[]): void {
  const definitions = new Map<string, string>();
  for (const define of defines) {
    if (define.startsWith(UNDEFINE)) {
      definitions.delete(define.slice(UNDEFINE.length));
      continue;
    }
    const name = macroNameOf(define);
    const definition = define.includes("=") ? define : `${define}=1`;
    const earlier = definitions.get(name) ?? definition;
    if (earlier !== definition)
      throw new UsageError(`-D${definition} would override -D${earlier}; give one, or put -U${name} between them`);
    definitions.set(name, definition);
  }
}

const FOR_SEARCHES = [
  "run",
  "parse",
  "max-errors",
  "every-state",
  "store",
  "table-size",
  "hashes",
  "swarm",
  "progress",
  "fair",
  "strong-fair",
  "no-stutter",
] as const;
const FOR_CHECKS = ["check", "ltl", "ctl", "formulas", "claim", "properties", "empty-channels", "runs"] as const;

/** `--values`, `--count` and `--runs` make no usual search. */
function refuseWithQuestion(given: Given): void {
  if (given.where !== undefined && given.values === undefined)
    throw new UsageError("--where needs --values, the expression to ask about");
  const refuseAny = (question: "values" | "runs" | "count", others: readonly OptionName[]): void => {
    const other =
      given[question] === undefined
        ? undefined
        : others.find((name) => given[name] !== undefined && !(name === "store" && given.store === "exact"));
    if (other) throw new UsageError(`--${question} cannot go with ${flagName(other)}`);
  };
  refuseAny("values", [...FOR_SEARCHES, ...FOR_CHECKS]);
  refuseAny("count", [...FOR_SEARCHES, ...FOR_CHECKS, "values", "max-depth", "shortest"]);
  refuseAny("runs", FOR_SEARCHES);
}

/** These need single states, or their depth. */
function refuseWithDiagrams({ given, pan }: Request): void {
  if (given.engine !== "symbolic") return;
  const other = (["values", "runs", "max-depth", "swarm", "every-state"] as const).find((name) => given[name] !== undefined);
  const flag = other ? flagName(other) : (given.store ?? "exact") !== "exact" ? `--store ${given.store}` : undefined;
  if (flag) throw new UsageError(`--engine symbolic cannot go with ${flag}`);
  if ((given["max-errors"] ?? 1) !== 1 || pan.numberedTrails)
    throw new UsageError("--engine symbolic finds one violation in each check, so it cannot collect more");
}

export function refuseConflicts(request: Request): void {
  const { given, pan, trailNumber } = request;
  refuseWithQuestion(given);
  refuseWithDiagrams(request);
  refuseRedefinition(given.define ?? []);
  if (given.work !== undefined && (request.files.length > 1 || given.sweep))
    throw new UsageError("a work folder keeps one run, so --work cannot go with several models or with --sweep");
  if (trailNumber !== undefined && given.trail !== undefined)
    refuseRepeated("the trail", `-t${trailNumber}`, `-k ${given.trail}`);
  if (pan.tableLog !== undefined && given["table-size"] !== undefined)
    refuseRepeated("the size of the table", `-w${pan.tableLog}`, "--table-size");
  if (pan.hashes !== undefined && pan.hashes !== (given.hashes ?? pan.hashes))
    refuseRepeated("the number of hashes", `-k${pan.hashes}`, `--hashes ${given.hashes}`);
  if (given["empty-channels"] && given["ignore-end-states"])
    throw new UsageError("--empty-channels (pan's -q) is a rule for end states, which -E (--ignore-end-states) would not check");
}
