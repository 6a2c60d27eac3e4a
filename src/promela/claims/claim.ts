// From a property to the claim that accepts its violations.

import type { Buchi, BuchiEdge } from "../../logic/buchi.js";
import type { Formula } from "../../logic/formula.js";
import { FormulaTooLarge, translate } from "../../logic/translate.js";
import type { Checkpoint } from "../../text/checkpoint.js";
import { refuse } from "../../text/diagnostic.js";
import type { Span } from "../../text/source.js";
import { CONNECTIVES, joined, negation, statementAt } from "../model/conditions.js";
import { asReachability } from "../model/ctl.js";
import type { Action, Automaton, FairPremises, Location, Property, Proposition } from "../model/model.js";
import { continued } from "./continued.js";

type Ltl = Formula<Proposition>;

/** Makes one proposition of each condition without temporal operators, so that `i < N && a[i]` still short-circuits. */
function mergeConditions(root: Ltl): Ltl {
  const merged = new Map<string, Proposition>();
  const numbers = new Map<Proposition, number>();
  const conditionOf = (formula: Ltl): (Proposition & { readonly key: string }) | undefined => {
    if (formula.kind === "proposition") {
      const { proposition } = formula;
      numbers.set(proposition, numbers.get(proposition) ?? numbers.size);
      return { ...proposition, key: String(numbers.get(proposition)) };
    }
    const inner = formula.kind === "not" ? conditionOf(formula.operand) : undefined;
    return inner && { ...inner, value: negation(inner.value), key: `!${inner.key}` };
  };
  const merge = (formula: Ltl): Ltl => {
    if ("operand" in formula) return { ...formula, operand: merge(formula.operand) };
    if (!("left" in formula)) return formula;
    const [left, right] = [merge(formula.left), merge(formula.right)];
    const [first, second, connect] = [conditionOf(left), conditionOf(right), CONNECTIVES[formula.kind]];
    if (!first || !second || !connect) return { ...formula, left, right };
    const key = `${first.key} ${formula.kind} ${second.key}`;
    const proposition = merged.get(key) ?? { value: connect(first.value, second.value), statement: first.statement };
    merged.set(key, proposition);
    return { kind: "proposition", proposition };
  };
  return merge(root);
}

function guardOf({ guard }: BuchiEdge<Proposition>): Action {
  const terms = guard.map((literals) =>
    joined(
      "&&",
      literals.map(({ proposition, negated }) => (negated ? negation(proposition.value) : proposition.value)),
    ),
  );
  return { kind: "condition", value: joined("||", terms) };
}

/** The state that accepts everything becomes the claim's end, so that a finite violation needs no cycle search. */
function asAutomaton({ states, universal }: Buchi<Proposition>, span: Span): Automaton {
  const statement = statementAt(span);
  const locations = states.map(
    ({ accepting, edges }, index): Location => ({
      transitions:
        index === universal
          ? []
          : edges.map((edge) => ({ statement, action: guardOf(edge), target: edge.target, keepsControl: false, rank: 0 })),
      validEnd: index === universal,
      accepting,
      progress: false,
      number: index + 1,
      span,
    }),
  );
  return { locations, statements: [] };
}

export function claimAgainst(formula: Ltl, span: Span, checkpoint?: Checkpoint): Automaton {
  try {
    return asAutomaton(translate({ kind: "not", operand: mergeConditions(formula) }, checkpoint), span);
  } catch (error) {
    if (error instanceof FormulaTooLarge) refuse("formula-too-large", span, error.message);
    throw error;
  }
}

/** The claim for a formula without its fairness premises, which only accepts the runs that meet them. */
export function claimUnder({ constraints, rest }: FairPremises, span: Span, checkpoint?: Checkpoint): Automaton {
  return { ...continued(claimAgainst(rest, span, checkpoint)), premises: constraints };
}

/** A CTL formula has one only if it asks whether a goal can be reached. The claim then matches the runs that reach it. */
export function claimOf(property: Property, checkpoint?: Checkpoint): Automaton | undefined {
  if (property.kind === "never") return property.claim;
  const { span } = property;
  if (property.kind === "ltl") return claimAgainst(property.formula, span, checkpoint);
  const goal = asReachability(property.formula)?.goal;
  const statement = statementAt(span);
  return (
    goal &&
    claimAgainst({ kind: "always", operand: { kind: "proposition", proposition: { value: negation(goal), statement } } }, span)
  );
}
