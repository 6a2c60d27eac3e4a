// A few of a sorted search's states, to stand for all of them once it is over.
import type { Work } from "../../budget/work.js";
import type { Run } from "../../store/sorted/page.js";
import type { ItemWorker } from "./items.js";
import type { Standing } from "./standing.js";

const SAMPLED_STATES = 2000;

/** The first states of some pages, evenly spread. */
export function sampleOf({ visited, frontier, merging }: Standing): (readonly number[])[] {
  const pages = [...visited, frontier, ...(merging?.into === "visited" ? [...merging.inputs, merging.output] : [])].flat();
  const stride = Math.ceil(pages.length / SAMPLED_STATES);
  return pages.filter((_, index) => index % stride === 0).map(({ first }) => first);
}

/** For each proposition, a state in which it is true or has no value, if there is one. */
export function* findWitnesses(worker: ItemWorker, runs: readonly Run[], propositions: readonly number[]): Work<number[][]> {
  const { nextState } = worker;
  const { sources, maxSources } = nextState;
  const stride = nextState.layout.stateWords + 1;
  const sought = new Set(propositions);
  const witnesses: number[][] = [];
  const examine = (count: number): void => {
    for (const proposition of sought) {
      const values = nextState.evaluate(proposition, count, stride);
      const found = values.includes(1) ? values.indexOf(1) : values.length;
      if (found === count) continue;
      witnesses.push([...sources.subarray(found * stride, (found + 1) * stride - 1)]);
      sought.delete(proposition);
    }
  };
  for (const run of sought.size > 0 ? runs : []) {
    for (const records of worker.workspace.read({ words: stride - 1, inputs: [run] }, maxSources)) {
      sources.set(records);
      yield void examine(records.length / stride);
      if (sought.size === 0) return witnesses;
    }
  }
  return witnesses;
}
