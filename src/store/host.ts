export interface WorkerHandle {
  post(message: unknown): void;
  stop(): void;
}

/** What a platform can lend a search. Without any of it, a search has one thread and at most 4 GiB. */
export interface Host {
  /** Called if WebAssembly does not take 64-bit memories yet. */
  enableWideMemory?(): void;
  /** The thread must call `serve`. `onDeath` hears if it ends before it is stopped. */
  startWorker?(onDeath: () => void): WorkerHandle;
  /** The memory that the whole process really holds. */
  residentBytes?(): number;
}
