// The page of a verification, a replay or a simulation.

import { MOST_FILE_BYTES } from "../../language/languages.js";
import { warningsOf } from "../../promela/interpreter/warnings.js";
import { counted } from "../../promela/interpreter/wording.js";
import type { Simulation } from "../../promela/simulation/simulation.js";
import { MAX_TRAIL_STEPS } from "../../promela/simulation/step-log.js";
import type { ReadOptions } from "../../promela/syntax/parse.js";
import type { Diagnostic } from "../../text/diagnostic.js";
import { type SourceFile, sourceFile } from "../../text/source.js";
import { UsageError } from "../../text/usage-error.js";
import type { Walk } from "../../verify/languages/simulate.js";
import { type CheckResult, lacksFairRun, type Report } from "../../verify/results.js";
import { formatDiagnostic } from "../diagnostics.js";
import { plainLine } from "../escape.js";
import { extremesOf, questionLines, valuesInBrief } from "../questions.js";
import { finishedText } from "../run-ending.js";
import { reductionLines } from "../search-notes.js";
import { writtenText } from "../style.js";
import { printReport, type TextOptions } from "../text.js";
import type { Page, PageCheck, Recording } from "./data.js";
import { PLAIN, type RunResult, record, titleOf } from "./record.js";
import { recordTable } from "./record-table.js";
import { RunTooLarge } from "./recorder.js";

/** Of one check. */
const MOST_RUNS = 10;

/** The statistics are the dim lines of a report. */
const WITHOUT_STATISTICS = { ...PLAIN, colours: { ...PLAIN.colours, dim: () => "" } };

type Overlooked = Pick<TextOptions, "ignoreAssertions" | "ignoreEndStates" | "watch">;

class PageMaker {
  private readonly files: Map<string, SourceFile>;
  private readonly source: ReadOptions;
  /** A trail that is replayed brings its own. */
  private trailDefines: readonly string[] = [];

  /** Every file that the model includes goes on the page, whether or not a run passes through it. */
  constructor(
    source: ReadOptions,
    private readonly watch?: readonly string[],
  ) {
    this.files = new Map([[source.path, sourceFile(source.path, source.text, MOST_FILE_BYTES)]]);
    const readFile = (path: string): string | undefined => {
      const text = source.readFile?.(path);
      if (text !== undefined) this.files.set(path, sourceFile(path, text));
      return text;
    };
    this.source = { ...source, readFile };
  }

  /** Adds a line to `notes` for what cannot be shown. */
  async runsOf(all: readonly RunResult[], notes: string[]): Promise<Recording[]> {
    const runs: Recording[] = [];
    for (const run of all.slice(0, MOST_RUNS)) {
      this.trailDefines = run.trail.options.defines ?? [];
      try {
        const { story } = run;
        runs.push(
          story?.table
            ? recordTable(run, story, story.table, this.files)
            : await record(this.source, run, this.files, this.watch),
        );
      } catch (error) {
        if (!(error instanceof RunTooLarge)) throw error;
        notes.push(`A run of ${counted(run.trail.steps.length, "step")} changes too much to fit on a page.`);
      }
    }
    if (all.length > MOST_RUNS) notes.push(`This page shows the first ${MOST_RUNS} of ${counted(all.length, "violation")}.`);
    return runs;
  }

  page(checks: readonly PageCheck[], warnings: readonly Diagnostic[]): Page {
    const defines = [...this.trailDefines, ...(this.source.defines ?? [])];
    return {
      model: plainLine(this.source.path),
      defines: defines.filter((define, index) => defines.lastIndexOf(define) === index).map(plainLine),
      files: [...this.files.values()],
      checks,
      warnings: warnings.map((warning) => formatDiagnostic(warning, "warning", PLAIN).join("\n")),
    };
  }
}

