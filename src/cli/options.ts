// Every option of the command line, and the commands that it belongs to.

import type { StoreKind } from "../store/tables/table.js";
import { didYouMean } from "../text/suggest.js";
import { UsageError } from "../text/usage-error.js";
import { ENGINES, type Engine } from "../verify/engine-choice.js";
import { STORE_KINDS } from "../verify/store-rules.js";
import { loadLate } from "./dist.js";

export type Command =
  "verify" | "replay" | "simulate" | "translate" | "merge" | "lsp" | "graph" | "playground" | "site" | "install";

const GRAPH_KINDS = ["process", "claim", "states", "net"] as const;
export type GraphKind = (typeof GRAPH_KINDS)[number];

const COMMAND_NAMES: Readonly<Record<Command, string>> = {
  verify: "verification (-a)",
  replay: "replay (-t)",
  simulate: "simulation",
  translate: "translating a formula (-f)",
  merge: "merging reports (--merge)",
  lsp: "the language server (--lsp)",
  graph: "drawing (--graph)",
  playground: "the playground (--playground)",
  site: "writing a site (--site)",
  install: "writing a stand-in (--install-spin)",
};

interface Option {
  readonly type: "boolean" | "string";
  readonly alias?: string;
  readonly group: string;
  readonly describe: string;
  readonly commands: readonly Command[];
  /** Only for an option that takes a single value. Any other that takes values gives the list of them. */
  readonly read?: (text: string) => unknown;
}

type ValueOf<Kind> = Kind extends { read(text: string): infer Value } ? Value : Kind extends typeof FLAG ? boolean : string[];

function refuseValue(flag: string, wanted: string, text: string): never {
  throw new UsageError(`${flag} needs ${wanted}, not "${text}"`);
}

function single<Value>(read: (text: string) => Value) {
  return { type: "string", read } as const;
}

function wholeNumber(flag: string, least: number) {
  const fits = (text: string): boolean => /^\d{1,15}$/.test(text) && Number(text) >= least;
  return single((text) => (fits(text) ? Number(text) : refuseValue(flag, `a whole number from ${least} up`, text)));
}

function seconds(flag: string) {
  return single((text) => (Number(text) > 0 ? Number(text) : refuseValue(flag, "a number of seconds above 0", text)));
}

function size(flag: string) {
  return single((text) => {
    const [, amount, unit] = /^(\d+(?:\.\d+)?) ?([KMGT])(?:i?B)?$/i.exec(text) ?? [];
    if (!(Number(amount) > 0)) refuseValue(flag, "a size with its unit, such as 500M or 2G", text);
    return Math.floor(Number(amount) * 1024 ** ("KMGT".indexOf(unit.toUpperCase()) + 1));
  });
}

function readStore(text: string): StoreKind {
  return STORE_KINDS.find((kind) => kind === text) ?? refuseValue("--store", "exact, compact or bitstate", text);
}

function readEngine(text: string): Engine {
  return ENGINES.find((engine) => engine === text) ?? refuseValue("--engine", "auto, explicit or symbolic", text);
}

function readGraph(text: string): GraphKind {
  return GRAPH_KINDS.find((kind) => kind === text) ?? refuseValue("--graph", "process, claim, states or net", text);
}

function readPort(text: string): number {
  return /^\d+$/.test(text) && Number(text) < 2 ** 16 ? Number(text) : refuseValue("--port", "a number up to 65535", text);
}

function readSwarm(text: string): { readonly task: number; readonly tasks: number } {
  const [, task, tasks] =
    /^(\d+)\/(\d+)$/.exec(text) ?? refuseValue("--swarm", "a task and the number of tasks, such as 3/8", text);
  return { task: Number(task), tasks: Number(tasks) };
}

function readFolder(text: string): string {
  return text || refuseValue("--trail-folder", "a folder", text);
}

const FLAG = { type: "boolean" } as const;
const TEXT = single(String);
const LIST = { type: "string" } as const;

const command = (...commands: Command[]) => ({ group: "Commands:", commands });
const MODEL = { group: "Reading the model:", commands: ["verify", "replay", "simulate"] } as const;
/** A replay accepts these if its trail was made with them. */
const CHECKS = { group: "What to verify:", commands: ["verify", "replay"] } as const;
const CHECKS_AND_GRAPHS = { ...CHECKS, commands: [...CHECKS.commands, "graph"] } as const;
const SOURCE = { ...MODEL, commands: [...MODEL.commands, "lsp", "graph", "playground", "site"] } as const;
const pagesAndGraphs = (...commands: Command[]) => ({ group: "Pages and graphs:", commands });
const SEARCH = { group: "The search:", commands: ["verify"] } as const;
const BATCH = { group: "CI and grading:", commands: ["verify"] } as const;
const RUNS = { group: "Showing a counterexample:", commands: CHECKS.commands } as const;
const STEPS = { group: "Simulation and replay:", commands: ["simulate", "replay"] } as const;
const GENERAL = { group: "General:", commands: MODEL.commands } as const;

