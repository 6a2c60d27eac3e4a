import type { MemoryGauge } from "../budget/budget.js";
import type { Platform } from "../store/arena.js";

export interface WorkerHandle {
  post(message: unknown): void;
  /** Settles once the thread has let go of its memory. */
  stop(): Promise<unknown>;
}

/** What a platform can lend a search. Without any of it, a search has one thread and at most 4 GiB. */
export interface Host extends Platform {
  /** The thread must call `serve`, or `serveWalks` if its first message has `walks`. `onDeath` hears if it ends before it is stopped. */
  startWorker?(onDeath: () => void): WorkerHandle;
  /** Whether the address space is limited, so that a search may use it up. */
  readonly hasFewAddresses?: boolean;
  readonly gauge?: MemoryGauge;
}
