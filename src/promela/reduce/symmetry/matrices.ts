// In an array of channels such as `link[from].to[to]`, a channel may belong to two members, so its number is no id.
// If the channels are only ever named through the array, their contents can be permuted like the cells of a variable.

import type { Facts } from "../../analysis/facts.js";
import { allActions } from "../../analysis/queries.js";
import type { Model, Variable } from "../../model/model.js";
import { allExpressions } from "../../model/traverse.js";

/** By each such global array, the id of the channel in each cell. */
export type Matrices = ReadonlyMap<Variable, readonly number[]>;

export function matricesIn(model: Model, { channels }: Facts, written: ReadonlySet<Variable>): Matrices {
  const matrices = new Map<Variable, number[]>();
  for (const [index, { variable, cell }] of model.globals.channels.entries()) {
    if (written.has(variable) || variable.path.filter(({ length }) => length !== undefined).length < 2) continue;
    const ids = matrices.get(variable) ?? [];
    ids[cell] = index + 1;
    matrices.set(variable, ids);
  }
  if (matrices.size === 0) return matrices;
  const expressions = allExpressions(model);
  const uses = new Set([...allActions(model), ...expressions].flatMap((use) => ("channel" in use ? [use.channel] : [])));
  const readAsValues = new Set(
    expressions.flatMap((part) => (part.kind === "variable" && !uses.has(part.reference) ? [part.reference.variable] : [])),
  );
  const watched = model.trace?.locations.flatMap(({ events }) => events.map(({ channel }) => channel)) ?? [];
  for (const variable of matrices.keys()) {
    model.checkpoint();
    const own = model.globals.channels.filter((channel) => channel.variable === variable);
    const isUniform = own.length === variable.cells && own.every(({ type }) => type === own[0].type);
    const hasAlias = [...uses, ...watched].some(
      (use) => use.variable !== variable && own.some((channel) => channels.of(use).channels.has(channel)),
    );
    if (!isUniform || readAsValues.has(variable) || hasAlias) matrices.delete(variable);
  }
  return matrices;
}
