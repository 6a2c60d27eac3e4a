// A run as a table: a row per step, a column per process, and what changed on the right.
// Only one process acts in a row, so its text may run on across the next columns, and the columns can be narrow.
import type { Assignment, ProcessName, Step, StepAction } from "../run/describe.js";
import type { Span } from "../syntax/source.js";
import type { Story } from "../verify/counterexample.js";
import { plainLine } from "./escape.js";
import { atMost, clipped, counted, type Printer, processLabel, type Style, shortLine, wrapped, writtenText } from "./style.js";

/** In characters. */
const WIDTH = { column: 14, lastColumn: 16, changes: 24, statement: 48, dStep: 72 };
/** Of one step, when the run is abridged. */
const MOST_DETAILS = 8;

export interface TableOptions {
  /** The path of the model, whose lines need no file name. */
  readonly model: string;
  /** Whether a long run, a long statement and a long list of changes are cut short. */
  readonly abridged: boolean;
  /** Whether the run is infinite. */
  readonly repeats: boolean;
}

interface Column {
  readonly heading: string;
  readonly start: number;
  readonly paint: (text: string) => string;
}

function statementText(statement: string, span: Span): string {
  if (statement === "}") return "(ends)";
  // What it prints is on the right already.
  if (statement.startsWith("printf(")) return "printf";
  return statement === "d_step { ... }" ? clipped(writtenText(span).replace(/^d_step ?/, ""), WIDTH.dStep) : plainLine(statement);
}

/** A send or a receive shows the message itself, not the variables that it came from or went to. */
function actionText({ statement, span, messages }: StepAction): string {
  if (messages.length === 0) return statementText(statement, span);
  return messages.map(({ direction, channel, fields }) => `${channel}${direction === "send" ? "!" : "?"}${fields}`).join("; ");
}

function changeText({ name, value, owner }: Assignment, actor: ProcessName): string {
  return `${owner && owner.pid !== actor.pid ? `${processLabel(owner)}:` : ""}${name} = ${value}`;
}

/** In a rendezvous, the changes go with the receiver. */
function hasDetails({ actions, changes, output }: Step, action: StepAction): boolean {
  return action === actions[actions.length - 1] && (changes.length > 0 || output !== "");
}

/** Headed by full names if those fit, else by pids. Absent if the processes are too many even for that. */
function layOutColumns(processes: readonly ProcessName[], room: number, { colours }: Style): Map<string, Column> | undefined {
  const fits = (headings: readonly string[]): boolean => headings.slice(0, -1).join(" ").length < room;
  const headings = [processes.map(processLabel), processes.map(({ pid }) => `[${pid}]`)].find(fits);
  if (!headings) return undefined;
  const paints = [colours.cyan, colours.yellow, colours.magenta, colours.green, colours.blue];
  const pitch = Math.min(WIDTH.column, Math.floor(room / (headings.length - 1)));
  const columns = new Map<string, Column>();
  let start = 0;
  for (const [index, heading] of headings.entries()) {
    columns.set(processLabel(processes[index]), { heading, start, paint: paints[index % paints.length] });
    start += Math.max(pitch, heading.length + 1);
  }
  return columns;
}

const SHARED_COLUMN: Column = { heading: "process and statement", start: 0, paint: String };

class StepTable {
  private readonly stepWidth: number;
  private readonly lineWidth: number;
  /** What is left of a line after the step and line numbers. */
  private readonly room: number;
  private readonly columns?: ReadonlyMap<string, Column>;
  /** The columns with nobody acting. The changes come after it. */
  private readonly rules: string;
  private last?: Step;

  /** The widths are those that `sample` needs. A wider row pushes its changes to the right. */
  constructor(
    private readonly story: Story,
    sample: readonly Step[],
    private readonly options: TableOptions,
    private readonly style: Style,
    private readonly print: Printer,
  ) {
    const rows = sample.flatMap((step) => step.actions.map((action) => ({ step, action })));
    this.stepWidth = Math.max("step".length, String(story.length).length);
    this.lineWidth = Math.max("line".length, ...rows.map(({ action }) => this.lineOf(action).length));
    this.room = style.width - this.margin("", "").length;
    this.columns = layOutColumns(story.processes, this.room - WIDTH.changes - WIDTH.lastColumn, style);
    const ends = [
      ...this.allColumns.map(({ start, heading }) => start + heading.length),
      ...rows
        .filter(({ step, action }) => hasDetails(step, action))
        .map(({ step, action }) => this.columnOf(action).start + this.cellOf(step, action, true).length),
    ];
    const starts = new Set(this.allColumns.map(({ start }) => start));
    this.rules = Array.from({ length: Math.max(0, ...ends) + 2 }, (_, at) => (starts.has(at) ? "|" : " ")).join("");
  }

