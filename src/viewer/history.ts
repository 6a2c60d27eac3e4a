// The values that one part of the state takes in a run.
import { edited, type QueueEdit } from "../report/page/queue-edit.js";

const LEAST_EDITS_PER_CHECKPOINT = 32;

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

/** The steps at which something changes. Having a value at the start is no change. */
export class Changes {
  protected readonly steps: number[] = [];

  after(step: number): number | undefined {
    return this.steps[lastUpTo(this.steps, step) + 1];
  }

  before(step: number): number | undefined {
    return this.steps[lastUpTo(this.steps, step - 1)] || undefined;
  }
}

export class History<Value> extends Changes {
  private readonly values: Value[] = [];

  add(step: number, value: Value): void {
    if (this.values.at(-1) === value) return;
    this.steps.push(step);
    this.values.push(value);
  }

  at(step: number): Value | undefined {
    return this.values[lastUpTo(this.steps, step)];
  }
}

/** Keeps edits, and the whole contents seldom enough that memory is linear in the edits, however long the channel is. */
export class QueueHistory extends Changes {
  private readonly edits: QueueEdit[] = [];
  private readonly checkpoints = new History<{ readonly edits: number; readonly messages: readonly string[] }>();
  private readonly latest: string[] = [];
  private editsToCheckpoint = 0;

  add(step: number, edit: QueueEdit): void {
    this.steps.push(step);
    this.edits.push(edit);
    edited(this.latest, edit);
    if (this.editsToCheckpoint-- > 0) return;
    this.checkpoints.add(step, { edits: this.edits.length, messages: [...this.latest] });
    this.editsToCheckpoint = Math.max(LEAST_EDITS_PER_CHECKPOINT, this.latest.length);
  }

  at(step: number): string[] {
    const { edits = 0, messages = [] } = this.checkpoints.at(step) ?? {};
    return this.edits.slice(edits, lastUpTo(this.steps, step) + 1).reduce(edited, [...messages]);
  }
}