// biome-ignore format: a row per option
export const OPTIONS = {
  verify: { ...FLAG, ...command("verify"), alias: "a", describe: "Run every check that the model has" },
  run: { ...FLAG, ...command("verify"), describe: "As -run or -search: verify, reading pan's flags after it and printing pan's summary" },
  parse: { ...FLAG, ...command("verify"), describe: "Only check the syntax, names and types of each model" },
  values: { ...TEXT, ...command("verify"), describe: "EXPR: list its values in the reachable states, with a run to the least and the greatest" },
  where: { ...TEXT, ...command("verify"), describe: "COND: with --values, only in the states where this is true" },
  count: { ...FLAG, ...command("verify"), describe: "Count the reachable states, with no reduction" },
  runs: { ...wholeNumber("--runs", 1), ...command("verify"), describe: "N: make N random runs on all cores, and stop at the first error; takes -n and -u" },
  replay: { ...FLAG, ...command("replay"), alias: "t", describe: "Replay the first counterexample of the last run; -tN replays the Nth" },
  trail: { ...TEXT, ...command("replay"), alias: "k", describe: "FILE: replay this trail" },
  interactive: { ...FLAG, ...command("simulate", "replay"), alias: "i", describe: "Simulate, choosing each step; with -t, from the trail" },
  translate: { ...LIST, ...command("translate"), alias: "f", describe: "FORMULA: print a never claim that matches it; may be repeated" },
  merge: { ...FLAG, ...command("merge"), describe: "Combine the JSON reports of a swarm's tasks into one verdict" },
  lsp: { ...FLAG, ...command("lsp"), describe: "Serve the Language Server Protocol on standard input and output" },
  stdio: { ...FLAG, ...command("lsp"), describe: "With --lsp: no effect; editors add it" },
  clientProcessId: { ...wholeNumber("--clientProcessId", 0), ...command("lsp"), describe: "N: with --lsp, end when that process has ended" },
  graph: { ...single(readGraph), ...command("graph"), describe: "KIND: draw the automata of each process or claim, the states, or a Petri net, as DOT" },
  playground: { ...FLAG, ...command("playground"), describe: "Serve an editor, the verifier and the viewer to a browser on this machine" },
  site: { ...TEXT, ...command("site"), describe: "FOLDER: write the playground there with the named models, for a static host" },
  "install-spin": { ...TEXT, ...command("install"), describe: "FOLDER: write a spin there that runs SPIN's scripts unchanged" },

  define: { ...LIST, ...SOURCE, alias: "D", describe: "-DNAME[=VALUE]: define a macro; -UNAME removes one" },
  include: { ...LIST, ...SOURCE, alias: "I", describe: "-IFOLDER: also look there for #include" },
  "lose-messages": { ...FLAG, ...MODEL, commands: [...MODEL.commands, "graph"], alias: "m", describe: "A send to a full channel loses its message" },

  check: { ...LIST, ...CHECKS_AND_GRAPHS, describe: "NAME: only this check: safety, progress, acceptance or a property; may be repeated" },
  ltl: { ...LIST, ...CHECKS_AND_GRAPHS, describe: "FORMULA: check it in place of the model's properties; may be repeated" },
  ctl: { ...LIST, ...CHECKS, describe: "FORMULA: the same for a CTL formula" },
  formulas: { ...LIST, ...SEARCH, group: CHECKS.group, describe: "FILE.xml: check a Petri net against the Model Checking Contest's formulas; may be repeated" },
  claim: { ...LIST, ...CHECKS_AND_GRAPHS, alias: "N", describe: "X: check the claim in the file X, or else the one named X; may be repeated" },
  progress: { ...FLAG, ...SEARCH, group: CHECKS.group, describe: "Look for non-progress cycles even with no progress label; also -a -l" },
  fair: { ...FLAG, ...CHECKS, describe: "Weak fairness between processes; also -a -f" },
  "strong-fair": { ...FLAG, ...CHECKS, describe: "Strong fairness between processes" },
  "ignore-fairness": { ...FLAG, ...CHECKS, describe: "Leave out the model's fairness blocks" },
  "no-stutter": { ...FLAG, ...CHECKS, describe: "A run that ends is no cycle, as with pan's -DNOSTUTTER" },
  "ignore-assertions": { ...FLAG, ...CHECKS_AND_GRAPHS, alias: "A", describe: "A failed assertion acts as skip" },
  "ignore-end-states": { ...FLAG, ...CHECKS_AND_GRAPHS, alias: "E", describe: "A deadlock is no error" },
  "empty-channels": { ...FLAG, ...CHECKS_AND_GRAPHS, describe: "A valid end state has no message left" },

  "max-errors": { ...wholeNumber("--max-errors", 0), ...SEARCH, describe: "N: collect up to N distinct violations in each check; 0 for all" },
  "every-state": { ...FLAG, ...SEARCH, describe: "A trail for every failing state, not one for each failing statement; -c0 -e is much the same" },
  shortest: { ...FLAG, ...SEARCH, describe: "Find a shortest path to an error, however long that takes" },
  "max-depth": { ...wholeNumber("--max-depth", 0), ...SEARCH, describe: "N: search only N steps deep; incomplete unless that was everything" },
  timeout: { ...seconds("--timeout"), ...SEARCH, describe: "SECONDS: stop then, with the verdict incomplete" },
  "timeout-each": { ...seconds("--timeout-each"), ...SEARCH, describe: "SECONDS: the same for each of several runs" },
  memory: { ...size("--memory"), ...SEARCH, describe: "SIZE: such as 500M; by default most of what is available" },
  compress: { ...FLAG, ...SEARCH, describe: "Compress the states from the start, and not only once memory is short" },
  work: { ...TEXT, ...SEARCH, describe: "FOLDER: keep the search there, past --memory; the same command resumes it, and tasks of srun or mpirun share it" },
  threads: { ...wholeNumber("--threads", 1), ...SEARCH, describe: "N: by default the cores available; 1 is deterministic" },
  engine: { ...single(readEngine), ...SEARCH, describe: "KIND: explicit, symbolic, or auto (the default), which gives large models to both by turns" },
  store: { ...single(readStore), ...SEARCH, describe: "KIND: exact (the default), or compact or bitstate, which are smaller and may miss states" },
  "table-size": { ...size("--table-size"), ...SEARCH, describe: "SIZE: of bitstate's table; by default 128M, or half of --memory if that is less" },
  hashes: { ...wholeNumber("--hashes", 1), ...SEARCH, describe: "K: the bits that bitstate sets for a state, from 1 to 16; by default 4" },
  swarm: { ...single(readSwarm), ...SEARCH, describe: "I/N: run task I of N different bitstate searches" },
  "no-reduce": { ...FLAG, ...SEARCH, describe: "Use no reduction, and so store every state" },

  expand: { ...FLAG, ...RUNS, describe: "A row for each statement of an atomic, in place of one for all of them" },
  watch: { ...LIST, ...RUNS, describe: "NAME: show only this variable or channel, such as x, a[2].b or P:x; may be repeated" },

  steps: { ...FLAG, ...STEPS, alias: "p", describe: "Print each step, in SPIN's format" },
  globals: { ...FLAG, ...STEPS, alias: "g", describe: "Print global variables" },
  locals: { ...FLAG, ...STEPS, alias: "l", describe: "Print local variables" },
  sends: { ...FLAG, ...STEPS, alias: "s", describe: "Print sends" },
  receives: { ...FLAG, ...STEPS, alias: "r", describe: "Print receives" },
  columns: { ...FLAG, ...STEPS, alias: "c", describe: "Chart the messages, with a column per process" },
  "no-indent": { ...FLAG, ...STEPS, alias: "T", describe: "Do not indent printf output by pid" },
  "no-print": { ...FLAG, ...STEPS, alias: "b", describe: "No printf output" },
  skip: { ...wholeNumber("-j", 0), ...STEPS, alias: "j", describe: "-jN: print nothing for the first N steps" },
  "max-steps": { ...wholeNumber("-u", 0), ...STEPS, alias: "u", describe: "-uN: stop after N steps" },
  seed: { ...wholeNumber("-n", 0), ...STEPS, alias: "n", describe: "-nN: seed the random choices" },

  sweep: { ...LIST, ...BATCH, describe: "NAME=2..6 or NAME=a,b: one run for each value of the macro; may be repeated" },
  properties: { ...TEXT, ...BATCH, commands: CHECKS.commands, describe: "FILE: check its properties in place of the model's, out of reach of the model's macros" },
  strict: { ...FLAG, ...BATCH, describe: "A warning fails the run" },
  junit: { ...TEXT, ...BATCH, describe: "FILE.xml: also write a test case for each check of each run" },

  html: { ...TEXT, ...pagesAndGraphs(...MODEL.commands), describe: "FILE.html: also write a page with the verdicts, and each run to step through" },
  output: { ...TEXT, ...pagesAndGraphs("graph"), describe: "FILE: write the graph there; as SVG if it ends in .svg" },
  proctype: { ...LIST, ...pagesAndGraphs("graph"), describe: "NAME: with --graph process, only this one; may be repeated" },
  port: { ...single(readPort), ...pagesAndGraphs("playground"), describe: "N: of the playground; by default 7746, or the next that is free" },

  "trail-folder": { ...single(readFolder), ...GENERAL, commands: [...GENERAL.commands, "merge"], describe: "FOLDER: write trails there, and let -t look there; by default the current folder" },
  json: { ...FLAG, ...GENERAL, commands: [...GENERAL.commands, "merge"], describe: "Print one JSON document, and nothing else" },
  help: { ...FLAG, ...GENERAL, describe: "Print this text" },
  version: { ...FLAG, ...GENERAL, alias: "V", describe: "Print the version" },
} as const satisfies Record<string, Option>;

