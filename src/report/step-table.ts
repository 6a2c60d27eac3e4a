// A run as a table: a row per step, a column per process, and what changed on the right.

import type { Step, StepAction } from "../promela/interpreter/describe.js";
import { counted, processLabel } from "../promela/interpreter/wording.js";
import { memoize } from "../text/memoize.js";
import type { Span } from "../text/source.js";
import type { Story } from "../verify/counterexample.js";
import { plainLine } from "./escape.js";
import { assignmentText, atMost, longest, type Printer, type Style, shortLine, shownStatement, wrapped } from "./style.js";
import { type ColumnWidth, folded, shareWidth } from "./table-columns.js";

/** The least widths that are readable, in characters. */
const LEAST = { statement: 14, changes: 24 };
const GAP = "  ";
/** A statement may take this many lines when the run is abridged, or as many as its changes take. */
const STATEMENT_LINES = 3;
/** The most changes and printed lines that one step of an abridged run shows. */
const MOST_DETAILS = 8;

export interface TableOptions {
  /** The path of the model, whose lines need no file name. */
  readonly model: string;
  /** Whether a long run, a long statement and a long list of changes are cut short. */
  readonly abridged: boolean;
  /** Whether the run is infinite. */
  readonly repeats: boolean;
}

interface Row {
  readonly action: StepAction;
  readonly changes: readonly string[];
  readonly printed: readonly string[];
}

/** A send or a receive shows the message itself, not the variables that it came from or went to. */
export function actionText({ statement, messages }: StepAction, otherwise = shownStatement(statement)): string {
  // What it prints is on the right already.
  if (statement.startsWith("printf(")) return "printf";
  if (messages.length === 0) return otherwise;
  return messages.map(({ direction, channel, fields }) => `${channel}${direction === "send" ? "!" : "?"}${fields}`).join("; ");
}

/** In a rendezvous, the changes go with the receiver. */
function rowsOf({ actions, changes, output }: Step, limit: number): Row[] {
  const lines = output === "" ? [] : output.replace(/\n$/, "").split("\n");
  const printed = atMost(
    lines.map((line) => `"${plainLine(line)}"`),
    limit,
  );
  const details = { changes: atMost(changes.map(assignmentText), limit), printed };
  return actions.map((action) => ({ action, ...(action === actions.at(-1) ? details : { changes: [], printed: [] }) }));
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
  private readonly lineOf = memoize((span: Span) => shortLine(span, this.options.model));
  private last?: Step;

  /** The columns are fitted to the steps of `sample`. */
  constructor(
    story: Story,
    sample: readonly Step[],
    private readonly options: TableOptions,
    private readonly style: Style,
    private readonly print: Printer,
  ) {
    const rows = sample.flatMap((step) => rowsOf(step, MOST_DETAILS));
    this.stepWidth = longest(["step", String(story.length)]);
    this.lineWidth = longest(["line", ...rows.map(({ action }) => this.lineOf(action.span))]);
    this.labels = story.processes.map(processLabel);
    const demand = (heading: string, own: readonly Row[]): ColumnWidth => {
      const wanted = Math.max(
        longest(own.map(({ action }) => actionText(action))),
        sample.length < story.length ? LEAST.statement : 0,
      );
      return { least: Math.max(heading.length, Math.min(wanted, LEAST.statement)) + GAP.length, wanted: wanted + GAP.length };
    };
    const details = longest(rows.flatMap(({ changes, printed }) => [changes.join(", "), ...printed]));
    const changes = { least: LEAST.changes, wanted: details };
    const room = style.width - this.margin("", "").length;
    const rowsBy = (label: string): Row[] => rows.filter(({ action }) => processLabel(action) === label);
    const own = shareWidth([...this.labels.map((label) => demand(label, rowsBy(label))), changes], room);
    const names = { least: longest(["process", ...this.labels]) + GAP.length, wanted: 0 };
    const together = [names, demand("statement", rows), changes];
    const widths = own ?? shareWidth(together, room) ?? together.map(({ least }) => least);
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

  private printRow(number: string, { action, changes, printed }: Row): void {
    const { widths, shared } = this;
    const { dim, bold } = this.style.colours;
    const index = this.labels.indexOf(processLabel(action));
    const [column, paint] = [shared ? 1 : index, this.paintOf(index)];
    const details = [...wrapped(changes, this.changesWidth), ...printed.map(bold)];
    // A message is never cut: its fields are shown nowhere else.
    const isWhole = !this.options.abridged || action.messages.length > 0;
    const mostLines = isWhole ? Number.POSITIVE_INFINITY : Math.max(STATEMENT_LINES, details.length);
    const lines = folded(actionText(action), widths[column] - GAP.length, mostLines);
    for (let line = 0; line < Math.max(lines.length, details.length); line++) {
      let text = dim(line === 0 ? this.margin(number, this.lineOf(action.span)) : this.margin("", ""));
      for (const [at, width] of widths.entries()) {
        const cell = at === column ? lines[line] : shared && line === 0 ? processLabel(action) : undefined;
        const filled = cell ?? (shared ? "" : "|");
        text += (cell ? paint : dim)(filled) + " ".repeat(width - filled.length);
      }
      this.print((text + (details[line] ?? "")).trimEnd());
    }
  }

  printStep(step: Step): void {
    const { dim, bold } = this.style.colours;
    const skipped = step.number - (this.last?.number ?? 0) - 1;
    if (skipped > 0) this.printBanner(`${counted(skipped, "step")} left out`, dim);
    if (step.inCycle && !this.last?.inCycle) this.printBanner("start of the cycle", bold);
    this.last = step;
    const rows = rowsOf(step, this.options.abridged ? MOST_DETAILS : Number.POSITIVE_INFINITY);
    for (const row of rows) this.printRow(row === rows[0] ? String(step.number) : "", row);
  }

  printEnding(): void {
    const { bold } = this.style.colours;
    if (this.last?.inCycle) this.printBanner("back to the start of the cycle, for ever", bold);
    else if (this.options.repeats) this.printBanner("the run ends here, which counts as staying in this state for ever", bold);
  }
}

export function printStepTable(story: Story, options: TableOptions, style: Style, print: Printer): void {
  const excerpt = story.excerpt();
  const table = new StepTable(story, excerpt, options, style, print);
  if (story.length > 0) table.printHeading();
  if (options.abridged || excerpt.length === story.length) for (const step of excerpt) table.printStep(step);
  else story.forEachStep((step) => table.printStep(step));
  table.printEnding();
}
