// The cone of influence: the variables that some conditions depend on, at once or in time.
// The others have nothing but assignments, which never stop a run, so leaving them out changes no verdict.
import { memoize } from "../../text/memoize.js";
import type { SmvModel } from "../model/model.js";
import type { Term } from "../model/terms.js";
import { subtermsOf } from "../model/terms.js";
import type { Variable } from "../model/variables.js";

/** The terms of each variable's assignments. `undefined` has the other constraints. */
const termsByVariable = memoize(({ initial, transitions }: SmvModel) => {
  const terms = new Map<Variable | undefined, Term[]>();
  for (const { term, assigns } of [...initial, ...transitions]) {
    if (!terms.has(assigns)) terms.set(assigns, []);
    terms.get(assigns)?.push(term);
  }
  return terms;
});

export function coneOf(model: SmvModel, conditions: readonly Term[]): Set<Variable> {
  const byVariable = termsByVariable(model);
  const found = new Set(
    subtermsOf([...conditions, ...model.justice, ...model.compassion.flat(), ...(byVariable.get(undefined) ?? [])]),
  );
  const cone = new Set<Variable>();
  for (const term of found) {
    if (term.kind === "variable") cone.add(term.variable);
    for (const other of term.kind === "variable" ? (byVariable.get(term.variable) ?? []) : term.operands) found.add(other);
  }
  return cone;
}
