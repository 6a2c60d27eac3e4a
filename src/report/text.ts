// The report for people.

import type { CheckOptions } from "../promela/checks.js";
import { clipped } from "../promela/interpreter/statement-text.js";
import type { Trail } from "../promela/interpreter/trail.js";
import { watchOf } from "../promela/interpreter/watch.js";
import { grouped, listed, processLabel } from "../promela/interpreter/wording.js";
import type { Span } from "../text/source.js";
import type { Story, Violation, Witness } from "../verify/counterexample.js";
import { WHILE_RETRACING } from "../verify/explore.js";
import { type CheckResult, lacksFairRun, type Report, type Unreached, type Verdict } from "../verify/results.js";
import type { StateTable } from "../verify/story.js";
import { formatDiagnostic } from "./diagnostics.js";
import { plainLine } from "./escape.js";
import { idleLines, stateLines, stuckLines, watchedPart } from "./final-state.js";
import { extremesOf, questionLines } from "./questions.js";
import { NOT_FOUND, reductionLines, shortfallLines } from "./search-notes.js";
import { printStateTable } from "./state-table.js";
import { statisticsLines } from "./statistics.js";
import { printStepTable, stepsIn } from "./step-table.js";
import { atMost, callTexts, fileAndLine, type Printer, type Style, writtenText } from "./style.js";

export interface TextOptions extends Pick<CheckOptions, "ignoreAssertions" | "ignoreEndStates"> {
  readonly style: Style;
  /** Whether each statement of an `atomic` has a row of its own. */
  readonly expand?: boolean;
  /** The only variables and channels to show. */
  readonly watch?: readonly string[];
  /** The command that replays each trail that was saved. A replay has none, and is never abridged. */
  readonly replayCommands?: ReadonlyMap<Trail, string>;
}

const MOST_UNREACHED_LINES = 15;

export const CHANGED_NOTE =
  "The model has changed since this trail was made. Its steps still fit, and were taken on the new text.";

export const HEADLINES: Readonly<Record<Violation["kind"], string>> = {
  assertion: "assertion violated",
  "invalid-end-state": "invalid end state",
  "runtime-error": "run-time error",
  deadlock: "deadlock",
  trace: "trace violated",
  property: "property violated",
  "non-progress-cycle": "non-progress cycle",
  "acceptance-cycle": "acceptance cycle",
};

export function verdictText(verdict: Verdict, { colours: { bold, green, red, yellow } }: Style, holds = "holds"): string {
  return bold(
    { holds: green, "not-found": green, violated: red, incomplete: yellow }[verdict](verdict === "holds" ? holds : verdict),
  );
}

function runsThatCount({ fair, strongFair, constrained }: CheckResult): string {
  const run = fair ? `${strongFair ? "strongly" : "weakly"} fair run` : "run";
  return constrained ? `${run} that meets the fairness constraints` : run;
}

function meaningOf(check: CheckResult, { ignoreAssertions, ignoreEndStates }: TextOptions): string {
  const { name, property } = check;
  const run = runsThatCount(check);
  if (property?.kind === "ctl")
    return `The formula is true in the initial state${run === "run" ? "" : `, counting every ${run}`}.`;
  if (property) return property.kind === "ltl" ? `The formula is true on every ${run}.` : `The claim matches no ${run}.`;
  if (name === "progress") return `Every infinite ${run} keeps passing a progress label.`;
  if (name === "acceptance") return `No ${run} keeps passing an accept label.`;
  const sought = [ignoreAssertions || "failed assertion", ignoreEndStates || "invalid end state", "run-time error"];
  return `No ${sought.filter((error) => error !== true).join(", no ")}.`;
}

/** A line of source is listed once, however often it is expanded. A process need not reach its closing brace. */
function unreachedLines(unreached: readonly Unreached[], { width, unabridged }: Style): string[] {
  const lines = new Map<string, Map<number, Span>>();
  const spans = unreached.filter(({ statement }) => statement !== "}").map(({ span }) => span);
  for (const span of spans.sort((first, second) => first.start - second.start)) {
    const place = fileAndLine(span);
    lines.set(place, (lines.get(place) ?? new Map()).set(span.start, span));
  }
  const entries = [...lines].map(([place, onLine]) => `${place}: ${[...onLine.values()].map(writtenText).join("; ")}`);
  const listed = atMost(entries, unabridged ? entries.length : MOST_UNREACHED_LINES).map((entry) =>
    clipped(`    ${entry}`, width),
  );
  return entries.length === 0 ? [] : ["  Never reached:", ...listed];
}

