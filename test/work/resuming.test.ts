// A search that is stopped again and again must get on each time, and end as one that never was.
import { afterEach, expect, test, vi } from "vitest";
import { LIMITS, LimitReached } from "../../src/budget/budget.js";
import { nodeHost } from "../../src/node/host.js";
import { SortedSearch } from "../../src/search/sorted/sorted-search.js";
import { Pace } from "../../src/search/sorted/splitting.js";
import { WHILE_RETRACING } from "../../src/verify/explore.js";
import { Rival } from "../../src/verify/rival.js";
import { shareTime } from "../../src/verify/time-share.js";
import { DEFAULT_TUNING } from "../../src/verify/tuning.js";
import { verify } from "../../src/verify/verify.js";
import { Scratch } from "../cli/tspin.js";
import { longTest } from "../effort.js";
import { counters } from "./models.js";

afterEach(() => vi.restoreAllMocks());

/** Without a sample, the layout has no room for a value until it turns up. */
const tuning = { ...DEFAULT_TUNING, smallWork: 0, samplingWork: 0 };
const OPTIONS = { memoryBytes: 2 ** 27, timeoutSeconds: 100, engine: "explicit", threads: 1, reduce: false, tuning };

const run = (text, options) => verify({ path: "m.pml", text }, { ...OPTIONS, host: nodeHost(), ...options });
const checkOf = async (text, options) => (await run(text, options)).checks[0];

/** Interrupts each sorted search once `counts` has been true at so many of its yields. */
function interruptAfter(most, counts = (_search) => true) {
  const { run: whole } = SortedSearch.prototype;
  return vi.spyOn(SortedSearch.prototype, "run").mockImplementation(function* () {
    const work = whole.call(this);
    try {
      for (let left = most; left > 0; left -= Number(counts(this))) {
        const step = work.next();
        if (step.done) return step.value;
        yield;
      }
      throw new LimitReached(LIMITS.interrupted);
    } finally {
      work.return();
    }
  });
}

test("the way back from a violation is resumed too, and the report says that there is one", async () => {
  const text = counters(2, 5, { rest: ":: d_step { all; assert(false) }" });
  const options = { shortest: true, workFolder: new Scratch().path };
  interruptAfter(12, (search) => search.isRetracing);
  let check = await checkOf(text, options);
  expect(check.reason).toBe(`interrupted ${WHILE_RETRACING}`);
  for (let tries = 0; tries < 8 && check.result === "incomplete"; tries++) check = await checkOf(text, options);
  vi.restoreAllMocks();
  expect(check.trail.steps).toHaveLength((await checkOf(text, { shortest: true })).trail.steps.length);
});

/** The first `atomic` can loop, so the kernel leaves it to the slow path. */
const LOOPS = "atomic { do :: y = 1 - y :: break od }";

test("a failing step may meet a value that the layout has no room for", async () => {
  const text = `int x; bit y; active proctype P() { ${LOOPS}; y = 0; y = 1; d_step { x = 100000 + y; assert(x < 5) } }`;
  expect(await checkOf(text, { shortest: true, compress: true })).toMatchObject({ result: "violated" });
});

longTest("a limit that stops a change of layout leaves the level to be expanded again", async () => {
  const options = { workFolder: new Scratch().path, memoryBytes: 2 ** 21 };
  const late = ":: d_step { c0 + c1 + c2 == 0 && c3 + c4 + c5 == 21 && big == 0; big = c3 * c4 * c5 }";
  const text = `short big;\n${counters(6, 7, { rest: late })}`;
  const { relayout } = SortedSearch.prototype;
  const before = [];
  vi.spyOn(Pace.prototype, "record").mockImplementation(function () {
    this.most = 1;
  });
  vi.spyOn(SortedSearch.prototype, "relayout").mockImplementation(function () {
    if (this.depth === 21) {
      before.push(this.standing.expandedPages);
      vi.spyOn(this.system, "open").mockImplementation(() => {
        throw new LimitReached(LIMITS.memory);
      });
    }
    relayout.call(this);
  });
  const stopped = await checkOf(text, options);
  vi.restoreAllMocks();
  expect([stopped.reason, before[0] > 0]).toEqual([LIMITS.memory, true]);
  const searches = vi.spyOn(SortedSearch.prototype, "expand");
  searches.mockImplementationOnce(function* () {
    yield void before.push(this.standing.expandedPages);
  });
  const { statistics } = await checkOf(text, options);
  expect([before[1], statistics.states]).toEqual([0, 8 ** 6 + 8 ** 3]);
});