export type OptionName = keyof typeof OPTIONS;
export type Given = { readonly [Name in OptionName]?: ValueOf<(typeof OPTIONS)[Name]> };

export const OPTION_LIST = Object.entries(OPTIONS) as [OptionName, Option][];

/** The option as a message names it, such as `-N (--claim)`. */
export function flagName(name: OptionName): string {
  const { alias }: Option = OPTIONS[name];
  return alias ? `-${alias} (--${name})` : `--${name}`;
}

export function refuseUnknownOption(flag: string): never {
  const names = OPTION_LIST.map(([name]) => `--${name}`);
  const hint = flag.length > 3 ? didYouMean(flag, names) : undefined;
  throw new UsageError(`unknown option ${flag}; ${hint ?? "tspin --help lists the options"}`);
}

export function refuseMisplacedOptions(given: Given, chosen: Command, alsoAllowed: readonly OptionName[] = []): void {
  for (const [name, { commands }] of OPTION_LIST) {
    if (given[name] === undefined || commands.includes(chosen) || alsoAllowed.includes(name)) continue;
    if (given.runs !== undefined && (name === "seed" || name === "max-steps")) continue;
    const owners = commands.map((owner) => COMMAND_NAMES[owner]).join(" or ");
    throw new UsageError(`${flagName(name)} belongs to ${owners}, not to ${COMMAND_NAMES[chosen]}`);
  }
}

