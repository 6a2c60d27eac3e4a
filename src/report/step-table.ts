// A run as a table: a row per step, a column per process, and what changed on the right.
// Only one process acts in a row, so its text may run on across the next columns, and the columns can be narrow.
import type { Assignment, ProcessName, Step, StepAction } from "../run/describe.js";
import { positionOf, type Span } from "../syntax/source.js";
import type { Story } from "../verify/counterexample.js";
import { plainLine } from "./escape.js";
import { atMost, clipped, counted, type Printer, processLabel, type Style, wrapped, writtenText } from "./style.js";

const GAP = 2;
const COLUMN = { roomy: 14, crowded: 2 };
const STATEMENT = { shortest: 20, longest: 44 };
const CHANGES_WIDTH = 24;
/** Of one step, when the run is abridged. */
const MOST_DETAILS = 8;

interface Column {
  readonly label: string;
  readonly start: number;
  readonly paint: (text: string) => string;
}

function statementText(statement: string, span: Span): string {
  if (statement === "}") return "(ends)";
  // What it prints is on the right already.
  if (statement.startsWith("printf(")) return "printf";
  return statement === "d_step { ... }"
    ? clipped(writtenText(span).replace(/^d_step ?/, ""), STATEMENT.longest)
    : plainLine(statement);
}

/** A send or a receive shows the message itself, not the variables that it came from or went to. */
function actionText({ statement, span, messages }: StepAction): string {
  if (messages.length === 0) return statementText(statement, span);
  return messages.map(({ direction, channel, fields }) => `${channel}${direction === "send" ? "!" : "?"}${fields}`).join("; ");
}

function changeText({ name, value, owner }: Assignment, actor: ProcessName): string {
  return `${owner && owner.pid !== actor.pid ? `${processLabel(owner)}:` : ""}${name} = ${value}`;
}

class StepTable {
  private readonly columns = new Map<string, Column>();
  /** Whether the processes are too many for headings, so that each row names its own. */
  private readonly crowded: boolean;
  private readonly stepWidth: number;
  private readonly lineWidth: number;
  /** What a statement is clipped to fit in. */
  private readonly widest: number;
  /** The columns with nobody acting. The changes start after it. */
  private readonly rules: string;
  private last?: Step;

  constructor(
    story: Story,
    sample: readonly Step[],
    private readonly abridged: boolean,
    private readonly model: string,
    private readonly style: Style,
    private readonly print: Printer,
  ) {
    const actions = sample.flatMap((step) => step.actions);
    this.stepWidth = Math.max("step".length, String(story.length).length);
    this.lineWidth = Math.max("line".length, ...actions.map((action) => this.lineOf(action).length));
    this.widest = style.width - this.marginWidth - CHANGES_WIDTH - GAP;

    const labels = story.processes.map(processLabel);
    const room = (this.widest - STATEMENT.shortest) / Math.max(1, labels.length - 1);
    const needed = labels.slice(0, -1).reduce((sum, label) => sum + label.length + 1, 0);
    this.crowded = needed > this.widest - STATEMENT.shortest / 2;
    const pitch = Math.floor(Math.min(room, this.crowded ? COLUMN.crowded : COLUMN.roomy));
    const { cyan, yellow, magenta, green, blue } = style.colours;
    const paints = [cyan, yellow, magenta, green, blue];
    let [start, end] = [0, 0];
    for (const [index, label] of labels.entries()) {
      this.columns.set(label, { label, start, paint: paints[index % paints.length] });
      end = start + label.length;
      start += this.crowded ? pitch : Math.max(pitch, label.length + 1);
    }
    for (const action of actions) end = Math.max(end, this.columnOf(action).start + this.cellOf(action, true).length);
    const starts = new Set([...this.columns.values()].map((column) => column.start));
    this.rules = Array.from({ length: end }, (_, at) => (starts.has(at) ? "|" : " ")).join("");
  }

  private get marginWidth(): number {
    return this.stepWidth + this.lineWidth + 3 * GAP;
  }

  private columnOf(action: StepAction): Column {
    return this.columns.get(processLabel(action)) as Column;
  }

