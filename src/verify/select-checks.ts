// Which checks a verification runs.
import { defaultChecks, knownChecks } from "../promela/checks.js";
import type { LoadedModel } from "../promela/load.js";
import type { Model } from "../promela/model/model.js";
import { UsageError } from "../text/usage-error.js";

/**
 * Names, or a function that picks them. It is given the checks that would run by default, and all that the model has,
 * which are more if a formula or a claim file takes the place of the model's properties.
 */
export type CheckChoice = readonly string[] | ((defaults: readonly string[], all: readonly string[]) => readonly string[]);

export function refuseUnknownChecks(model: Model, names: readonly string[]): void {
  const known = knownChecks(model);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined) throw new UsageError(`there is no check named "${unknown}"; choose from ${known.join(", ")}`);
}

/** Every formula and claim file is checked, whatever the choice. Naming some of a file's claims picks those. */
export function selectChecks({ model, requested }: LoadedModel, choice: CheckChoice = []): string[] {
  const all = defaultChecks(model);
  const defaults = requested.length > 0 ? ["safety", ...requested.flat()] : all;
  const chosen = typeof choice === "function" ? choice(defaults, all) : choice;
  if (chosen.length === 0) return defaults;
  refuseUnknownChecks(model, chosen);
  const unnamed = requested.filter((names) => !names.some((name) => chosen.includes(name)));
  return [...new Set([...chosen, ...unnamed.flat()])];
}
