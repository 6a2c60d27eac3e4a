// Refuses a model in which an expression has no value for some values of the variables, whether or not those can be reached.
import type { Budget } from "../../budget/budget.js";
import { Bdd, next, now } from "../../symbolic/bdd/bdd.js";
import { FALSE } from "../../symbolic/bdd/table.js";
import { type Diagnostic, MOST_ERRORS, ModelError } from "../../text/diagnostic.js";
import { placeKey } from "../../text/source.js";
import { Valuation } from "../interpreter/valuation.js";
import type { SmvModel } from "../model/model.js";
import type { Reading, Term, Terms } from "../model/terms.js";
import { armsOf, HAS, readingsIn, subtermsOf } from "../model/terms.js";
import { valueText } from "../model/variables.js";
import { Encoding } from "./encoding.js";

const MOST_SHOWN_VALUES = 6;

/** For each root, the condition under which it fails. One false operand saves an `and`, and one true operand an `or`. */
function failingConditions(roots: readonly Term[], terms: Terms): Term[] {
  const known = new Map<Term, Term>();
  const fails = (term: Term): Term => known.get(term) ?? terms.false;
  const conditionFor = (term: Term): Term => {
    const { kind, operands } = term;
    if (kind === "failure") return terms.true;
    if (kind === "case") {
      const { arms, otherwise } = armsOf(term);
      return terms.cases(
        arms.flatMap(([condition, value]) => [[fails(condition), terms.true] as const, [condition, fails(value)] as const]),
        fails(otherwise),
      );
    }
    const some = terms.or(operands.map(fails));
    if (kind !== "and" && kind !== "or") return some;
    return terms.and([
      some,
      ...operands.map((operand) => terms.or([fails(operand), kind === "and" ? operand : terms.not(operand)])),
    ]);
  };
  for (const term of subtermsOf(roots, ({ has }) => !(has & HAS.failure))) known.set(term, conditionFor(term));
  return roots.map(fails);
}

function explain(obligation: Term, readings: readonly Reading[], valuation: Valuation, { symbols }: SmvModel): Diagnostic {
  const outcome = valuation.evaluate(obligation);
  if (typeof outcome === "bigint" || outcome.kind !== "failure")
    throw new Error("the interpreter does not meet a failure that diagrams show");
  const { code, span, subject, message, hint } = outcome.failure;
  const value = subject && valuation.evaluate(subject);
  const shown = readings.slice(0, MOST_SHOWN_VALUES).map((reading) => {
    const { name, type } = reading.variable;
    return `${reading.isNext ? `next(${name})` : name} = ${valueText(type, valuation.get(reading) ?? 0n, symbols)}`;
  });
  const where = shown.length > 0 ? ` when ${[...shown, ...(readings.length > shown.length ? ["..."] : [])].join(", ")}` : "";
  const reach = shown.length > 0 ? ["SMV refuses this even if no run gets there"] : [];
  return {
    code,
    span,
    message: message(typeof value === "bigint" ? value : 0n) + where,
    hint: [hint ?? [], reach].flat().join("; ") || undefined,
  };
}

export function refuseFailures(model: SmvModel, budget: Budget): void {
  const { obligations, terms } = model;
  if (obligations.length === 0) return;
  const bdd = new Bdd(budget);
  const errors = new Map<string, Diagnostic>();
  try {
    const encoding = new Encoding(bdd, model);
    for (const [index, node] of budget.finish(encoding.conditions(failingConditions(obligations, terms))).entries()) {
      if (node === FALSE || errors.size === MOST_ERRORS) continue;
      const readings = readingsIn([obligations[index]]);
      const support = bdd.supportOf(node);
      const sideOf = ({ isNext }: Reading): typeof now => (isNext ? next : now);
      const relevant = readings.filter((reading) =>
        encoding.bits[reading.variable.index].some((bit) => support.has(sideOf(reading)(bit))),
      );
      const failing = relevant.reduce(
        (left, { variable, isNext }) => bdd.intersection(left, encoding.isValid(variable, isNext)),
        node,
      );
      if (failing === FALSE) continue;
      const bits = bdd.satisfying(failing);
      const valuation = new Valuation();
      for (const reading of readings)
        valuation.set(
          reading,
          encoding.decode(reading.variable, (bit) => bits[sideOf(reading)(bit)]),
        );
      const error = explain(obligations[index], relevant, valuation, model);
      if (!errors.has(placeKey(error.span))) errors.set(placeKey(error.span), error);
    }
  } finally {
    bdd.release();
  }
  const [error, ...others] = errors.values();
  if (error) throw new ModelError(error, ...others);
}
