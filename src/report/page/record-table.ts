// The run of a model without processes, for the viewer. It has one lane.
import type { Assignment, Step } from "../../promela/interpreter/describe.js";
import type { SourceFile, Span } from "../../text/source.js";
import type { StateTable, Story } from "../../verify/story.js";
import { plainLine } from "../escape.js";
import { Numbering } from "../numbering.js";
import { assignmentsIn } from "../state-table.js";
import { assignmentText } from "../style.js";
import type { Cell, Effects, Ending, Place, RecordedStep, Recording } from "./data.js";
import { MAX_PAGE_STEPS, type RunResult, titleOf } from "./record.js";
import { RunTooLarge } from "./recorder.js";

function textOf({ action, inputs = [] }: Step): string {
  return plainLine([action?.text, inputs.map(assignmentText).join(", ")].filter(Boolean).join(": ") || "step");
}

/** Adds the files that the run passes through to `files`, which has the model first. Throws `RunTooLarge`. */
export function recordTable(run: RunResult, story: Story, table: StateTable, files: Map<string, SourceFile>): Recording {
  const { trail, violation, otherwise = { title: "In the end", message: "there is no violation" } } = run;
  if (story.length > MAX_PAGE_STEPS) throw new RunTooLarge();
  const [cells, places, distinctSteps] = [new Numbering<Cell>(), new Numbering<Place>(), new Numbering<RecordedStep>()];
  const placeOf = ({ file, start, end }: Span): number => {
    files.set(file.path, file);
    return places.indexOf(`${start} ${end} ${file.path}`, { file: file.path, start, end });
  };
  const [model] = files.values();
  const usualPlace = placeOf(violation?.span?.file.path === model.path ? violation.span : { file: model, start: 0, end: 0 });
  const cellsOf = (values: readonly Assignment[]): Effects["cells"] =>
    values.map(({ name, value }) => [
      cells.indexOf(name, { name: plainLine(name), variable: plainLine(name) }),
      plainLine(value),
    ]);
  const initial = new Map(cellsOf(assignmentsIn(table.initialState())));
  const steps: number[] = [];
  story.forEachStep((step) => {
    const place = step.action?.span ? placeOf(step.action.span) : usualPlace;
    const actions = [{ lane: 0, place, text: textOf(step), kind: "local" as const }];
    const recorded = { actions, deliveries: [], output: "", cells: cellsOf(step.changes), queues: [], positions: [] };
    steps.push(distinctSteps.indexOf(JSON.stringify([actions, recorded.cells]), recorded));
  });
  const conclusion: Pick<Ending, "title" | "message" | "place"> = violation
    ? { title: titleOf(violation.kind), message: plainLine(violation.message), place: violation.span && placeOf(violation.span) }
    : otherwise;
  const remarks = trail.pumps ? ["Each lap of the loop ends with more tokens than it began with."] : [];
  return {
    lanes: [{ pid: 0, proctype: table.style === "marking" ? "net" : "model", isAlone: true }],
    cells: cells.items,
    queues: [],
    places: places.items,
    skipped: 0,
    // A place that was not listed at first was empty.
    start: { cells: cells.items.map((_, cell) => [cell, initial.get(cell) ?? "0"]), queues: [], positions: [[0, usualPlace]] },
    distinctSteps: distinctSteps.items,
    steps,
    cycleStart: trail.cycleStart,
    ending: { ...conclusion, isViolation: violation !== undefined, remarks, details: [], stuck: [] },
    isSimulation: trail.options.simulated,
  };
}
