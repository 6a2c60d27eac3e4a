// A recording, indexed so that the state after any step is a few binary searches away. Step 0 is the start.
import type { Effects, RecordedStep, Recording } from "../report/page/data.js";
import { folded } from "./folding.js";
import { History, QueueHistory } from "./history.js";

/** A message, between two lanes and two steps. */
export interface Arrow {
  readonly from: number;
  readonly to: number;
  readonly sent: number;
  readonly received: number;
}

/** The current step. Each move makes a new one, even to the same step, which makes the panes scroll back to it. */
export interface Cursor {
  readonly timeline: Timeline;
  readonly step: number;
}

export class Timeline {
  readonly length: number;
  readonly cells: readonly History<string>[];
  readonly queues: readonly QueueHistory[];
  readonly positions: readonly History<number | null>[];
  readonly arrows: Arrow[] = [];
  /** By step, the lane that first receives something which it sent. */
  readonly receivers = new Map<number, number>();
  /** The lanes, by pid. */
  readonly order: readonly number[];
  /** Those that take a step. */
  readonly activeLanes = new Set<number>();
  readonly hasMessages: boolean;
  /** Whether some row has several steps, or could have. */
  readonly hasAtomics: boolean;
  /** By the number of its last step. */
  private readonly rows = new Map<number, RecordedStep>();

  /** If it `folds`, the last step of an `atomic` stands for all of its steps. */
  constructor(
    readonly recording: Recording,
    private readonly folds = false,
  ) {
    const { cells, queues, lanes, steps, distinctSteps, start } = recording;
    this.length = steps.length;
    this.cells = cells.map(() => new History());
    this.queues = queues.map(() => new QueueHistory());
    this.positions = lanes.map(() => new History());
    this.order = [...lanes.keys()].sort((first, second) => lanes[first].pid - lanes[second].pid);
    this.hasMessages = distinctSteps.some(({ actions }) => actions.some(({ kind }) => kind !== "local"));
    for (const { actions } of distinctSteps) for (const { lane } of actions) this.activeLanes.add(lane);
    this.hasAtomics = distinctSteps.some(({ joinsRow }) => joinsRow);
    this.apply(0, start);
    const rowEnds = new Int32Array(this.length + 1);
    for (let number = this.length; number > 0; number--)
      rowEnds[number] = this.joinsRow(number + 1) ? rowEnds[number + 1] : number;
    for (let number = 1; number <= this.length; number++) {
      const step = distinctSteps[steps[number - 1]];
      this.apply(number, step);
      for (const { from, to, age } of step.deliveries)
        this.arrows.push({ from, to, sent: rowEnds[number - age], received: rowEnds[number] });
    }
    for (const { sent, to } of this.arrows.toReversed()) this.receivers.set(sent, to);
  }

  private apply(step: number, { cells, queues, positions }: Effects): void {
    for (const [cell, value] of cells) this.cells[cell].add(step, value);
    for (const [queue, edit] of queues) this.queues[queue].add(step, edit);
    for (const [lane, place] of positions) this.positions[lane].add(step, place);
  }

  private single(number: number): RecordedStep | undefined {
    return this.recording.distinctSteps[this.recording.steps[number - 1]];
  }

  private joinsRow(number: number): boolean {
    return this.folds && number > 1 && this.single(number)?.joinsRow === true;
  }

  /** The last step of a folded row gives the whole row. */
  step(number: number): RecordedStep | undefined {
    if (!this.joinsRow(number) || this.joinsRow(number + 1)) return this.single(number);
    const known = this.rows.get(number);
    if (known) return known;
    let first = number;
    while (this.joinsRow(first)) first--;
    const steps = this.recording.steps.slice(first - 1, number).map((index) => this.recording.distinctSteps[index]);
    const row = folded(steps, this.recording, (cell) => this.cells[cell].at(first - 1));
    this.rows.set(number, row);
    return row;
  }

  /** Nothing for a process that has not started or is gone. */
  placeOf(lane: number, step: number): number | undefined {
    return this.positions[lane].at(step) ?? undefined;
  }

  liveLanes(step: number): number[] {
    return this.order.filter((lane) => this.placeOf(lane, step) !== undefined);
  }

  /** The steps that these lanes take part in. Always with the start and the end, and with the step before the cycle. */
  stepsOf(lanes: readonly number[], messagesOnly: boolean, causesOnly = false): number[] {
    const { distinctSteps, steps, cycleStart, causes = [], skipped } = this.recording;
    const wanted = new Set(lanes);
    const passes = distinctSteps.map(({ actions }) =>
      actions.some(({ lane, kind }) => wanted.has(lane) && !(messagesOnly && kind === "local")),
    );
    const numbers = [0];
    const isCause = (number: number): boolean =>
      causes.some(([first, last]) => first <= number + skipped && number + skipped <= last);
    let isWanted = false;
    for (let number = 1; number <= this.length; number++) {
      isWanted ||= passes[steps[number - 1]] && (!causesOnly || isCause(number));
      if (this.joinsRow(number + 1)) continue;
      if (isWanted || number === this.length || number === cycleStart) numbers.push(number);
      isWanted = false;
    }
    return numbers;
  }
}
