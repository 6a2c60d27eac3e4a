// From modules to a flat model.
import type { Tick } from "../../text/checkpoint.js";
import { attempt, type Diagnostic, MOST_ERRORS, ModelError, refuse } from "../../text/diagnostic.js";
import { lineOf, placeKey } from "../../text/source.js";
import type { Item, Module, Specification } from "../syntax/tree.js";
import { Assignments, checkReads } from "./assignments.js";
import { Instances, MAIN } from "./instances.js";
import type { Constraint, SmvCheck, SmvModel } from "./model.js";
import type { Scope } from "./names.js";
import { Names, within } from "./names.js";
import { checkOf } from "./specifications.js";
import type { Term } from "./terms.js";
import { HAS, Terms } from "./terms.js";

/** What the condition of each section may read. */
const ALLOWED: Readonly<Record<string, number>> = { INIT: 0, INVAR: 0, TRANS: HAS.input | HAS.next };

/** With `extras`, which are named formulas about `main`, the model's own specifications become optional. */
export function flatten(modules: readonly Module[], extras: readonly Specification[], tick: Tick): SmvModel {
  const terms = new Terms(tick);
  const names = new Names(terms);
  const { variables, processes, selector, items } = new Instances(modules, names);
  const assignments = new Assignments(names);
  const [initial, transitions]: Constraint[][] = [[], []];
  const [justice, obligations]: Term[][] = [[], []];
  const compassion: [Term, Term][] = [];
  const checks = new Map<string, SmvCheck>();
  const counts = new Map<string, number>();
  const titleOf = ({ title }: Specification, scope: Scope): string | undefined => title && within(scope.path, title);
  const all = [...items, ...extras.map((item) => ({ item, scope: MAIN }))];
  const titles = new Set(all.map(({ item, scope }) => item.kind === "specification" && titleOf(item, scope)));

  const addCheck = (item: Specification, scope: Scope): void => {
    counts.set(item.logic, (counts.get(item.logic) ?? 0) + 1);
    let unnamed = `${item.logic}_${counts.get(item.logic)}`;
    while (titles.has(unnamed)) unnamed += "_";
    const name = titleOf(item, scope) ?? unnamed;
    const earlier = checks.get(name)?.span;
    if (earlier)
      refuse("duplicate-name", item.span, `there is already a specification \`${name}\` ${lineOf(earlier, item.span)}`);
    const check = checkOf(item, name, scope, names);
    checks.set(name, { ...check, isOptional: extras.length > 0 && !extras.includes(item) });
    obligations.push(...check.terms);
  };
  const addConstraint = ({ section, conditions, span }: Item & { kind: "constraint" }, scope: Scope): void => {
    const [term, response] = conditions.map((condition) =>
      checkReads(names.condition(condition, scope), ALLOWED[section] ?? HAS.input, `\`${section}\``, condition.span),
    );
    obligations.push(term, response ?? term);
    if (section === "INIT" || section === "INVAR") initial.push({ term, span });
    if (section === "TRANS" || section === "INVAR")
      transitions.push({ term: section === "INVAR" ? terms.next(term) : term, span });
    if (section === "COMPASSION") compassion.push([term, response]);
    else if (!(section in ALLOWED)) justice.push(term);
  };

  const errors = new Map<string, Diagnostic>();
  for (const { item, scope } of all) {
    const outcome = attempt(() => {
      if (item.kind === "assignment") assignments.add(item, scope);
      else if (item.kind === "specification") addCheck(item, scope);
      else if (item.kind === "constraint") addConstraint(item, scope);
      else if (item.kind === "definition" && names.entities.get(names.pathOf(item.name, scope) ?? "")?.kind === "definition")
        names.operand(item.value, scope);
    });
    if (outcome instanceof ModelError && !errors.has(placeKey(outcome.diagnostic.span)))
      errors.set(placeKey(outcome.diagnostic.span), outcome.diagnostic);
    if (errors.size === MOST_ERRORS || (outcome instanceof ModelError && outcome.diagnostic.code === "limit-exceeded")) break;
  }
  const [error, ...others] = errors.values();
  if (error) throw new ModelError(error, ...others);
  return {
    terms,
    variables,
    symbols: [...names.symbols.keys()],
    processes,
    selector,
    initial: [...assignments.constraints(variables, "init"), ...initial],
    transitions: [...assignments.constraints(variables, "next"), ...transitions],
    justice,
    compassion,
    checks: [...checks.values()],
    obligations: [...assignments.obligations, ...obligations].filter((term) => term.has & HAS.failure),
  };
}
