// An automaton as one graph, with the body of each `d_step` in line.

import { scalarIn, withoutOffset } from "../../analysis/queries.js";
import type { Action, Location, Transition, Variable } from "../../model/model.js";
import { LEAVE_D_STEP } from "../../model/model.js";

export interface Node {
  /** The automaton's own locations come first, under their own indexes. */
  readonly index: number;
  readonly location: Location;
  readonly inDStep: boolean;
  readonly edges: Edge[];
  readonly incoming: Edge[];
  /** The nodes that have the same transitions, and here just one edge that leads to this node. */
  readonly twins: Node[];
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

/** The scalar that an action adds a constant to, and that constant. */
export function strideOf(action: Action): readonly [Variable, number] | undefined {
  if (action.kind !== "assign" || action.target.subscripts.length > 0) return undefined;
  const [rest, stride] = withoutOffset(action.value);
  return scalarIn(rest) === action.target.variable && stride !== 0 ? [action.target.variable, stride] : undefined;
}

/** Where a loop opens an `atomic`, its guards are at two locations. Gives for the first the one that the loop returns to. */
function loopHeads(locations: readonly Location[]): Map<Location, number> {
  const keyOf = ({ transitions }: Location): string =>
    transitions.map(({ statement, target, keepsControl, rank }) => [statement.id, target, keepsControl, rank]).join(";");
  const heads = new Map<string, number>();
  for (const { target, action } of locations.flatMap(({ transitions }) => transitions))
    if (strideOf(action) && locations[target].transitions.length > 1) heads.set(keyOf(locations[target]), target);
  return new Map(
    locations.flatMap((location, index) => {
      const head = heads.size > 0 ? heads.get(keyOf(location)) : undefined;
      return head === undefined || head === index ? [] : [[location, head]];
    }),
  );
}

export function flowGraphOf(locations: readonly Location[]): Node[] {
  const nodes: Node[] = [];
  const addNodes = (list: readonly Location[], inDStep: boolean): Node[] =>
    list.map((location) => nodes[nodes.push({ index: nodes.length, location, inDStep, edges: [], incoming: [], twins: [] }) - 1]);
  const addEdge = (source: Node, transition: Transition, target: Node, keepsControl: boolean): void => {
    const action = transition.action.kind === "d_step" ? SKIP : transition.action;
    const edge = { source, target, position: source.edges.length, transition, action, keepsControl };
    source.edges.push(edge);
    target.incoming.push(edge);
  };
  const heads = loopHeads(locations);
  for (const source of addNodes(locations, false)) {
    const head = nodes[heads.get(source.location) ?? -1];
    if (head) {
      const [first] = source.location.transitions;
      addEdge(source, { ...first, statement: { ...first.statement }, action: SKIP, resets: [] }, head, true);
      head.twins.push(source);
    }
    for (const transition of head ? [] : source.location.transitions) {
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
