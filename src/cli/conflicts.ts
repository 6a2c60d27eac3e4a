// Options that cannot all be obeyed. They are refused, since to drop one could change a verdict.

import { macroNameOf, UNDEFINE } from "../promela/syntax/preprocessor/preprocessor.js";
import { UsageError } from "../text/usage-error.js";
import type { Request } from "./command-line.js";
import { refuseRepeated } from "./options.js";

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

export function refuseConflicts({ given, pan, trailNumber }: Request): void {
  refuseRedefinition(given.define ?? []);
  if (trailNumber !== undefined && given.trail !== undefined)
    refuseRepeated("the trail", `-t${trailNumber}`, `-k ${given.trail}`);
  if (pan.tableLog !== undefined && given["table-size"] !== undefined)
    refuseRepeated("the size of the table", `-w${pan.tableLog}`, "--table-size");
  if (pan.hashes !== undefined && pan.hashes !== (given.hashes ?? pan.hashes))
    refuseRepeated("the number of hashes", `-k${pan.hashes}`, `--hashes ${given.hashes}`);
  if (given["empty-channels"] && given["ignore-end-states"])
    throw new UsageError("--empty-channels (pan's -q) is a rule for end states, which -E (--ignore-end-states) would not check");
}
