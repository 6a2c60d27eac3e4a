// A run as a table: a row per step or `atomic`, a column per process, and what changed on the right.

import type { ProcessName, Step, StepAction } from "../promela/interpreter/describe.js";
import { counted, processLabel } from "../promela/interpreter/wording.js";
import { memoize } from "../text/memoize.js";
import type { Span } from "../text/source.js";
import type { Story, StoryOptions } from "../verify/story.js";
import { plainLine } from "./escape.js";
import { actionText, compactChanges, enteredCalls, lineTexts, messageTexts } from "./step-texts.js";
import { assignmentText, atMost, longest, type Printer, type Style, wrapped } from "./style.js";
import { type ColumnWidth, folded, shareWidth } from "./table-columns.js";

/** The least widths that are readable, in characters. */
const LEAST = { statement: 14, changes: 24 };
const GAP = "  ";
/** A statement may take this many lines when the run is abridged, or as many as its changes take. */
const STATEMENT_LINES = 3;
/** The most messages, changes and printed lines that one row of an abridged run shows. */
const MOST_DETAILS = 8;
/** The quotation of an `atomic` asks for no more width than this, since it can be cut. */
const ATOMIC_WIDTH = 44;
/** A column for each process may make the table this much taller than one for all would. */
const TALLER = { times: 1.5, plus: 5 };
const NONE: readonly string[] = [];

export interface TableOptions extends StoryOptions {
  /** The path of the model, whose lines need no file name. */
  readonly model: string;
  /** Whether a long run, a long statement and a long list of changes are cut short. */
  readonly abridged: boolean;
  /** Whether the run is infinite. */
  readonly repeats: boolean;
}

/** What a process has in its lines before and after its own cell. */
interface Lane {
  readonly column: number;
  readonly paint: (text: string) => string;
  /** For a row's first line, and for the others. */
  readonly before: readonly [string, string];
  readonly after: string;
  /** Of its last row. */
  span?: Span;
}

function numberText({ number, lastNumber }: Step): string {
  return lastNumber === undefined ? String(number) : `${number}-${lastNumber}`;
}

function changeTexts({ changes, lastNumber }: Step, limit: number): readonly string[] {
  if (changes.length <= limit + 1 && lastNumber !== undefined) return compactChanges(changes);
  return atMost(changes.map(assignmentText), limit);
}

function printedLines({ output }: Step, limit: number): readonly string[] {
  if (output === "") return NONE;
  const lines = output.replace(/\n$/, "").split("\n");
  return atMost(lines, limit).map((line, index) => (line === lines[index] ? `"${plainLine(line)}"` : line));
}

/** What a process does in a row. */
interface Cell {
  readonly text: string;
  /** For an `atomic` or a `d_step` in an inline: the call alone, which is shown if the text does not fit on a line. */
  readonly brief?: string;
  /** Whether it quotes the statements of an `atomic`, which may be cut even if the run is not abridged. */
  readonly isQuotation: boolean;
}

/** An `atomic` is always given with its call. Any other step is when its process has entered the call since its last row. */
function cellOf(action: StepAction, { lastNumber }: Step, previous: Span | undefined, limit: number): Cell {
  const { span, statement, messages } = action;
  const text = messages.length > limit ? atMost(messageTexts(action), limit).join("; ") : actionText(action);
  const isQuotation = lastNumber !== undefined && messages.length === 0 && statement.startsWith("atomic {");
  if (!span.call) return { text, brief: undefined, isQuotation };
  const isBlock = isQuotation || (messages.length === 0 && statement.startsWith("d_step {"));
  const calls = enteredCalls(span, previous) || (isBlock ? enteredCalls(span, span.call) : "");
  return { text: calls === "" ? text : `${calls}: ${text}`, brief: isBlock ? calls : undefined, isQuotation };
}

function wantedWidth({ text, brief, isQuotation }: Cell): number {
  return brief?.length ?? (isQuotation ? Math.min(text.length, ATOMIC_WIDTH) : text.length);
}

