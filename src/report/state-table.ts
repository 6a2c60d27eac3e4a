// A run of a model without processes as a table: a row per state, with the step that leads to it and its changes or its marking.
import type { Assignment, Snapshot, Step } from "../promela/interpreter/describe.js";
import { counted } from "../promela/interpreter/wording.js";
import type { StateTable, Story } from "../verify/story.js";
import { plainLine } from "./escape.js";
import { assignmentText, atMost, longest, type Printer, type Style, wrapped } from "./style.js";
import { folded, shareWidth } from "./table-columns.js";

const GAP = "  ";
const LEAST_WIDTH = 16;
/** The most values in one cell of an abridged run. */
const MOST_VALUES = 40;

export interface StateTableOptions {
  readonly watch?: readonly string[];
  /** Whether a long run and a long list of values are cut short. */
  readonly abridged: boolean;
  /** If the run is infinite: how many steps come before its loop. */
  readonly cycleStart?: number;
  readonly pumps?: boolean;
}

export function assignmentsIn({ globals }: Snapshot): Assignment[] {
  return globals.map(({ name, values }) => ({ name, value: values[0] }));
}

/** A place with one token goes by its name alone, and any other as `name(tokens)`. */
export function markingTexts(marking: readonly Assignment[]): string[] {
  return marking.length === 0 ? ["(no tokens)"] : marking.map(({ name, value }) => (value === "1" ? name : `${name}(${value})`));
}

/** A step on one line, as a choice in a simulation. */
export function stepSummary({ action, inputs = [], changes }: Pick<Step, "action" | "inputs" | "changes">): string {
  const listed = (values: readonly Assignment[]): string => atMost(values.map(assignmentText), MOST_VALUES).join(", ");
  const cause = [action?.text, listed(inputs)].filter(Boolean).join(" with ");
  return plainLine(`${cause && `${cause}: `}${listed(changes) || "no change"}`);
}

export function printStateTable(story: Story, table: StateTable, options: StateTableOptions, style: Style, print: Printer): void {
  const { abridged, watch, cycleStart, pumps } = options;
  const { bold, dim, cyan, yellow } = style.colours;
  const isNet = table.style === "marking";
  const listed = (texts: readonly string[]): string[] => atMost(texts, abridged ? MOST_VALUES : texts.length).map(plainLine);
  const valuesOf = (values: readonly Assignment[]): string[] => listed(isNet ? markingTexts(values) : values.map(assignmentText));
  const cellsOf = ({ action, inputs = [], changes, marking }: Step): string[][] => [
    action ? [plainLine(action.text)] : [],
    listed(inputs.map(assignmentText)),
    valuesOf(marking ?? changes),
  ];
  const excerpt = story.excerpt({ watch });
  const first = [[], [], valuesOf(assignmentsIn(table.initialState({ watch })))];
  const sample = [first, ...excerpt.map(cellsOf)];
  const columns = [
    { heading: isNet ? "transition" : "process", paint: cyan },
    { heading: "inputs", paint: yellow },
    { heading: isNet ? "marking" : "changes", paint: String },
  ]
    .map((column, index) => ({ ...column, index, wanted: longest(sample.map((cells) => cells[index].join(", "))) }))
    .filter(({ index, wanted }) => wanted > 0 || index === 2);
  const stepWidth = longest(["step", String(story.length)]);
  const demands = columns.map(({ heading, wanted }) => ({
    least: Math.max(heading.length, Math.min(wanted, LEAST_WIDTH)),
    wanted,
  }));
  const room = style.width - stepWidth - GAP.length * (columns.length + 1);
  const widths = shareWidth(demands, room) ?? demands.map(({ least }) => least);
  const lineOf = (number: string, cells: readonly string[], painted = true): string => {
    const padded = cells.map(
      (cell, at) => (painted && cell ? columns[at].paint(cell) : cell) + " ".repeat(Math.max(0, widths[at] - cell.length)),
    );
    return ["", (painted ? dim : String)(number.padStart(stepWidth)), ...padded].join(GAP).trimEnd();
  };
  const heading = lineOf(
    "step",
    columns.map(({ heading }) => heading),
    false,
  );
  const printBanner = (text: string, paint = bold): void => print(paint(`  -- ${text} --`.padEnd(heading.length, "-")));
  const printRow = (number: number, cells: readonly string[][]): void => {
    const lines = columns.map(({ index }, at) =>
      wrapped(cells[index], widths[at]).flatMap((line) =>
        folded(line, Math.max(widths[at], LEAST_WIDTH), Number.POSITIVE_INFINITY),
      ),
    );
    for (let line = 0; line === 0 || lines.some(({ length }) => line < length); line++)
      print(
        lineOf(
          line === 0 ? String(number) : "",
          lines.map((cell) => cell[line] ?? ""),
        ),
      );
  };
  let last = 0;
  const printStep = (step: Step): void => {
    if (step.number > last + 1) printBanner(`${counted(step.number - last - 1, "step")} left out`, dim);
    if (step.number - 1 === cycleStart) printBanner("start of the loop");
    printRow(step.number, cellsOf(step));
    last = step.number;
  };
  print(bold(heading));
  printRow(0, first);
  if (abridged) excerpt.forEach(printStep);
  else story.forEachStep(printStep, { watch });
  if (cycleStart === story.length) printBanner("the run ends here, which counts as staying in this state for ever");
  else if (cycleStart !== undefined)
    printBanner(`back to the start of the loop, ${pumps ? "with more tokens each time" : "for ever"}`);
}
