// Finds a shortest path to a state of a sorted search, which keeps no parents. The states of some depths at a time are indexed
// by depth, and each level is expanded again until a parent turns up.
import type { Work } from "../../budget/work.js";
import type { SlowPath } from "../../lts/next-state.js";
import { pagesBetween, type Run } from "../../store/sorted/page.js";
import { pagesIn, startOfDepth } from "./items.js";
import { takeSurplus, united } from "./merging.js";
import { resolveAll } from "./slow-states.js";
import { type Grain, nextPages } from "./splitting.js";
import type { Standing } from "./standing.js";
import type { Steps } from "./steps.js";

/** What an indexed state may take, also while it is merged. */
const INDEXED_BYTES = 24;
/** Each band of depths costs a pass over all states, and half of the last one that is indexed is wasted on average. */
const BANDS = { fewest: 4, most: 32 };
/** Reading a state costs this share of expanding it. */
const READING_SHARE = 1 / 8;

export class PathFinder {
  private readonly words: number;

  constructor(
    private readonly standing: Standing,
    private readonly steps: Steps,
    private readonly slowPath: SlowPath<unknown>,
    private readonly grain: Grain,
  ) {
    this.words = steps.worker.nextState.layout.stateWords;
  }

  /** From an initial state to one of the frontier. */
  *pathTo(last: readonly number[]): Work<number[][]> {
    const { standing, steps } = this;
    const { states, marks, levels } = standing;
    const bandStates = Math.max(
      states / BANDS.most,
      Math.min(steps.spareBytes / INDEXED_BYTES, Math.max(2 ** 20, states / BANDS.fewest)),
    );
    const path = [[...last]];
    for (let [end, below] = [standing.depth, states - levels[1]]; end > 0; ) {
      const earlier = marks.filter(([depth]) => depth < end);
      const [start, above] = earlier.find(([, count]) => below - count <= bandStates) ?? earlier[earlier.length - 1];
      const indexed = yield* this.index(start, end);
      for (let depth = end - 1; depth >= start; depth--) path.push(yield* this.parentOf(path[path.length - 1], indexed, depth));
      steps.release(indexed);
      [end, below] = [start, above];
    }
    return path.reverse();
  }

  private *index(from: number, to: number): Work<Run> {
    const { steps, grain } = this;
    const pages = this.standing.visited.flat();
    const reading = { threads: grain.threads, least: grain.least / READING_SHARE, most: grain.most / READING_SHARE };
    const runs: Run[] = [];
    for (let done = 0; done < pages.length; ) {
      const items = nextPages(pages, done, reading).map((own) => ({ kind: "index", pages: own, from, to }) as const);
      for (const result of yield* steps.run(items)) runs.push(...result.runs);
      for (let surplus = takeSurplus(runs); surplus; surplus = takeSurplus(runs))
        runs.push(yield* united(steps, surplus, this.words + 1));
      done += items.flatMap((item) => item.pages).length;
    }
    return yield* united(steps, runs, this.words + 1);
  }

  private *parentOf(child: number[], indexed: Run, depth: number): Work<number[]> {
    const { steps, words, slowPath } = this;
    const level = pagesBetween(indexed, startOfDepth(depth, words), startOfDepth(depth + 1, words));
    const sought = Int32Array.from(child);
    for (let done = 0; done < level.length; ) {
      const items = nextPages(level, done, this.grain).map((pages) => ({ kind: "parent", pages, depth, child }) as const);
      const results = yield* steps.run(items);
      const quick = results.find(({ parent }) => parent)?.parent;
      const declined = quick ? [] : results.map((result) => result.declined);
      const slow = yield* resolveAll(steps.worker, slowPath, declined, (piece) => {
        if (piece.kind === "relayout") throw new Error("a state that has been expanded needs another layout");
        return piece.kind === "successors" && steps.worker.findSuccessor(sought, piece.count) < piece.count;
      });
      steps.release(results.flatMap(pagesIn));
      const parent = quick ?? slow?.state;
      if (parent) return [...parent];
      done += items.flatMap((item) => item.pages).length;
    }
    throw new Error("a stored state has no parent");
  }
}
