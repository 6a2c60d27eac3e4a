// Brings the pages of a sorted search into a new layout.
import type { Work } from "../../budget/work.js";
import { type NextState, type SlowPath, successorWordsOf, type VectorLayout } from "../../lts/next-state.js";
import { copyWords } from "../../lts/vectors.js";
import type { Page, Run } from "../../store/sorted/page.js";
import type { Steps } from "./steps.js";

export type Converter = NextState & SlowPath<unknown>;

export function* convertPages(steps: Steps, nextState: Converter, former: VectorLayout, pages: readonly Page[]): Work<Run[]> {
  const [formerWords, words] = [former.stateWords, nextState.layout.stateWords];
  const { successors, maxSources } = nextState;
  const stride = successorWordsOf(nextState.layout);
  const converted = new Int32Array(maxSources * (words + 1));
  const gatherer = steps.worker.gather();
  for (const page of pages) {
    for (const records of steps.worker.workspace.read({ words: formerWords, inputs: [[page]] }, maxSources)) {
      const count = records.length / (formerWords + 1);
      nextState.convert(former, records, count, formerWords + 1);
      for (let index = 0; index < count; index++) {
        copyWords(successors, index * stride, converted, index * (words + 1), words);
        converted[index * (words + 1) + words] = records[index * (formerWords + 1) + formerWords];
      }
      gatherer.add(converted, count, words + 1);
    }
    yield;
  }
  return gatherer.finish();
}
