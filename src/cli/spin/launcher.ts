// How the stand-in's `spin` and `pan` start tspin, and `tspin --install-spin`.
import { chmodSync, lstatSync, renameSync } from "node:fs";
import { plainLine } from "../../report/escape.js";
import { UsageError } from "../../text/usage-error.js";
import { inDist } from "../dist.js";
import { EXIT } from "../exit-codes.js";
import { causeOf, inFolder, readStart, writeWhole } from "../files.js";
import { makeFolder } from "../make-folder.js";
import { writeOutput } from "../terminal.js";
import { quoted } from "../trail-folder.js";

/** As the first argument, these make tspin read the others as SPIN or as pan does. */
export const AS_SPIN = "--as-spin";
export const AS_PAN = "--as-pan";

/** Every file that the stand-in writes says this, and so does a `pan` that is compiled from one. */
export const SIGNATURE = "Written by tspin, which stands in for SPIN";
const SCRIPT_HEAD = `#!/bin/sh\n# ${SIGNATURE}.\n`;

/** The paths are absolute, since a script may change PATH or the folder. */
export function tspinCommand(): [node: string, script: string] {
  return [process.execPath, inDist("../bin/tspin.cjs")];
}

/** Writes a script that runs tspin with `args` and then its own arguments. `input` is one line of JSON. */
export function writeLauncher(path: string, args: readonly string[], input?: string): boolean {
  const command = [...tspinCommand(), ...args].map(quoted).join(" ");
  const script = `${SCRIPT_HEAD}exec ${command} "$@"${input === undefined ? "" : ` <<'END'\n${input}\nEND`}\n`;
  const install = (temporary: string): void => {
    chmodSync(temporary, 0o755);
    renameSync(temporary, path);
  };
  return writeWhole(path, [script], { label: "error", install });
}

export function installSpinCommand(folder: string, files: readonly string[]): number {
  if (folder === "" || files.length > 0) throw new UsageError("--install-spin takes one folder, and no model");
  if (process.platform === "win32") throw new UsageError("the stand-in for spin needs a POSIX system; install it under WSL");
  const path = inFolder(folder, "spin");
  try {
    makeFolder(folder);
  } catch (error) {
    throw new UsageError(`cannot make the folder ${folder}: ${causeOf(error)}`);
  }
  if (lstatSync(path, { throwIfNoEntry: false }) && !readStart(path, SCRIPT_HEAD.length).startsWith(SCRIPT_HEAD))
    throw new UsageError(`${path} exists, and tspin did not write it; choose another folder`);
  if (!writeLauncher(path, [AS_SPIN])) return EXIT.internalError;
  writeOutput(`Wrote ${plainLine(path)}. Put its folder first in PATH.\n`);
  return 0;
}
