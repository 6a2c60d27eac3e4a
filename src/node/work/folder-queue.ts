// The items of a step as files, for the threads of every task that sees the folder. To take an item is to rename its file.
import { renameSync } from "node:fs";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import type { OpenNextState } from "../../lts/next-state.js";
import type { Host, WorkerHandle } from "../../search/host.js";
import { attempt, type ItemQueue } from "../../search/sorted/item-queue.js";
import { type Item, type ItemResult, ItemWorker } from "../../search/sorted/items.js";
import type { Sizes } from "../../store/sorted/page.js";
import { Workspace } from "../../store/sorted/workspace.js";
import { unlessFailing } from "../unless-failing.js";
import { FolderPages } from "./page-files.js";
import { namesIn, readWhole, removeAll, writeWhole } from "./stored-files.js";

/** A thread without work looks again after this share of the time that it has been idle, within these bounds. */
const POLLING = { share: 1 / 50, leastMilliseconds: 0.25, mostMilliseconds: 100 };
/** An item is given up once it has been awaited this many times as long as the main thread worked at its step, and a little more. */
const PATIENCE = { factor: 2, milliseconds: 2000 };

export const QUEUE_FILE = /^(setup|todo|taken|done)-\d+(\.new)?$/;

/** What a thread needs before it can do the items of one layout. */
export interface Setup {
  /** The search's folder, from the queue's. */
  readonly pages: string;
  readonly sizes: Sizes;
  readonly nextState: unknown;
}

const SLEEPER = new Int32Array(new SharedArrayBuffer(4));

export function pause(idleSince: number): void {
  const wanted = POLLING.share * (performance.now() - idleSince);
  Atomics.wait(SLEEPER, 0, 0, Math.max(POLLING.leastMilliseconds, Math.min(POLLING.mostMilliseconds, wanted)));
}

/** The names of one queue. Setups and items have numbers that never repeat in it. */
export class QueueFiles {
  private numbers = 0;

  constructor(readonly folder: string) {}

  private pathOf(kind: string, number: number): string {
    return join(this.folder, `${kind}-${number}`);
  }

  /** Gives its number. */
  add(kind: "setup" | "todo", contents: unknown): number {
    this.write(kind, this.numbers, contents);
    return this.numbers++;
  }

  write(kind: string, number: number, contents: unknown): void {
    writeWhole(this.pathOf(kind, number), serialize(contents));
  }

  /** Gives nothing if it is gone or damaged. The main thread then does the item. */
  read<Contents>(kind: string, number: number): Contents | undefined {
    return unlessFailing(() => deserialize(readWhole(this.pathOf(kind, number)) ?? Buffer.of()));
  }

  /** In rising order. */
  list(kind: string): number[] {
    const numbers = namesIn(this.folder).map((name) =>
      name.startsWith(`${kind}-`) ? Number(name.slice(kind.length + 1)) : Number.NaN,
    );
    return numbers.filter(Number.isInteger).sort((first, second) => first - second);
  }

  take(number: number): boolean {
    return unlessFailing(() => renameSync(this.pathOf("todo", number), this.pathOf("taken", number)) ?? true) ?? false;
  }
}

export class FolderQueue implements ItemQueue {
  readonly threads: number;
  private readonly workers: WorkerHandle[] = [];
  private setup?: number;
  /** Those of the step's items. */
  private numbers: number[] = [];
  private tried = 0;
  private readonly collected = new Set<number>();
  private posted = 0;
  private lastNews = 0;

  /** It counts on each task having as many threads as this one. */
  constructor(
    private readonly files: QueueFiles,
    private readonly newSetup: () => Setup,
    private readonly host: Host,
    private readonly ownThreads: number,
    tasks: number,
  ) {
    this.threads = ownThreads * tasks;
  }

  relayout(): void {
    this.setup = undefined;
  }

  post(items: readonly Item[]): void {
    const { files, workers, host } = this;
    while (host.startWorker && workers.length < this.ownThreads - 1) {
      workers.push(host.startWorker(() => {}));
      workers.at(-1)?.post({ queueFolder: files.folder });
    }
    this.setup ??= files.add("setup", this.newSetup());
    this.numbers = items.map((item) => files.add("todo", { setup: this.setup, item }));
    this.tried = 0;
    this.collected.clear();
    this.posted = performance.now();
  }

  claim(): number | undefined {
    this.lastNews = performance.now();
    while (this.tried < this.numbers.length) if (this.files.take(this.numbers[this.tried++])) return this.tried - 1;
    return undefined;
  }

  collect(): (readonly [number, ItemResult?])[] {
    const { files, numbers, collected } = this;
    const done = files.list("done").filter((number) => number >= numbers[0] && !collected.has(number));
    if (done.length === 0) pause(this.lastNews);
    for (const number of done) collected.add(number);
    return done.map((number) => [number - numbers[0], files.read<ItemResult>("done", number)]);
  }

  isOverdue(milliseconds: number): boolean {
    return milliseconds > PATIENCE.milliseconds + PATIENCE.factor * (this.lastNews - this.posted);
  }

  withdraw(): void {
    removeAll(this.files.folder, (name) => QUEUE_FILE.test(name) && name !== `setup-${this.setup}`);
  }

  stop(): Promise<unknown> {
    return Promise.all(this.workers.splice(0).map((worker) => worker.stop()));
  }
}

/** Does items on this thread for as long as `goesOn` says so. */
export function serveQueue(folder: string, open: OpenNextState, goesOn: () => boolean = () => true): void {
  const files = new QueueFiles(folder);
  let current: { readonly setup: number; readonly pages: FolderPages; readonly worker: ItemWorker } | undefined;
  const poll = (): void => {
    if (!goesOn()) throw new Error("the search has ended");
  };
  const work = (number: number): ItemResult | undefined => {
    const { setup = 0, item } = files.read<{ setup: number; item: Item }>("taken", number) ?? {};
    if (current?.setup !== setup) {
      const wanted = files.read<Setup>("setup", setup);
      if (!wanted) return undefined;
      const pages = new FolderPages(join(folder, wanted.pages));
      current = { setup, pages, worker: new ItemWorker(open(wanted.nextState, poll), new Workspace(wanted.sizes, pages)) };
    }
    const result = item && attempt(current.worker, item, poll);
    current.pages.endFile();
    return result && { ...result, notes: item.kind === "expand" ? current.worker.nextState.notes?.() : undefined };
  };
  for (let idleSince = performance.now(); goesOn(); ) {
    const number = files.list("todo").find((own) => files.take(own));
    if (number === undefined) pause(idleSince);
    else {
      const result = unlessFailing(() => work(number));
      unlessFailing(() => files.write("done", number, result));
      idleSince = performance.now();
    }
  }
}
