// Reads a command line as SPIN does: only a flag's first letter counts, the model comes last, and the last value wins.
import { UNDEFINE } from "../../promela/syntax/preprocessor/preprocessor.js";
import { UsageError } from "../../text/usage-error.js";
import type { DisplayOptions } from "../display.js";
import { NO_REVERSED_UNLESS } from "../pan-flags.js";

type Writable<Fields> = { -readonly [Name in keyof Fields]: Fields[Name] };

export interface SpinFlags {
  /** By default a replay if a trail is named, or else a simulation. */
  action?: "generate" | "run" | "symbols" | "inlined" | "slice" | "preprocess" | "version" | "help";
  model?: string;
  readonly defines: string[];
  readonly includes: string[];
  readonly display: Writable<DisplayOptions>;
  /** What follows `-run`. */
  readonly panArguments: string[];
  /** What follows the model. */
  ignored?: readonly string[];
  formula?: string;
  formulaFile?: string;
  claimFile?: string;
  trailFile?: string;
  trailNumber?: number;
  seed?: number;
  printsSeed?: boolean;
  interactive?: boolean;
  loseMessages?: boolean;
  chart?: boolean;
  /** `-X`: iSpin or jSpin is reading. */
  frontEnd?: boolean;
}

/** `rest` follows the letter. `next` takes the next argument. */
type Reader = (flags: SpinFlags, rest: string, next: () => string) => void;

const harmless: Reader = () => {};
const set =
  (settings: Partial<SpinFlags>): Reader =>
  (flags) =>
    Object.assign(flags, settings);
const show =
  (settings: DisplayOptions): Reader =>
  ({ display }) =>
    Object.assign(display, settings);
const takes =
  (field: "formula" | "formulaFile" | "claimFile" | "trailFile"): Reader =>
  (flags, _, next) => {
    flags[field] = next();
  };

/** As C's `atoi`. */
const numberIn = (text: string): number => Number.parseInt(text, 10) || 0;

function refuseFlag(flag: string, reason: string): never {
  throw new UsageError(`tspin does not have SPIN's option ${flag}: ${reason}`);
}

function readPreprocessorFlags(flags: SpinFlags, words: readonly string[], flag: string): void {
  for (const word of words) {
    const [, letter, value] = /^-([DUI])(.+)$/s.exec(word) ?? [];
    if (letter === "I") flags.includes.push(value);
    else if (letter) flags.defines.push(letter === "U" ? UNDEFINE + value : value);
    else if (!/^(-[EPw]|-W.*|-std=.*|-xc?|c|)$/.test(word)) refuseFlag(flag, "its own preprocessor takes only -D, -U and -I");
  }
}

const OLD_RULES = "it reads Promela by the rules of SPIN 6.5 only";

