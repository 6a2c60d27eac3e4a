// Conditions on a marking, and their place in a temporal formula.
import type { Formula } from "../../logic/formula.js";
import type { CounterFormula, Term } from "../../lts/counters.js";
import { refuse } from "../../text/diagnostic.js";
import type { Span } from "../../text/source.js";
import type { Net, NetNode } from "../net.js";

export type NetFormula = Formula<CounterFormula>;

/** A constant plus a weighted sum of slots, which may repeat. */
export interface Sum {
  readonly constant: number;
  readonly terms: readonly Term[];
}

const MOST = { weight: 1e6, constant: 1e15 };

/** Refuses a sum so large that its value, or that of its difference from another, might not be exact. */
export function checked(sum: Sum, { span }: { readonly span: Span }): Sum {
  const weight = sum.terms.reduce((all, [, own]) => all + Math.abs(own), 0);
  if (weight > MOST.weight || Math.abs(sum.constant) > MOST.constant) refuse("too-large", span, "this number is too large");
  return sum;
}

export function tokensAt(slots: readonly number[]): Sum {
  return { constant: 0, terms: slots.map((slot) => [slot, 1]) };
}

export function constantSum(constant: number): Sum {
  return { constant, terms: [] };
}

export function scaled({ constant, terms }: Sum, factor: number): Sum {
  return { constant: factor * constant, terms: terms.map(([slot, weight]) => [slot, factor * weight]) };
}

/** It names each slot once. */
export function total(sums: readonly Sum[]): Sum {
  const weights = new Map<number, number>();
  for (const { terms } of sums) for (const [slot, weight] of terms) weights.set(slot, (weights.get(slot) ?? 0) + weight);
  const terms = [...weights].filter(([, weight]) => weight !== 0).sort(([first], [second]) => first - second);
  return { constant: sums.reduce((sum, { constant }) => sum + constant, 0), terms };
}

/** `left + margin <= right` */
export function atMost(left: Sum, right: Sum, margin = 0): CounterFormula {
  const { constant, terms } = total([left, scaled(right, -1)]);
  return { kind: "sum", terms, most: 0 - constant - margin };
}

export function fireable(transitions: readonly NetNode[]): CounterFormula {
  return { kind: "enabled", shifts: [...new Set(transitions.flatMap(({ members }) => members))].sort((a, b) => a - b) };
}

export function not(operand: CounterFormula): CounterFormula {
  return operand.kind === "not" ? operand.operand : { kind: "not", operand };
}

export function deadlock({ transitions }: Net): CounterFormula {
  return not(fireable(transitions));
}

export function stated(proposition: CounterFormula): NetFormula {
  return { kind: "proposition", proposition };
}

function joined(kind: "and" | "or", ...operands: CounterFormula[]): CounterFormula {
  return { kind, operands: operands.flatMap((operand) => (operand.kind === kind ? operand.operands : [operand])) };
}

/** Makes one proposition of each part without temporal operators. Equal ones become the same object. */
export function withConditionsMerged(root: NetFormula): NetFormula {
  const known = new Map<string, CounterFormula>();
  const shared = (formula: NetFormula): NetFormula => {
    if (formula.kind !== "proposition") return formula;
    const { proposition } = formula;
    if (proposition.kind === "not") return { kind: "not", operand: shared(stated(proposition.operand)) };
    const key = JSON.stringify(proposition);
    known.set(key, known.get(key) ?? proposition);
    return stated(known.get(key) ?? proposition);
  };
  const merge = (formula: NetFormula): NetFormula => {
    if (formula.kind === "constant") return stated(joined(formula.value ? "and" : "or"));
    if ("operand" in formula) {
      const operand = merge(formula.operand);
      return formula.kind === "not" && operand.kind === "proposition"
        ? stated(not(operand.proposition))
        : { ...formula, operand: shared(operand) };
    }
    if (!("left" in formula)) return formula;
    const [left, right] = [merge(formula.left), merge(formula.right)];
    if (left.kind === "proposition" && right.kind === "proposition") {
      if (formula.kind === "and" || formula.kind === "or")
        return stated(joined(formula.kind, left.proposition, right.proposition));
      if (formula.kind === "implies") return stated(joined("or", not(left.proposition), right.proposition));
    }
    return { ...formula, left: shared(left), right: shared(right) };
  };
  return merge(root);
}
