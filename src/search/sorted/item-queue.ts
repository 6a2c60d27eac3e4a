// Shares the items of one step between the main thread and others, which may be on other machines.
import type { Work } from "../../budget/work.js";
import type { Item, ItemResult, ItemWorker } from "./items.js";

export interface ItemQueue {
  /** About how many take items, with the main thread. */
  readonly threads: number;
  /** Call it whenever the main thread has opened another layout. */
  relayout(): void;
  post(items: readonly Item[]): void;
  /** The index of an item that nobody has taken. */
  claim(): number | undefined;
  /** What the others have finished since the last call, after a short wait if that is nothing. An item that failed has no result. */
  collect(): (readonly [index: number, result?: ItemResult])[];
  /** Whether an item that has been awaited for so long may never come. */
  isOverdue(milliseconds: number): boolean;
  /** Ends the step. No thread writes to memory afterwards. */
  withdraw(): void;
  stop(): Promise<unknown>;
}

/** The main thread does an item again if another has failed at it or has died, and so meets any error itself. */
export function* shareItems(
  queue: ItemQueue,
  items: readonly Item[],
  work: (item: Item) => Work<ItemResult>,
): Work<ItemResult[]> {
  const results: ItemResult[] = [];
  const awaited = new Set(items.keys());
  try {
    queue.post(items);
    for (let index = queue.claim(); index !== undefined; index = queue.claim()) {
      awaited.delete(index);
      results[index] = yield* work(items[index]);
    }
    for (const since = performance.now(); awaited.size > 0 && !queue.isOverdue(performance.now() - since); yield) {
      for (const [index, result] of queue.collect()) if (awaited.delete(index) && result) results[index] = result;
    }
  } finally {
    queue.withdraw();
  }
  for (const [index, item] of items.entries()) results[index] ??= yield* work(item);
  return results;
}

/** Does an item on a thread that is not the main one. It gives nothing if that fails, or if `poll` throws. */
export function attempt(worker: ItemWorker, item: Item, poll: () => void): ItemResult | undefined {
  try {
    for (const work = worker.work(item); ; poll()) {
      const step = work.next();
      if (step.done) return step.value;
    }
  } catch {
    return undefined;
  }
}
