// The flags of pan, and those that it gets from the C compiler. `-run` and the stand-in's `pan` both read them here.
import { UsageError } from "../text/usage-error.js";
import { refuseRepeated } from "./options.js";

/** The settings of those pan flags that have no long option in tspin. */
export interface PanOptions {
  /** `-ltl p` and `-N p` */
  claims?: string[];
  /** `-safety`: no search for cycles through labels, unless `-a` or `-l` asks for one. */
  safetyOnly?: boolean;
  /** In the stand-in, `-safety` also applies to the claim. */
  finiteClaims?: boolean;
  /** `-a` */
  acceptance?: boolean;
  noClaim?: boolean;
  /** `-n` */
  hideUnreached?: boolean;
  /** `-e`: the trails are named `m.pml1.trail` and so on. */
  numberedTrails?: boolean;
  /** `-wN`: a bit table has 2^N bits. */
  tableLog?: number;
  /** `-kN` */
  hashes?: number;
}

/** The long options that a flag stands for, and its other settings. */
type Meaning = PanOptions & { readonly options?: readonly string[] };

const option = (name: string): Meaning => ({ options: [name] });

const FLAGS: Readonly<Record<string, Meaning>> = {
  "-a": { acceptance: true },
  "-l": option("--progress"),
  "-np": option("--progress"),
  "-f": option("--fair"),
  "-A": option("--ignore-assertions"),
  "-E": option("--ignore-end-states"),
  "-q": option("--empty-channels"),
  "-n": { hideUnreached: true },
  "-e": { ...option("--every-state"), numberedTrails: true },
  "-i": option("--shortest"),
  "-I": option("--shortest"),
  "-bfs": option("--shortest"),
  "-safety": { safetyOnly: true },
  "-noclaim": { noClaim: true },
  "-noreduce": option("--no-reduce"),
  "-bit": option("--store=bitstate"),
  "-bitstate": option("--store=bitstate"),
  "-V": option("--version"),
};

/** Buffer sizes, hash seeds, search orders, lossless compression, the depth limit and front ends' switches change no exact result. */
const HARMLESS =
  /^-([mh]\d+|RS\d+|O\d?|o[1-5]|[bvXY]|collapse|r?hash|[bd]fspar|[pt]_(permute|reverse|normal|rotate\d*|randrot))$/;
/** pan's variants keep from 32 to 64 bits of a state's hash. tspin always keeps 64. */
const COMPACT = /^-hc[0-4]?$/;

const NO_BOUND = "tspin does not bound context switches";
export const NO_REVERSED_UNLESS = "tspin always gives the outer escape of a nested `unless` priority";

const REFUSED: readonly (readonly [RegExp, string])[] = [
  [/^-(bcs|L\d*)$/, NO_BOUND],
  [/^-J$/, NO_REVERSED_UNLESS],
  [/^-(biterate|swarm)/, "run `tspin -a --swarm I/N` for each task, and then `tspin --merge`"],
  [/^-(link|W)$/, "tspin compiles no C"],
  [/^-[MG]\d+$/, "give the size of the bit table with -wN"],
  [/^-[dD]$/, "`tspin --graph process` draws the automata"],
  [/^-(r\d*|[CgS]|P\d+)$/, "`tspin -t` replays a trail"],
  [/^-([Tx]|t.+)$/, "`--trail-folder` keeps the trails of several runs apart"],
];

const COMPACT_MACROS = ["HC", "HC0", "HC1", "HC2", "HC3", "HC4"];

/** What each of pan's macros means, or why it is refused. The others change no result. */
const MACROS: Readonly<Record<string, Meaning | string>> = {
  SAFETY: FLAGS["-safety"],
  NP: FLAGS["-np"],
  BFS: FLAGS["-bfs"],
  NOCLAIM: FLAGS["-noclaim"],
  NOREDUCE: FLAGS["-noreduce"],
  BITSTATE: FLAGS["-bitstate"],
  NOSTUTTER: option("--no-stutter"),
  ...Object.fromEntries(COMPACT_MACROS.map((name) => [name, option("--store=compact")])),
  BCS: NO_BOUND,
  NEGATED_TRACE: "write `notrace` in the model",
};

/** The long option that each macro with a number stands for. */
const NUMERIC_MACROS: Readonly<Record<string, (value: number) => string>> = {
  MEMLIM: (megabytes) => `--memory=${megabytes}M`,
  MEMCNT: (log) => `--memory=${2 ** Math.max(0, log - 10)}K`,
  NCORE: (threads) => `--threads=${threads}`,
};

/** The macros that tspin obeys or refuses. */
export const PAN_MACROS: readonly string[] = [...Object.keys(MACROS), ...Object.keys(NUMERIC_MACROS)];

function refuseFlag(flag: string, reason?: string): never {
  throw new UsageError(`tspin does not have pan's option ${flag}${reason ? `: ${reason}` : ""}`);
}

function apply({ options = [], ...settings }: Meaning, pan: PanOptions): readonly string[] {
  Object.assign(pan, settings);
  return options;
}

/** Gives the long options that the flag stands for, and records any other setting in `pan`. */
export function readPanFlag(flag: string, nextArgument: () => string, pan: PanOptions): readonly string[] {
  if (Object.hasOwn(FLAGS, flag)) return apply(FLAGS[flag], pan);
  if (COMPACT.test(flag)) return ["--store=compact"];
  const [, letter, number] = /^-([cQwk])(\d+)$/.exec(flag) ?? [];
  if (letter === "c") return [`--max-errors=${number}`];
  if (letter === "Q") return [`--timeout=${60 * Number(number)}`];
  if (letter) {
    const field = letter === "w" ? "tableLog" : "hashes";
    const earlier = pan[field] ?? Number(number);
    if (earlier !== Number(number)) refuseRepeated(`-${letter}`, earlier, number);
    pan[field] = earlier;
  } else if (flag === "-ltl" || flag === "-N") pan.claims = [...(pan.claims ?? []), nextArgument()];
  else if (flag.startsWith("-N")) return readPanFlag("-N", () => flag.slice(2), pan);
  else if (!HARMLESS.test(flag)) refuseFlag(flag, REFUSED.find(([pattern]) => pattern.test(flag))?.[1]);
  return [];
}

/** The same for what follows `-D`. As in C, a switch is on whatever its value. */
export function readPanDefine(definition: string, pan: PanOptions): readonly string[] {
  const [name, value] = definition.split(/=(.*)/s);
  if (Object.hasOwn(NUMERIC_MACROS, name) && value !== undefined) {
    if (!/^[1-9]\d*$/.test(value)) throw new UsageError(`-D${name} needs a whole number from 1 up, not "${value}"`);
    return [NUMERIC_MACROS[name](Number(value))];
  }
  // A model is as likely to have a constant with so short a name.
  if (value !== undefined && /^(NP|HC\d?)$/.test(name)) return [];
  const meaning = Object.hasOwn(MACROS, name) ? MACROS[name] : {};
  return typeof meaning === "string" ? refuseFlag(`-D${name}`, meaning) : apply(meaning, pan);
}
