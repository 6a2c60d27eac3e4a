// The trail files of a verification. They replace all those of the last run, so that `tspin -t` never shows a stale one.
import { existsSync } from "node:fs";
import { basename } from "node:path";
import type { Trail } from "../promela/interpreter/trail.js";
import { plainLine } from "../report/escape.js";
import { UsageError } from "../text/usage-error.js";
import type { Report } from "../verify/results.js";
import { readIfPresent, removeFile, trailName, writeTrailFile } from "./files.js";
import { writeError } from "./terminal.js";

/** As with pan's `-e`. */
function panTrailName(model: string, number: number): string {
  return `${basename(model)}${number}.trail`;
}

/** A file of the same name that tspin did not write is not ours to remove. */
function removeStale(name: string): void {
  const isOurs = /^\{\s*"format":\s*"tspin trail"/.test(readIfPresent(name) ?? "");
  if (isOurs && !removeFile(name))
    writeError(`tspin: warning: ${plainLine(name)} is from an earlier run, and cannot be removed\n`);
}

/** The stale trails are those of `namings`, and the first of these names the new ones. */
function replaceTrails(trails: readonly Trail[], stem: string, namings: readonly (typeof panTrailName)[]): Map<Trail, string> {
  for (const nameOf of namings) {
    for (let number = 1; number === 1 || existsSync(nameOf(stem, number)); number++) removeStale(nameOf(stem, number));
  }
  const files = new Map<Trail, string>();
  for (const [index, trail] of trails.entries()) {
    const name = namings[0](stem, index + 1);
    if (writeTrailFile(name, trail)) files.set(trail, name);
  }
  return files;
}

export function saveTrails(model: string, trails: readonly Trail[], numberedAsInPan = false): Map<Trail, string> {
  removeStale(trailName(model, "kept"));
  return replaceTrails(trails, model, numberedAsInPan ? [panTrailName, trailName] : [trailName, panTrailName]);
}

/** The tasks of a swarm may share a folder, so each touches only the trails with its own number. */
export function saveTrailsOf({ model, checks, swarm }: Report, numberedAsInPan?: boolean): Map<Trail, string> {
  // Witnesses come last, so that `tspin -t` shows a counterexample if there is one.
  const trails = [
    ...checks.flatMap(({ counterexamples }) => counterexamples.map(({ trail }) => trail)),
    ...checks.flatMap(({ witness, trail }) => (witness && trail ? [trail] : [])),
  ];
  return swarm ? replaceTrails(trails, `${model}.task${swarm.task}`, [trailName]) : saveTrails(model, trails, numberedAsInPan);
}

/** The file of the last run's first counterexample, or of its Nth. */
export function findTrail(model: string, number = 1): string {
  const name = [trailName(model, number), panTrailName(model, number)].find((candidate) => existsSync(candidate));
  if (name) return name;
  throw new UsageError(`there is no ${trailName(model, number)} in this folder; tspin -a writes it when a check is violated`);
}

function quoted(word: string): string {
  // There a backslash is plain, and no name can hold a double quote.
  if (process.platform === "win32") return /^[\w./:\\-]+$/.test(word) ? word : `"${word}"`;
  return /^[\w./:+@%,=-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

export function replayCommands(model: string, files: ReadonlyMap<Trail, string>): Map<Trail, string> {
  const commandFor = (file: string): string =>
    `tspin -t ${file === trailName(model) ? "" : `-k ${quoted(file)} `}${quoted(model)}`;
  return new Map([...files].map(([trail, file]) => [trail, commandFor(file)]));
}
