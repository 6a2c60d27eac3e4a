// The threads and the memory that the searches of one model use in turn.

import type { Budget } from "../budget/budget.js";
import { LimitReached } from "../budget/budget.js";
import type { Host } from "../search/host.js";
import { MAX_THREADS } from "../search/threads/work-queue.js";
import { WorkerPool } from "../search/threads/worker-pool.js";
import { Arena } from "../store/arena.js";

/** Threads need memory too, so a small allowance gets few. */
const BYTES_PER_THREAD = 2 ** 26;
/** The next search takes over the memory of the last if that is at most this share, as its pages are then ready for use. */
const KEPT_SHARE = 1 / 8;

/** Every WebAssembly memory reserves about 10 GiB of addresses, however small it is. Any other error is thrown as it is. */
export function throwAsLimit(error: unknown): never {
  if (!(error instanceof RangeError && /^WebAssembly.*memory/.test(error.message))) throw error;
  throw new LimitReached("out of address space; raise `ulimit -v` or `ulimit -d`", { cause: error });
}

export class Resources {
  readonly pool: WorkerPool;
  /** What a symbolic search of the current check has reserved. */
  heldBytes = (): number => 0;
  private stopSorted?: () => Promise<unknown>;
  private readonly arenas = new Map<string, Arena>();

  constructor(
    readonly budget: Budget,
    readonly host: Host = {},
    threads = 1,
  ) {
    const most = Math.min(MAX_THREADS, Math.ceil(budget.memoryBytes / BYTES_PER_THREAD));
    this.pool = new WorkerPool(host, host.startWorker ? Math.min(threads, most) : 1);
  }

  get arenaBytes(): number {
    return [...this.arenas.values()].reduce((sum, { reservedBytes }) => sum + reservedBytes, 0);
  }

  /** The arenas of one graph, each of which may have this share of the memory. */
  arenasOf(graph: string, share: number): (name: string) => Arena {
    return (name) => {
      const key = `${graph} ${name}`;
      const arena = this.arenas.get(key) ?? new Arena(this.budget, share * this.budget.memoryBytes, this.host);
      this.arenas.set(key, arena);
      return arena;
    };
  }

  /** For a search that has threads and memory of its own. */
  stopsLater(stop: () => Promise<unknown>): void {
    this.stopSorted = stop;
  }

  stop(): Promise<unknown> {
    const stopping = [this.pool.stop(), this.stopSorted?.()];
    this.stopSorted = undefined;
    return Promise.all(stopping);
  }

  /** Whether `reclaim` leaves the arenas as they are. */
  get keepsArenas(): boolean {
    return !this.stopSorted && this.arenaBytes <= KEPT_SHARE * this.budget.memoryBytes;
  }

  /** Takes back the memory of the last search, which must be out of reach by now. */
  async reclaim(): Promise<void> {
    if (!this.keepsArenas) {
      this.arenas.clear();
      await this.stop();
      this.host.gauge?.collectGarbage();
    }
    this.budget.reservedBytes = this.arenaBytes + this.heldBytes();
  }
}
