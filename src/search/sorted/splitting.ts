// Cuts work into steps, and those into items. A step is short enough to lose, and its items shrink so that the threads end together.
import { compareKeys, type Page, type Run, statesIn } from "../../store/sorted/page.js";

const ITEMS_PER_THREAD = 8;
/** Large items spare the main thread and the file system, and a step is what a killed search loses. */
const STEP = { milliseconds: 5000, growth: 16 };
/** Passing a state that is already known costs this share of merging one, at most. */
const EXCLUDED_WEIGHT = 1 / 12;

export interface Grain {
  readonly threads: number;
  /** The bounds on the weight of an item. */
  readonly least: number;
  readonly most: number;
}

/** Sizes the items of one kind of step by the time that the last step took. */
export class Pace implements Grain {
  readonly least: number;
  most: number;

  constructor(
    readonly threads: number,
    least: number,
    private readonly limit: number,
  ) {
    this.most = this.least = Math.min(least, limit);
  }

  /** Call it after a step that had this weight, and started at this time. */
  record(weight: number, started: number): void {
    if (weight < Math.min(this.least, this.most)) return;
    const timely = (weight * STEP.milliseconds) / (performance.now() - started + 1) / (ITEMS_PER_THREAD * this.threads);
    this.most = Math.max(1, Math.min(timely, STEP.growth * this.most, this.limit));
  }
}

/** The next step of a list, from `start` on, as the index at which each of its items ends. */
export function nextStep(length: number, weightAt: (index: number) => number, start: number, grain: Grain): number[] {
  const { threads, least, most } = grain;
  let [end, left] = [start, 0];
  while (end < length && left < ITEMS_PER_THREAD * threads * most) left += weightAt(end++);
  const ends: number[] = [];
  for (let at = start; at < end; ends.push(at)) {
    const wanted = Math.min(most, threads === 1 ? most : Math.max(least, left / (2 * threads)));
    for (const rest = left - wanted; at < end && left > rest; ) left -= weightAt(at++);
  }
  return ends;
}

/** The next step of some pages, as the pages of each item. */
export function nextPages(pages: readonly Page[], start: number, grain: Grain): Page[][] {
  const ends = nextStep(pages.length, (index) => pages[index].states, start, grain);
  return ends.map((end, index) => pages.slice(ends[index - 1] ?? start, end));
}

/** For each step of a merge, the states at which its items end. The very last has no end. */
export function* rangesOf(
  inputs: readonly Run[],
  excluded: readonly Run[],
  grain: Pace,
  from?: readonly number[],
): Generator<(readonly number[] | undefined)[]> {
  const merged = inputs.reduce((sum, run) => sum + statesIn(run), 0);
  if (merged <= grain.least) return yield [undefined];
  const known = excluded.reduce((sum, run) => sum + statesIn(run), 0);
  const share = Math.min(EXCLUDED_WEIGHT, (merged * excluded.length) / Math.max(1, known));
  const weighed = (runs: readonly Run[], weight: number) =>
    runs.flat().map(({ first, states }) => ({ first, weight: weight * states }));
  const pages = [...weighed(inputs, 1), ...weighed(excluded, share)]
    .filter(({ first }) => !from || compareKeys(first, from) > 0)
    .sort((one, other) => compareKeys(one.first, other.first));
  if (pages.length === 0) return yield [undefined];
  for (let start = 0; start < pages.length; ) {
    const ends = nextStep(pages.length, (index) => pages[index].weight, start, grain);
    const started = performance.now();
    yield ends.map((end) => pages[end]?.first);
    const done = pages.slice(start, ends[ends.length - 1]);
    grain.record(
      done.reduce((sum, { weight }) => sum + weight, 0),
      started,
    );
    start += done.length;
  }
}
