// Builds a short fair cycle within a fair component, by going to the nearest edge that makes up for something, again and again.

import type { Work } from "../budget/work.js";
import type { Fairness, LabelSummary } from "../lts/fairness.js";
import type { EdgeLabels } from "./edge-labels.js";
import type { Edge } from "./explorer.js";

/** Gives a shortest path of at least one edge that stays within the component, and ends with a wanted edge. */
export type PathFinder = (from: number, wanted: (target: number, label: number) => boolean) => Work<Edge[]>;

export function summaryOf(labels: Iterable<number>, known: EdgeLabels): LabelSummary {
  const sets = [...new Set(labels)].map((label) => known.bitsOf(label));
  return { all: sets.reduce((all, bits) => all & bits, -1n), any: sets.reduce((any, bits) => any | bits, 0n) };
}

export function summaryOfEdges(edges: readonly Edge[], known: EdgeLabels): LabelSummary {
  return summaryOf(
    edges.map(({ label }) => label),
    known,
  );
}

export function* fairCycleThrough(start: number, fairness: Fairness, labels: EdgeLabels, pathFrom: PathFinder): Work<Edge[]> {
  const shortest = yield* pathFrom(start, (target) => target === start);
  let summary = summaryOfEdges(shortest, labels);
  if (fairness.isFair(summary)) return shortest;
  for (let cycle: Edge[] = [], at = start; ; ) {
    const lacking = fairness.isFair(summary) ? undefined : summary;
    if (!lacking && at === start) return cycle;
    cycle = cycle.concat(
      yield* pathFrom(at, (target, label) => (lacking ? fairness.helps(lacking, labels.bitsOf(label)) : target === start)),
    );
    at = cycle[cycle.length - 1].target;
    summary = summaryOfEdges(cycle, labels);
  }
}
