// The slow checker of the reductions: the same questions with and without them, and on every engine.
import { verify } from "../../src/verify/verify.js";
import { COUNTING, ENGINES } from "../engine/engines.js";
import { smallSystem } from "./random-small.js";
import { strict } from "./run.js";

const MAX_STATES = 2000;

/** Shares searches however small they are, and mostly leaves a fair check to the fair search. */
const tuned = (tuning, seed) => ({ ...strict(tuning), sharingStates: 0, triesUnfair: seed % 11 < 2 });

/** What must not depend on the reductions. */
function answerOf({ name, result, unreached, counterexamples }, { maxErrors }) {
  const errors = maxErrors
    ? counterexamples.map(({ violation }) => `${violation.kind} ${violation.span?.start}`).sort()
    : undefined;
  return JSON.stringify({ name, result, errors, unreached: unreached?.map(({ span }) => span.start) });
}

function questionsFor(seed) {
  const safety = { checks: ["safety"] };
  const extra = [
    { ...safety, ignoreAssertions: true },
    { ...safety, ignoreEndStates: true },
    { ...safety, maxErrors: 20 },
    { ...safety, loseMessages: true, ...COUNTING },
    { ...safety, emptyChannels: true, ignoreAssertions: true },
    { checks: (defaults) => defaults.slice(1), fair: true },
    { checks: ["progress"] },
  ];
  return [{ ...safety, ...COUNTING }, {}, ...(seed % 2 ? [extra[seed % extra.length]] : [])];
}

/**
 * Gives a line for each disagreement, and adds the names of what it has compared to `covered`. `host` gives threads.
 * Without `kernels`, only the stepper runs.
 */
export async function disagreementsOn(
  text,
  seed,
  host,
  covered = new Set(),
  { questions = questionsFor(seed), kernels = true } = {},
) {
  const count = (name) => covered.add(name);
  const run = (options) => verify({ path: "random.pml", text }, { memoryBytes: 2 ** 26, maxStates: MAX_STATES, ...options });
  const found = [];
  // Such an atomic is a case for the stepper on every engine.
  const spins = text.includes("do :: l = (l + 1) % 3");
  for (const [index, question] of questions.entries()) {
    const whole = await run({ ...question, reduce: false });
    if (whole.checks.every(({ reason }) => reason)) break;
    if (index === 0) count("models");
    const reduced = await run({ ...question, tuning: tuned(ENGINES.stepper, seed) });
    const engines = [ENGINES.kernel, ENGINES.refitting, ENGINES.shared, { ...ENGINES.kernel, statesPerWorker: 1 }];
    const engine = Math.floor(seed / 2) % 4;
    const threads = engine === 3 && host ? { host, threads: 3 } : {};
    // Kernels are slow to build, so one question of each model gets them. The first one explores the whole graph.
    const onKernel = kernels && index === (seed % 3 === 0 ? questions.length - 1 : 0) && !spins;
    const compiled = onKernel ? await run({ ...question, ...threads, tuning: tuned(engines[engine], seed) }) : reduced;
    for (const [at, expected] of whole.checks.entries()) {
      const [small, large] = [reduced.checks[at], compiled.checks[at]];
      const complain = (what) => found.push(`${JSON.stringify(question)} ${expected.name}: ${what}`);
      if ([expected, small, large].some(({ reason }) => reason)) continue;
      for (const name of ["checks", expected.result, ...(small.reductions?.used ?? [])]) count(name);
      if (small.fair) for (const name of small.reductions.used) count(`fair ${name}, ${expected.result}`);
      // Only a kernel packs its states.
      if (large.statistics.stateBytes < small.statistics.stateBytes)
        for (const name of ["on a kernel", ...(threads.host ? ["on threads"] : [])]) count(name);
      if (small.statistics.states < expected.statistics.states) count("fewer states");
      for (const actual of new Set([small, large])) {
        const [wanted, given] = [answerOf(expected, question), answerOf(actual, question)];
        if (wanted !== given) complain(`${given}, not ${wanted}`);
        if (/carry over/.test(actual.reductions?.withheld) && !spins) complain("the counterexample is not real");
        if (/carry over/.test(actual.reductions?.withheld)) count("searched again");
      }
      if (small.result === "holds" && small.statistics.states !== large.statistics.states)
        complain(`${large.statistics.states} states on a kernel, ${small.statistics.states} on the stepper`);
    }
    const truncations = ({ warnings }) => warnings.filter(({ code }) => code === "truncation").map(({ span }) => span.start);
    const invented = truncations(reduced).filter((start) => !truncations(whole).includes(start));
    if (index === 0 && whole.checks[0].result === "holds" && invented.length > 0)
      found.push(`invented truncations at ${invented}`);
  }
  return found;
}

/** The same for a small model with its one question. One in 17 also runs on a kernel. */
export async function disagreementsOnSmall(seed, host, covered, theme) {
  const { text, question } = smallSystem(seed, theme);
  const options = { questions: [question], kernels: seed % 17 === 1 };
  // Starting threads takes longer than ten models.
  return { text, found: await disagreementsOn(text, seed, seed % 7 === 0 ? host : undefined, covered, options) };
}
