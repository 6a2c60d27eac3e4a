// From an `ltl` property to the claim that accepts its violations.
import type { Action, Automaton, Expression, Location, Property, Proposition } from "../model/model.js";
import { refuse } from "../syntax/diagnostic.js";
import type { Span } from "../syntax/source.js";
import type { Formula } from "../syntax/tree.js";
import type { Buchi, BuchiEdge } from "./buchi.js";
import { FormulaTooLarge, translate } from "./translate.js";

type Ltl = Formula<Proposition>;

const negation = (operand: Expression): Expression => ({ kind: "unary", operator: "!", operand });

function joined(operator: "&&" | "||", operands: readonly Expression[]): Expression {
  if (operands.length === 0) return { kind: "constant", value: Number(operator === "&&") };
  return operands.reduce((left, right) => ({ kind: "binary", operator, left, right }));
}

const CONNECTIVES: Partial<Record<Ltl["kind"], (left: Expression, right: Expression) => Expression>> = {
  and: (left, right) => joined("&&", [left, right]),
  or: (left, right) => joined("||", [left, right]),
  implies: (left, right) => joined("||", [negation(left), right]),
  equivalent: (left, right) => ({ kind: "binary", operator: "==", left: negation(left), right: negation(right) }),
};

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
  // It is not among the model's statements. Only those of processes are ever looked up by id.
  const statement = { id: -1, span, text: "the formula" };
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

export function claimOf(property: Property): Automaton {
  if (property.kind === "never") return property.claim;
  try {
    return asAutomaton(translate({ kind: "not", operand: mergeConditions(property.formula) }), property.span);
  } catch (error) {
    if (error instanceof FormulaTooLarge) refuse("formula-too-large", property.span, error.message);
    throw error;
  }
}
