import type { MemoryGauge } from "../budget/budget.js";
import type { Platform } from "../store/arena.js";
import type { Job, WorkFolder } from "./sorted/folder.js";

export interface WorkerHandle {
  post(message: unknown): void;
  /** What it has replied since the last call. It does not wait. */
  receive(): unknown[];
  /** Settles once the thread has let go of its memory. */
  stop(): Promise<unknown>;
}

/** What a platform can lend a search. Without any of it, a search has one thread and at most 4 GiB. */
export interface Host extends Platform {
  /** Its first message says what the thread is to serve. `onDeath` hears if it ends before it is stopped. */
  startWorker?(onDeath: () => void): WorkerHandle;
  /** Whether the address space is limited, so that a search may use it up. */
  readonly hasFewAddresses?: boolean;
  readonly gauge?: MemoryGauge;
  /** Throws a `UsageError` if the folder is in use. */
  openWork?(path: string, job?: Job): WorkFolder;
}
