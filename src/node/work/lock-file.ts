// The file `tspin.lock.N` of session N. Its first line has the last heartbeat and the state, and the second says who made it.
// The first line has a fixed width and is changed in place, so that a heartbeat and a release need no room on the disk.
import { closeSync, fsyncSync, openSync, readdirSync, rmSync, writeFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { readAtMost } from "../read-file.js";
import { unlessFailing } from "../unless-failing.js";
import { isIdentity, type ProcessIdentity } from "./process-identity.js";

export interface Owner {
  readonly identity: ProcessIdentity;
  readonly job: string | undefined;
}

export interface LockFile {
  /** The time of the last heartbeat, by the owner's clock. */
  readonly beat: number;
  readonly isReleased: boolean;
  /** The second line, which never changes. No two locks have the same. */
  readonly record: string;
}

/** The largest number that `sessionsIn` reads. */
export const LAST_SESSION = 10 ** 15 - 1;

const FORMAT = 1;
const BEAT_DIGITS = 15;
const [HELD, RELEASED] = ["held", "free"];
const LAYOUT = new RegExp(`^(\\d{${BEAT_DIGITS}}) (${HELD}|${RELEASED})\\n(.+)\\n$`);
const MOST_BYTES = 65_536;

/** It opens the file for each beat, since NFS sends a write when the file is closed. */
const HEARTBEAT = `
  const { closeSync, openSync, readFileSync, writeSync } = process.getBuiltinModule("node:fs");
  const { path, record, interval } = process.getBuiltinModule("node:worker_threads").workerData;
  setInterval(() => {
    try {
      const file = openSync(path, "r+");
      try {
        if (readFileSync(file, "utf8").includes(record)) writeSync(file, String(Date.now()).padStart(${BEAT_DIGITS}, "0"), 0);
      } finally {
        closeSync(file);
      }
    } catch {}
  }, interval);`;

export function lockPath(folder: string, session: number): string {
  return join(folder, `tspin.lock.${session}`);
}

/** Those that have a file, in ascending order. */
export function sessionsIn(folder: string): number[] {
  const sessions = readdirSync(folder).flatMap((name) => /^tspin\.lock\.([1-9]\d{0,14})$/.exec(name)?.[1] ?? []);
  return sessions.map(Number).sort((a, b) => a - b);
}

/** Undefined if the file is gone, damaged or not yet written. */
export function readLock(path: string): LockFile | undefined {
  try {
    const [, beat, state, record] = LAYOUT.exec(readAtMost(path, MOST_BYTES)) ?? [];
    return record === undefined ? undefined : { beat: Number(beat), isReleased: state === RELEASED, record };
  } catch (error) {
    if (["ENOENT", "ESTALE"].includes((error as NodeJS.ErrnoException).code ?? "")) return undefined;
    throw error;
  }
}

/** Undefined if the record is damaged or has another format. */
export function ownerOf({ record }: LockFile): Owner | undefined {
  const { format, identity, job } = unlessFailing(() => JSON.parse(record)) ?? {};
  const isSound = format === FORMAT && isIdentity(identity) && (job === undefined || typeof job === "string");
  return isSound ? { identity, job } : undefined;
}

/** Gives the new file's record, or undefined if the file exists. */
export function createLock(path: string, owner: Owner): string | undefined {
  const record = JSON.stringify({ format: FORMAT, ...owner, nonce: Math.random() });
  let file: number;
  try {
    file = openSync(path, "wx");
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EEXIST") return undefined;
    throw error;
  }
  try {
    writeFileSync(file, `${String(Date.now()).padStart(BEAT_DIGITS, "0")} ${HELD}\n${record}\n`);
    fsyncSync(file);
  } catch (error) {
    // An empty file would make the next command wait.
    rmSync(path, { force: true });
    throw error;
  } finally {
    closeSync(file);
  }
  return record;
}

export function markReleased(path: string): void {
  const file = openSync(path, "r+");
  try {
    writeSync(file, RELEASED, BEAT_DIGITS + 1);
  } finally {
    closeSync(file);
  }
}

/** Beats on a thread of its own, however busy this one is, until the result is called. */
export function startHeartbeat(path: string, record: string, interval: number): () => void {
  const { Worker } = process.getBuiltinModule("node:worker_threads");
  const resourceLimits = { maxYoungGenerationSizeMb: 1, codeRangeSizeMb: 16 };
  const worker = new Worker(HEARTBEAT, { eval: true, execArgv: [], resourceLimits, workerData: { path, record, interval } });
  // Without a heartbeat another machine may take the folder over, and the holder then learns of that.
  worker.on("error", () => {}).unref();
  return () => void worker.terminate();
}
