// From many promises on edges to accepting states, with a level that counts the promises avoided so far.
//
// As in Babiak, Badie, Duret-Lutz, Křetínský and Strejček, "Compositional approach to suspension and other
// improvements to LTL translation" (2013), each component counts only its own promises. Departures: we try a few
// ways of counting and keep the smallest, and a run enters a component at a level that its cycles need anyway.

import { type Automaton, addEdge, type Edges, explore } from "./automaton.js";
import { stronglyConnectedComponents } from "./components.js";
import { type BddManager, FALSE, TRUE, type Variable } from "./labels.js";
import { type Component, decompose, promisesMade } from "./trim.js";

/** A copy of a component's member at one level. */
interface Copy {
  readonly position: number;
  readonly accepting: boolean;
  /** Guards, to other copies. */
  readonly edges: Edges;
}

/** The result has one promise, which a state makes on all its edges or, if it is accepting, on none. */
export function degeneralise(automaton: Automaton, labels: BddManager): Automaton {
  const { components, componentOf } = decompose(automaton, labels);
  const promise = labels.newVariable("promise");
  const entryOf: number[] = new Array(automaton.states.length).fill(-1);
  const states: Edges[] = [];
  for (const component of components) {
    const first = states.length;
    for (const copy of copiesOf(component, automaton.promises, labels)) {
      const original = component.members[copy.position];
      const mark = copy.accepting ? TRUE : labels.of(promise);
      const edges: Edges = new Map();
      for (const [target, guard] of copy.edges) edges.set(first + target, labels.and(guard, mark));
      for (const [target, label] of automaton.states[original]) {
        if (componentOf[target] !== componentOf[original]) edges.set(entryOf[target], labels.and(labels.guardOf(label), mark));
      }
      if (entryOf[original] < 0 || !copy.accepting) entryOf[original] = states.length;
      states.push(edges);
    }
  }
  return { states: explore(entryOf[0], (state) => states[state], labels).states, promises: [promise] };
}

function copiesOf({ inner, accepting }: Component, promises: readonly Variable[], labels: BddManager): Copy[] {
  const counted = accepting ? promisesMade(inner, promises, labels) : [];
  if (counted.length === 0) {
    return inner.map((edges, position) => ({
      position,
      accepting,
      edges: new Map([...edges].map(([target, label]) => [target, labels.guardOf(label)])),
    }));
  }
  const orders = counted.length > 1 ? [counted, counted.toReversed()] : [counted];
  return orders
    .flatMap((order) => [true, false].map((countsOnArrival) => countLevels(inner, order, countsOnArrival, labels)))
    .reduce((best, copies) => (copies.length < best.length ? copies : best));
}

/** With `countsOnArrival`, a promise that a state never makes is counted on the way into it, not on the way out. */
function countLevels(inner: readonly Edges[], order: readonly Variable[], countsOnArrival: boolean, labels: BddManager): Copy[] {
  const top = order.length;
  const levels = top + 1;
  const madeBy = inner.map((edges) => new Set(countsOnArrival ? promisesMade([edges], order, labels) : order));

  function edgesOf(key: number): Edges {
    const source = Math.floor(key / levels);
    const edges: Edges = new Map();
    for (const [target, label] of inner[source]) {
      let level = key % levels === top ? 0 : key % levels;
      let advancing = labels.guardOf(label);
      for (; level < top && advancing !== FALSE; level++) {
        const promise = order[level];
        if (!madeBy[target].has(promise)) continue;
        const avoiding = madeBy[source].has(promise) ? labels.guardAvoiding(label, promise) : FALSE;
        addEdge(edges, target * levels + level, labels.without(advancing, avoiding), labels);
        advancing = labels.and(advancing, avoiding);
      }
      addEdge(edges, target * levels + top, advancing, labels);
    }
    return edges;
  }

  // Every level can follow every path, so a component that cannot be left holds a copy of each member.
  const all = explore(top, edgesOf, labels);
  const [closed] = stronglyConnectedComponents(all.states.length, (state) => [...all.states[state].keys()]);
  const { states, keys } = explore(closed[0], (state) => all.states[state], labels);
  return states.map((edges, state) => {
    const key = all.keys[keys[state]];
    return { position: Math.floor(key / levels), accepting: key % levels === top, edges };
  });
}