class StepTable {
  private readonly stepWidth: number;
  private readonly lineWidth: number;
  private readonly labels: readonly string[];
  /** Whether the processes are too many for a column each. They then share one, and each row names its process. */
  private readonly shared: boolean;
  private readonly headings: readonly string[];
  /** The widths of the columns, including their gaps. */
  private readonly widths: readonly number[];
  private readonly changesWidth: number;
  private readonly lineOf = memoize((span: Span) => lineTexts(span, this.options.model));
  /** By pid, then by proctype. */
  private readonly lanes: Map<string, Lane>[] = [];
  private last?: Step;

  /** The columns are fitted to the steps of `sample`. */
  constructor(
    story: Story,
    sample: readonly Step[],
    private readonly options: TableOptions,
    private readonly style: Style,
    private readonly print: Printer,
  ) {
    const spans: Span[] = [];
    const rows = sample.flatMap((step) =>
      step.actions.map((action) => {
        const width = wantedWidth(cellOf(action, step, spans[action.pid], MOST_DETAILS));
        spans[action.pid] = action.span;
        return { action, width, changes: action === step.actions.at(-1) ? changeTexts(step, MOST_DETAILS) : NONE };
      }),
    );
    const isWhole = stepsIn(sample) === story.length;
    const widest = !isWhole && sample.some(({ lastNumber }) => lastNumber) ? `${story.length}-${story.length}` : "";
    this.stepWidth = longest(["step", widest, ...sample.map(numberText)]);
    this.lineWidth = longest(["line", ...rows.flatMap(({ action }) => this.lineOf(action.span))]);
    const shown = new Set(rows.map(({ action }) => processLabel(action)));
    this.labels = story.processes.map(processLabel).filter((label) => !options.abridged || shown.has(label));
    const demand = (heading: string, own: typeof rows): ColumnWidth => {
      const wanted = Math.max(isWhole ? 0 : LEAST.statement, ...own.map(({ width }) => width));
      return { least: Math.max(heading.length, Math.min(wanted, LEAST.statement)) + GAP.length, wanted: wanted + GAP.length };
    };
    const details = longest(
      sample.flatMap((step) => [changeTexts(step, MOST_DETAILS).join(", "), ...printedLines(step, MOST_DETAILS)]),
    );
    const changes = { least: LEAST.changes, wanted: isWhole || options.abridged ? details : style.width };
    const room = style.width - this.margin("", "").length;
    const rowsBy = (label: string): typeof rows => rows.filter(({ action }) => processLabel(action) === label);
    const names = { least: longest(["process", ...this.labels]) + GAP.length, wanted: 0 };
    const together = [names, demand("statement", rows), changes];
    const apart = [...this.labels.map((label) => demand(label, rowsBy(label))), changes];
    const single = shareWidth(together, room) ?? together.map(({ least }) => least);
    const heightAt = (widths: readonly number[], columnOf: (action: StepAction) => number): number =>
      rows.reduce((sum, { action, width, changes }) => {
        const lines = Math.ceil(width / (widths[columnOf(action)] - GAP.length));
        return sum + Math.max(lines, wrapped(changes, widths[widths.length - 1]).length);
      }, 0);
    const isCramped = (widths: readonly number[]): boolean =>
      heightAt(widths, (action) => this.labels.indexOf(processLabel(action))) >
      TALLER.times * heightAt(single, () => 1) + TALLER.plus;
    const fitted = shareWidth(apart, room);
    const own = fitted && !isCramped(fitted) ? fitted : undefined;
    const widths = own ?? single;
    this.shared = !own;
    this.headings = own ? this.labels : ["process", "statement"];
    this.widths = widths.slice(0, -1);
    this.changesWidth = widths[widths.length - 1];
  }

  private paintOf(index: number): (text: string) => string {
    const { cyan, yellow, magenta, green, blue } = this.style.colours;
    const paints = [cyan, yellow, magenta, green, blue];
    return paints[index % paints.length];
  }

  private margin(step: string, line: string): string {
    return `  ${step.padStart(this.stepWidth)}  ${line.padStart(this.lineWidth)}  `;
  }

  private heading(painted: boolean): string {
    const cells = this.headings.map((text, index) => (painted ? this.paintOf(index) : String)(text.padEnd(this.widths[index])));
    return `${this.margin("step", "line")}${cells.join("")}changes`;
  }

  printHeading(): void {
    this.print(this.style.colours.bold(this.heading(!this.shared)));
  }

