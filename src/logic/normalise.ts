// Rewrites a formula into a simplified term in negation normal form.

import type { Formula } from "./formula.js";
import type { Label } from "./labels.js";
import { conjunctsOf, ignoresPrefix, type Term, type Terms } from "./terms.js";
import { FormulaTooLarge } from "./work-limit.js";

/** Rewriting and expansion recurse over the nesting. A chain of `&&` or of `||` is one level. */
const MAX_NESTING = 250;

export function normalise<P>(root: Formula<P>, terms: Terms, guardFor: (proposition: P) => Label): Term {
  function convert(formula: Formula<P>, depth: number): Term {
    if (depth > MAX_NESTING) throw new FormulaTooLarge(MAX_NESTING, "nested operators");
    const inner = (operand: Formula<P>) => convert(operand, depth + 1);
    switch (formula.kind) {
      case "proposition":
        return terms.guard(guardFor(formula.proposition));
      case "constant":
        return formula.value ? terms.true : terms.false;
      case "not":
      case "next":
      case "always":
      case "eventually":
        return terms[formula.kind](inner(formula.operand));
      case "and":
      case "or":
        return terms[formula.kind](chainedOperands(formula, formula.kind).map(inner));
      case "until":
      case "release":
        return terms[formula.kind](inner(formula.left), inner(formula.right));
      case "implies":
        return terms.or([terms.not(inner(formula.left)), inner(formula.right)]);
      case "equivalent": {
        const both = [inner(formula.left), inner(formula.right)];
        return terms.or([terms.and(both), terms.not(terms.or(both))]);
      }
      case "previous":
      case "weak-previous":
      case "historically":
      case "once":
      case "since":
      case "triggered":
        throw new Error("a past operator was not rewritten");
      case "weak-until": {
        const [left, right] = [inner(formula.left), inner(formula.right)];
        return terms.release(right, terms.or([left, right]));
      }
    }
  }
  return convert(root, 0);
}

function chainedOperands<P>(chain: Formula<P>, kind: "and" | "or"): Formula<P>[] {
  const operands: Formula<P>[] = [];
  const pending = [chain];
  for (let formula = pending.pop(); formula; formula = pending.pop()) {
    if (formula.kind === kind) pending.push(formula.right, formula.left);
    else operands.push(formula);
  }
  return operands;
}

/**
 * Puts off the choices in premises such as `<>[]p || []<>q` to one late moment, so that n of them give 2^n
 * states and not 3^n. Babiak et al. 2012 suspend such formulas while building the automaton; we rewrite.
 */
export function suspendChoices(term: Term, terms: Terms): Term {
  if (term.kind === "or") {
    const choices = term.operands.map((operand) => suspendChoices(operand, terms));
    if (!term.eventual || !choices.some(isEventually)) return terms.or(choices);
    // The state that waits for one alternative can wait for all, which saves the state that chooses.
    return terms.eventually(terms.or(choices.map((choice) => (isEventually(choice) ? choice.right : choice))));
  }
  const suspended = conjunctsOf(term).filter(ignoresPrefix);
  const others = conjunctsOf(term)
    .filter((conjunct) => !ignoresPrefix(conjunct))
    .map((conjunct) => (conjunct.kind === "or" && conjunct.eventual ? suspendChoices(conjunct, terms) : conjunct));
  if (suspended.every((premise) => premise.kind === "release")) return terms.and([...others, ...suspended]);
  const late = terms.eventually(terms.and(suspended.map((premise) => fromNowOn(premise, terms))));
  const host = others.find((conjunct) => conjunct.kind === "until");
  if (host?.kind !== "until") return terms.and([...others, late]);
  return terms.and([...others.filter((other) => other !== host), terms.until(host.left, terms.and([host.right, late]))]);
}

/** For a term that ignores prefixes: a universal term that holds from some moment on exactly if it does. */
function fromNowOn(term: Term, terms: Terms): Term {
  if (term.kind === "and" || term.kind === "or") return terms[term.kind](term.operands.map((part) => fromNowOn(part, terms)));
  return term.kind === "until" ? term.right : term;
}

function isEventually(term: Term): term is Term & { kind: "until" } {
  return term.kind === "until" && term.eventual;
}