  private get allColumns(): Column[] {
    return this.columns ? [...this.columns.values()] : [SHARED_COLUMN];
  }

  private columnOf(action: StepAction): Column {
    return this.columns?.get(processLabel(action)) ?? SHARED_COLUMN;
  }

  private lineOf({ span }: StepAction): string {
    return shortLine(span, this.options.model);
  }

  private cellOf(step: Step, action: StepAction, clip: boolean): string {
    const text = this.columns ? actionText(action) : `${processLabel(action)} ${actionText(action)}`;
    // A message is never cut: its fields are shown nowhere else.
    if (!clip || action.messages.length > 0) return text;
    const free = this.room - this.columnOf(action).start;
    const room = hasDetails(step, action) ? Math.min(WIDTH.statement, free - WIDTH.changes) : free;
    return clipped(text, Math.max(WIDTH.lastColumn, room));
  }

  private margin(step: string, line: string): string {
    return `  ${step.padStart(this.stepWidth)}  ${line.padStart(this.lineWidth)}  `;
  }

  printHeading(): void {
    const { processes } = this.story;
    if (this.allColumns[0].heading.startsWith("[")) {
      const pidsOf = (name: string): number[] => processes.filter(({ proctype }) => proctype === name).map(({ pid }) => pid);
      const legend = [...new Set(processes.map(({ proctype }) => proctype))].map((name) => `${name}[${pidsOf(name)}]`);
      for (const line of wrapped(legend, this.room)) this.print(this.margin("", "") + line);
    }
    const headings = this.allColumns.map(({ heading, start, paint }, index, all) =>
      paint(heading.padEnd((all[index + 1]?.start ?? this.rules.length) - start)),
    );
    this.print(this.style.colours.bold(`${this.margin("step", "line")}${headings.join("")}changes`));
  }

  private printBanner(text: string, paint: (text: string) => string): void {
    this.print(paint(`  -- ${text} --`.padEnd(`${this.margin("", "")}${this.rules}changes`.length, "-")));
  }

  private printRow(step: Step, action: StepAction): void {
    const { rules, room } = this;
    const { dim, bold } = this.style.colours;
    const limit = this.options.abridged ? MOST_DETAILS : Number.POSITIVE_INFINITY;
    const { changes, output } = hasDetails(step, action) ? step : { changes: [], output: "" };
    const assignments = changes.map((change) => changeText(change, action));
    const changed = wrapped(atMost(assignments, limit), room - rules.length);
    const lines = output === "" ? [] : output.replace(/\n$/, "").split("\n");
    const printed = [
      ...atMost(
        lines.map((line) => `"${plainLine(line)}"`),
        limit,
      ),
    ];
    const outputFits = changed.length === 0 && printed[0]?.length <= room - rules.length;
    const first = outputFits ? bold(printed.shift()) : changed.shift();

    const { start, paint } = this.columnOf(action);
    const cell = this.cellOf(step, action, this.options.abridged);
    const margin = this.margin(action === step.actions[0] ? String(step.number) : "", this.lineOf(action));
    const after = ` ${rules.slice(start + cell.length + 1)}`;
    this.print(dim(margin + rules.slice(0, start)) + paint(cell) + (first ? dim(after) + first : dim(after.trimEnd())));
    const blank = this.margin("", "");
    for (const line of changed) this.print(dim(blank + rules) + line);
    // Output that is too long for its column starts further left.
    const startOf = (line: string): number => Math.max(1, Math.min(rules.length, room - line.length));
    for (const line of printed) this.print(`${dim(blank + rules.slice(0, startOf(line) - 1))} ${bold(line)}`);
  }

  printStep(step: Step): void {
    const { dim, bold } = this.style.colours;
    const skipped = step.number - (this.last?.number ?? 0) - 1;
    if (skipped > 0) this.printBanner(`${counted(skipped, "step")} left out`, dim);
    if (step.inCycle && !this.last?.inCycle) this.printBanner("start of the cycle", bold);
    this.last = step;
    for (const action of step.actions) this.printRow(step, action);
  }

  printEnding(): void {
    const { bold } = this.style.colours;
    if (this.last?.inCycle) this.printBanner("back to the start of the cycle, for ever", bold);
    else if (this.options.repeats) this.printBanner("nothing changes any more: this state repeats for ever", bold);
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