test.each(["compress", "workFolder"])("with %s, states may outgrow the pages", async (option) => {
  const text = `int wide[1200];\n${counters(3, 5, { rest: ":: d_step { all; wide[c0] = -2147483647; wide[0] = 2147483647 }" })}`;
  const check = await checkOf(text, { [option]: option === "compress" || new Scratch().path });
  expect(check).toMatchObject({ result: "holds", statistics: { states: 6 ** 3 + 1, compressed: true } });
  expect(check.statistics.stateBytes).toBeGreaterThan(4800);
});

test("the symbolic engine gets no share of the work of earlier runs", async () => {
  const options = { engine: "auto", workFolder: new Scratch().path };
  const turns = vi.spyOn(Rival.prototype, "takeTurn").mockImplementation(function* () {});
  const first = await checkOf(counters(4, 9), options);
  turns.mockClear();
  const second = await checkOf(counters(4, 9), options);
  expect([first.statistics.states, second.statistics.resumedStates]).toEqual([10_000, 10_000]);
  expect(turns.mock.calls.filter(([{ states, transitions }]) => states + transitions > 0)).toEqual([]);
});

test("a counterexample from the probe is kept", async () => {
  const text = counters(4, 40, { rest: ":: d_step { all; assert(false) }" });
  const options = { workFolder: new Scratch().path, tuning: { ...tuning, samplingWork: 200 } };
  const first = await checkOf(text, options);
  const searches = vi.spyOn(SortedSearch.prototype, "run");
  const second = await checkOf(text, options);
  expect([first.result, second.trail, searches.mock.calls]).toEqual(["violated", first.trail, []]);
  expect(first.statistics.states).toBeLessThan(41 ** 4 / 2);
  expect(second.statistics.resumedStates).toBe(first.statistics.states);
});

test("a search that is kept gets the time that later checks have left", async () => {
  let now = 0;
  vi.spyOn(performance, "now").mockImplementation(() => now);
  await shareTime(["large", "small"], 60_000, async (check, deadline) => {
    if (check === "small") return { result: "holds" };
    now = deadline;
    return { result: "incomplete", reason: LIMITS.time, statistics: { resumedStates: 0 } };
  });
  expect(now).toBe(60_000);
});

test("a line break that ends a statement makes another model", async () => {
  const workFolder = new Scratch().path;
  const text = "byte x, y = 1; active proctype P() { x = y - 1; assert(x == 0) }";
  expect(await checkOf(text, { workFolder })).toMatchObject({ result: "holds" });
  expect(await checkOf(`/* remark */\n\n${text}`, { workFolder })).toMatchObject({ result: "holds" });
  await expect(run(text.replace("- 1", "\n- 1"), { workFolder })).rejects.toThrow("another model");
});

test("a search of another kind cannot take the folder, and so cannot remove its states", async () => {
  const workFolder = new Scratch().path;
  await run(counters(2, 2), { workFolder });
  for (const other of [{ store: "compact" }, { runs: 5 }, { maxDepth: 0 }, { maxErrors: Number.POSITIVE_INFINITY }])
    await expect(run(counters(2, 2), { workFolder, ...other })).rejects.toThrow("other options");
});

longTest("wide states need little memory beside a folder", async () => {
  const fill = "d_step { do :: i < 5000 -> w[i] = i * 400009; i++ :: else -> break od }";
  const text = `int w[5000], i; byte a; active proctype P() { ${fill}; end: do :: d_step { a < 40; a++; w[a]++ } od }`;
  expect(await checkOf(text, { workFolder: new Scratch().path })).toMatchObject({ result: "holds", statistics: { states: 42 } });
});
