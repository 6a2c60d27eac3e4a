// Runs the steps of a sorted search, and keeps its pages: in memory, or with a folder in files and only the small runs in memory.
import { type Budget, LIMITS, LimitReached } from "../../budget/budget.js";
import type { Work } from "../../budget/work.js";
import type { NextState } from "../../lts/next-state.js";
import type { Page, PageStorage, Sizes } from "../../store/sorted/page.js";
import type { PagePool } from "../../store/sorted/page-pool.js";
import { Workspace } from "../../store/sorted/workspace.js";
import type { PageFiles } from "./folder.js";
import { type ItemQueue, shareItems } from "./item-queue.js";
import { type Item, type ItemResult, ItemWorker, pagesIn } from "./items.js";
import { Pace } from "./splitting.js";

const SLAB = { leastPages: 64, mostBytes: 2 ** 30, growth: 1 / 4 };
/** Memory that is left for a trail's graph, and for the slow path. */
const SPARED_SHARE = 1 / 64;
/** Beside a folder, the pool has this many pages. */
const CACHED_PAGES = 256;
/** The least that an item takes, and in memory the room for sorting that it needs for each, so that a step adds few pages. */
const SOURCES = { least: 4096, bytes: 96 };
const MERGED_STATES = { least: 16_384, bytes: 32 };

export class Steps implements PageStorage {
  /** The main thread's. */
  worker: ItemWorker;
  readonly expanding: Pace;
  readonly merging: Pace;
  /** Beside a folder, the pages that are in memory. */
  private readonly cached = new Set<Page>();
  private isSharing = false;

  constructor(
    nextState: NextState,
    readonly sizes: Sizes,
    readonly pool: PagePool,
    private readonly budget: Budget,
    readonly queue?: ItemQueue,
    private readonly files?: PageFiles,
  ) {
    const workspace = budget.allocate(0, () => new Workspace(sizes, this));
    this.worker = new ItemWorker(nextState, workspace);
    const paceFor = ({ least, bytes }: typeof SOURCES): Pace =>
      new Pace(this.threads, least, files ? Number.POSITIVE_INFINITY : sizes.sortBytes / bytes);
    [this.expanding, this.merging] = [paceFor(SOURCES), paceFor(MERGED_STATES)];
  }

  get threads(): number {
    return this.queue?.threads ?? 1;
  }

  /** How much more the pages may take. */
  get spareBytes(): number {
    return this.files ? Number.POSITIVE_INFINITY : this.pool.freeBytes + this.unusedBytes;
  }

  private get unusedBytes(): number {
    return Math.max(0, this.budget.availableBytes - SPARED_SHARE * this.budget.memoryBytes);
  }

  relayout(nextState: NextState): void {
    this.worker = new ItemWorker(nextState, this.worker.workspace);
    this.queue?.relayout();
  }

  /** Returns whether the pool could be given more memory. */
  private grow(): boolean {
    const { pool, budget } = this;
    const { pageBytes } = this.sizes;
    const held = pool.usedBytes + pool.freeBytes;
    if (this.files && held >= CACHED_PAGES * pageBytes) return false;
    const wanted = Math.max(SLAB.leastPages * pageBytes, SLAB.growth * held);
    const bytes = pageBytes * Math.floor(Math.min(wanted, SLAB.mostBytes, this.unusedBytes) / pageBytes);
    if (bytes > 0) pool.add({ buffer: budget.allocate(bytes, () => new SharedArrayBuffer(bytes)), offset: 0, bytes });
    return pool.usedBytes + pool.freeBytes > held;
  }

  put(bytes: Uint8Array): Page["place"] {
    const { pool, files, isSharing } = this;
    if (isSharing) return (files ?? pool).put(bytes);
    return pool.freeBytes > 0 || this.grow() || !files ? pool.put(bytes) : files.put(bytes);
  }

  get(page: Page, into: Uint8Array): void {
    (typeof page.place === "number" ? this.pool : this.files)?.get(page, into);
  }

  /** Call it for pages that the main thread has put outside an item. */
  keep(pages: readonly Page[]): void {
    for (const page of this.files ? pages : []) if (typeof page.place === "number") this.cached.add(page);
    this.files?.endFile();
  }

  release(pages: readonly Page[]): void {
    for (const page of pages) {
      this.pool.release(page);
      this.cached.delete(page);
    }
  }

  /** Moves every page that is in memory to a file, if there is a folder. */
  flush(): void {
    const { files, pool, cached } = this;
    if (!files || cached.size === 0) return;
    const bytes = new Uint8Array(this.sizes.pageBytes);
    const places = [...cached].map((page) => {
      pool.get(page, bytes);
      return [page, files.put(bytes.subarray(0, page.bytes))] as const;
    });
    files.endFile();
    for (const [page, place] of places) {
      this.release([page]);
      page.place = place;
    }
  }

  private *work(item: Item): Work<ItemResult> {
    const result = yield* this.worker.work(item);
    if (this.files) this.keep(pagesIn(result));
    return result;
  }

  private *share(queue: ItemQueue, items: readonly Item[]): Work<ItemResult[]> {
    const { pool, files } = this;
    this.flush();
    const ample = SLAB.growth * pool.usedBytes + queue.threads * this.sizes.sortBytes;
    while (!files && pool.freeBytes < ample && this.grow());
    for (;;) {
      const undo = pool.mark();
      try {
        this.isSharing = true;
        return yield* shareItems(queue, items, (item) => this.work(item));
      } catch (error) {
        if (files || !(error instanceof LimitReached) || error.message !== LIMITS.memory) throw error;
        undo();
        if (!this.grow()) throw error;
      } finally {
        this.isSharing = false;
      }
    }
  }

  /** The caller must release the pages of the results. */
  *run(items: readonly Item[]): Work<ItemResult[]> {
    if (this.queue && items.length > 1) return yield* this.share(this.queue, items);
    if (2 * this.cached.size > CACHED_PAGES) this.flush();
    const results: ItemResult[] = [];
    for (const item of items) results.push(yield* this.work(item));
    return results;
  }
}
