// What a run prints, indexed by line, so that a pane can draw any part of it.
import { lastUpTo } from "./history.js";
import type { Timeline } from "./timeline.js";

/** A step starts a new line if the last one is this long already. */
const LONGEST_LINE = 1000;

export class Printout {
  /** For each step that prints: its number, its text, and the line on which that starts. */
  private readonly steps: number[] = [];
  private readonly texts: string[] = [];
  private readonly firstLines: number[] = [];

  constructor({ recording: { steps, distinctSteps } }: Timeline) {
    const breaks = distinctSteps.map(({ output }) => output.split("\n").length - 1);
    let [line, column] = [0, 0];
    for (const [index, distinct] of steps.entries()) {
      const { output } = distinctSteps[distinct];
      if (output === "") continue;
      const wraps = column >= LONGEST_LINE && !output.startsWith("\n");
      this.steps.push(index + 1);
      this.texts.push(wraps ? `\n${output}` : output);
      this.firstLines.push(line);
      line += breaks[distinct] + Number(wraps);
      column = (breaks[distinct] > 0 || wraps ? 0 : column) + output.length - output.lastIndexOf("\n") - 1;
    }
  }

  get isEmpty(): boolean {
    return this.steps.length === 0;
  }

  linesAfter(step: number): number {
    const last = lastUpTo(this.steps, step);
    return last < 0 ? 0 : this.firstLines[last] + this.texts[last].replace(/\n$/, "").split("\n").length;
  }

  /** The lines from `first` up to `end` as they are after this step, with their line ends. */
  text(step: number, first: number, end: number): string {
    const from = Math.max(0, lastUpTo(this.firstLines, first - 1));
    const to = Math.min(lastUpTo(this.firstLines, end - 1), lastUpTo(this.steps, step));
    const lines = this.texts
      .slice(from, to + 1)
      .join("")
      .split(/(?<=\n)/);
    return lines.slice(first - this.firstLines[from], end - this.firstLines[from]).join("");
  }
}
