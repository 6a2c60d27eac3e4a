// A recording, indexed so that the state after any step is a few binary searches away. Step 0 is the start.
import type { Contents, Effects, RecordedStep, Recording } from "../report/page/data.js";

/** The index of the last item that is at most `value`, or -1. */
export function lastUpTo(rising: readonly number[], value: number): number {
  let [low, high] = [-1, rising.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (rising[middle] <= value) low = middle;
    else high = middle - 1;
  }
  return low;
}

export class History<Value> {
  private readonly steps: number[] = [];
  private readonly values: Value[] = [];

  add(step: number, value: Value): void {
    this.steps.push(step);
    this.values.push(value);
  }

  at(step: number): Value | undefined {
    return this.values[lastUpTo(this.steps, step)];
  }
}

/** A message, between two lanes and two steps. */
export interface Arrow {
  readonly from: number;
  readonly to: number;
  readonly sent: number;
  readonly received: number;
}

export class Timeline {
  readonly length: number;
  readonly cells: readonly History<string>[];
  readonly queues: readonly History<Contents>[];
  readonly positions: readonly History<number | null>[];
  readonly arrows: Arrow[] = [];
  /** By step, the lane that first receives something which it sent. */
  readonly receivers = new Map<number, number>();
  /** The lanes, by pid. */
  readonly order: readonly number[];

  constructor(readonly recording: Recording) {
    const { cells, queues, lanes, steps, start } = recording;
    this.length = steps.length;
    this.cells = cells.map(() => new History());
    this.queues = queues.map(() => new History());
    this.positions = lanes.map(() => new History());
    this.order = [...lanes.keys()].sort((first, second) => lanes[first].pid - lanes[second].pid);
    this.apply(0, start);
    for (let number = 1; number <= this.length; number++) {
      const step = recording.distinctSteps[steps[number - 1]];
      this.apply(number, step);
      for (const { from, to, age } of step.deliveries) this.arrows.push({ from, to, sent: number - age, received: number });
    }
    for (const { sent, to } of this.arrows.toReversed()) this.receivers.set(sent, to);
  }

  private apply(step: number, { cells, queues, positions }: Effects): void {
    for (const [cell, value] of cells) this.cells[cell].add(step, value);
    for (const [queue, contents] of queues) this.queues[queue].add(step, contents);
    for (const [lane, place] of positions) this.positions[lane].add(step, place);
  }

  step(number: number): RecordedStep | undefined {
    return this.recording.distinctSteps[this.recording.steps[number - 1]];
  }

  /** Nothing for a process that has not started or is gone. */
  placeOf(lane: number, step: number): number | undefined {
    return this.positions[lane].at(step) ?? undefined;
  }

  liveLanes(step: number): number[] {
    return this.order.filter((lane) => this.placeOf(lane, step) !== undefined);
  }

  /** Always with the start and the end, and with the step before the cycle. */
  shownSteps(messagesOnly: boolean): number[] {
    const landmarks = [0, this.length, this.recording.cycleStart];
    return Array.from({ length: this.length + 1 }, (_, number) => number).filter(
      (number) => !messagesOnly || landmarks.includes(number) || this.step(number)?.actions.some(({ kind }) => kind !== "local"),
    );
  }
}
