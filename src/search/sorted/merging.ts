// Merges the runs of a sorted search, and decides which are due.
import type { Work } from "../../budget/work.js";
import { pageOf, pagesBetween, type Run, statesIn } from "../../store/sorted/page.js";
import type { Item } from "./items.js";
import { rangesOf } from "./splitting.js";
import type { Merging, Standing } from "./standing.js";
import type { Steps } from "./steps.js";

/** The most runs that are read together. */
const FAN_IN = 96;
/** The newest runs become one if there are this many, and the oldest is at most so many times the rest. */
const COMPACTION = { runs: 4, ratio: 1 };
/** When memory is short, runs of a few levels are worth merging, since sparse ones take twice the room. */
const SHORT_COMPACTION = { runs: 3, ratio: 8 };

/** Releases the inputs as it passes them. After each step `merging` is whole, and `onStep` is called. */
export function* mergeRuns(
  steps: Steps,
  merging: Merging,
  excluded: readonly Run[],
  words: number,
  onStep?: () => void,
): Work<Run> {
  for (const ends of rangesOf(merging.inputs, excluded, steps.merging, merging.from)) {
    const items = ends.map((to, index): Item => {
      const from = index === 0 ? merging.from : ends[index - 1];
      const within = (runs: readonly Run[]): readonly Run[] =>
        from || to ? runs.map((run) => pagesBetween(run, from, to)) : runs;
      return { kind: "merge", words, inputs: within(merging.inputs), excluded: within(excluded), from, to };
    });
    for (const { runs } of yield* steps.run(items)) for (const page of runs[0]) merging.output.push(page);
    const reached = ends[ends.length - 1];
    merging.from = reached;
    merging.inputs = merging.inputs.map((run) => {
      const passed = reached ? pageOf(run, reached) : run.length;
      steps.release(run.slice(0, passed));
      return run.slice(passed);
    });
    onStep?.();
  }
  return merging.output;
}

/** Takes out the runs to merge first, if there are too many to read together. */
export function takeSurplus(runs: Run[]): Run[] | undefined {
  if (runs.length <= FAN_IN) return undefined;
  return runs.sort((first, second) => first.length - second.length).splice(0, FAN_IN - 1);
}

/** Releases the runs. */
export function* united(steps: Steps, runs: Run[], words: number): Work<Run> {
  while (runs.length > 1) {
    const inputs = takeSurplus(runs) ?? runs.splice(0);
    runs.push(yield* mergeRuns(steps, { inputs, into: "visited", onlyNew: false, output: [] }, [], words));
  }
  return runs[0] ?? [];
}

/** Whether the candidates take so much memory that it pays to drop those that are known or repeated before the level has ended. */
export function crowdsMemory({ candidates }: Standing, steps: Steps): boolean {
  const pages = candidates.map(({ length }) => length);
  const largest = Math.max(0, ...pages);
  const others = pages.reduce((sum, count) => sum + count, 0) - largest;
  return others > largest / 4 && others * steps.sizes.pageBytes > steps.spareBytes;
}

/** Takes out the visited runs that are due to become one. */
export function takeCompaction({ visited }: Standing, steps: Steps): Run[] | undefined {
  const { runs, ratio } = steps.spareBytes < steps.pool.usedBytes / 2 ? SHORT_COMPACTION : COMPACTION;
  if (visited.length < runs) return undefined;
  let [first, newer] = [visited.length, 0];
  for (let index = visited.length - 1; index >= 0; index--) {
    const states = statesIn(visited[index]);
    if (states <= ratio * newer) first = index;
    newer += states;
  }
  // Levels that keep shrinking would otherwise each stay a run.
  if (visited.length > 4 * runs) first = Math.min(first, visited.length - 2 * runs);
  return visited.length - first >= runs ? visited.splice(first) : undefined;
}
