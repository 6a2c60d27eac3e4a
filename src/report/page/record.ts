// Replays a trail for the viewer.

import type { Layout } from "../../promela/codegen/layout/layout.js";
import { nameOf } from "../../promela/interpreter/describe.js";
import { channelsIn } from "../../promela/interpreter/inspect.js";
import { replayRun } from "../../promela/interpreter/replay.js";
import { RowSplitter } from "../../promela/interpreter/rows.js";
import type { State } from "../../promela/interpreter/stepper.js";
import type { Trail, TrailStep } from "../../promela/interpreter/trail.js";
import { type NumberedStep, SelectJoiner } from "../../promela/interpreter/trail-walk.js";
import { cellName, changesBetween, channelName } from "../../promela/interpreter/values.js";
import { watchOf } from "../../promela/interpreter/watch.js";
import { grouped, listed, processLabel } from "../../promela/interpreter/wording.js";
import { compileForTrail } from "../../promela/simulation/resume.js";
import type { ReadOptions } from "../../promela/syntax/parse.js";
import type { SourceFile } from "../../text/source.js";
import type { Story, Violation } from "../../verify/counterexample.js";
import { plainLine } from "../escape.js";
import { idleSentence, stuckLines } from "../final-state.js";
import { shortStatement } from "../short-statement.js";
import { stepsIn } from "../step-table.js";
import { callTexts, type Style, styleFor } from "../style.js";
import { HEADLINES } from "../text.js";
import type { Ending, Recording } from "./data.js";
import { isSameContents } from "./queue-edit.js";
import { Recorder } from "./recorder.js";

/** A page shows the end of a longer run. Browsers cannot scroll through many more rows. */
export const MAX_PAGE_STEPS = 250_000;

export const PLAIN: Style = { ...styleFor(false), unabridged: true };

/** Such as `Non-progress cycle`, or `Assertion violated`. */
export function titleOf(kind: Violation["kind"]): string {
  const words = HEADLINES[kind];
  return words[0].toUpperCase() + words.slice(1);
}

/** A run, and what the check or the simulation made of it. */
export interface RunResult {
  readonly trail: Trail;
  readonly violation?: Violation;
  /** A simulation has none. Its page keeps each step of a `select`, so that steps are numbered as in its trail. */
  readonly story?: Story;
  /** How it ends if that is no violation. */
  readonly otherwise?: Pick<Ending, "title" | "message"> & Pick<Violation, "decidingSteps">;
}

/** What a lap of a cycle does not bring back. Only what the reductions have dropped can do so. */
function drifting(layout: Layout, first: State, last: State): string[] {
  const cells = changesBetween(layout, first, last).map(
    ({ variable, cell, process }) => (process ? `${processLabel(nameOf(process))}:` : "") + cellName(variable, cell),
  );
  const before = channelsIn(layout, first);
  const channels = channelsIn(layout, last)
    .filter(({ messages }, index) => !isSameContents(messages, before[index]?.messages))
    .map(({ channel }) => `the data in ${channelName(channel)}`);
  return [...cells, ...channels];
}

function remarksOn({ violation, otherwise }: RunResult, length: number, drift: readonly string[], hasLap: boolean): string[] {
  const remarks: string[] = [];
  const { decidingSteps = Number.POSITIVE_INFINITY } = violation ?? otherwise ?? {};
  if (drift.length > 0)
    remarks.push(`A lap changes ${drift.join(", ")}, which cannot affect this check. The values are the first lap's.`);
  if (decidingSteps < length)
    remarks.push(
      `The formula is decided ${decidingSteps === 0 ? "in the initial state" : `after step ${grouped(decidingSteps)}`}.`,
    );
  if (violation?.starved?.length)
    remarks.push(`Weak fairness rules this cycle out: it starves ${listed(violation.starved.map(processLabel))}.`);
  for (const everEnabled of [true, false]) {
    const idle = violation?.idle?.filter((process) => process.everEnabled === everEnabled) ?? [];
    if (idle.length > 0 && hasLap) remarks.push(`${idleSentence(idle)}.`);
  }
  return remarks;
}

function endingOf({ violation, otherwise }: RunResult, state: State, recorder: Recorder, model: string): Omit<Ending, "remarks"> {
  if (!violation) return { title: "", message: "", ...otherwise, isViolation: false, details: [], stuck: [] };
  const { kind, message, span } = violation;
  const processes = kind === "invalid-end-state" ? recorder.describer.snapshot(state).processes : [];
  const stuck = processes
    .filter(({ validEnd }) => !validEnd)
    .map((process) => ({ lane: recorder.laneOf(process), text: process.guards.map(shortStatement).join(" or ") }));
  const [, ...waits] = processes.length > 0 ? stuckLines(processes, model, PLAIN) : [];
  const details = waits.map((lines) => lines.replace(/^ {4}/gm, ""));
  return {
    title: titleOf(kind),
    message: [plainLine(message), ...(span ? callTexts(span, model) : [])].join(", "),
    isViolation: true,
    place: span && recorder.placeOf(span),
    details,
    stuck,
  };
}

/** A loop in an `atomic` is an entry of the trail, but no step. */
function stepCount(entries: readonly TrailStep[]): number {
  return entries.filter((entry) => entry !== "spin").length;
}

function causesIn(story: Story | undefined, watch?: readonly string[]): Recording["causes"] {
  const rows = story?.excerpt({ rows: true, watch }) ?? [];
  return story && stepsIn(rows) < story.length ? rows.map(({ number, lastNumber = number }) => [number, lastNumber]) : undefined;
}

/** Adds the files that the run passes through to `files`. Throws `RunTooLarge`. */
export async function record(
  source: ReadOptions,
  run: RunResult,
  files: Map<string, SourceFile>,
  watch?: readonly string[],
): Promise<Recording> {
  const { trail, story } = run;
  const { cycleStart = Number.POSITIVE_INFINITY } = trail;
  const { stepper, own } = await compileForTrail(source, trail);
  const recorder = new Recorder(stepper.layout, files, watchOf(watch));
  const length = story?.length ?? stepCount(trail.steps);
  const skipped = Math.max(0, length - MAX_PAGE_STEPS);
  const splitter = new RowSplitter();
  let [taken, beforeCycle] = [0, 0];
  let last: NumberedStep | undefined;
  let lapStart: State | undefined;
  const add = (step: NumberedStep): void => {
    if (step.index === cycleStart) lapStart = step.before.slice();
    if (step.index < cycleStart) beforeCycle++;
    const joinsRow = !splitter.startsRow(step) || step.number === last?.number;
    if (taken++ >= skipped) recorder.add(step, joinsRow);
    last = step;
  };
  const joiner = new SelectJoiner(add);
  const { finalState } = replayRun(stepper, own, trail, story ? (step) => joiner.add(step) : add);
  joiner.flush();
  const remarks = remarksOn(run, length, lapStart ? drifting(stepper.layout, lapStart, finalState) : [], lapStart !== undefined);
  const failsLastStep = last !== undefined && stepper.faultOf(last.move.state) !== undefined;
  return {
    ...recorder.finish(finalState),
    skipped,
    cycleStart: trail.cycleStart === undefined ? undefined : beforeCycle - skipped,
    ending: { ...endingOf(run, finalState, recorder, source.path), remarks, failsLastStep },
    isSimulation: !story,
    causes: causesIn(story, watch),
  };
}
