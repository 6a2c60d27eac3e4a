// What the chart says of a step: briefly beside its row, and in full in its tooltip.
import { grouped, processLabel } from "../promela/interpreter/wording.js";
import type { RecordedStep, Recording } from "../report/page/data.js";
import type { Timeline } from "./timeline.js";

/** The pane of the state has the rest. */
const MOST_CHANGES = 40;

/** A local goes by its process too: `P[1]:x`. */
export function qualifiedName({ name, lane }: { readonly name: string; readonly lane?: number }, { lanes }: Recording): string {
  return lane === undefined ? name : `${processLabel(lanes[lane])}:${name}`;
}

/** At most `room` characters. It never ends within a number, whose first digits would read as its value. */
export function shortened(text: string, room: number): string {
  if (text.length <= room) return text;
  const kept = text.slice(0, Math.max(0, room - 1));
  return `${(/\d/.test(text[kept.length]) ? kept.replace(/-?\d*$/, "") : kept).trimEnd()}…`;
}

/** Cuts what comes before `tail`, as long as a character of it remains. */
export function shortenedBefore(head: string, tail: string, room: number): string {
  return room - tail.length >= 2 ? shortened(head, room - tail.length) + tail : shortened(head + tail, room);
}

/** What a step printed, or else the changes that fit in `room` characters, unless its statement says just that. */
export function noteOn({ output, cells: all, actions }: RecordedStep, recording: Recording, room: number): string {
  const cells = all.filter(([cell]) => !recording.cells[cell].isUnwatched);
  if (output.trim() !== "") return shortened(`“${output.trim().replace(/\s+/g, " ")}”`, room);
  const changes = cells
    .slice(0, MOST_CHANGES)
    .map(([cell, value]) => [recording.cells[cell].name, ` = ${value}`])
    .filter((change) => change.join("") !== actions[0].text);
  const first = (count: number): string => {
    const texts = changes.slice(0, count).map((change) => change.join(""));
    return [...texts, ...(count < changes.length || cells.length > MOST_CHANGES ? ["…"] : [])].join(", ");
  };
  const count = changes.findLastIndex((_, index) => first(index + 1).length <= room) + 1;
  if (count > 0 || changes.length === 0) return first(count);
  const [[name, value]] = changes;
  const [head, ...indices] = name.split(/(?=\[)/);
  return shortenedBefore(head, indices.join("") + value + (changes.length > 1 ? ", …" : ""), room);
}

/** A line for each change of a step, and then what it printed. */
export function effectsOf({ cells, output }: RecordedStep, recording: Recording): string[] {
  return [
    ...cells.slice(0, MOST_CHANGES).map(([cell, value]) => `${qualifiedName(recording.cells[cell], recording)} = ${value}`),
    ...(cells.length > MOST_CHANGES ? [`and ${grouped(cells.length - MOST_CHANGES)} more, which the state shows`] : []),
    ...(output.trim() === "" ? [] : [`“${output.trim()}”`]),
  ];
}

export function tooltipOn(timeline: Timeline, number: number): string {
  const { recording } = timeline;
  const step = timeline.step(number);
  if (!step) return "start";
  const labelOf = (lane: number): string => processLabel(recording.lanes[lane]);
  return [
    ...step.actions.flatMap(({ lane, text, calls = [] }) => [
      `${labelOf(lane)}: ${text}`,
      ...calls
        .filter((call) => call.text !== text)
        .map((call) => `in ${call.text}`)
        .reverse(),
    ]),
    ...step.deliveries
      .filter(({ age }) => age > 0)
      .map(({ from, age }) => `sent by ${labelOf(from)} in step ${grouped(recording.skipped + number - age)}`),
    ...effectsOf(step, recording),
  ].join("\n");
}
