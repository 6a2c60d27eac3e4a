// Ctrl-C and SIGTERM during a verification. A signal only arrives when the event loop has a turn, and some work gives it
// none: reading a model, generating code, one long step. Such a run is given up and repeated in a thread (see thread.ts).

import { LIMITS, LimitReached } from "../budget/budget.js";
import { grant } from "../node/limits.js";
import { verifyOnNode } from "../node/verify.js";
import type { ReadOptions } from "../promela/syntax/parse.js";
import { listOf } from "../text/one-or-many.js";
import type { Report } from "../verify/results.js";
import type { VerifyOptions } from "../verify/verify.js";

export const STOP_SIGNALS = ["SIGINT", "SIGTERM"] as const;

/** How long the event loop may go without a turn. */
const PATIENCE_MILLISECONDS = 600;
/** A longer time between two checks is more likely a suspended process than work. */
const LONGEST_STRIDE_MILLISECONDS = 300;
/** A timeout this near ends the run as soon as a signal would. */
const NEAR_END_MILLISECONDS = 400;
/** Reading this much text exhausts the patience anyway. */
const LARGE_CHARACTERS = 200_000;

/** The indexes of `Handover.flags`. */
export const Flag = { stop: 0, finished: 1 } as const;

/** What is kept of a run that was given up. */
export interface Attempt {
  /** The files that it read, by path. A pipe cannot be read again. */
  readonly texts: ReadonlyMap<string, string>;
  /** When it began, as `Date.now()` gives it. */
  readonly start: number;
  /** Whether it has left garbage. */
  readonly hasBegun: boolean;
  /** The size of the process when it began, from which the memory limit counts. */
  readonly residentBytes: number;
}

/** What the main thread gives to the thread that runs the command. */
export interface Handover extends Attempt {
  readonly flags: Int32Array;
}

/** The command must run again in a thread. */
export class NeedsThread extends Error {
  constructor(readonly attempt: Attempt) {
    super("the main thread cannot hear signals");
  }
}

/**
 * Gives a function that hears how long the event loop has had no turn, and how long the run has lasted. It says whether
 * to start again, which must not waste more than twice the time without a turn.
 */
export function patience(timeoutMilliseconds: number): (busy: number, elapsed: number) => boolean {
  let [lastTurn, lastBusy, worked] = [0, 0, 0];
  return (busy, elapsed) => {
    if (elapsed - busy > lastTurn + lastBusy) [lastBusy, worked] = [0, 0];
    worked += Math.min(busy - lastBusy, LONGEST_STRIDE_MILLISECONDS);
    [lastTurn, lastBusy] = [elapsed - busy, busy];
    return worked >= Math.max(PATIENCE_MILLISECONDS, elapsed / 2) && timeoutMilliseconds - elapsed > NEAR_END_MILLISECONDS;
  };
}

/** `ulimit` may leave no room for one. */
function mayStartThread(): boolean {
  return grant({ threads: 2, memoryBytes: 0 }).threads > 1;
}

async function verifyOnMainThread(source: ReadOptions, options: VerifyOptions): Promise<Report> {
  const texts = new Map(
    [source, ...listOf(source.claimFile), ...listOf(source.propertiesFile), ...listOf(source.formulaFile)].map(
      ({ path, text }) => [path, text],
    ),
  );
  const [start, started, residentBytes] = [Date.now(), performance.now(), process.memoryUsage.rss()];
  const needsThread = (hasBegun: boolean): NeedsThread => new NeedsThread({ texts, hasBegun, start, residentBytes });
  // A folder must be locked only once, since the other tasks of a job end when it is released.
  if ((source.text.length >= LARGE_CHARACTERS || options.workFolder !== undefined) && mayStartThread()) throw needsThread(false);

  const readFile = (path: string): string | undefined => {
    const text = source.readFile?.(path);
    if (text !== undefined) texts.set(path, text);
    return text;
  };
  const isExhausted = patience(1000 * (options.timeoutSeconds ?? Number.POSITIVE_INFINITY));
  const signal = { aborted: false };
  let givenUp: boolean | undefined;
  // Giving up looks like an interruption, so the report is the right one if a signal turns out to be waiting.
  const onBusy = (busy: number): void => {
    if (isExhausted(busy, performance.now() - started) && !signal.aborted) givenUp ??= mayStartThread();
    if (givenUp) throw new LimitReached(LIMITS.interrupted);
  };
  const stopListening = listenOnce(() => {
    signal.aborted = true;
  });
  try {
    const aborted = {
      get aborted(): boolean {
        return signal.aborted || givenUp === true;
      },
    };
    const report = await verifyOnNode({ ...source, readFile }, { ...options, signal: aborted, onBusy });
    if (!givenUp) return report;
    // Signals are polled between these two turns at the latest.
    for (let turn = 0; turn < 2; turn++) await new Promise(setImmediate);
    if (signal.aborted) return report;
    throw needsThread(true);
  } finally {
    stopListening();
  }
}

async function verifyInThread(source: ReadOptions, options: VerifyOptions, handover: Handover): Promise<Report> {
  const { flags, start, residentBytes } = handover;
  const signal = {
    get aborted(): boolean {
      return Atomics.load(flags, Flag.stop) !== 0;
    },
  };
  const timeoutSeconds = options.timeoutSeconds && Math.max(0, options.timeoutSeconds - (Date.now() - start) / 1000);
  try {
    return await verifyOnNode(source, { ...options, signal, timeoutSeconds, baseBytes: residentBytes });
  } finally {
    Atomics.store(flags, Flag.finished, 1);
  }
}

/** Hears the first signal only, so that a second one ends the program at once. Gives the function that stops listening. */
export function listenOnce(onSignal: (signal: NodeJS.Signals) => void): () => void {
  const stopListening = (): void => {
    for (const signal of STOP_SIGNALS) process.off(signal, hear);
  };
  const hear = (signal: NodeJS.Signals): void => {
    stopListening();
    onSignal(signal);
  };
  for (const signal of STOP_SIGNALS) process.on(signal, hear);
  return stopListening;
}

/** Verifies until a signal comes. Without a handover it may throw a `NeedsThread`, so nothing must have been written yet. */
export function verifyInterruptibly(source: ReadOptions, options: VerifyOptions, handover?: Handover): Promise<Report> {
  return handover ? verifyInThread(source, options, handover) : verifyOnMainThread(source, options);
}
