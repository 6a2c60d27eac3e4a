import { Region } from "../store/graph.js";
import { firstBit } from "../store/labels.js";
import type { Lane } from "../store/lane.js";
import { Counter } from "../store/space.js";
import { BLOCK_WORDS, type Board, Job, MAX_REPORTS, REPORT_WORDS, Report, Signal } from "./board.js";
import { type EdgeTable, EdgeWriter } from "./edge-table.js";
import { NestedSearch } from "./nested.js";

/** States in one item: enough that taking it costs nothing beside expanding it. */
export const ITEM_STATES = 512;
export const ROOTS_PER_ITEM = 4096;
const NESTED_SLICE = 4096;

/** Does the items of a job on one thread, the main one or a worker. */
export class Hand {
  readonly writer?: EdgeWriter;
  /** Kept while a job of `Job.cycles` lasts. */
  nested?: NestedSearch;
  /** What is left of its item: states to expand, or roots to search from. */
  private readonly range: [from: number, to: number] = [0, 0];
  /** Follows what the kernel takes at once, since fetching more is wasted. */
  private batchSize = ITEM_STATES;
  private readonly fair: boolean;

  constructor(
    private readonly board: Board,
    readonly lane: Lane,
    edges?: EdgeTable,
    private readonly firstNeglected: (label: number, pid: number) => number = firstBit,
  ) {
    this.fair = lane.setup.shape.neglectedWords > 0;
    this.writer = edges && new EdgeWriter(edges, this.fair);
  }

  private get halted(): boolean {
    return Atomics.load(this.board.signals, Signal.halt) !== 0;
  }

  private halt(): void {
    Atomics.store(this.board.signals, Signal.halt, 1);
  }

  private report(kind: number, from: number, to: number): void {
    const { signals, reports } = this.board;
    const index = Atomics.add(signals, Signal.reports, 1);
    reports[REPORT_WORDS * index] = kind;
    reports[REPORT_WORDS * index + 1] = from;
    reports[REPORT_WORDS * index + 2] = to;
    reports[REPORT_WORDS * index + 3] = this.lane.index;
    if (index > MAX_REPORTS / 2) this.halt();
  }

  private reportFresh(): void {
    const fresh = this.lane.takeFresh();
    for (let pair = 0; pair < fresh.length; pair += 2) this.report(Report.fresh, fresh[pair], fresh[pair + 1]);
  }

  private takeItem(): number {
    const { signals, blocks } = this.board;
    const count = signals[Signal.blocks];
    for (let tried = 0; tried < count && !this.halted; tried++) {
      const at = BLOCK_WORDS * ((this.lane.index + tried) % count);
      const item = blocks[at] < blocks[at + 1] ? Atomics.add(blocks, at, 1) : blocks[at + 1];
      if (item < blocks[at + 1]) return item;
    }
    return -1;
  }

  /** Works for about this many states. Returns whether the job may hold more for it. */
  work(states: number): boolean {
    const { signals, ranges } = this.board;
    const job = signals[Signal.job];
    if (job === Job.cycles) return this.seekCycles(states);
    const { range } = this;
    let left = states;
    while (left > 0) {
      if (range[0] < range[1]) left -= this.expandBatch();
      else {
        const item = this.takeItem();
        if (item < 0) break;
        if (job === Job.expand) [range[0], range[1]] = [ranges[2 * item], ranges[2 * item + 1]];
        else {
          this.lane.doChore(job, item);
          left -= ITEM_STATES;
        }
      }
    }
    this.reportFresh();
    return left <= 0;
  }

  private giveBack(kind: number): number {
    const { range } = this;
    this.report(kind, range[0], range[1]);
    this.halt();
    range[0] = range[1];
    return 0;
  }

  /** Gives how many states it expanded. */
  private expandBatch(): number {
    const { lane, writer, range } = this;
    if (this.halted) return this.giveBack(Report.unfinished);
    const { regions } = lane.setup.store.space;
    const first = range[0];
    const offered = Math.min(range[1] - first, this.batchSize, lane.maxSources);
    lane.fetch(0, first, offered);
    const done = lane.generate(offered, first);
    if (done === 0) return this.giveBack(Report.trapped);
    // A batch that does not fit is simply done again: what it did store will be found.
    if (lane.insert(0, lane.successors, [first, first + done], writer !== undefined) < lane.successors)
      return this.giveBack(Report.full);
    lane.countTransitions(lane.successors);
    for (let index = 0; writer && index < done; index++) {
      if (regions[first + index] !== Region.outside) writer.record(first + index, regions[first + index], lane.expansion, index);
    }
    this.batchSize = done < offered ? done : Math.min(ITEM_STATES, this.batchSize + 8);
    range[0] += done;
    if (lane.freshStates >= ITEM_STATES) this.reportFresh();
    return done;
  }

  /** A nested search over the edges recorded so far, which shares with other threads only what it has proved safe. */
  newNestedSearch(): NestedSearch | undefined {
    if (!this.writer) return undefined;
    const { table } = this.writer;
    const source = {
      table,
      fair: this.fair,
      violation: -1,
      of: (state: number) => table.starts[state],
      firstNeglected: this.firstNeglected,
    };
    return new NestedSearch(source, table.safe);
  }

  private seekCycles(states: number): boolean {
    this.nested ??= this.newNestedSearch();
    const { nested, writer, range: roots } = this;
    if (!nested || !writer) return false;
    const top = this.lane.setup.store.space.counters[Counter.top];
    for (let left = states; left > 0; ) {
      if (nested.busy) {
        left -= nested.advance(Math.min(left, NESTED_SLICE));
        if (nested.cycle) {
          this.report(Report.cycle, roots[0] - 1, roots[0]);
          this.halt();
        }
        if ((nested.busy || nested.cycle) && this.halted) return false;
      } else if (roots[0] < roots[1]) {
        if (writer.table.starts[roots[0]]) nested.start(roots[0]);
        roots[0]++;
      } else {
        const item = this.takeItem();
        if (item < 0) return false;
        roots[0] = item * ROOTS_PER_ITEM;
        roots[1] = Math.min(top, roots[0] + ROOTS_PER_ITEM);
        left -= ITEM_STATES;
      }
    }
    return true;
  }

  /** Forgets what belongs to the last job. */
  leaveJob(): void {
    this.nested = undefined;
    this.range.fill(0);
  }
}
