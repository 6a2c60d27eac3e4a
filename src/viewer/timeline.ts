// A recording, indexed so that the state after any step is a few binary searches away. Step 0 is the start.
import type { Effects, RecordedStep, Recording } from "../report/page/data.js";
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

  constructor(readonly recording: Recording) {
    const { cells, queues, lanes, steps, distinctSteps, start } = recording;
    this.length = steps.length;
    this.cells = cells.map(() => new History());
    this.queues = queues.map(() => new QueueHistory());
    this.positions = lanes.map(() => new History());
    this.order = [...lanes.keys()].sort((first, second) => lanes[first].pid - lanes[second].pid);
    this.hasMessages = distinctSteps.some(({ actions }) => actions.some(({ kind }) => kind !== "local"));
    for (const { actions } of distinctSteps) for (const { lane } of actions) this.activeLanes.add(lane);
    this.apply(0, start);
    for (let number = 1; number <= this.length; number++) {
      const step = distinctSteps[steps[number - 1]];
      this.apply(number, step);
      for (const { from, to, age } of step.deliveries) this.arrows.push({ from, to, sent: number - age, received: number });
    }
    for (const { sent, to } of this.arrows.toReversed()) this.receivers.set(sent, to);
  }

  private apply(step: number, { cells, queues, positions }: Effects): void {
    for (const [cell, value] of cells) this.cells[cell].add(step, value);
    for (const [queue, edit] of queues) this.queues[queue].add(step, edit);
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

  /** The steps that these lanes take part in. Always with the start and the end, and with the step before the cycle. */
  stepsOf(lanes: readonly number[], messagesOnly: boolean): number[] {
    const { distinctSteps, steps, cycleStart } = this.recording;
    const wanted = new Set(lanes);
    const passes = distinctSteps.map(({ actions }) =>
      actions.some(({ lane, kind }) => wanted.has(lane) && !(messagesOnly && kind === "local")),
    );
    const numbers = [0];
    for (let number = 1; number <= this.length; number++)
      if (passes[steps[number - 1]] || number === this.length || number === cycleStart) numbers.push(number);
    return numbers;
  }
}
