// LTL to Büchi automata, after Gastin and Oddoux 2001 and Babiak, Křetínský, Řehák and Strejček 2012:
// rewrite, expand to a generalised automaton, reduce, degeneralise, reduce again. Each step's file names its departures.

import { type Checkpoint, ticker } from "../text/checkpoint.js";
import { generalisedAutomaton } from "./alternating.js";
import { type Automaton, isDeterministic, isUniversal } from "./automaton.js";
import type { Buchi, Literal } from "./buchi.js";
import { degeneralise } from "./degeneralise.js";
import { type Formula, hasPast } from "./formula.js";
import { goodPrefixAutomaton } from "./good-prefixes.js";
import { BddManager, type Label, type Variable } from "./labels.js";
import { normalise, suspendChoices } from "./normalise.js";
import { Memory, withoutPast } from "./past.js";
import { reduce } from "./simulation.js";
import { type Term, Terms } from "./terms.js";
import { decompose, trim } from "./trim.js";
import { WorkLimit } from "./work-limit.js";

export { FormulaTooLarge } from "./work-limit.js";

const WORK_LIMIT = 20_000_000;
/** Improvements have allowances of their own; past them, the automaton stays as it is. */
const REDUCTION_ALLOWANCE = 6_000_000;
const GOOD_PREFIX_ALLOWANCE = 300_000;

/**
 * An automaton that accepts exactly the words that satisfy the formula. Propositions are compared by identity.
 * A state on no cycle is never accepting. Throws `FormulaTooLarge` rather than run for more than a few seconds.
 */
export function translate<P>(formula: Formula<P>, checkpoint?: Checkpoint): Buchi<P> {
  if (!hasPast(formula)) return translateFuture(formula, checkpoint);
  const { states, universal } = translateFuture(withoutPast(formula), checkpoint);
  const isOwn = (literal: Literal<P | Memory>): literal is Literal<P> => !(literal.proposition instanceof Memory);
  return {
    universal,
    states: states.map(({ accepting, edges }) => ({
      accepting,
      edges: edges.map(({ guard, target }) => ({ guard: guard.map((cube) => cube.filter(isOwn)), target })),
    })),
  };
}

function translateFuture<P>(formula: Formula<P>, checkpoint?: Checkpoint): Buchi<P> {
  const labels = new BddManager(new WorkLimit(WORK_LIMIT, ticker(checkpoint)));
  const terms = new Terms(labels);
  const variables = new Map<P, Variable>();
  const propositions: P[] = [];
  const term = normalise(formula, terms, (proposition) => {
    const variable = variables.get(proposition) ?? labels.newVariable("proposition");
    variables.set(proposition, variable);
    propositions[variable] = proposition;
    return labels.of(variable);
  });

  const generalised = reduce(expand(term, terms, labels), REDUCTION_ALLOWANCE, labels);
  const automaton = reduce(trim(degeneralise(generalised, labels), labels), REDUCTION_ALLOWANCE, labels);
  const improved = labels.workLimit.attempt(GOOD_PREFIX_ALLOWANCE, () => acceptingEarlier(automaton, term, terms, labels));
  return toBuchi(improved ?? automaton, propositions, labels);
}

function expand(term: Term, terms: Terms, labels: BddManager): Automaton {
  return trim(generalisedAutomaton(suspendChoices(term, terms), labels), labels);
}

/** The good-prefix automaton, if there is one and it spares the search either states or cycle detection. */
function acceptingEarlier(automaton: Automaton, term: Term, terms: Terms, labels: BddManager): Automaton | undefined {
  const terminal = automaton.states.every((_, state) => isUniversal(automaton, state) || !isAccepting(automaton, state, labels));
  if (terminal && isDeterministic(automaton, labels)) return undefined;
  const deterministic = goodPrefixAutomaton(automaton, expand(terms.not(term), terms, labels), labels);
  if (!deterministic) return undefined;
  const reduced = reduce(deterministic, GOOD_PREFIX_ALLOWANCE, labels);
  return !terminal || reduced.states.length <= automaton.states.length ? reduced : undefined;
}

/** In a trimmed, degeneralised automaton, only the edges that lead on from an accepting state in a cycle promise nothing. */
function isAccepting(automaton: Automaton, state: number, labels: BddManager): boolean {
  return [...automaton.states[state].values()].some((label) => labels.guardOf(label) === label);
}

function toBuchi<P>(automaton: Automaton, propositions: readonly P[], labels: BddManager): Buchi<P> {
  const { componentOf } = decompose(automaton, labels);
  const accepting = automaton.states.map((_, state) => isAccepting(automaton, state, labels));
  // A depth-first search finds a shorter counterexample if it first tries the edges that lead towards acceptance.
  const byProgress = ([a]: [number, Label], [b]: [number, Label]) =>
    componentOf[a] - componentOf[b] || Number(accepting[b]) - Number(accepting[a]);
  const states = automaton.states.map((edges, state) => ({
    accepting: accepting[state],
    edges: [...edges].sort(byProgress).map(([target, label]) => ({
      guard: labels.cubesOf(labels.guardOf(label)).map((cube) => {
        labels.workLimit.spend(2 * cube.length);
        return cube.map(({ variable, negated }) => ({ proposition: propositions[variable], negated }));
      }),
      target,
    })),
  }));
  const universal = states.findIndex(({ edges }, state) => edges.length === 1 && isUniversal(automaton, state));
  return universal < 0 ? { states } : { states, universal };
}
