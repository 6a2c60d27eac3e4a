// The flags that follow -run: pan's own, and those that SPIN passes to the C compiler.
import { UsageError } from "../text/usage-error.js";
import { refuseRepeated } from "./options.js";

/** The settings of those pan flags that have no long option in tspin. */
export interface PanOptions {
  /** `-ltl p` and `-N p` */
  claims?: string[];
  /** `-safety`: no search for cycles through labels, unless `-a` or `-l` asks for one. */
  safetyOnly?: boolean;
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

type Meaning = readonly string[] | PanOptions;

const FLAGS: Readonly<Record<string, Meaning>> = {
  "-a": { acceptance: true },
  "-l": ["--progress"],
  "-np": ["--progress"],
  "-f": ["--fair"],
  "-A": ["--ignore-assertions"],
  "-E": ["--ignore-end-states"],
  "-q": ["--empty-channels"],
  "-n": { hideUnreached: true },
  "-e": { numberedTrails: true },
  "-i": ["--shortest"],
  "-I": ["--shortest"],
  "-bfs": ["--shortest"],
  "-safety": { safetyOnly: true },
  "-noclaim": { noClaim: true },
  "-noreduce": ["--no-reduce"],
  "-bit": ["--store=bitstate"],
  "-bitstate": ["--store=bitstate"],
  "-V": ["--version"],
};

const DEFINES: Readonly<Record<string, string>> = {
  SAFETY: "-safety",
  NP: "-np",
  BFS: "-bfs",
  NOCLAIM: "-noclaim",
  NOREDUCE: "-noreduce",
  BITSTATE: "-bitstate",
};

/** Buffer sizes, hash seeds, the compiler's optimisation, lossless compression and the depth limit change no exact result. */
const IGNORED_FLAGS = /^-([mh]\d+|RS\d+|O\d?|o[123]|b|collapse)$/;
/** pan's variants keep from 32 to 64 bits of a state's hash. tspin always keeps 64. */
const COMPACT = /^-(hc|DHC)[0-4]?$/;

/** Gives the long options that the flag stands for, and records any other setting in `pan`. */
export function readPanFlag(flag: string, nextArgument: () => string, pan: PanOptions): readonly string[] {
  const meaning = FLAGS[flag];
  if (Array.isArray(meaning)) return meaning;
  if (COMPACT.test(flag)) return ["--store=compact"];
  const [, letter, number] = /^-([cQwk])(\d+)$/.exec(flag) ?? [];
  if (letter === "c") return [`--max-errors=${number}`];
  if (letter === "Q") return [`--timeout=${60 * Number(number)}`];
  if (meaning) Object.assign(pan, meaning);
  else if (letter) {
    const field = letter === "w" ? "tableLog" : "hashes";
    const earlier = pan[field] ?? Number(number);
    if (earlier !== Number(number)) refuseRepeated(`-${letter}`, earlier, number);
    pan[field] = earlier;
  } else if (flag === "-ltl" || flag === "-N") pan.claims = [...(pan.claims ?? []), nextArgument()];
  else if (flag.startsWith("-N")) return readPanFlag("-N", () => flag.slice(2), pan);
  else if (!IGNORED_FLAGS.test(flag)) throw new UsageError(`tspin does not have pan's option ${flag}`);
  return [];
}

/** The same for what follows `-D`. Most definitions mean nothing to pan; all of them reach the model. */
export function readPanDefine(definition: string, pan: PanOptions): readonly string[] {
  const flag = `-D${definition}`;
  const [, name, number] = /^(MEMLIM|NCORE)=(.*)$/.exec(definition) ?? [];
  if (name && !/^[1-9]\d*$/.test(number)) throw new UsageError(`-D${name} needs a whole number from 1 up, not "${number}"`);
  if (name) return [name === "MEMLIM" ? `--memory=${number}M` : `--threads=${number}`];
  if (COMPACT.test(flag)) return readPanFlag(flag, String, pan);
  if (definition === "BCS") throw new UsageError(`tspin does not have pan's option ${flag}`);
  return Object.hasOwn(DEFINES, definition) ? readPanFlag(DEFINES[definition], String, pan) : [];
}
