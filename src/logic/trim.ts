// Uses an automaton's strongly connected components to remove useless states and redundant promises.

import { type Automaton, addEdge, type Edges, explore } from "./automaton.js";
import { stronglyConnectedComponents } from "./components.js";
import { type BddManager, FALSE, type Label, TRUE, type Variable } from "./labels.js";

export interface Component {
  readonly members: readonly number[];
  /** The edges inside the component, with sources and targets as positions in `members`. */
  readonly inner: readonly Edges[];
  /** Whether a run can stay here and accept. */
  readonly accepting: boolean;
}

export interface Decomposition {
  /** No edge leads to a later component. */
  readonly components: readonly Component[];
  readonly componentOf: readonly number[];
}

export function decompose({ states, promises }: Automaton, labels: BddManager): Decomposition {
  const componentOf: number[] = new Array(states.length).fill(-1);
  const positionOf: number[] = new Array(states.length).fill(-1);
  const components = stronglyConnectedComponents(states.length, (state) => [...states[state].keys()]).map((members, index) => {
    members.forEach((state, position) => {
      componentOf[state] = index;
      positionOf[state] = position;
    });
    const innerLabels = new Set<Label>();
    const inner = members.map((state) => {
      const edges: Edges = new Map();
      labels.workLimit.spend(10 + 3 * states[state].size);
      states[state].forEach((label, target) => {
        if (componentOf[target] !== index) return;
        edges.set(positionOf[target], label);
        innerLabels.add(label);
      });
      return edges;
    });
    const distinct = [...innerLabels];
    labels.workLimit.spend(distinct.length * promises.length);
    const canAvoid = (promise: Variable) => distinct.some((label) => labels.restrict(label, promise, false) !== FALSE);
    return { members, inner, accepting: distinct.length > 0 && promises.every(canAvoid) };
  });
  return { components, componentOf };
}

/** The promises, among those given, that some edge may have to make. */
export function promisesMade(states: readonly Edges[], promises: readonly Variable[], labels: BddManager): Variable[] {
  const distinct = [...new Set(states.flatMap((edges) => [...edges.values()]))];
  labels.workLimit.spend(distinct.length * promises.length);
  return promises.filter((promise) => distinct.some((label) => labels.restrict(label, promise, false) !== label));
}

/**
 * Drops the states that no accepting run visits, and gives promises one form so that similar states look alike:
 * an edge in no accepting component makes them all, and an accepting component makes only those that matter.
 */
export function trim(automaton: Automaton, labels: BddManager): Automaton {
  const { states, promises } = automaton;
  const { components, componentOf } = decompose(automaton, labels);
  const useful: boolean[] = [];
  for (const { members, accepting } of components) {
    useful.push(accepting || members.some((state) => [...states[state].keys()].some((target) => useful[componentOf[target]])));
  }
  const redundant = components.map(({ inner, accepting }) => (accepting ? redundantPromises(inner, promises, labels) : []));
  const everyPromise = promises.reduce((all, promise) => labels.and(all, labels.of(promise)), TRUE);

  function edgesOf(state: number): Edges {
    const home = componentOf[state];
    const edges: Edges = new Map();
    states[state].forEach((label, target) => {
      if (!useful[componentOf[target]]) return;
      const recurs = componentOf[target] === home && components[home].accepting;
      edges.set(
        target,
        recurs ? withoutPromises(label, redundant[home], labels) : labels.and(labels.guardOf(label), everyPromise),
      );
    });
    return edges;
  }
  return { states: explore(0, edgesOf, labels).states, promises };
}

function withoutPromises(label: Label, promises: readonly Variable[], labels: BddManager): Label {
  return promises.reduce((rest, promise) => labels.restrict(rest, promise, true), label);
}

/** A promise is redundant if no run is rejected for it alone. */
function redundantPromises(inner: readonly Edges[], promises: readonly Variable[], labels: BddManager): Variable[] {
  const redundant: Variable[] = [];
  let remaining = promisesMade(inner, promises, labels);
  for (const promise of remaining) {
    const others = remaining.filter((other) => other !== promise);
    const alwaysPromising = inner.map((edges) => {
      const forced: Edges = new Map();
      for (const [target, label] of edges) {
        addEdge(forced, target, labels.without(label, labels.guardAvoiding(label, promise)), labels);
      }
      return forced;
    });
    if (!hasAcceptingCycle({ states: alwaysPromising, promises: others }, labels)) {
      redundant.push(promise);
      remaining = others;
    }
  }
  return redundant;
}

export function hasAcceptingCycle(automaton: Automaton, labels: BddManager): boolean {
  return decompose(automaton, labels).components.some((component) => component.accepting);
}
