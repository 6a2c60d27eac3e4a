// The flags that follow -run: pan's own, and those that SPIN passes to the C compiler.
import { UsageError } from "../run/load.js";

/** What pan's flags ask for that no option of tspin says. */
export interface PanHabits {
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
}

type Meaning = readonly string[] | PanHabits;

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
  "-V": ["--version"],
};

const DEFINES: Readonly<Record<string, string>> = {
  SAFETY: "-safety",
  NP: "-np",
  BFS: "-bfs",
  NOCLAIM: "-noclaim",
  NOREDUCE: "-noreduce",
};

/** Buffer sizes, hash seeds, the compiler's optimisation, lossless compression and the depth limit change no exact result. */
const WITHOUT_EFFECT = /^-([mwh]\d+|RS\d+|O\d?|o[123]|b|collapse)$/;
const LOSSY = /^-(bit(state)?|hc\d?|DBITSTATE|DHC\d?)$/;

function refuseLossy(flag: string): never {
  throw new UsageError(`${flag} asks for a lossy store, which tspin does not have; leave it out for an exact search`);
}

/** Gives the long options that it stands for, and notes the rest in `habits`. */
export function readPanFlag(flag: string, nextArgument: () => string, habits: PanHabits): readonly string[] {
  const meaning = FLAGS[flag];
  if (Array.isArray(meaning)) return meaning;
  const [, letter, number] = /^-([cQ])(\d+)$/.exec(flag) ?? [];
  if (letter) return [letter === "c" ? `--max-errors=${number}` : `--timeout=${60 * Number(number)}`];
  if (LOSSY.test(flag)) refuseLossy(flag);
  if (meaning) Object.assign(habits, meaning);
  else if (flag === "-ltl" || flag === "-N") habits.claims = [...(habits.claims ?? []), nextArgument()];
  else if (flag.startsWith("-N")) return readPanFlag("-N", () => flag.slice(2), habits);
  else if (!WITHOUT_EFFECT.test(flag)) throw new UsageError(`tspin does not have pan's option ${flag}`);
  return [];
}

/** The same for what follows `-D`. Most definitions mean nothing to pan; all of them reach the model. */
export function readPanDefine(definition: string, habits: PanHabits): readonly string[] {
  const flag = `-D${definition}`;
  const [, name, number] = /^(MEMLIM|NCORE)=(.*)$/.exec(definition) ?? [];
  if (name && !/^[1-9]\d*$/.test(number)) throw new UsageError(`-D${name} needs a whole number from 1 up, not "${number}"`);
  if (name) return [name === "MEMLIM" ? `--memory=${number}M` : `--threads=${number}`];
  if (LOSSY.test(flag)) refuseLossy(flag);
  if (definition === "BCS") throw new UsageError(`tspin does not have pan's option ${flag}`);
  return Object.hasOwn(DEFINES, definition) ? readPanFlag(DEFINES[definition], String, habits) : [];
}
