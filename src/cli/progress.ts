// Shows on standard error that a long search is alive.
import { progressLine } from "../report/statistics.js";
import type { Statistics } from "../verify/statistics.js";
import { STDERR, terminalWidth, writeError } from "./terminal.js";

const SECONDS = { quiet: 1, live: 0.2, longest: 60 };
const ERASE_LINE = "\r\x1b[K";

export class Progress {
  private readonly started = performance.now();
  private due = SECONDS.quiet;
  private live = false;

  update(check: string, statistics: Statistics): void {
    const elapsed = (performance.now() - this.started) / 1000;
    if (elapsed < this.due) return;
    const line = progressLine(check, statistics);
    const width = process.env.TERM === "dumb" ? undefined : terminalWidth(STDERR);
    this.live = width !== undefined;
    // A line that wraps could not be erased.
    writeError(width ? ERASE_LINE + line.slice(0, width - 1) : `${line}\n`);
    this.due = elapsed + (width ? SECONDS.live : Math.min(2 * elapsed, SECONDS.longest));
  }

  end(): void {
    if (this.live) writeError(ERASE_LINE);
  }
}
