// Each process has one colour, in every pane.
import type { JSX } from "preact";
import type { ProcessName } from "../promela/interpreter/describe.js";
import { processLabel } from "../promela/interpreter/wording.js";
import { shortenedBefore } from "./notes.js";

const HUES = 8;

export function hueOf({ pid }: ProcessName): string {
  return `hue-${pid % HUES}`;
}

interface ChipProps extends ProcessName {
  /** Shows only the pid. */
  readonly brief?: boolean;
  /** In characters. A longer name is cut, and the pid stays. */
  readonly room?: number;
}

export function ProcessChip({ brief, room = Number.POSITIVE_INFINITY, ...process }: ChipProps): JSX.Element {
  return (
    <span class={`lane-name ${hueOf(process)}`} title={processLabel(process)}>
      {brief ? process.pid : shortenedBefore(process.proctype, process.isAlone ? "" : `[${process.pid}]`, room)}
    </span>
  );
}
