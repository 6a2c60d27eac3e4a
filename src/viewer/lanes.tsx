// Each process has one colour, in every pane.
import type { JSX } from "preact";
import type { ProcessName } from "../promela/interpreter/describe.js";
import { processLabel } from "../promela/interpreter/wording.js";

const HUES = 8;

export function hueOf({ pid }: ProcessName): string {
  return `hue-${pid % HUES}`;
}

/** A `brief` one shows only the pid. */
export function ProcessChip(process: ProcessName & { readonly brief?: boolean }): JSX.Element {
  return (
    <span class={`lane-name ${hueOf(process)}`} title={processLabel(process)}>
      {process.brief ? process.pid : processLabel(process)}
    </span>
  );
}
