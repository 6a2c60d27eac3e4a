import { plain } from "../../report/escape.js";
import { writeOutput } from "../terminal.js";
import { VERSION } from "../version.js";

/** Front ends read SPIN's version from the start of this line. */
export const SPIN_VERSION = `Spin Version 6.5.2 -- stand-in by tspin ${VERSION}`;

export function printLines(lines: readonly string[]): void {
  writeOutput(lines.map((line) => `${plain(line)}\n`).join(""));
}
