// The items of a step in shared memory, for the threads of one process.
import type { OpenNextState } from "../../lts/next-state.js";
import type { PageStorage, Sizes } from "../../store/sorted/page.js";
import { PagePool, type SharedPool } from "../../store/sorted/page-pool.js";
import { Workspace } from "../../store/sorted/workspace.js";
import type { Host, WorkerHandle } from "../host.js";
import { attempt, type ItemQueue } from "./item-queue.js";
import { type Item, type ItemResult, ItemWorker } from "./items.js";

const Control = { next: 0, halted: 1, active: 2, replies: 3, size: 4 } as const;
const WAIT_MILLISECONDS = 5;
/** A halted worker is done within one batch, unless it has died. */
const HALT_MILLISECONDS = { usual: 30_000, afterDeath: 500 };

export interface ThreadStep {
  readonly items: readonly Item[];
  readonly control: Int32Array;
  readonly number: number;
  readonly pool: SharedPool;
  readonly sizes: Sizes;
  /** From `SlowPath.forWorker`, if it has changed. */
  readonly nextState?: unknown;
}

type Reply = readonly [step: number, index: number, result?: ItemResult];

function claimFrom({ control, items }: Pick<ThreadStep, "control" | "items">): number | undefined {
  const index = Atomics.add(control, Control.next, 1);
  return index < items.length && Atomics.load(control, Control.halted) === 0 ? index : undefined;
}

export class ThreadQueue implements ItemQueue {
  private readonly workers: WorkerHandle[] = [];
  private step = { items: [] as readonly Item[], control: new Int32Array(Control.size) as Int32Array, number: 0 };
  private isConfigured = false;
  private hasLostWorker = false;
  private replies = 0;

  constructor(
    readonly threads: number,
    private readonly host: Host,
    private readonly pool: PagePool,
    private readonly sizes: Sizes,
    private readonly forWorker: (thread: number) => unknown,
  ) {}

  relayout(): void {
    this.isConfigured = false;
  }

  post(items: readonly Item[]): void {
    const { workers, host, pool, sizes, isConfigured } = this;
    while (host.startWorker && workers.length < this.threads - 1)
      workers.push(host.startWorker(() => (this.hasLostWorker = true)));
    this.step = { items, control: new Int32Array(new SharedArrayBuffer(4 * Control.size)), number: this.step.number + 1 };
    this.replies = 0;
    this.isConfigured = true;
    for (const [index, worker] of this.hasLostWorker ? [] : workers.entries()) {
      const nextState = isConfigured ? undefined : this.forWorker(index + 1);
      worker.post({ step: { ...this.step, pool: pool.shared, sizes, nextState } satisfies ThreadStep });
    }
  }

  claim(): number | undefined {
    return claimFrom(this.step);
  }

  collect(): (readonly [number, ItemResult?])[] {
    const { control, number } = this.step;
    Atomics.wait(control, Control.replies, this.replies, WAIT_MILLISECONDS);
    this.replies = Atomics.load(control, Control.replies);
    const replies = this.workers.flatMap((worker) => worker.receive() as Reply[]);
    return replies.filter(([step]) => step === number).map(([, index, result]) => [index, result]);
  }

  isOverdue(): boolean {
    return this.hasLostWorker;
  }

  withdraw(): void {
    const { control } = this.step;
    const patience = this.hasLostWorker ? HALT_MILLISECONDS.afterDeath : HALT_MILLISECONDS.usual;
    Atomics.store(control, Control.halted, 1);
    for (let active = Atomics.load(control, Control.active); active > 0; active = Atomics.load(control, Control.active))
      if (Atomics.wait(control, Control.active, active, patience) === "timed-out") break;
  }

  stop(): Promise<unknown> {
    this.isConfigured = false;
    return Promise.all(this.workers.splice(0).map((worker) => worker.stop()));
  }
}

/** The side of a worker thread. It gives the function that takes part in each step. */
export function stepServer(reply: (message: Reply) => void, open: OpenNextState): (step: ThreadStep) => void {
  let worker: ItemWorker | undefined;
  let pool: PagePool;
  let control: Int32Array;
  const storage: PageStorage = { put: (bytes) => pool.put(bytes), get: (page, into) => pool.get(page, into) };
  const poll = (): void => {
    if (Atomics.load(control, Control.halted) !== 0) throw new Error("the step has ended");
  };
  return (step) => {
    [pool, control] = [new PagePool(step.pool), step.control];
    if (step.nextState)
      worker = new ItemWorker(open(step.nextState, poll), worker?.workspace ?? new Workspace(step.sizes, storage));
    // It counts itself in before it looks, so that the main thread cannot end the step unnoticed.
    Atomics.add(control, Control.active, 1);
    for (let index = claimFrom(step); index !== undefined; index = claimFrom(step)) {
      reply([step.number, index, worker && attempt(worker, step.items[index], poll)]);
      Atomics.add(control, Control.replies, 1);
      Atomics.notify(control, Control.replies);
    }
    Atomics.sub(control, Control.active, 1);
    Atomics.notify(control, Control.active);
  };
}
