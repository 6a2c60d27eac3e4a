// Sets how eagerly V8 optimises JavaScript. The flags hold for every thread, so only a process that is tspin's own changes them.
import { setFlagsFromString } from "node:v8";

const onNode20 = (flags: string): string => (process.versions.v8.startsWith("11.3.") ? ` ${flags}` : "");

/** Node 20 optimises a function after this many bytes of its bytecode have run. Later releases wait longer, and lack the flag. */
const budget = (bytes: number): string => onNode20(`--interrupt-budget=${bytes}`);

/** A small heap is collected soonest in one go, and on one thread. A larger young generation costs more in page faults than it saves. */
const SMALL_HEAP = onNode20("--no-parallel-scavenge --no-incremental-marking --semi-space-growth-factor=1");
const ANY_HEAP = onNode20("--parallel-scavenge --incremental-marking --semi-space-growth-factor=2");

/** Once a small search has kept its steps, V8 would make all later ones in the old generation, even the millions of a trail. */
const OWN = `--no-allocation-site-pretenuring${budget(300_000)}`;

const FLAGS = {
  /** Code caches fit no others, not even those of Node's own modules. */
  usual: `--turbo-inlining --allocation-site-pretenuring${budget(67_584)}${ANY_HEAP}`,
  /** Reading and compiling a model runs much code briefly. V8 would spend a core on it, just when a worker needs that core. */
  sparing: `--no-turbo-inlining ${OWN}${SMALL_HEAP}`,
  /** A cycle search has its inner loop in JavaScript, and so has the trail that a long search may end with. */
  thorough: `--turbo-inlining ${OWN}${ANY_HEAP}`,
};

export type Optimiser = keyof typeof FLAGS;

let current: Optimiser | undefined;

export function setOptimiser(optimiser: Optimiser): void {
  setFlagsFromString(FLAGS[optimiser]);
  current = optimiser;
}

/** Lets a thread start from the code caches, which halves the time. It gives what that thread should set once it runs. */
export function suspendOptimiser(): Optimiser | undefined {
  if (current) setFlagsFromString(FLAGS.usual);
  return current;
}