class TextReport {
  private readonly style: Style;

  constructor(
    private readonly report: Report,
    private readonly options: TextOptions,
    private readonly print: Printer,
  ) {
    this.style = options.style;
  }

  private printAll(lines: readonly string[]): void {
    for (const line of lines) this.print(line);
  }

  printReport(): void {
    const { checks, warnings, modelChanged } = this.report;
    if (modelChanged) this.printAll([this.style.colours.yellow(CHANGED_NOTE), ""]);
    for (const [index, check] of checks.entries()) {
      if (index > 0) this.print("");
      this.printCheck(check);
    }
    for (const warning of warnings) this.printAll(["", ...formatDiagnostic(warning, "warning", this.style)]);
    if (checks.length === 1) return;
    // A summary follows, since the first verdicts may have scrolled out of view.
    const width = Math.max(...checks.map(({ name }) => name.length));
    this.printAll(["", this.style.colours.bold("Summary")]);
    for (const { name, result } of checks) this.print(`  ${plainLine(name).padEnd(width)}  ${verdictText(result, this.style)}`);
  }

  private printCheck(check: CheckResult): void {
    const { name, result, reason, statistics, counterexamples, unreached = [] } = check;
    const { bold } = this.style.colours;
    const remark = result === "incomplete" ? ` (${plainLine(reason ?? "")})` : "";
    this.print(
      `${bold(`${plainLine(name)}:`)} ${verdictText(result, this.style, check.values || check.count ? "complete" : undefined)}${remark}`,
    );
    const own = questionLines(check, this.style.width);
    if (own) this.printAll(own.map((line) => `  ${line}`));
    else if (result === "holds") this.print(`  ${meaningOf(check, this.options)}`);
    else if (result === "not-found") this.print(`  ${NOT_FOUND}`);
    for (const { title, text, story, trail } of extremesOf(check)) {
      this.printAll(["", `  ${bold(`${title}:`)} ${text}`]);
      if (story && trail) this.printRun(story, trail);
    }
    if (check.violation && counterexamples.length === 0) this.printViolation(check.violation);
    for (const [index, { violation, story, trail }] of counterexamples.entries()) {
      if (counterexamples.length > 1) this.printAll(["", bold(`Violation ${index + 1} of ${counterexamples.length}`)]);
      this.printViolation(violation);
      this.printRun(story, trail, violation);
    }
    if (check.witness && check.story && check.trail) this.printWitness(check.witness, check.story, check.trail);
    if (result === "incomplete" && check.story && check.trail) this.printRun(check.story, check.trail);
    else if (reason && !own) this.printShortfall(check, reason);
    this.printAll(shortfallLines(check, this.report, this.style.width).map((line) => `  ${line}`));
    if (statistics)
      this.printAll(
        [...statisticsLines(statistics), ...reductionLines(check, this.style.width - 2).map((line) => `  ${line}`)].map(
          this.style.colours.dim,
        ),
      );
    this.printAll(unreachedLines(unreached, this.style));
  }

  private printShortfall({ result, property, statistics }: CheckResult, reason: string): void {
    if (result === "violated") this.print(`  The search for more violations stopped short (${reason}).`);
    else if (result === "holds") this.print(`  The search for a shorter witness stopped short (${reason}).`);
    else if (lacksFairRun({ reason }))
      this.print("  No violation was found, but that says nothing unless some run meets the fairness constraints.");
    else if (property?.kind === "ctl" && statistics) this.print("  The states that were searched do not decide the formula.");
    else if (reason.endsWith(WHILE_RETRACING)) this.print("  The search met a violation, but its trail has not been confirmed.");
    else if (statistics) this.print("  No violation so far, but the states that were not searched may hold one.");
    else this.print("  The search did not start.");
  }

  private printViolation({ kind, message, span }: Violation): void {
    if (span) this.printAll(formatDiagnostic({ span, message }, HEADLINES[kind], this.style));
    else this.print(`  ${this.style.colours.red(`${HEADLINES[kind]}:`)} ${plainLine(message)}`);
    if (span?.call) this.print(`  ${callTexts(span, this.report.model).join(", ")}`);
  }