/** Each letter's reader and its line of help, or the reason why it is refused. */
// biome-ignore format: a row per flag
const letters = (): Readonly<Record<string, readonly [Reader, string] | string>> => ({
  a: [set({ action: "generate" }), "write pan.c"],
  A: [set({ action: "slice" }), "list the variables that nothing reads"],
  b: [show({ noPrint: true }), "no printf output"],
  B: [show({ noFinalState: true }), "no final state"],
  c: [show({ columns: true }), "chart the messages in columns"],
  C: "it has no report on the use of channels; -c charts the messages of a run",
  d: [set({ action: "symbols" }), "list the symbols"],
  D: [(flags, rest) => readPreprocessorFlags(flags, [`-D${rest}`], "-D"), "-DNAME[=VALUE]: define a macro"],
  e: "it makes no product of claims; `tspin -a` checks each of them",
  E: [(flags, rest) => readPreprocessorFlags(flags, rest.split(" "), `-E${rest}`), "-E-IFOLDER: give -I, -D or -U to the preprocessor"],
  f: [takes("formula"), "FORMULA: print its never claim, or with a model use that"],
  F: [takes("formulaFile"), "FILE: the same for the formula in the file"],
  g: [show({ globals: true }), "print global variables"],
  h: [set({ printsSeed: true }), "print the seed at the end"],
  i: [set({ interactive: true }), "choose each step"],
  I: [set({ action: "inlined" }), "print the processes with macros and inlines expanded"],
  j: [(flags, rest) => Object.assign(flags.display, { skip: numberIn(rest) }), "-jN: do not print the first N steps"],
  J: NO_REVERSED_UNLESS,
  k: [takes("trailFile"), "FILE: replay this trail"],
  l: [show({ locals: true }), "print local variables"],
  L: [harmless, "no effect"],
  m: [set({ loseMessages: true }), "a send to a full channel loses its message"],
  M: [set({ chart: true }), "write the run, with its message chart, to MODEL.html"],
  n: [(flags, rest) => Object.assign(flags, { seed: numberIn(rest) }), "-nN: seed the random choices"],
  N: [takes("claimFile"), "FILE: use the never claim in the file"],
  o: [(_, rest) => /^[67]/.test(rest) && refuseFlag(`-o${rest}`, OLD_RULES), "-o1 to -o5: no effect"],
  O: OLD_RULES,
  p: [(flags, rest) => rest.startsWith("p") ? refuseFlag("-pp", "it has no formatter") : Object.assign(flags.display, { steps: true }), "print each step"],
  P: [readPreprocessorCommand, "-Pcpp: no effect; a preprocessor other than C's is refused"],
  q: [({ display }, rest) => Object.assign(display, { hiddenQueues: [...(display.hiddenQueues ?? []), numberIn(rest)] }), "-qN: do not print the messages of queue N"],
  r: [show({ receives: true }), "print receives"],
  s: [show({ sends: true }), "print sends"],
  S: "pan.c always holds the model together with its claims",
  t: [(flags, rest) => Object.assign(flags, { trailNumber: numberIn(rest) }), "-t or -tN: replay the trail, or the Nth"],
  T: [show({ noIndent: true }), "do not indent printf output"],
  u: [(flags, rest) => Object.assign(flags.display, { maxSteps: numberIn(rest) || undefined }), "-uN: stop after N steps"],
  U: [(flags, rest) => readPreprocessorFlags(flags, [`-U${rest}`], "-U"), "-UNAME: remove a macro"],
  v: [show({ steps: true }), "as -p"],
  V: [set({ action: "version" }), "print the version"],
  w: [show({ allValues: true }), "with -g or -l, also print the values that a step did not change"],
  X: [(flags) => Object.assign(Object.assign(flags, { frontEnd: true }).display, { noIndent: true }), "talk to iSpin or jSpin"],
  Y: [harmless, "no effect"],
  Z: [set({ action: "preprocess" }), "only read the model"],
  "-": [set({ action: "help" }), "print this text"],
});

function readPreprocessorCommand(flags: SpinFlags, command: string): void {
  const [program, ...words] = command.split(" ");
  if (!/(^|\/)(cpp|g?cc|clang)(-[\d.]+)?$/.test(program))
    refuseFlag(`-P${command}`, "it has its own C preprocessor, and runs no other");
  readPreprocessorFlags(flags, words, `-P${command}`);
}

export function spinUsage(): string[] {
  return [
    "use: spin [-option] ... [-option] file",
    ...Object.entries(letters()).map(
      ([letter, row]) => `\t-${letter} ${typeof row === "string" ? `refused by tspin: ${row}` : row[1]}`,
    ),
    "\t-run or -search: verify; the flags after it are for pan and its compiler",
    "\t-replay as -t",
  ];
}

export function readSpinFlags(args: readonly string[]): SpinFlags {
  const flags: SpinFlags = { defines: [], includes: [], display: { asSpin: true }, panArguments: [] };
  const table = letters();
  const rest = [...args];
  for (let arg = rest.shift(); arg !== undefined; arg = rest.shift()) {
    const flag = arg;
    const next = (): string => rest.shift() ?? refuseValueless(flag);
    if (!flag.startsWith("-")) return Object.assign(flags, { model: flag, ignored: rest });
    if (flag === "-run" || flag === "-search") {
      flags.action = "run";
      flags.model = rest.at(-1)?.startsWith("-") ? undefined : rest.pop();
      flags.panArguments.push(...rest.splice(0));
    } else if (flag === "-replay") flags.trailNumber ??= 0;
    else {
      const row = table[flag.charAt(1)];
      if (row === undefined) throw new UsageError(`unknown option ${flag}; \`spin --\` lists the options`);
      if (typeof row === "string") refuseFlag(flag, row);
      row[0](flags, flag.slice(2), next);
    }
  }
  return flags;
}

function refuseValueless(flag: string): never {
  throw new UsageError(`${flag} needs a value`);
}
