// Merging states and pruning edges by simulation: Etessami and Holzmann 2000, Somenzi and Bloem 2000.
//
// Departure: besides direct simulation we use a lenient one, which ignores the promises on edges between components.
// It proves only that one language includes another, so it may only move a run on to a component nearer the end.

import { type Automaton, addEdge, type Edges, edgeCount, explore } from "./automaton.js";
import { type BddManager, FALSE, type Label } from "./labels.js";
import { decompose, trim } from "./trim.js";

/** `relation[strong][weak]` is 1 if `strong` simulates `weak`. */
type Simulation = readonly Uint8Array[];

/** The same language with no more states. Expects a trimmed automaton and returns one. */
export function reduce(automaton: Automaton, allowance: number, labels: BddManager): Automaton {
  let best = automaton;
  labels.workLimit.attempt(allowance, () => {
    while (best.states.length > 1) {
      const before = best;
      best = reduceDirectly(best, labels);
      best = reduceAcrossComponents(best, labels);
      if (best.states.length === before.states.length && edgeCount(best) === edgeCount(before)) break;
    }
  });
  return best;
}

function reduceDirectly(automaton: Automaton, labels: BddManager): Automaton {
  const order = decompose(automaton, labels).components.flatMap((component) => component.members);
  const simulates = simulation(automaton.states, automaton.states, order, labels);
  return rebuild(
    automaton,
    (state) => order.find((other) => simulates[other][state] && simulates[state][other]) ?? state,
    (_, target, sibling, siblingLabel) => (simulates[sibling][target] ? siblingLabel : FALSE),
    labels,
  );
}

function reduceAcrossComponents(automaton: Automaton, labels: BddManager): Automaton {
  const { components, componentOf } = decompose(automaton, labels);
  if (components.length === 1) return automaton;
  const order = components.flatMap((component) => component.members);
  const lenient = automaton.states.map((edges, state) => {
    const answers = new Map(edges);
    for (const [target, label] of edges) {
      if (componentOf[target] !== componentOf[state]) answers.set(target, labels.guardOf(label));
    }
    return answers;
  });
  const includes = simulation(automaton.states, lenient, order, labels);
  const canReplace = (state: number, other: number) =>
    componentOf[other] < componentOf[state] && includes[other][state] && includes[state][other];
  return rebuild(
    automaton,
    (state) => order.find((other) => canReplace(state, other)) ?? state,
    (source, target, sibling, siblingLabel) =>
      componentOf[sibling] !== componentOf[source] && includes[sibling][target] ? labels.guardOf(siblingLabel) : FALSE,
    labels,
  );
}

/** The greatest relation in which `answers` match every one of the `challenges`, promising no more. */
function simulation(
  challenges: readonly Edges[],
  answers: readonly Edges[],
  order: readonly number[],
  labels: BddManager,
): Simulation {
  const count = order.length;
  labels.workLimit.spend(count * count);
  const relation = order.map(() => new Uint8Array(count).fill(1));
  const UNKNOWN = -1;
  const answerTo = new Int32Array(count);

  function matches(strong: number, weak: number): boolean {
    for (const [target, label] of challenges[weak]) {
      if (answerTo[target] === UNKNOWN) {
        labels.workLimit.spend(answers[strong].size);
        let answer = FALSE;
        answers[strong].forEach((ownLabel, ownTarget) => {
          if (relation[ownTarget][target]) answer = labels.or(answer, ownLabel);
        });
        answerTo[target] = answer;
      }
      labels.workLimit.spend(1);
      if (!labels.implies(label, answerTo[target])) return false;
    }
    return true;
  }

  for (let changed = true; changed; ) {
    changed = false;
    labels.workLimit.spend((count * count) >> 3);
    for (const strong of order) {
      answerTo.fill(UNKNOWN);
      for (const weak of order) {
        if (weak === strong || !relation[strong][weak] || matches(strong, weak)) continue;
        relation[strong][weak] = 0;
        changed = true;
      }
    }
  }
  return relation;
}

/** Replaces each state by its representative, then removes from each edge the part that a sibling edge dominates. */
function rebuild(
  automaton: Automaton,
  representativeOf: (state: number) => number,
  dominatingPart: (source: number, target: number, sibling: number, siblingLabel: Label) => Label,
  labels: BddManager,
): Automaton {
  const representatives = automaton.states.map((_, state) => representativeOf(state));
  function edgesOf(source: number): Edges {
    const edges: Edges = new Map();
    for (const [target, label] of automaton.states[source]) addEdge(edges, representatives[target], label, labels);
    labels.workLimit.spend(edges.size ** 2);
    // Edges are updated in place, so that of two equivalent edges only one is removed.
    for (const [target, label] of edges) {
      let rest = label;
      edges.forEach((siblingLabel, sibling) => {
        const better = sibling === target ? FALSE : dominatingPart(source, target, sibling, siblingLabel);
        if (better !== FALSE) rest = labels.withoutDominatedPart(rest, better);
      });
      if (rest === FALSE) edges.delete(target);
      else edges.set(target, rest);
    }
    return edges;
  }
  return trim({ states: explore(representatives[0], edgesOf, labels).states, promises: automaton.promises }, labels);
}
