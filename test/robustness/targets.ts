// The readers of input, each with the texts to mutate for it.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { formatTrail, ModelError, parseTrail, positionOf, replay, simulate, UsageError, verify } from "../../src/index.js";
import { seededRandom } from "../../src/lts/random.js";
import { loadModel } from "../../src/promela/load.js";
import { parseFormula } from "../../src/promela/syntax/parse.js";
import { formatDiagnostic } from "../../src/report/diagnostics.js";
import { claimGraph, processGraph } from "../../src/report/graphs/automata.js";
import { asDot } from "../../src/report/graphs/dot.js";
import { stateGraph } from "../../src/report/graphs/states.js";
import { reportDocument, writeReplayAsJson } from "../../src/report/json.js";
import { reportPage } from "../../src/report/page/pages.js";
import { panSummary } from "../../src/report/pan-summary.js";
import { styleFor } from "../../src/report/style.js";
import { printReport } from "../../src/report/text.js";
import { mutate } from "./mutate.js";

const STYLE = styleFor(false);
const modelsIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith(".pml"))
    .sort()
    .map((name) => readFileSync(join(folder, name), "utf8").replace(/\/\*.*?\*\//gs, ""));

const MODELS = [...modelsIn("models"), ...modelsIn("test/rules")];

const MACROS = `#define N 2
#define CAT(a, b) a ## b
#define TEXT(a) #a
#define LOG(format, ...) printf(format __VA_OPT__(,) __VA_ARGS__)
#define ALL(rest...) printf("%d", ## rest)
#include "header.h"
#if defined(N) && (N << 1) / 2 > 1 ? 'a' : 0x10 % 3
byte CAT(x, 1) = __LINE__ + __COUNTER__;
#elif !defined M
#error none
#else
#undef N
#endif
inline twice(v) { v++; return v + N }
init { x1 = twice(x1); LOG(TEXT(a "b")); LOG("%d", \\
  H(x1)); ALL(x1) }`;
const readFile = (path) => (path === "header.h" ? "#pragma once\n#ifndef H\n#define H(a) (a + 1)\n#endif" : undefined);

const SUBJECT = `byte x, a[2]; bit p, q; chan c = [1] of { byte }; chan r = [0] of { bit };
active proctype P() { byte n; again: do :: atomic { x < 2 -> x++; p = !p } :: c!x :: c?n -> progress: r!1 :: x == 2 -> break od }
active proctype Q() { r?q; assert(x < 2) }
ltl often { []<> p }
ctl reaches { EF q }
ctl stays { AG !q }`;
const LTL = [
  "[] (p -> <> q)",
  "(p U (x > 1)) W X !q",
  "always (P@again implies eventually P[0]:n == a[x % 2])",
  "(p V q) <-> ([]<> len(c) > 0 && <>[] c?[1] || enabled(1))",
];
const CTL = ["AG (p -> AF q)", "E[p U (x > 1)] || A[!q U EX P@again]", "EG !p && AX EF (x == 2)"];

const NO_FILES = new Map();
const NONSENSE = /\bundefined\b|\bNaN\b|\[object/;

/** Writes a report in every form. */
async function writeReports(source, report) {
  const texts = [
    JSON.stringify(reportDocument(report, NO_FILES, "holds")),
    ...panSummary(report, { version: "0", files: NO_FILES }),
  ];
  printReport(report, { style: STYLE }, (line) => texts.push(line));
  if (!report.store) writeReplayAsJson(report, NO_FILES, (text) => texts.push(text));
  texts.push(JSON.stringify(await reportPage(source, report)));
  const nonsense = texts.find((text) => NONSENSE.test(text));
  if (nonsense) throw new Error(`a report says ${nonsense}`);
}

/** The search is limited by its states, so that the outcome does not depend on the clock. */
async function check(source, maxStates) {
  const report = await verify(source, { maxStates, threads: 1, memoryBytes: 2 ** 26 });
  await writeReports(source, report);
  for (const { trail, result } of report.checks.filter((each) => each.trail)) {
    const again = await replay(source, parseTrail(formatTrail(trail)));
    if (again.checks[0].result !== result) throw new Error(`a trail that is ${result} replays as ${again.checks[0].result}`);
    await writeReports(source, again);
  }
  return report;
}

async function runModel(text, maxStates) {
  const source = { path: "m.pml", text, readFile };
  const { checks } = await check(source, maxStates);
  await simulate(source, { seed: 1, maxSteps: 20, onStep() {}, onOutput() {} });
  const { model } = loadModel(source);
  asDot(model.proctypes.map((proctype) => processGraph(proctype, source.path)));
  asDot(model.properties.filter(({ kind }) => kind !== "ctl").map(claimGraph));
  if (checks[0].reason) return;
  try {
    asDot([stateGraph(model, source.path, {})]);
  } catch (error) {
    if (!error.message.includes("draws at most")) throw error;
  }
}

const subject = { path: "m.pml", text: SUBJECT };

async function trailsOfSubject() {
  const reports = [
    await verify(subject, { threads: 1 }),
    await verify({ ...subject, defines: ["N=1"] }, { threads: 1, fair: true }),
  ];
  return reports.flatMap(({ checks }) => checks.flatMap(({ trail }) => (trail ? [formatTrail(trail)] : [])));
}

const CHANNELS = [0, 1].flatMap((capacity) =>
  ["c?a,b", "d_step { c?a,1; b = 2; assert(a < 1) }; run Q()", "atomic { c?<a,b>; c??m,eval(a) }"].map(
    (receive) => `mtype = { m }; chan c = [${capacity}] of { mtype, bit }; proctype Q() { byte k = 1 / _pid }
active proctype S() { c!m,1; c!m,0 } active proctype R() { byte a, b; ${receive} }`,
  ),
);

export const TARGETS = {
  channels: { corpus: () => CHANNELS, read: runModel },
  models: { corpus: () => MODELS, read: runModel },
  macros: { corpus: () => [MACROS], read: runModel },
  "LTL formulas": {
    corpus: () => LTL,
    async read(formula, maxStates) {
      parseFormula(formula);
      await check({ ...subject, formula }, maxStates);
    },
  },
  "CTL formulas": { corpus: () => CTL, read: (ctlFormula, maxStates) => check({ ...subject, ctlFormula }, maxStates) },
  trails: {
    corpus: trailsOfSubject,
    read: async (text) => writeReports(subject, await replay(subject, parseTrail(text))),
  },
};

/** A mistake in a trail has no place. Any other must point into its file. */
function isProperRefusal(error, target) {
  if (error instanceof UsageError) return target === "trails";
  if (!(error instanceof ModelError)) return false;
  const { span } = error.diagnostic;
  const [headline] = formatDiagnostic(error.diagnostic, "error", STYLE);
  const isWithin = span.start >= 0 && span.start <= span.end && span.end <= span.file.text.length;
  return isWithin && headline.includes(`:${positionOf(span).line}:`) && !NONSENSE.test(headline);
}

/** Counts the results and the refusals, and lists the inputs that led to anything else. */
export async function fuzz(target, { runs, seed, maxStates }) {
  const { corpus, read } = TARGETS[target];
  const texts = await corpus();
  const random = seededRandom(seed);
  const outcome = { results: 0, refusals: 0, faults: [] };
  for (let run = 0; run < runs; run++) {
    const text = mutate(texts[random(texts.length)], random, texts);
    try {
      await read(text, maxStates);
      outcome.results++;
    } catch (error) {
      if (isProperRefusal(error, target)) outcome.refusals++;
      else outcome.faults.push({ text, error: error.stack });
    }
  }
  return outcome;
}