  private printBanner(text: string, paint: (text: string) => string): void {
    this.print(paint(`  -- ${text} --`.padEnd(this.heading(false).length, "-")));
  }

  private laneOf(process: ProcessName): Lane {
    const known = this.lanes[process.pid]?.get(process.proctype);
    if (known) return known;
    const { widths, shared } = this;
    const label = processLabel(process);
    const index = this.labels.indexOf(label);
    const paint = this.paintOf(index);
    const lifelines = widths.map((width) => this.style.colours.dim("|") + " ".repeat(width - 1));
    const left = lifelines.slice(0, index).join("");
    const lane: Lane = shared
      ? { column: 1, paint, before: [paint(label) + " ".repeat(widths[0] - label.length), " ".repeat(widths[0])], after: "" }
      : { column: index, paint, before: [left, left], after: lifelines.slice(index + 1).join("") };
    this.lanes[process.pid] ??= new Map();
    this.lanes[process.pid].set(process.proctype, lane);
    return lane;
  }

  private printAction(number: string, action: StepAction, step: Step, details: readonly string[], limit: number): void {
    const { dim } = this.style.colours;
    const lane = this.laneOf(action);
    const width = this.widths[lane.column];
    const { text, brief, isQuotation } = cellOf(action, step, lane.span, limit);
    lane.span = action.span;
    // A message is never cut: its fields are shown nowhere else.
    const isWhole = (!this.options.abridged && !isQuotation) || action.messages.length > 0;
    const least = isQuotation && width > ATOMIC_WIDTH / 2 ? 2 : STATEMENT_LINES;
    const room = width - GAP.length;
    const lines = folded(
      text.length > room ? (brief ?? text) : text,
      room,
      isWhole ? Number.POSITIVE_INFINITY : Math.max(least, details.length),
    );
    const places = this.lineOf(action.span);
    for (let line = 0; line < Math.max(lines.length, details.length, places.length); line++) {
      const margin = dim(this.margin(line === 0 ? number : "", places[line] ?? ""));
      const filled = lines[line] ?? (this.shared ? "" : "|");
      const cell = (lines[line] ? lane.paint : dim)(filled);
      const start = margin + lane.before[Math.min(line, 1)] + cell;
      const rest = line < details.length ? lane.after + details[line] : lane.after.trimEnd();
      this.print(rest === "" ? start : start + " ".repeat(width - filled.length) + rest);
    }
  }

  /** In a rendezvous, the changes go with the receiver. */
  printStep(step: Step): void {
    const { dim, bold } = this.style.colours;
    const skipped = step.number - (this.last?.lastNumber ?? this.last?.number ?? 0) - 1;
    if (skipped > 0) this.printBanner(`${counted(skipped, "step")} left out`, dim);
    if (step.inCycle && !this.last?.inCycle) this.printBanner("start of the cycle", bold);
    this.last = step;
    const limit = this.options.abridged ? MOST_DETAILS : Number.POSITIVE_INFINITY;
    const details = wrapped(changeTexts(step, limit), this.changesWidth);
    for (const line of printedLines(step, limit)) details.push(bold(line));
    const { actions } = step;
    this.printAction(numberText(step), actions[0], step, actions.length === 1 ? details : NONE, limit);
    if (actions.length > 1) this.printAction("", actions[1], step, details, limit);
  }

  printEnding(): void {
    const { bold } = this.style.colours;
    if (this.last?.inCycle) this.printBanner("back to the start of the cycle, for ever", bold);
    else if (this.options.repeats) this.printBanner("the run ends here, which counts as staying in this state for ever", bold);
  }
}

/** How many steps these rows stand for. */
export function stepsIn(rows: readonly Step[]): number {
  return rows.reduce((sum, { number, lastNumber = number }) => sum + lastNumber - number + 1, 0);
}

/** `excerpt` must have been made with the same options. */
export function printStepTable(
  story: Story,
  excerpt: readonly Step[],
  options: TableOptions,
  style: Style,
  print: Printer,
): void {
  const table = new StepTable(story, excerpt, options, style, print);
  if (story.length > 0) table.printHeading();
  if (options.abridged || stepsIn(excerpt) === story.length) for (const step of excerpt) table.printStep(step);
  else story.forEachStep((step) => table.printStep(step), options);
  table.printEnding();
}