  private lineOf({ span }: StepAction): string {
    const { file, line } = positionOf(span);
    return file === this.model ? String(line) : `${plainLine(file.replace(/.*[\\/]/, ""))}:${line}`;
  }

  private cellOf(action: StepAction, clip: boolean): string {
    const { label, start } = this.columnOf(action);
    const room = Math.max(STATEMENT.shortest, Math.min(STATEMENT.longest, this.widest - start));
    const text = actionText(action);
    return `${this.crowded ? `${label} ` : ""}${clip ? clipped(text, room) : text}`;
  }

  private margin(step: string, line: string): string {
    return `  ${step.padStart(this.stepWidth)}  ${line.padStart(this.lineWidth)}  `;
  }

  printHeading(): void {
    const { bold } = this.style.colours;
    let [text, length] = this.crowded ? ["process", "process".length] : ["", 0];
    for (const { label, start, paint } of this.crowded ? [] : this.columns.values()) {
      text += " ".repeat(start - length) + paint(label);
      length = start + label.length;
    }
    this.print(bold(`${this.margin("step", "line")}${text}${" ".repeat(Math.max(0, this.rules.length - length) + GAP)}changes`));
  }

  private printBanner(text: string, paint: (text: string) => string): void {
    this.print(paint(`  ${`-- ${text} --`.padEnd(this.marginWidth + this.rules.length + "changes".length, "-")}`));
  }

  /** The lines for the right-hand side of one action. In a rendezvous they go with the receiver. */
  private detailsOf({ actions, changes, output }: Step, action: StepAction): string[] {
    if (action !== actions[actions.length - 1]) return [];
    const limit = this.abridged ? MOST_DETAILS : Number.POSITIVE_INFINITY;
    const width = Math.max(CHANGES_WIDTH, this.style.width - this.marginWidth - this.rules.length - GAP);
    const assignments = changes.map((change) => changeText(change, action));
    const printed = output === "" ? [] : output.replace(/\n$/, "").split("\n");
    const quoted = printed.map((line) => this.style.colours.bold(`"${plainLine(line)}"`));
    return [...wrapped(atMost(assignments, limit), width), ...atMost(quoted, limit)];
  }

  printStep(step: Step): void {
    const { dim, bold } = this.style.colours;
    const { last, rules } = this;
    const skipped = step.number - (last?.number ?? 0) - 1;
    if (skipped > 0) this.printBanner(`${counted(skipped, "step")} left out`, dim);
    if (step.inCycle && !last?.inCycle) this.printBanner("start of the cycle", bold);
    this.last = step;
    for (const action of step.actions) {
      const { start, paint } = this.columnOf(action);
      const cell = this.cellOf(action, this.abridged);
      const [first, ...rest] = this.detailsOf(step, action);
      const margin = this.margin(action === step.actions[0] ? String(step.number) : "", this.lineOf(action));
      const after = `${" ".repeat(Number(start + cell.length < rules.length))}${rules.slice(start + cell.length + 1)}`;
      const row = `${dim(margin + rules.slice(0, start))}${paint(cell)}`;
      this.print(first === undefined ? row + dim(after.trimEnd()) : `${row}${dim(after)}  ${first}`);
      for (const detail of rest) this.print(`${dim(this.margin("", "") + rules)}  ${detail}`);
    }
  }

  printEnding(repeats: boolean): void {
    const { bold } = this.style.colours;
    if (this.last?.inCycle) this.printBanner("back to the start of the cycle, for ever", bold);
    else if (repeats) this.printBanner("nothing changes any more: this state repeats for ever", bold);
  }
}

export interface TableOptions {
  /** The path of the model, whose lines need no file name. */
  readonly model: string;
  /** Whether a long run, a long statement and a long list of changes are cut short. */
  readonly abridged: boolean;
  /** Whether the run is infinite. */
  readonly repeats: boolean;
}

export function printStepTable(story: Story, { model, abridged, repeats }: TableOptions, style: Style, print: Printer): void {
  const excerpt = story.excerpt();
  const table = new StepTable(story, excerpt, abridged, model, style, print);
  if (story.length > 0) table.printHeading();
  if (abridged || excerpt.length === story.length) for (const step of excerpt) table.printStep(step);
  else story.forEachStep((step) => table.printStep(step));
  table.printEnding(repeats);
}
