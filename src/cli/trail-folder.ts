// The trails of one model, in a folder that other models may share. Only a trail that names this model is ever removed.
import { existsSync, lstatSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute } from "node:path";
import type { Trail } from "../promela/interpreter/trail.js";
import { plainLine } from "../report/escape.js";
import { MOST_SOURCE_BYTES } from "../text/source.js";
import { UsageError } from "../text/usage-error.js";
import { causeOf, identityOf, ifAccessible, inFolder, readStart, removeFile } from "./files.js";
import { makeFolder } from "./make-folder.js";
import type { Given } from "./options.js";
import { writeError } from "./terminal.js";
import { modelField, readTrailHeader, writeTrailFile } from "./trail-file.js";
import { originalName, panTrailName, trailName } from "./trail-names.js";

export interface ReplaceOptions {
  /** As with pan's `-e`. */
  readonly numberedAsInPan?: boolean;
  /** The tasks of a swarm may share a folder, so each touches only the trails with its own number. */
  readonly task?: number;
  /** The same for the runs of a sweep. */
  readonly tag?: string;
  /** If the model's path may mean another file here, only trails with this fingerprint count as its own. */
  readonly fingerprint?: string;
}

export function quoted(word: string): string {
  // On Windows a backslash is plain, and no name can hold a double quote.
  if (process.platform === "win32") return /^[\w./:\\-]+$/.test(word) ? word : `"${word}"`;
  return /^[\w./:+@%,=-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** A path that starts with a hyphen would be read as an option. */
const asArgument = (path: string): string => quoted(path.startsWith("-") ? `./${path}` : path);

const isSimulated = (path: string): boolean => /^[^\n]*"simulated":true/.test(readStart(path, MOST_SOURCE_BYTES));

/** For each name, the files in the folder that were moved aside from it. */
function keptFilesIn(folder: string): Map<string, string[]> {
  const kept = new Map<string, string[]>();
  for (const name of ifAccessible(() => readdirSync(folder)) ?? []) {
    const original = originalName(name);
    if (original !== name) kept.set(original, [...(kept.get(original) ?? []), inFolder(folder, name)]);
  }
  return kept;
}

/** Where the file that was written at `path` is now: it may have been moved aside. */
export function currentPathOf(path: string, identity: string | undefined): string {
  if (identityOf(path) === identity) return path;
  return (
    keptFilesIn(dirname(path))
      .get(basename(path))
      ?.find((kept) => identityOf(kept) === identity) ?? path
  );
}

export class TrailFolder {
  private replayed?: string;

  constructor(
    private readonly model: string,
    private readonly folder: string,
  ) {}

  pathOf(tag: number | "branch" = 1): string {
    return inFolder(this.folder, trailName(this.model, tag));
  }

  /** Keeps a simulation from replacing the trail that it started from. */
  protect(path: string): void {
    this.replayed = identityOf(path);
  }

  private isOwn(path: string): boolean {
    const recorded = readTrailHeader(path)?.model;
    return recorded !== undefined && recorded === modelField(this.model, path);
  }

  private removeIfOwn(path: string): void {
    // A symbolic link is the user's work, whatever it leads to.
    if (!this.isOwn(path) || !ifAccessible(() => lstatSync(path).isFile())) return;
    if (!removeFile(path)) writeError(`tspin: warning: ${plainLine(path)} is from an earlier run, and cannot be removed\n`);
  }

  /** Removes the trails of the model's last run, so that `-t` never shows a stale one. Gives the files of the new ones. */
  replaceAll(trails: readonly Trail[], options: ReplaceOptions = {}): Map<Trail, string> {
    const { numberedAsInPan, task, fingerprint, tag = task === undefined ? undefined : `task${task}` } = options;
    const stem = tag === undefined ? this.model : `${this.model}.${tag}`;
    const kept = keptFilesIn(this.folder);
    const filesNamed = (name: string): string[] => [
      ...[inFolder(this.folder, name)].filter(existsSync),
      ...(kept.get(name) ?? []),
    ];
    for (const nameOf of tag === undefined ? [trailName, panTrailName] : [trailName]) {
      // Stopping at the first gap spares a copy that the user has named like `m.pml.2027.trail`.
      for (let number = 1; number === 1 || filesNamed(nameOf(stem, number)).length > 0; number++) {
        for (const path of filesNamed(nameOf(stem, number)))
          if (fingerprint === undefined || readTrailHeader(path)?.fingerprint === fingerprint) this.removeIfOwn(path);
      }
    }
    const nameOf = numberedAsInPan && tag === undefined ? panTrailName : trailName;
    const files = new Map<Trail, string>();
    for (const [index, trail] of trails.entries()) {
      const path = inFolder(this.folder, nameOf(stem, index + 1));
      if (writeTrailFile(path, trail, this.model)) files.set(trail, path);
    }
    return files;
  }

  /** Gives whether it was written. It replaces only another simulation's trail, since a search may have taken hours. */
  saveSimulated(trail: Trail, path: string = this.pathOf()): boolean {
    const kept = path === this.pathOf() ? (keptFilesIn(this.folder).get(basename(path)) ?? []) : [];
    for (const earlier of [path, ...kept])
      if (isSimulated(earlier) && identityOf(earlier) !== this.replayed) this.removeIfOwn(earlier);
    return writeTrailFile(path, trail, this.model);
  }

  /** The files that may hold the Nth trail of the model's last run, the likeliest first. Throws if there is none. */
  candidates(number = 1): string[] {
    const names = [trailName(this.model, number), panTrailName(this.model, number)];
    const keptFiles = keptFilesIn(this.folder);
    const modified = (path: string): number => ifAccessible(() => statSync(path).mtimeMs) ?? 0;
    const kept = names
      .flatMap((name) => keptFiles.get(name) ?? [])
      .filter((path) => this.isOwn(path) || hasUnknownModel(path))
      .sort((first, second) => modified(second) - modified(first));
    const all = [...names.map((name) => inFolder(this.folder, name)).filter(existsSync), ...kept];
    const own = all.filter((path) => this.isOwn(path));
    if (all.length > 0) return [...new Set([...own, ...all])];
    const where = this.folder === "." ? "this folder" : this.folder;
    throw new UsageError(`there is no ${names[0]} in ${where}; tspin -a writes it when a check is violated`);
  }

  /** `number` is the trail's place among those of its run. */
  replayCommand(path: string, number = 1): string {
    const folder = this.folder === "." ? "" : ` --trail-folder ${asArgument(this.folder)}`;
    // Unlike `-k`, `-tN` still finds a trail that has been moved aside.
    const flags = path === this.pathOf(number) ? `-t${number === 1 ? "" : number}${folder}` : `-t -k ${asArgument(path)}`;
    return `tspin ${flags} ${asArgument(this.model)}`;
  }

  replayCommands(files: ReadonlyMap<Trail, string>): Map<Trail, string> {
    return new Map([...files].map(([trail, path], index) => [trail, this.replayCommand(path, index + 1)]));
  }
}

/** Whether it is a trail that names no model, as those of tspin 0.1.0, or one that is no longer there. */
function hasUnknownModel(path: string): boolean {
  const header = readTrailHeader(path);
  if (header?.model === undefined) return header !== undefined;
  return !existsSync(isAbsolute(header.model) ? header.model : inFolder(dirname(path), header.model));
}

/** Creates the folder, unless the command only reads trails. */
export function trailFolderOf(given: Given, model: string, writes = true): TrailFolder {
  const folder = given["trail-folder"];
  try {
    if (writes && folder !== undefined) makeFolder(folder);
  } catch (error) {
    throw new UsageError(`cannot make the --trail-folder ${folder}: ${causeOf(error)}`);
  }
  return new TrailFolder(model, folder ?? ".");
}
