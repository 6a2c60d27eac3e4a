// An automaton as one graph, with the body of each `d_step` in line.

import type { Action, Location, Transition } from "../../model/model.js";
import { LEAVE_D_STEP } from "../../model/model.js";

export interface Node {
  /** The automaton's own locations come first, under their own indexes. */
  readonly index: number;
  readonly location: Location;
  readonly inDStep: boolean;
  readonly edges: Edge[];
  readonly incoming: Edge[];
}

export interface Edge {
  readonly source: Node;
  readonly target: Node;
  /** Its index among the edges of its source. */
  readonly position: number;
  readonly transition: Transition;
  /** The edge into a `d_step` does nothing itself. */
  readonly action: Action;
  readonly keepsControl: boolean;
}

const SKIP: Action = { kind: "evaluate", values: [] };

export function flowGraphOf(locations: readonly Location[]): Node[] {
  const nodes: Node[] = [];
  const addNodes = (list: readonly Location[], inDStep: boolean): Node[] =>
    list.map((location) => nodes[nodes.push({ index: nodes.length, location, inDStep, edges: [], incoming: [] }) - 1]);
  const addEdge = (source: Node, transition: Transition, target: Node, keepsControl: boolean): void => {
    const action = transition.action.kind === "d_step" ? SKIP : transition.action;
    const edge = { source, target, position: source.edges.length, transition, action, keepsControl };
    source.edges.push(edge);
    target.incoming.push(edge);
  };
  for (const source of addNodes(locations, false)) {
    for (const transition of source.location.transitions) {
      const { action, target, keepsControl } = transition;
      const body = action.kind === "d_step" ? addNodes(action.body, true) : [];
      addEdge(source, transition, body[0] ?? nodes[target], body.length > 0 || keepsControl);
      for (const inner of body) {
        for (const step of inner.location.transitions) {
          const leaves = step.target === LEAVE_D_STEP;
          addEdge(inner, step, leaves ? nodes[target] : body[step.target], !leaves || keepsControl);
        }
      }
    }
  }
  return nodes;
}
