// Expands the quantifiers of a formula, and resolves its propositions.

import type { Formula } from "../../logic/formula.js";
import { refuse } from "../../text/diagnostic.js";
import { printExpression } from "../syntax/print.js";
import { type Expansion, valueWithoutQuantifiers, withoutQuantifiers } from "../syntax/quantifiers.js";
import type { Atom, Expression } from "../syntax/tree.js";
import type { Environment } from "./environment.js";
import { constant, constantIn, resolveExpression } from "./expressions.js";
import type { Proposition } from "./model.js";

function expansionIn(environment: Environment): Expansion {
  const { tables, listener, owner } = environment;
  return {
    boundOf: (bound) => constantIn(-(2 ** 31), 2 ** 31 - 1, bound, environment, "a bound of a quantifier"),
    quota: tables.quantifiedQuota,
    listener: listener && {
      declared: (quantified) => listener.declared(quantified.variable, { role: "bound variable", quantified }, owner),
      used: (name, { variable }) => listener.used(name, variable.span),
    },
  };
}

export function expandQuantifiers(formula: Formula<Atom>, environment: Environment): Formula<Atom> {
  return withoutQuantifiers(formula, expansionIn(environment));
}

/** For an expression that may have quantifiers. */
export function resolveValue(expression: Expression, environment: Environment): Proposition["value"] {
  return resolveExpression(valueWithoutQuantifiers(expression, expansionIn(environment)), environment);
}

/** Equal propositions become one object. */
export function resolveFormula(root: Formula<Atom>, environment: Environment): Formula<Proposition> {
  const { diagnostics, tables } = environment;
  const known = new Map<string, Proposition>();
  const propositionOf = (expression: Expression): Proposition => {
    const text = printExpression(expression);
    const value = diagnostics.recover(() => resolveExpression(expression, environment)) ?? constant(0);
    const proposition = known.get(text) ?? { value, statement: tables.addStatement(expression.span, text) };
    known.set(text, proposition);
    return proposition;
  };
  const resolve = (formula: Formula<Atom>): Formula<Proposition> => {
    if (formula.kind === "constant") return formula;
    if (formula.kind === "proposition") {
      const atom = formula.proposition;
      if (atom.kind === "option-fairness")
        refuse(
          "syntax",
          atom.span,
          "fairness to an option cannot be part of a larger formula",
          "give it a `fairness` block of its own",
        );
      return { kind: "proposition", proposition: propositionOf(atom) };
    }
    if ("operand" in formula) return { ...formula, operand: resolve(formula.operand) };
    if (formula.chainedArrow) {
      const message = "arrows group from the left, so `a -> b -> c` means `(a -> b) -> c`";
      diagnostics.warn("chained-implication", formula.chainedArrow, message, "add parentheses to say which you mean");
    }
    return { ...formula, left: resolve(formula.left), right: resolve(formula.right) };
  };
  return resolve(expandQuantifiers(root, environment));
}
