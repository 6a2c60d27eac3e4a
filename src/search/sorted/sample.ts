// A few of a sorted search's states, to stand for all of them once it is over.
import type { Page } from "../../store/sorted/page.js";
import type { ItemWorker } from "./items.js";
import type { Standing, Witnessing } from "./standing.js";

const SAMPLED_STATES = 2000;

/** The first states of some pages, evenly spread. */
export function sampleOf({ visited, frontier, merging }: Standing): (readonly number[])[] {
  const pages = [...visited, frontier, ...(merging?.into === "visited" ? [...merging.inputs, merging.output] : [])].flat();
  const stride = Math.ceil(pages.length / SAMPLED_STATES);
  return pages.filter((_, index) => index % stride === 0).map(({ first }) => first);
}

/** Looks at one more page for a state in which a sought proposition is true or has no value. */
export function seekWitnesses({ nextState, workspace }: ItemWorker, page: Page, witnessing: Witnessing): void {
  const { sources, maxSources, layout } = nextState;
  const stride = layout.stateWords + 1;
  for (const records of workspace.read({ words: layout.stateWords, inputs: [[page]] }, maxSources)) {
    const count = records.length / stride;
    sources.set(records);
    for (const proposition of witnessing.sought) {
      const values = nextState.evaluate(proposition, count, stride);
      const found = values.includes(1) ? values.indexOf(1) : values.length;
      if (found === count) continue;
      witnessing.witnesses.push([...sources.subarray(found * stride, (found + 1) * stride - 1)]);
      witnessing.sought = witnessing.sought.filter((other) => other !== proposition);
    }
  }
  witnessing.examinedPages++;
}
