// Keeps two searches from sharing a work folder, also across machines.
// The file of the latest session names the holder. To take over is to create the next session's file, which only one process can
// do. A file is removed only when a later one exists, so sessions never repeat.
import { mkdirSync, rmSync } from "node:fs";
import { resolve } from "node:path";
import { getSystemErrorMap } from "node:util";
import { UsageError } from "../../text/usage-error.js";
import { unlessFailing } from "../unless-failing.js";
import {
  createLock,
  LAST_SESSION,
  type LockFile,
  lockPath,
  markReleased,
  ownerOf,
  readLock,
  sessionsIn,
  startHeartbeat,
} from "./lock-file.js";
import { type Liveness, livenessOf, ownIdentity } from "./process-identity.js";

export interface FolderLock {
  /** Larger than that of any earlier holder. */
  readonly session: number;
  /** Reads one small file. False after a takeover or a release, and if that file is damaged or cannot be read. */
  isHeld(): boolean;
  /** Never throws, and may be called again. */
  release(): void;
}

export interface Holder {
  readonly session: number;
  readonly job: string | undefined;
  /**
   * False once it has released the folder, died or been replaced. It never waits: a holder on another machine counts as alive
   * until this object has seen no heartbeat for the whole patience. So keep the object, and ask it again.
   */
  isAlive(): boolean;
  /** A release that was not seen before the next session began cannot be told from a death. */
  isReleased(): boolean;
}

/** How long a holder on another machine may be silent. */
const PATIENCE_MS = 15_000;
const BEATS_PER_PATIENCE = 15;
const POLL_MS = 20;

/** Judges one session from repeated readings of its file. Silence is measured by this machine's clock alone. */
class Watch {
  private readonly own = ownIdentity();
  private beat: number | undefined;
  private lastChange = performance.now();

  constructor(
    readonly session: number,
    private readonly patience: number,
  ) {}

  judge(file: LockFile | undefined): Liveness {
    if (file) {
      if (file.isReleased) return "dead";
      const owner = ownerOf(file);
      const liveness = owner ? livenessOf(owner.identity, file.beat, this.own) : "unknown";
      if (liveness !== "unknown") return liveness;
      if (file.beat !== this.beat) {
        const isFirst = this.beat === undefined;
        [this.beat, this.lastChange] = [file.beat, performance.now()];
        return isFirst ? "unknown" : "alive";
      }
    }
    return performance.now() - this.lastChange > this.patience ? "dead" : "unknown";
  }
}

function inUse(folder: string, file: LockFile | undefined): UsageError {
  const identity = file && ownerOf(file)?.identity;
  const who = identity ? ` (process ${identity.pid} on ${identity.host.replace(/\p{C}/gu, "?")})` : "";
  return new UsageError(`the work folder '${folder}' is in use by another search${who}`);
}

/** Gives the latest session, or 0, once it is known to be over. */
function awaitVacancy(folder: string, patience: number): number {
  const pause = new Int32Array(new SharedArrayBuffer(4));
  for (let watch: Watch | undefined; ; Atomics.wait(pause, 0, 0, POLL_MS)) {
    const latest = sessionsIn(folder).at(-1);
    if (latest === undefined) return 0;
    if (watch?.session !== latest) watch = new Watch(latest, patience);
    const file = readLock(lockPath(folder, latest));
    const liveness = watch.judge(file);
    if (liveness === "dead") return latest;
    if (liveness === "alive") throw inUse(folder, file);
  }
}

function hold(path: string, session: number, record: string, patience: number): FolderLock {
  const stopHeartbeat = startHeartbeat(path, record, patience / BEATS_PER_PATIENCE);
  let isReleased = false;
  const isHeld = (): boolean => !isReleased && unlessFailing(() => readLock(path))?.record === record;
  const release = (): void => {
    if (isHeld()) unlessFailing(() => markReleased(path));
    isReleased = true;
    stopHeartbeat();
  };
  return { session, isHeld, release };
}

function acquire(folder: string, job: string | undefined, patience: number): FolderLock {
  mkdirSync(folder, { recursive: true });
  for (;;) {
    const session = awaitVacancy(folder, patience) + 1;
    if (session > LAST_SESSION) throw new UsageError(`'${lockPath(folder, LAST_SESSION)}' is not a lock that tspin made`);
    const path = resolve(lockPath(folder, session));
    const record = createLock(path, { identity: ownIdentity(), job });
    if (record === undefined) continue;
    const sessions = sessionsIn(folder);
    // Removing its file is what tells an earlier holder of the takeover.
    for (const earlier of sessions.slice(0, -1)) rmSync(lockPath(folder, earlier), { force: true });
    // Otherwise this process was so slow that its number had been used and removed already.
    if (sessions.at(-1) === session) return hold(path, session, record, patience);
  }
}

/**
 * Makes the folder if need be. Throws a `UsageError` if a live search holds it, or if the lock cannot be written.
 * It waits up to `patience` milliseconds for a holder on another machine, and for one whose file is damaged.
 */
export function lockFolder(folder: string, job: string | undefined, patience = PATIENCE_MS): FolderLock {
  try {
    return acquire(folder, job, patience);
  } catch (error) {
    const { code, errno, message } = error as NodeJS.ErrnoException;
    if (code === undefined) throw error;
    throw new UsageError(`cannot lock the work folder '${folder}': ${getSystemErrorMap().get(errno ?? 0)?.[1] ?? message}`);
  }
}

/** The latest holder, even if it has died or released the folder. Undefined if there is none, or its file cannot be read now. */
export function holderOf(folder: string, patience = PATIENCE_MS): Holder | undefined {
  const session = unlessFailing(() => sessionsIn(folder).at(-1));
  if (session === undefined) return undefined;
  const path = resolve(lockPath(folder, session));
  const first = unlessFailing(() => readLock(path));
  const owner = first && ownerOf(first);
  if (!first || !owner) return undefined;

  const watch = new Watch(session, patience);
  watch.judge(first);
  let last = first;
  /** False if the file is gone or has been replaced. A reading that fails counts as one without a heartbeat. */
  const refresh = (): boolean => {
    const { file } = unlessFailing(() => ({ file: readLock(path) })) ?? { file: last };
    if (file?.record !== first.record) return false;
    last = file;
    return true;
  };
  return {
    session,
    job: owner.job,
    isAlive: () => refresh() && watch.judge(last) !== "dead",
    isReleased() {
      refresh();
      return last.isReleased;
    },
  };
}
