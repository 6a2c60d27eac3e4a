// Does the items of a job on one thread, which may be the main one.
import { Budget, LimitReached } from "../../budget/budget.js";
import { MAX_STATES } from "../../store/state-table.js";
import { Counter } from "../../store/table-handle.js";
import type { EdgeWriter } from "../edge-table.js";
import { Blocked, type Expander } from "../expander.js";
import { NESTED_SLICE, NestedSearch } from "../nested.js";
import {
  BLOCK_WORDS,
  Halt,
  ITEM_STATES,
  Job,
  MAX_REPORTS,
  REPORT_WORDS,
  Report,
  ROOTS_PER_ITEM,
  Signal,
  type WorkQueue,
} from "./work-queue.js";

function halt({ signals }: WorkQueue): void {
  Atomics.compareExchange(signals, Signal.halt, Halt.no, Halt.soon);
}

export function report(
  queue: WorkQueue,
  thread: number,
  kind: number,
  from: number,
  to: number,
  firstSource = 0,
  endSource = 0,
): void {
  const { signals, reports } = queue;
  const index = Atomics.add(signals, Signal.reports, 1);
  if (index >= MAX_REPORTS) throw new Error("the work queue has no room for a report");
  const at = REPORT_WORDS * index;
  reports[at] = thread;
  reports[at + 1] = kind;
  reports[at + 2] = from;
  reports[at + 3] = to;
  reports[at + 4] = firstSource;
  reports[at + 5] = endSource;
  if (index > MAX_REPORTS / 4) halt(queue);
}

/** It lasts for one job. */
export class Worker {
  private nested?: NestedSearch;
  /** What is left of its item of `Job.expand`. */
  private from = 0;
  private to = 0;

  constructor(
    private readonly queue: WorkQueue,
    private readonly thread: number,
    private readonly expander: Expander,
    private readonly writer?: EdgeWriter,
  ) {}

  private get halted(): boolean {
    return Atomics.load(this.queue.signals, Signal.halt) !== Halt.no;
  }

  private takeItem(): number {
    const { signals, blocks } = this.queue;
    const count = signals[Signal.blocks];
    for (let tried = 0; tried < count && !this.halted; tried++) {
      const at = BLOCK_WORDS * ((this.thread + tried) % count);
      const item = blocks[at] < blocks[at + 1] ? Atomics.add(blocks, at, 1) : blocks[at + 1];
      if (item < blocks[at + 1]) return item;
    }
    return -1;
  }

  /** Does a little of the job, and returns about how many states that was worth. It returns 0 when nothing is left for it. */
  work(): number {
    const job = this.queue.signals[Signal.job];
    if (job === Job.expand) return this.expandBatch();
    if (job === Job.cycles) return this.seekCycle();
    const item = this.takeItem();
    if (item < 0) return 0;
    this.expander.set.resize(job, item);
    return ITEM_STATES;
  }

  private stopWith(kind: number, from: number, to: number): number {
    report(this.queue, this.thread, kind, from, to);
    halt(this.queue);
    return 0;
  }

  private expandBatch(): number {
    if (this.from === this.to) {
      const item = this.takeItem();
      if (item < 0) return 0;
      this.from = this.queue.ranges[2 * item];
      this.to = this.queue.ranges[2 * item + 1];
    }
    const { from, to } = this;
    if (this.halted) return this.stopWith(Report.unfinished, from, to);
    const done = this.expander.expandRange(from, to, this.writer);
    if (done <= 0) return this.stopWith(done === Blocked.full ? Report.full : Report.slow, from, to);
    this.from += done;
    return done;
  }

  private seekCycle(): number {
    const { writer, expander } = this;
    if (!writer || this.halted) return 0;
    this.nested ??= new NestedSearch(
      writer.edges,
      expander.edgeLabels,
      new Budget({ memoryBytes: 1024 * this.queue.signals[Signal.allowance] }),
    );
    const { nested } = this;
    if (!nested.busy) {
      const item = this.takeItem();
      if (item < 0) return 0;
      const top = expander.set.shared.records.counters[Counter.top];
      nested.addRoots(item * ROOTS_PER_ITEM, Math.min(top, (item + 1) * ROOTS_PER_ITEM));
    }
    try {
      const work = nested.advance(NESTED_SLICE);
      return nested.hasCycle ? this.stopWith(Report.cycle, nested.root, nested.root + 1) : work;
    } catch (error) {
      if (!(error instanceof LimitReached)) throw error;
      return this.stopWith(Report.full, 0, MAX_STATES);
    }
  }
}
