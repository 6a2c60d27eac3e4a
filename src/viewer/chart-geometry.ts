// Where things lie in the chart, in pixels.

import { grouped, processLabel } from "../promela/interpreter/wording.js";
import type { Recording } from "../report/page/data.js";
import { noteOn, shortened } from "./notes.js";

export const ROW = 28;
export const HEADING = 40;
export const BOX_HEIGHT = 20;
export const DOT = { radius: 3.5, drop: 7 };
/** Of the chart's monospaced font. */
const CHARACTER = 7.25;
const PADDING = 14;
const LANE = { least: 76, most: 230 };
const NOTES = { least: 160, most: 265 };
/** Names may be cut to this share of their width, if all lanes are then in sight. */
const NAME_SHARE = 0.7;
/** A box may reach this far past its own lane, since it is alone in its row. */
const OVERHANG = 1.7;
/** Beside the outer lanes, together, as a share of one lane. */
const MARGINS = 0.3;
/** A chart of less width has no column of notes. */
const NARROW = 480;
/** The widths suit this many steps from each end of a run. */
const SAMPLE = 500;

export interface Point {
  readonly x: number;
  readonly y: number;
}

export function charactersIn(width: number): number {
  return Math.floor((width - PADDING) / CHARACTER + 0.01);
}

export function fitted(text: string, width: number): string {
  return shortened(text, charactersIn(width));
}

export function widthOf(text: string): number {
  return text.length * CHARACTER + PADDING;
}

function widest(texts: readonly string[]): number {
  return Math.max(0, ...texts.map(widthOf));
}

function clamped(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(value, most));
}

/** The widths that a run's texts would take in full. */
function demandsOf(recording: Recording, order: readonly number[]): Record<"names" | "boxes" | "messages" | "notes", number> {
  const { lanes, distinctSteps, ending } = recording;
  const sample =
    distinctSteps.length > 2 * SAMPLE ? [...distinctSteps.slice(0, SAMPLE), ...distinctSteps.slice(-SAMPLE)] : distinctSteps;
  const actions = sample.flatMap((step) => step.actions);
  const textsOf = (items: readonly { readonly text: string }[]): string[] => items.map(({ text }) => text);
  const notes = sample.map((step) => noteOn(step, recording, charactersIn(2 * NOTES.most)));
  return {
    names: clamped(widest(order.map((lane) => processLabel(lanes[lane]))) + 4, LANE.least, LANE.most),
    boxes: widest(textsOf([...actions, ...ending.stuck])),
    messages: Math.min(LANE.most, widest(textsOf(actions.filter(({ kind }) => kind !== "local")))),
    notes: widest(notes.filter((note) => note !== "")),
  };
}

/** The numbers stay at the left of the pane and the notes at its right. The lanes scroll between them if they do not fit. */
export class Columns {
  readonly gutter: number;
  readonly spacing: number;
  readonly widestBox: number;
  /** From the centre of an outer lane to the numbers or the notes. */
  readonly margin: number;
  readonly notesWidth: number;
  /** The width between the numbers and the notes. */
  readonly window: number;
  readonly width: number;
  /** Whether the notes are left out, or the lanes do not all fit. The current step then gets a caption. */
  readonly isCrowded: boolean;
  private readonly centres = new Map<number, number>();

  constructor(recording: Recording, order: readonly number[], available: number) {
    const { names, boxes, messages, notes } = demandsOf(recording, order);
    this.gutter = Math.max(40, widthOf(grouped(recording.skipped + recording.steps.length)) + 10);
    const gaps = Math.max(0, order.length - 1);
    const marginFor = (spacing: number): number => Math.max(((1 + MARGINS) * spacing) / 2, Math.min(messages, spacing));
    const widthFor = (spacing: number): number => gaps * spacing + 2 * marginFor(spacing);
    const room = available - this.gutter;

    // The notes give way to names and messages, down to their least width. They take what the widest lanes leave.
    const leftBy = (spacing: number): number => room - widthFor(spacing);
    const share = Math.max(clamped(leftBy(Math.max(names, messages)), NOTES.least, NOTES.most), leftBy(LANE.most));
    this.notesWidth = available < NARROW ? 0 : Math.min(notes, share);
    this.window = room - this.notesWidth;

    let spacing = LANE.most;
    while (spacing > 0 && widthFor(spacing) > this.window) spacing--;
    this.spacing = spacing >= Math.max(LANE.least, NAME_SHARE * names) ? spacing : Math.ceil(names);
    const span = gaps * this.spacing;
    this.margin = Math.max(marginFor(this.spacing), Math.min((this.window - span) / 2, Math.max(boxes / 2, messages)));
    this.widestBox = Math.max(this.spacing, Math.min(boxes, gaps > 0 ? OVERHANG * this.spacing : boxes, 2 * this.margin));
    for (const [column, lane] of order.entries()) this.centres.set(lane, this.gutter + this.margin + column * this.spacing);
    this.width = Math.max(available, Math.floor(this.gutter + span + 2 * this.margin + this.notesWidth));
    this.isCrowded = notes > 0 && (this.notesWidth === 0 || this.width > available);
  }

  has(lane: number): boolean {
    return this.centres.has(lane);
  }

  /** Of a lane that it has. */
  centreOf(lane: number): number {
    return this.centres.get(lane) ?? 0;
  }
}

/** The point on the line from `start` that lies `gap` before `end`. */
export function shortOf(end: Point, start: Point, gap: number): Point {
  const share = gap / Math.hypot(start.x - end.x, start.y - end.y);
  return { x: end.x + share * (start.x - end.x), y: end.y + share * (start.y - end.y) };
}
