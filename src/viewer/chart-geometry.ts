// Where things lie in the chart, in pixels.

import { grouped, processLabel } from "../promela/interpreter/wording.js";
import type { RecordedStep, Recording } from "../report/page/data.js";

export const ROW = 28;
export const HEADING = 40;
export const BOX_HEIGHT = 20;
export const DOT = { radius: 3.5, drop: 7 };
/** Of the chart's monospaced font. */
const CHARACTER = 7.25;
const PADDING = 14;
const LANE = { least: 76, most: 230 };
const NOTES = { least: 110, most: 265 };
/** A box may reach this far past its own lane, since it is alone in its row. */
const OVERHANG = 1.7;
/** Beside the outer lanes, together, as a share of one lane. */
const MARGINS = 0.3;
/** A chart of less width has no notes. */
const NARROW = 480;
const MOST_CHANGES = 12;
/** The widths suit this many steps from each end of a run. */
const SAMPLE = 500;

export interface Point {
  readonly x: number;
  readonly y: number;
}

/** What a step printed, or else what it changed, unless its statement says just that. */
export function noteOn({ output, cells, actions }: RecordedStep, recording: Recording): string {
  if (output.trim() !== "") return `“${output.trim().replace(/\s+/g, " ")}”`;
  const changes = cells.slice(0, MOST_CHANGES).map(([cell, value]) => `${recording.cells[cell].name} = ${value}`);
  return changes.filter((change) => change !== actions[0].text).join(", ");
}

export function fitted(text: string, width: number): string {
  const room = Math.floor((width - PADDING) / CHARACTER + 0.01);
  return text.length <= room ? text : `${text.slice(0, Math.max(0, room - 1))}…`;
}

export function widthOf(text: string): number {
  return text.length * CHARACTER + PADDING;
}

function widest(texts: readonly string[]): number {
  return Math.max(0, ...texts.map(widthOf));
}

export class Columns {
  readonly gutter: number;
  readonly spacing: number;
  readonly widestBox: number;
  readonly notes: number;
  /** If it is none, the pane of the state has to tell of changes. */
  readonly notesWidth: number;
  readonly width: number;
  private readonly centres: number[] = [];

  constructor(recording: Recording, order: readonly number[], available: number) {
    const { lanes, distinctSteps, steps, skipped, ending } = recording;
    const sample = distinctSteps.filter((_, index) => index < SAMPLE || index >= distinctSteps.length - SAMPLE);
    const actions = sample.flatMap((step) => step.actions);
    const names = Math.min(LANE.most, Math.max(LANE.least, widest(lanes.map(processLabel)) + 6));
    const messages = widest([...actions.filter(({ kind }) => kind === "send"), ...ending.stuck].map(({ text }) => text)) + 6;
    const notes = available < NARROW ? 0 : Math.min(NOTES.most, widest(sample.map((step) => noteOn(step, recording))));
    this.gutter = Math.max(40, widthOf(grouped(skipped + steps.length)) + 10);
    const room = available - this.gutter;
    const shareOf = (width: number): number => width / (lanes.length + MARGINS);
    // The notes give way to the labels of messages, down to their least width.
    const share = Math.max(shareOf(room - notes), Math.min(messages, shareOf(room - Math.min(notes, NOTES.least))));
    this.spacing = Math.floor(Math.max(names, Math.min(share, LANE.most)));
    const span = Math.max(0, lanes.length - 1) * this.spacing;
    const spare = room - span - (share < names ? 0 : Math.min(notes, room - span - (1 + MARGINS) * this.spacing));
    this.widestBox = Math.max(this.spacing, Math.min(widest(actions.map(({ text }) => text)), OVERHANG * this.spacing, spare));
    for (const [column, lane] of order.entries()) this.centres[lane] = this.gutter + this.widestBox / 2 + column * this.spacing;
    this.notes = this.gutter + this.widestBox + span;
    this.width = Math.max(available, this.notes);
    this.notesWidth = this.width - this.notes < Math.min(notes, NOTES.least / 2) || notes === 0 ? 0 : this.width - this.notes;
  }

  centreOf(lane: number): number {
    return this.centres[lane];
  }
}

/** The point on the line from `start` that lies `gap` before `end`. */
export function shortOf(end: Point, start: Point, gap: number): Point {
  const share = gap / Math.hypot(start.x - end.x, start.y - end.y);
  return { x: end.x + share * (start.x - end.x), y: end.y + share * (start.y - end.y) };
}
