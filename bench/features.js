// What is timed at two sizes. Each feature gives, for a file and a size, what each of the programs is to do.
import * as generate from "./generators.js";
import { buildPan } from "./pan.js";

const DEEP = "-m3000000";
const VIOLATED = 1;

/** SPIN's quickest route for a small graph. */
const compiling = (name, size, model) => ({
  name,
  size,
  model,
  args: ["-a"],
  call: ["verify", {}],
  spin: (file) => [...buildPan(file, { gcc: ["-O0", "-DSAFETY"] }), ["./pan", "-n", "-m100000", "-w18"]],
});

function searching(name, size, model, { args = [], options = {}, gcc, pan = [] }) {
  const spin = gcc && ((file) => [...buildPan(file, { gcc: ["-O2", ...gcc] }), ["./pan", "-n", DEEP, ...pan]]);
  return { name, size, model, args: ["-a", ...args], call: ["verify", options], spin };
}

/** The check is the model's property `p`, if it has one. */
function checking(name, property, { check = property ? "p" : "safety", args = [], options, gcc, pan }) {
  return searching(`${name}, rounds`, 100, (rounds) => generate.bank(rounds, property), {
    args: ["--no-reduce", "--check", check, ...args],
    options: { reduce: false, checks: [check], ...options },
    gcc: gcc && ["-DNOREDUCE", ...gcc],
    pan,
  });
}

const SAFETY = { gcc: ["-DSAFETY"] };
const RELEASE = "ltl p { [] (inside == 1 -> <> (owner == 255)) }";
const trailOfPan = (file) => [...buildPan(file, { gcc: ["-O2", "-DSAFETY"] }), ["./pan", "-n", DEEP]];
/** tspin prints every step of a replay, with or without -p. */
const printedBySpin = (file) => [["spin", "-t", "-p", file]];
const longTrail = { size: 100_000, model: generate.longTrail, status: VIOLATED };

export const FEATURES = [
  {
    name: "read and take one step, kB",
    size: 50,
    model: generate.longText,
    args: ["-u1"],
    call: ["simulate", { maxSteps: 1 }],
    spin: (file) => [["spin", "-u1", file]],
  },
  compiling("long text, kB", 50, generate.longText),
  compiling("macro uses", 200, generate.macros),
  compiling("inline calls", 200, generate.inlines),
  compiling("transitions", 500, generate.transitions),
  compiling("processes", 20, generate.processes),
  compiling("proctypes", 20, generate.proctypes),
  compiling("variables", 200, generate.variables),
  compiling("bytes in a state", 1000, generate.wideState),
  {
    ...compiling("ltl blocks", 5, generate.properties),
    spin: (file, size) => [
      ...buildPan(file, { gcc: ["-O0"] }),
      ...Array.from({ length: size }, (_, index) => ["./pan", "-n", "-w18", "-a", "-N", `p${index}`]),
    ],
  },
  checking("safety", "", SAFETY),
  checking("compact store", "", { args: ["--store", "compact"], options: { store: "compact" }, gcc: ["-DSAFETY", "-DHC4"] }),
  checking("bitstate store", "", {
    args: ["--store", "bitstate"],
    options: { store: "bitstate" },
    gcc: ["-DSAFETY", "-DBITSTATE"],
    pan: ["-w30"],
  }),
  checking("progress", "", { check: "progress", gcc: ["-DNP", "-DNOFAIR"], pan: ["-l"] }),
  checking("LTL", RELEASE, { gcc: ["-DNOFAIR"], pan: ["-a"] }),
  checking("weak fairness", RELEASE, { args: ["--fair"], options: { fair: true }, gcc: [], pan: ["-a", "-f"] }),
  checking("strong fairness", RELEASE, { args: ["--strong-fair"], options: { strongFair: true } }),
  checking("CTL", "ctl p { AG EF (round == 0 && inside == 0) }", {}),
  searching("reductions on a lock, rounds", 100, generate.bank, {
    ...SAFETY,
    args: ["--check", "safety"],
    options: { checks: ["safety"] },
  }),
  searching("reductions on a pipeline, items", 500, generate.pipeline, SAFETY),
  searching("reductions on like clients, tickets", 300, generate.pool, SAFETY),
  searching("atomic with 4,096 paths, rounds", 100, generate.manyPaths, SAFETY),
  searching("atomic that loops, rounds", 500, generate.pickingLoop, SAFETY),
  { name: "LTL translation, events", size: 3, formula: generate.sequenceFormula },
  {
    name: "simulation, steps",
    size: 1_000_000,
    model: () => generate.bank(100),
    args: (size) => ["-n1", `-u${size}`],
    call: (size) => ["simulate", { seed: 1, maxSteps: size }],
    spin: (file, size) => [["spin", "-n1", `-u${size}`, file]],
  },
  { ...longTrail, name: "counterexample, steps", args: ["-a"], call: ["verify", {}], spin: trailOfPan },
  { ...longTrail, name: "replay, steps", args: ["-t"], call: ["replay", {}], spin: printedBySpin, trailOfPan },
  { ...longTrail, name: "replay with -p, steps", args: ["-t", "-p"], spin: printedBySpin, trailOfPan },
  { ...longTrail, name: "page, steps", args: ["-a", "--html", "page.html"] },
];
