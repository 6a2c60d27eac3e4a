// Runs the work that follows a search, under the same limits.

import type { Work } from "../search/graph/recorded-graph.js";
import { LimitReached } from "../wasm/limit.js";

export const PAUSE_MILLISECONDS = 50;

/** `pause` is called between slices of work. A reason stops the work, with a `LimitReached`. */
export async function complete<Result>(work: Work<Result>, pause: () => Promise<string | undefined>): Promise<Result> {
  for (let nextPause = performance.now() + PAUSE_MILLISECONDS; ; ) {
    const step = work.next();
    if (step.done) return step.value;
    if (performance.now() < nextPause) continue;
    const reason = await pause();
    if (reason) throw new LimitReached(reason);
    nextPause = performance.now() + PAUSE_MILLISECONDS;
  }
}
