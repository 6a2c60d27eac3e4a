// The readers of input, each with the texts to mutate for it.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { formatTrail, ModelError, parseTrail, positionOf, replay, simulate, UsageError, verify } from "../../src/index.js";
import { seededRandom } from "../../src/promela/codegen/random.js";
import { parseFormula } from "../../src/promela/syntax/parse.js";
import { formatDiagnostic } from "../../src/report/diagnostics.js";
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

/** Without `searchSeconds` no search starts, so that the outcome does not depend on the clock. */
async function check(source, searchSeconds) {
  const limit = searchSeconds ? { timeoutSeconds: searchSeconds } : { signal: AbortSignal.abort() };
  printReport(await verify(source, { ...limit, threads: 1, memoryBytes: 2 ** 26 }), { style: STYLE }, () => {});
}

async function runModel(text, searchSeconds) {
  const source = { path: "m.pml", text, readFile };
  await check(source, searchSeconds);
  await simulate(source, { seed: 1, maxSteps: 20, onStep() {}, onOutput() {} });
}

const subject = { path: "m.pml", text: SUBJECT };

async function trailsOfSubject() {
  const reports = [
    await verify(subject, { threads: 1 }),
    await verify({ ...subject, defines: ["N=1"] }, { threads: 1, fair: true }),
  ];
  return reports.flatMap(({ checks }) => checks.flatMap(({ trail }) => (trail ? [formatTrail(trail)] : [])));
}

export const TARGETS = {
  models: { corpus: () => MODELS, read: runModel },
  macros: { corpus: () => [MACROS], read: runModel },
  "LTL formulas": {
    corpus: () => LTL,
    async read(formula, searchSeconds) {
      parseFormula(formula);
      await check({ ...subject, formula }, searchSeconds);
    },
  },
  "CTL formulas": { corpus: () => CTL, read: (ctlFormula, searchSeconds) => check({ ...subject, ctlFormula }, searchSeconds) },
  trails: {
    corpus: trailsOfSubject,
    read: async (text) => printReport(await replay(subject, parseTrail(text)), { style: STYLE }, () => {}),
  },
};

/** A mistake in a trail has no place. Any other must point into its file. */
function isProperRefusal(error, target) {
  if (error instanceof UsageError) return target === "trails";
  if (!(error instanceof ModelError)) return false;
  const { span } = error.diagnostic;
  const [headline] = formatDiagnostic(error.diagnostic, "error", STYLE);
  const isWithin = span.start >= 0 && span.start <= span.end && span.end <= span.file.text.length;
  return isWithin && headline.includes(`:${positionOf(span).line}:`) && !/\bundefined\b|\bNaN\b|\[object/.test(headline);
}

/** Counts the results and the refusals, and lists the inputs that led to anything else. */
export async function fuzz(target, { runs, seed, searchSeconds }) {
  const { corpus, read } = TARGETS[target];
  const texts = await corpus();
  const random = seededRandom(seed);
  const outcome = { results: 0, refusals: 0, faults: [] };
  for (let run = 0; run < runs; run++) {
    const text = mutate(texts[random(texts.length)], random, texts);
    try {
      await read(text, searchSeconds);
      outcome.results++;
    } catch (error) {
      if (isProperRefusal(error, target)) outcome.refusals++;
      else outcome.faults.push({ text, error: error.stack });
    }
  }
  return outcome;
}
