// The loops of an automaton, and which of them a process can go round for ever.

import { stronglyConnectedComponents } from "../../logic/components.js";
import { append } from "../model/lists.js";
import { type Action, LEAVE_D_STEP, type Proctype, type Transition, type Variable } from "../model/model.js";
import { writtenBy } from "../model/traverse.js";
import { isWithin, rangeOfType } from "./intervals.js";
import { actionsIn, hasLoop, scalarIn, weightOf, withoutOffset } from "./queries.js";
import type { Ranges } from "./ranges.js";

/** A loop with more work in all its passes is treated as endless, since every path that came to it would do all of it again. */
const MAX_WEIGHT = 2000;
/** A guess at how often a loop within a `d_step` goes round. */
const HIDDEN_PASSES = 32;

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

/** For each location, the bits of every edge on a path from it. A path goes on only after the edges that it `follows`. */
export function gather(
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

interface Count {
  readonly rising: boolean;
  /** How many values it can give the variable. */
  readonly values: number;
}

function isStraight(action: Action): boolean {
  return (
    action.kind !== "d_step" ||
    action.body.every(
      ({ transitions }, index) => transitions.length === 1 && [index + 1, LEAVE_D_STEP].includes(transitions[0].target),
    )
  );
}

/** If all that the transition does to a local is to add a constant, with no wrapping. */
function countOf({ action, resets = [] }: Transition, variable: Variable, ranges: Ranges): Count | undefined {
  const [write, ...others] = actionsIn(action).filter((inner) => writtenBy(inner).includes(variable));
  const isReset = resets.some((reset) => reset.variable === variable);
  if (write?.kind !== "assign" || others.length > 0 || isReset || !isStraight(action)) return undefined;
  const [rest, offset] = withoutOffset(write.value);
  const range = ranges.of(write.value);
  const counts =
    scalarIn(rest) === variable && offset !== 0 && Math.abs(offset) <= MAX_WEIGHT && isWithin(range, rangeOfType(variable.type));
  return counts ? { rising: offset > 0, values: range.max - range.min + 1 } : undefined;
}

function weightOfPass(loop: readonly Edge[]): number {
  return loop.reduce((sum, { transition }) => sum + weightOf([transition]) * (hasLoop(transition.action) ? HIDDEN_PASSES : 1), 0);
}

/** The loops that are left once those that only count a local up, or down, are taken out. */
export function endlessLoopsAmong(edges: readonly Edge[], ranges: Ranges, passes = 1): Edge[][] {
  return loopsAmong(edges).flatMap((loop) => {
    const writers = new Map<Variable, Edge[]>();
    for (const edge of loop) {
      const { action, resets = [] } = edge.transition;
      for (const variable of [...writtenBy(action), ...resets.map((reset) => reset.variable)])
        if (variable.owner !== undefined) append(writers, variable, edge);
    }
    for (const [variable, steps] of writers) {
      const counts = steps.map(({ transition }) => countOf(transition, variable, ranges));
      if (!counts.every((count) => count?.rising === counts[0]?.rising && count !== undefined)) continue;
      const total = passes * counts.reduce((most, count) => Math.max(most, count?.values ?? 0), 0);
      const counting = new Set(steps);
      if (total * weightOfPass(loop) <= MAX_WEIGHT)
        return endlessLoopsAmong(
          loop.filter((edge) => !counting.has(edge)),
          ranges,
          total,
        );
    }
    return [loop];
  });
}
