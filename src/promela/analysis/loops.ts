// The automaton of a proctype as a graph: its edges, its loops and what is reachable.

import { stronglyConnectedComponents } from "../../logic/components.js";
import { append } from "../model/lists.js";
import type { Proctype, Transition } from "../model/model.js";
import { type Action, LEAVE_D_STEP } from "../model/model.js";

export interface Edge {
  readonly source: number;
  readonly transition: Transition;
}

export function edgesOf({ locations }: Proctype): Edge[] {
  return locations.flatMap(({ transitions }, source) => transitions.map((transition) => ({ source, transition })));
}

/** The edges within each strongly connected component. */
export function loopsAmong(all: readonly Edge[]): Edge[][] {
  const edges = all.filter(({ transition }) => transition.action.kind !== "exit");
  const nodes = new Map<number, number>();
  for (const { source } of edges) nodes.set(source, nodes.get(source) ?? nodes.size);
  const successors: number[][] = Array.from(nodes, () => []);
  const ends = edges.map(({ source, transition }) => [nodes.get(source) ?? 0, nodes.get(transition.target) ?? -1]);
  for (const [from, to] of ends) if (to >= 0) successors[from].push(to);
  const componentOf: number[] = [];
  for (const [index, members] of stronglyConnectedComponents(nodes.size, (node) => successors[node]).entries())
    for (const node of members) componentOf[node] = index;
  const loops = new Map<number, Edge[]>();
  for (const [index, [from, to]] of ends.entries())
    if (to >= 0 && componentOf[from] === componentOf[to]) append(loops, componentOf[from], edges[index]);
  return [...loops.values()];
}

/** For each location, the union of the bits of the edges on paths from it. A path ends at an edge that `follows` rejects. */
export function reachableBits(
  proctype: Proctype,
  bitsOf: (transition: Transition) => bigint,
  follows: (transition: Transition) => boolean,
): bigint[] {
  const { locations } = proctype;
  const targetsOf = (index: number): number[] => locations[index].transitions.filter(follows).map(({ target }) => target);
  const gathered = locations.map(() => 0n);
  for (const members of stronglyConnectedComponents(locations.length, targetsOf)) {
    let bits = 0n;
    for (const index of members) {
      for (const transition of locations[index].transitions)
        bits |= bitsOf(transition) | (follows(transition) ? gathered[transition.target] : 0n);
    }
    for (const index of members) gathered[index] = bits;
  }
  return gathered;
}

/** Whether it is a `d_step` that may jump back. */
export function hasLoop(action: Action): boolean {
  const body = action.kind === "d_step" ? action.body : [];
  return body.some(({ transitions }, index) => transitions.some(({ target }) => target !== LEAVE_D_STEP && target <= index));
}
