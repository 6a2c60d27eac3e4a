// Searches in sorted runs beside those on the exact store.
import { afterEach, expect, test, vi } from "vitest";
import { Budget, LIMITS, LimitReached } from "../../src/budget/budget.js";
import { nodeHost } from "../../src/node/host.js";
import { shortfallLines } from "../../src/report/search-notes.js";
import { DEFAULT_TUNING } from "../../src/verify/tuning.js";
import { verify } from "../../src/verify/verify.js";
import { Scratch } from "../cli/tspin.js";
import { LONG, longTest, seedsFor } from "../effort.js";
import { KINDS } from "../symbolic/compare.js";
import { counters, PLAIN } from "./models.js";

afterEach(() => vi.restoreAllMocks());

const LATE = "c0 == 9 && c1 == 12 && c2 == 10 && c3 == 11 && c4 == 13 && c5 == 8";

const run = (text, options) =>
  verify({ path: "m.pml", text }, { memoryBytes: 2 ** 27, engine: "explicit", threads: 1, ...options });

/** Without a sample, the layout changes again and again. */
const onKernels = (seed) => ({ ...DEFAULT_TUNING, smallWork: 0, samplingWork: seed % 2 === 0 ? 200 : 0 });

const answersOf = ({ checks, warnings }) => ({
  checks: checks.map(({ name, result, count, statistics, unreached }) => ({
    name,
    result,
    count,
    size: result === "holds" ? [statistics.states, statistics.transitions] : undefined,
    unreached: unreached?.map(({ span }) => span.start),
  })),
  warnings: checks.every(({ result }) => result === "holds") ? warnings.map(({ message }) => message) : undefined,
});

/** Stops every search after a few more of its steps than the last time, until none is stopped. */
async function resumed(text, options) {
  const workFolder = new Scratch().path;
  const { run: runWork } = Budget.prototype;
  for (let steps = 3; ; steps = Math.ceil(1.5 * steps)) {
    let wasCut = false;
    const cut = vi.spyOn(Budget.prototype, "run").mockImplementation(function (work, onPause) {
      function* shortened() {
        try {
          for (let left = steps; left > 0; left--) {
            const step = work.next();
            if (step.done) return step.value;
            yield step.value;
          }
          wasCut = true;
          throw new LimitReached(LIMITS.interrupted);
        } finally {
          work.return();
        }
      }
      return runWork.call(this, shortened(), onPause);
    });
    const report = await run(text, { ...options, workFolder, host: nodeHost() });
    cut.mockRestore();
    if (!wasCut) return report;
  }
}

test.each(seedsFor(2, 24))("compressed and resumed searches of random models agree with exact ones (seed %i)", async (seed) => {
  let compressed = 0;
  for (const kind of ["statements", "systems", "small", "symmetric"]) {
    const { text, questions } = KINDS[kind](seed);
    for (const question of questions.slice(0, 2)) {
      const tuning = { ...onKernels(seed), sharingStates: Number.POSITIVE_INFINITY };
      const options = { ...question, reduce: seed % 4 < 2, tuning };
      const exact = await run(text, { ...options, maxStates: 3000 });
      if (exact.checks.some(({ reason }) => reason === "too many states")) break;
      const report = await (seed % 3 === 0 ? resumed(text, options) : run(text, { ...options, compress: true }));
      expect(answersOf(report), `${JSON.stringify(question)}: ${text}`).toEqual(answersOf(exact));
      compressed += report.checks.filter(({ statistics }) => statistics?.compressed).length;
    }
  }
  expect(compressed).toBeGreaterThan(0);
});

test("a compressed search takes over wherever memory runs out", async () => {
  const { reserve } = Budget.prototype;
  const options = { reduce: false, tuning: { ...onKernels(1), compressionWords: 20_000 } };
  let [calls, failing, compressed] = [0, 0, 0];
  vi.spyOn(Budget.prototype, "reserve").mockImplementation(function (bytes) {
    if (bytes > 0 && ++calls === failing) throw new LimitReached(LIMITS.memory);
    reserve.call(this, bytes);
  });
  const search = async () => {
    calls = 0;
    const [{ result, statistics }] = (await run(counters(6, 7), options)).checks;
    if (result !== "incomplete")
      expect([result, statistics.states, statistics.transitions]).toEqual(["holds", 8 ** 6, 42 * 8 ** 5]);
    compressed += Number(statistics.compressed === true);
  };
  await search();
  const all = calls;
  for (failing = all; failing > (LONG ? 0 : all - 2); failing--) await search();
  expect(compressed).toBeGreaterThan(0);
});

test("the trail of a compressed search is a shortest one", async () => {
  const text = counters(4, 11, { rest: ":: d_step { all; assert(false) } :: d_step { c0 == 3 && c1 == 0; c0 = 9 }" });
  const options = { reduce: false, shortest: true };
  const [exact, compressed] = [await run(text, options), await run(text, { ...options, compress: true })].map(
    ({ checks }) => checks[0],
  );
  expect([compressed.result, compressed.statistics.compressed]).toEqual(["violated", true]);
  expect(compressed.trail.steps).toHaveLength(exact.trail.steps.length);
});

test("even a small search is compressed on request", async () => {
  const [{ result, statistics }] = (await run(counters(2, 2), { reduce: false, compress: true })).checks;
  expect([result, statistics.states, statistics.compressed]).toEqual(["holds", 9, true]);
});

longTest.each(["1", "2"])("on %s threads, 16 million states fit in 100M, and a late error's trail replays", (threads) => {
  const folder = new Scratch({ "m.pml": counters(6, 15, { rest: `:: d_step { ${LATE}; assert(false) }` }) });
  const [check] = JSON.parse(
    folder.tspin([...PLAIN, "--shortest", "--json", "--memory", "100M", "--threads", threads, "m.pml"]).stdout,
  ).checks;
  expect(check).toMatchObject({ result: "violated", compressed: true, depth: 63 });
  expect(folder.tspin(["-t", "m.pml"]).status).toBe(1);
});

test("a search that stops short says how its frontier stood, and what to try", async () => {
  const report = await run(counters(12, 200), { reduce: false, memoryBytes: 2 ** 21, host: { openWork: nodeHost().openWork } });
  const text = shortfallLines(report.checks[0], report, 100).join("\n");
  expect(text).toMatch(/The frontier was growing: the last level had [\d,]+ states, and the one before [\d,]+\./);
  expect(text).toContain("With --work FOLDER it goes on past the memory, on disk.\nTasks under srun or mpirun");
});

test("a platform without files gets no advice about a folder", async () => {
  const report = await run(counters(12, 200), { reduce: false, maxStates: 10 });
  expect(report.checks[0].statistics.suitsWork).toBeUndefined();
});
