// Finds a shortest path to a state of a sorted search, which keeps no parents. The states of some depths at a time are indexed
// by depth, and each level is expanded again until a parent turns up.
import type { Work } from "../../budget/work.js";
import type { SlowPath } from "../../lts/next-state.js";
import { pagesBetween } from "../../store/sorted/page.js";
import { pagesIn, startOfDepth } from "./items.js";
import { resolveAll } from "./slow-states.js";
import { type Grain, nextPages } from "./splitting.js";
import type { Band, Standing, Tracing } from "./standing.js";
import type { Steps } from "./steps.js";

/** What an indexed state may take, also while it is merged. */
const INDEXED_BYTES = 24;
/** Each band of depths costs a pass over all states, and half of the last one that is indexed is wasted on average. */
const BANDS = { fewest: 4, most: 32 };
/** Reading a state costs this share of expanding it. */
const READING_SHARE = 1 / 8;

export function newTracing({ states, levels }: Standing, failing: readonly number[]): Tracing {
  return { path: [failing], statesLeft: states - levels[1], searchedPages: 0 };
}

/** Each of its steps leaves the standing whole. */
export class PathFinder {
  /** That of the last state on the path. */
  readonly depth: number;

  constructor(
    private readonly standing: Standing,
    private readonly tracing: Tracing,
    private readonly steps: Steps,
    private readonly grain: Grain,
  ) {
    this.depth = standing.depth + 1 - tracing.path.length;
  }

  private nextBand(): Band {
    const { states, marks } = this.standing;
    const bandStates = Math.max(
      states / BANDS.most,
      Math.min(this.steps.spareBytes / INDEXED_BYTES, Math.max(2 ** 20, states / BANDS.fewest)),
    );
    const earlier = marks.filter(([depth]) => depth < this.depth);
    const start = earlier.find(([, above]) => this.tracing.statesLeft - above <= bandStates) ?? earlier[earlier.length - 1];
    return { start, indexedPages: 0 };
  }

  /** Adds some of the band's states to the candidates. Returns false if those have them all. */
  *index(): Work<boolean> {
    const { standing, tracing, grain } = this;
    tracing.band ??= this.nextBand();
    const { band } = tracing;
    if (band.indexedPages === standing.visited.reduce((sum, { length }) => sum + length, 0)) return false;
    const reading = { threads: grain.threads, least: grain.least / READING_SHARE, most: grain.most / READING_SHARE };
    const items = nextPages(standing.visited.flat(), band.indexedPages, reading).map(
      (pages) => ({ kind: "index", pages, from: band.start[0], to: this.depth }) as const,
    );
    for (const { runs } of yield* this.steps.run(items)) standing.candidates.push(...runs);
    band.indexedPages += items.flatMap(({ pages }) => pages).length;
    return true;
  }

  /** Expands some of the level before, once the candidates are one run. Returns false if that calls for another layout. */
  *seekParent(slowPath: SlowPath<unknown>): Work<boolean> {
    const { standing, tracing, steps } = this;
    const [depth, child] = [this.depth - 1, tracing.path[tracing.path.length - 1]];
    const level = pagesBetween(standing.candidates[0], startOfDepth(depth, child.length), startOfDepth(depth + 1, child.length));
    if (tracing.searchedPages === level.length) throw new Error("a stored state has no parent");
    const items = nextPages(level, tracing.searchedPages, this.grain).map(
      (pages) => ({ kind: "parent", pages, depth, child }) as const,
    );
    const results = yield* steps.run(items);
    const quick = results.find(({ parent }) => parent)?.parent;
    const declined = quick ? [] : results.map((result) => result.declined);
    const sought = Int32Array.from(child);
    const slow = yield* resolveAll(steps.worker, slowPath, declined, (piece) =>
      piece.kind === "successors" ? steps.worker.findSuccessor(sought, piece.count) < piece.count : piece.kind === "relayout",
    );
    steps.release(results.flatMap(pagesIn));
    if (slow?.piece.kind === "relayout") return false;
    const parent = quick ?? slow?.state;
    tracing.searchedPages = parent ? 0 : tracing.searchedPages + items.flatMap(({ pages }) => pages).length;
    if (parent) tracing.path.push(parent);
    if (parent && depth === tracing.band?.start[0]) {
      steps.release(standing.candidates.splice(0).flat());
      [tracing.statesLeft, tracing.band] = [tracing.band.start[1], undefined];
    }
    return true;
  }
}
