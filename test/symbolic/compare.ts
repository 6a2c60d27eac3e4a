// The same questions on both engines, for every kind of random model that the tests have.
import { DEFAULT_TUNING } from "../../src/verify/tuning.js";
import { verify } from "../../src/verify/verify.js";
import { modelOf, randomCase, textOf } from "../ctl/naive.js";
import { COUNTING } from "../engine/engines.js";
import { randomModel } from "../engine/random-model.js";
import * as fairness from "../fairness/naive.js";
import { smallSystem } from "../reduce/random-small.js";
import { symmetricSystem } from "../reduce/random-symmetric.js";
import { randomSystem } from "../reduce/random-system.js";
import { loopingSystem } from "./random-loops.js";

const MAX_STATES = 3000;
const STEPPER = { ...DEFAULT_TUNING, smallWork: Number.POSITIVE_INFINITY };

/** Half of the searches stop and collect garbage all the time, and start again for each slot and process that they meet. */
const tuningFor = (seed) =>
  seed % 2 === 0
    ? { ...DEFAULT_TUNING, samplingRuns: 300, samplingWork: 200 }
    : { ...DEFAULT_TUNING, samplingRuns: 0, samplingWork: 0, sliceWork: 8, collectionNodes: 0 };

/** Some overtake an explicit search at its first pause. */
const symbolicFor = (seed) =>
  seed % 5 === 0
    ? { engine: "auto", tuning: { ...tuningFor(seed), smallWork: 0, rivalStartWork: Number.NEGATIVE_INFINITY } }
    : { engine: "symbolic", tuning: tuningFor(seed) };

function wholeLanguage(text, seed) {
  const safety = { checks: ["safety"] };
  const others = { checks: (defaults) => defaults.slice(1) };
  const extra = [
    { ...safety, ignoreAssertions: true },
    { ...safety, loseMessages: true, ...COUNTING },
    { ...safety, emptyChannels: true, ignoreAssertions: true },
    { shortest: true },
    { ...others, fair: true },
    { ...others, strongFair: true },
    { checks: ["progress", "acceptance"] },
    { checks: ["progress", "acceptance"], fair: true },
    { checks: ["progress", "acceptance"], strongFair: true },
    { ...others, noStutter: true },
  ];
  return { text, questions: [{ count: true }, {}, extra[Math.floor(seed / 2) % extra.length]] };
}

function ctl(seed) {
  const graph = randomCase(seed);
  const formulas = [1, 1, 2, 2, 3].map(graph.formula);
  const blocks = [
    ...formulas.map((formula) => `ctl { ${textOf(formula)} }`),
    `ltl { ${textOf({ op: "AG", p: { op: "AF", p: graph.atom() } }, true)} }`,
  ];
  return {
    text: modelOf(graph, blocks),
    questions: [{ fair: graph.fairness === "weak", strongFair: graph.fairness === "strong" }],
  };
}

/** Fair options, with pairs as constraints or as a premise. */
function fair(seed) {
  const system = fairness.randomSystem(seed);
  const [p, q] = [system.atom(), system.atom()].map(fairness.textOf);
  const pairs = system.pairs.map(fairness.pairText);
  const isPremise = pairs.length > 0 && seed % 3 === 0;
  const blocks = [
    ...(isPremise ? [] : pairs.map((pair) => `fairness { ${pair} }`)),
    ...[`[]<> ${p}`, `<>[] ${p}`].map((formula) => `ltl { ${isPremise ? `(${pairs.join(" && ")}) -> ` : ""}${formula} }`),
    ...[`AG AF ${p}`, `EF EG ${q}`, `AG (${p} -> EX E[${p} U ${q}])`].map((formula) => `ctl { ${formula} }`),
  ];
  return {
    text: [fairness.modelOf(system), ...blocks].join("\n"),
    questions: [{ fair: system.scheduler === "weak", strongFair: system.scheduler === "strong" }],
  };
}

const asked = ({ text, question }) => ({ text, questions: [question] });

/** Each gives a model and its questions. */
export const KINDS = {
  statements: (seed) => wholeLanguage(randomModel(seed), seed),
  systems: (seed) => wholeLanguage(randomSystem(seed), seed),
  small: (seed) => asked(smallSystem(seed)),
  symmetric: (seed) => asked(symmetricSystem(seed)),
  ctl,
  fair,
  loops: loopingSystem,
};

/** A pass has the same count only if both searched the same model. */
function answerOf({ name, result, unreached, statistics, count }, reduce) {
  const states = result === "holds" && !reduce ? statistics.states : undefined;
  return JSON.stringify({ name, result, count, states, unreached: unreached?.map(({ span }) => span.start) });
}

/** Gives a line for each disagreement, and adds the names of what it has compared to `covered`. */
export async function engineDisagreements({ text, questions }, seed, covered = new Set()) {
  const reduce = seed % 4 < 2;
  const run = (options) => verify({ path: "random.pml", text }, { memoryBytes: 2 ** 27, ...options });
  const found = [];
  for (const question of questions) {
    const explicit = await run({ ...question, engine: "explicit", reduce: false, maxStates: MAX_STATES, tuning: STEPPER });
    if (explicit.checks.some(({ reason }) => reason === "too many states")) break;
    const symbolic = await run({ ...question, ...symbolicFor(seed), reduce, timeoutSeconds: 20 });
    covered.add("models");
    for (const [at, expected] of explicit.checks.entries()) {
      const actual = symbolic.checks[at];
      // The explicit engine answers some CTL formulas on a product, or in a search for one goal.
      const sameGraph = !reduce && expected.property?.kind !== "ctl";
      const [wanted, given] = [answerOf(expected, !sameGraph), answerOf(actual, !sameGraph)];
      if (wanted !== given) found.push(`${JSON.stringify(question)}: ${given} (${actual.reason}), not ${wanted}`);
      const hasNoCycle = question.shortest && [expected, actual].every(({ trail }) => trail && trail.cycleStart === undefined);
      if (hasNoCycle && !/atomic|\[0\]/.test(text) && expected.trail.steps.length !== actual.trail.steps.length)
        found.push(`${expected.name}: a trail of ${actual.trail.steps.length} steps, not ${expected.trail.steps.length}`);
      const fairness = expected.strongFair
        ? "strongly fair "
        : expected.fair
          ? "fair "
          : expected.constrained
            ? "constrained "
            : "";
      covered.add(`${fairness}${expected.property?.kind ?? expected.name} ${expected.result}`);
    }
    const warningsOf = ({ warnings }) => JSON.stringify(warnings.map(({ code, span }) => `${code} ${span.start}`).sort());
    const passes = explicit.checks.every(({ result, property }) => result === "holds" && !property);
    if (passes && !reduce && warningsOf(explicit) !== warningsOf(symbolic))
      found.push(`${JSON.stringify(question)}: warnings ${warningsOf(symbolic)}, not ${warningsOf(explicit)}`);
  }
  return found;
}