/** What the terminal's report says below the verdict, apart from the run and the statistics, which a page has in full. */
function notesOn(check: CheckResult, report: Report, overlooked: Overlooked): string[] {
  const { violation, result, reason, story } = check;
  const own = questionLines(check, Number.POSITIVE_INFINITY)?.map((line) => line.trim());
  if (check.about) {
    const verdict = violation ? `${titleOf(violation.kind)}: ${violation.message}.` : reason && `No verdict (${reason}).`;
    // The formula has a place of its own.
    const lines = [verdict && plainLine(verdict), ...(questionLines({ ...check, about: {} }, 0) ?? [])].filter(Boolean);
    return [lines.join(" · ")];
  }
  if (own && !violation) {
    const extremes = extremesOf(check).map(({ title, text }) => `${title}: ${text}.`);
    const lines = [...(reason ? [`It stopped short (${reason}).`] : []), ...own];
    // With two runs, the viewer tells of the chosen one in place of the first note.
    return check.values ? [...(extremes.length > 1 ? [extremes.join(" ")] : []), lines.join(" ")] : lines;
  }
  if (violation)
    return [
      `${titleOf(violation.kind)}: ${plainLine(violation.message)}.`,
      ...(reason ? [`The search for more stopped short (${reason}).`] : []),
      ...(own ?? []),
    ];
  if (result === "incomplete" && story) return [`No verdict: ${reason}.`];
  const lines: string[] = [];
  const checks = [{ ...check, story: undefined }];
  printReport({ ...report, checks, warnings: [], modelChanged: false }, { ...overlooked, style: WITHOUT_STATISTICS }, (line) =>
    lines.push(line),
  );
  const [, meaning = "", ...rest] = lines.filter((line) => line !== "").map((line) => line.slice(2));
  return [
    result === "incomplete"
      ? `${lacksFairRun(check) ? "No verdict" : "The search stopped short"} (${reason}). ${meaning}`
      : meaning,
    ...rest,
  ];
}

export async function reportPage(source: ReadOptions, report: Report, overlooked: Overlooked = {}): Promise<Page> {
  const maker = new PageMaker(source, overlooked.watch);
  const checks: PageCheck[] = [];
  for (const check of report.checks) {
    const { name, result, property, statistics, counterexamples, trail, story, witness } = check;
    const notes = notesOn(check, report, overlooked);
    if (report.modelChanged) notes[0] = `Replayed on a model that has changed. ${notes[0]}`;
    const otherwise = witness
      ? { title: "Witness", message: plainLine(witness.message), decidingSteps: witness.decidingSteps }
      : { title: "In the end", message: "there is no violation" };
    const extremes = extremesOf(check).flatMap(({ trail, story, title, text }) =>
      trail ? [{ trail, story, otherwise: { title, message: text } }] : [],
    );
    const others = trail && counterexamples.length === 0 ? [{ trail, story, otherwise }] : counterexamples;
    const runs = await maker.runsOf([...others, ...extremes], notes);
    checks.push({
      name,
      result,
      isQuestion: Boolean(check.values ?? check.count),
      property: check.values
        ? valuesInBrief(check.values)
        : check.about?.text !== undefined
          ? plainLine(check.about.text)
          : property && writtenText(property.span).replace(/^[lc]tl\b[^{]*\{ ?(.*?) ?\}$/, "$1"),
      notes,
      statistics,
      reductions: reductionLines(check).at(0),
      runs,
    });
  }
  return maker.page(checks, report.warnings);
}

/** A run that `isRandom` throughout can be repeated from its seed. Throws a `UsageError` if the run is too long to have been kept. */
export async function simulationPage(source: ReadOptions, simulation: Simulation, isRandom: boolean): Promise<Page> {
  const trail = await simulation.trail();
  if (!trail) throw new UsageError(`a simulation keeps at most ${counted(MAX_TRAIL_STEPS, "step")}; -u limits it`);
  const { stepper } = simulation.setup;
  const maker = new PageMaker(source);
  const fault = simulation.fault();
  const ending =
    simulation.moves().length === 0 ? finishedText(stepper.layout, simulation.state) : "the run could go on from here";
  const notes = [
    `One run of ${counted(simulation.length, "step")}${isRandom ? `, with seed ${simulation.seed}` : ""}: ${plainLine(fault?.message ?? ending)}.`,
  ];
  const runs = await maker.runsOf([{ trail, violation: fault, otherwise: { title: "In the end", message: ending } }], notes);
  return maker.page([{ name: "simulation", result: fault ? "violated" : "simulated", notes, runs }], warningsOf(stepper));
}

/** Why a simulation of an SMV model or a Petri net ends where it does. */
export function walkEnding(walk: Walk): string {
  return plainLine(
    walk.violation?.message ?? (walk.choices(1).length === 0 ? "no step is possible" : "the run could go on from here"),
  );
}

export async function walkPage(source: ReadOptions, walk: Walk, isRandom: boolean): Promise<Page> {
  const { trail, story, violation, length, seed } = walk;
  const maker = new PageMaker(source);
  const message = walkEnding(walk);
  const notes = [`One run of ${counted(length, "step")}${isRandom ? `, with seed ${seed}` : ""}: ${message}.`];
  const runs = await maker.runsOf([{ trail, story, violation, otherwise: { title: "In the end", message } }], notes);
  return maker.page(
    [{ name: "simulation", result: violation ? "violated" : "simulated", notes, runs }],
    walk.loaded.model.warnings,
  );
}
