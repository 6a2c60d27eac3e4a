// The work of a sorted search comes in items. Each reads pages and writes new ones, so any thread or machine can do it, even twice.
import type { Work } from "../../budget/work.js";
import { type NextState, successorWordsOf } from "../../lts/next-state.js";
import { sameWords } from "../../lts/vectors.js";
import type { Page, Run } from "../../store/sorted/page.js";
import type { Appender, Gatherer, Selection, Workspace } from "../../store/sorted/workspace.js";

const FIRST_BATCH = 64;

/** In a run that is indexed, a state's first word is its depth. */
export type Item =
  /** Gives the successors, which lie at this depth. */
  | { readonly kind: "expand"; readonly pages: Run; readonly depth: number }
  | ({ readonly kind: "merge" } & Selection)
  /** Gives runs of some records, which lie in shared memory. */
  | { readonly kind: "sort"; readonly records: Int32Array }
  /** Indexes the states from one depth up to another. The pages need not be in order. */
  | { readonly kind: "index"; readonly pages: readonly Page[]; readonly from: number; readonly to: number }
  /** Seeks a parent among the indexed states of one depth. */
  | { readonly kind: "parent"; readonly pages: Run; readonly depth: number; readonly child: readonly number[] };

export interface ItemResult {
  readonly runs: readonly Run[];
  /** The states that need the slow path. */
  readonly declined: Run;
  readonly transitions: number;
  readonly parent?: readonly number[];
  /** From another process, for `Storable.absorb`. */
  readonly notes?: unknown;
}

export const pagesIn = ({ runs, declined }: ItemResult): Page[] => [...runs.flat(), ...declined];

/** The least state of this depth in an indexed run. */
export const startOfDepth = (depth: number, words: number): number[] => [depth, ...new Array<number>(words).fill(0)];

/** Closes up the records from one depth up to another, each with its depth first, and returns how many there are. */
function indexInPlace(records: Int32Array, words: number, from: number, to: number): number {
  let kept = 0;
  for (let at = 0; at < records.length; at += words + 1) {
    const depth = records[at + words];
    if (depth < from || depth >= to) continue;
    for (let word = words; word > 0; word--) records[kept + word] = records[at + word - 1];
    records[kept] = depth;
    kept += words + 1;
  }
  return kept / (words + 1);
}

/** Does one item at a time, for one thread and one layout. */
export class ItemWorker {
  private readonly words: number;
  /** Follows what the model takes at once. */
  private batchSize = FIRST_BATCH;

  constructor(
    readonly nextState: NextState,
    readonly workspace: Workspace,
  ) {
    this.words = nextState.layout.stateWords;
  }

  /** It lasts until the next item. */
  gather(): Gatherer {
    return this.workspace.gather(this.words);
  }

  /** Each state of a run, which lasts until the next. */
  *statesOf(run: Run): Generator<Int32Array> {
    const { words } = this;
    for (const records of this.workspace.read({ words, inputs: [run] }))
      for (let at = 0; at < records.length; at += words + 1) yield records.subarray(at, at + words);
  }

  /**
   * Expands the states of a selection, which may be indexed. It yields how many sources each batch has, while those and their
   * successors last. The sources lie as far apart as the records.
   */
  private *batchesOf(selection: Selection, declined: Appender): Generator<number> {
    const { nextState, words } = this;
    const [skipped, stride] = [selection.words - words, selection.words + 1];
    const most = Math.max(1, Math.floor((nextState.maxSources * (words + 1)) / stride));
    for (const records of this.workspace.read(selection)) {
      for (let first = 0, all = records.length / stride; first < all; ) {
        const held = Math.min(this.batchSize, most, all - first);
        nextState.sources.set(records.subarray(first * stride + skipped, (first + held) * stride));
        const count = nextState.expand(held, stride);
        if (count === 0) declined.add(nextState.sources.subarray(0, words));
        else yield count;
        const done = Math.max(1, count);
        this.batchSize = count < held ? done : Math.max(this.batchSize, held + 8);
        first += done;
      }
    }
  }

  private *expand(pages: Run, depth: number): Work<Partial<ItemResult>> {
    const { nextState, words } = this;
    const [gatherer, declined] = [this.gather(), this.workspace.append(words)];
    const stride = successorWordsOf(nextState.layout);
    let transitions = 0;
    for (const count of this.batchesOf({ words, inputs: [pages] }, declined)) {
      const total = nextState.ends[count - 1];
      gatherer.add(nextState.successors, total, stride, depth);
      transitions += total;
      yield count;
    }
    return { runs: gatherer.finish(), transitions, declined: declined.finish() };
  }

  private sort(records: Int32Array): Run[] {
    const gatherer = this.gather();
    gatherer.add(records, records.length / (this.words + 1), this.words + 1);
    return gatherer.finish();
  }

  private *index({ pages, from, to }: Item & { kind: "index" }): Work<Partial<ItemResult>> {
    const { words, workspace } = this;
    const gatherer = workspace.gather(words + 1);
    for (const page of pages) {
      for (const records of workspace.read({ words, inputs: [[page]] }))
        gatherer.add(records, indexInPlace(records, words, from, to), words + 1, 0);
      yield;
    }
    return { runs: gatherer.finish() };
  }

  /** The index of the first of `count` successors that is this state, or else `count`. */
  findSuccessor(state: Int32Array, count: number): number {
    const { successors, layout } = this.nextState;
    const stride = successorWordsOf(layout);
    let index = 0;
    while (index < count && !sameWords(successors, index * stride, state, 0, this.words)) index++;
    return index;
  }

  private *seekParent({ pages, depth, child }: Item & { kind: "parent" }): Work<Partial<ItemResult>> {
    const { words } = this;
    const { ends, sources } = this.nextState;
    const sought = Int32Array.from(child);
    const declined = this.workspace.append(words);
    const level = { words: words + 1, inputs: [pages], from: startOfDepth(depth, words), to: startOfDepth(depth + 1, words) };
    for (const count of this.batchesOf(level, declined)) {
      const found = this.findSuccessor(sought, ends[count - 1]);
      const at = (words + 2) * ends.subarray(0, count).findIndex((end) => end > found);
      if (at >= 0) return { parent: [...sources.subarray(at, at + words)], declined: declined.finish() };
      yield;
    }
    return { declined: declined.finish() };
  }

  private *start(item: Item): Work<Partial<ItemResult>> {
    if (item.kind === "expand") return yield* this.expand(item.pages, item.depth);
    if (item.kind === "sort") return { runs: this.sort(item.records) };
    if (item.kind === "merge") return { runs: [yield* this.workspace.merge(item)] };
    return yield* item.kind === "index" ? this.index(item) : this.seekParent(item);
  }

  *work(item: Item): Work<ItemResult> {
    return { runs: [], transitions: 0, declined: [], ...(yield* this.start(item)) };
  }
}