const USAGE = `tspin: a model checker for Promela, SMV and Petri nets

  tspin -a model.pml           verify assertions, deadlocks and every property
  tspin -a model.smv           the same for an SMV model, or a Petri net in .pnml
  tspin -a *.pml               verify several models, with a summary
  tspin --values x model.pml   list the values that x can take
  tspin --count model.pml      count the reachable states
  tspin --runs 1000 model.pml  hunt for an error with random runs
  tspin -t model.pml           replay the counterexample
  tspin model.pml              simulate at random
  tspin -i model.pml           simulate, choosing each step
  tspin -f '[]<> p'            print a never claim
  tspin --graph process m.pml  draw each process's automaton
  tspin --playground           edit and verify in a browser
  tspin --merge task*.json     combine the reports of --swarm
  tspin -run -ltl p model.pml  verify as SPIN's scripts expect`;

const EXIT_CODES = `Exit codes: 0 holds or not-found, 1 violated, 2 bad model or command line,
3 incomplete (time, memory, Ctrl-C or a crowded bit table),
70 a fault in tspin or its surroundings.`;

export function refuseRepeated(flag: string, first: string | number, second: string | number): never {
  throw new UsageError(`${flag} is given twice, as "${first}" and as "${second}"; give it once`);
}

function readOption(name: OptionName, { type, read }: Option, texts: readonly string[]): unknown {
  if (!read) return type === "boolean" || texts;
  const different = texts.find((text) => JSON.stringify(read(text)) !== JSON.stringify(read(texts[0])));
  return different === undefined ? read(texts[0]) : refuseRepeated(flagName(name), texts[0], different);
}

/** Each option must be a known `--name` or `--name=value`. */
export function parseOptions(options: readonly string[]): Given {
  const given = OPTION_LIST.flatMap(([name, option]) => {
    const texts = options.filter((text) => text.split("=")[0] === `--${name}`).map((text) => text.slice(`--${name}=`.length));
    return texts.length > 0 ? [[name, readOption(name, option, texts)]] : [];
  });
  return Object.fromEntries(given);
}

export function helpText(width: number): Promise<string> {
  // The types are left out, since yargs would print one after each description.
  const described = OPTION_LIST.map(([name, { alias, describe, group }]) => [name, { alias, describe, group }]);
  return loadLate<typeof import("../node/help.js")>("help").formatHelp(USAGE, Object.fromEntries(described), EXIT_CODES, width);
}