  private printWitness(witness: Witness, story: Story, trail: Trail): void {
    this.print(`  Witness${witness.subformula ? `, on which ${plainLine(witness.message)}` : ""}:`);
    this.printRun(story, trail, undefined, witness);
  }

  private printStates(story: Story, table: StateTable, trail: Trail): void {
    const { style, options } = this;
    const { watch, replayCommands } = options;
    const { cycleStart, pumps } = trail;
    this.print("");
    printStateTable(story, table, { watch, abridged: replayCommands !== undefined, cycleStart, pumps }, style, this.print);
    this.print("");
    if (table.style === "variables" && story.length > 0 && cycleStart === undefined)
      this.printAll(stateLines("Final state", table.finalState({ watch }), [], style));
    const command = replayCommands?.get(trail);
    if (command) this.print(`  Replay it: ${plainLine(command)}`);
  }

  private printRun(
    story: Story,
    trail: Trail,
    violation?: Violation,
    { subformula, decidingSteps }: Partial<Witness> = violation ?? {},
  ): void {
    if (story.table) {
      this.printStates(story, story.table, trail);
      return;
    }
    const { style, options, report } = this;
    const abridged = options.replayCommands !== undefined;
    const repeats = trail.cycleStart !== undefined;
    this.print("");
    if (story.length === 0) this.print("  No process takes a step.");
    const view = { rows: !options.expand, watch: options.watch };
    const excerpt = story.excerpt(view);
    printStepTable(story, excerpt, { ...view, model: report.model, abridged, repeats }, style, this.print);
    this.print("");

    const watch = watchOf(options.watch);
    const state = watchedPart(story.finalState(), watch);
    const hasEnded = repeats && !excerpt.at(-1)?.inCycle;
    const stuck = violation?.kind === "invalid-end-state" || (hasEnded && state.processes.some(({ validEnd }) => !validEnd));
    const failing = violation?.kind === "assertion" || violation?.kind === "runtime-error";
    const actors = failing ? (excerpt.at(-1)?.actions ?? []) : [];
    const involved = state.processes.filter(
      ({ pid, validEnd }) => watch || (stuck ? !validEnd : actors.some((actor) => actor.pid === pid)),
    );
    if (stuck) this.printAll(stuckLines(state.processes, report.model, style));
    this.printAll(stateLines(excerpt.at(-1)?.inCycle ? "State after one lap" : "Final state", state, involved, style));

    if (subformula && subformula.step !== story.length)
      this.printAll(
        stateLines(
          subformula.step === 0 ? "Initial state" : `State after step ${subformula.step}`,
          watchedPart(subformula.state, watch),
          [],
          style,
        ),
      );

    if (decidingSteps !== undefined && decidingSteps < story.length) {
      const when = decidingSteps === 0 ? "in the initial state" : `after step ${grouped(decidingSteps)}`;
      this.print(`  The formula is decided ${when}. The rest shows that a fair run goes on from there.`);
    }

    const starved = violation?.starved?.map(processLabel) ?? [];
    if (starved.length > 0) {
      this.print(
        `  This cycle is unfair: ${listed(starved)} could move all along, but never ${starved.length > 1 ? "do" : "does"}.`,
      );
      this.print(`  To rule out runs that starve a process, add ${style.colours.bold("--fair")}.`);
    }
    const idle = violation?.idle ?? [];
    if (excerpt.at(-1)?.inCycle) this.printAll(idleLines(idle, state.processes, report.model, style));
    const command = options.replayCommands?.get(trail);
    const what = stepsIn(excerpt) < story.length ? `all ${grouped(story.length)} steps` : "it";
    const folds = excerpt.some(({ lastNumber }) => lastNumber !== undefined);
    if (command) this.print(`  Replay ${what}: ${plainLine(command)}`);
    if (command && folds) this.print(style.colours.dim("  Add --expand for each statement of an atomic."));
  }
}

/** Only the table of a replay, and the state after it. */
export function printSteps({ model, checks: [{ story }] }: Report, { style, expand, watch }: TextOptions, print: Printer): void {
  if (!story?.length) return;
  const view = { rows: !expand, watch };
  printStepTable(story, story.excerpt(view), { ...view, model, abridged: false, repeats: false }, style, print);
  for (const line of ["", ...stateLines("State", watchedPart(story.finalState(), watchOf(watch)), [], style)]) print(line);
}

export function printReport(report: Report, options: TextOptions, print: Printer): void {
  new TextReport(report, options, print).printReport();
}
