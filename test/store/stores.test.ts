// Threads and lossy stores must give the answers of one thread with an exact store.

import { describe, expect, test } from "vitest";
import { Budget } from "../../src/budget/budget.js";
import { nodeHost } from "../../src/node/host.js";
import { compileChecks } from "../../src/promela/checks.js";
import { loadModel } from "../../src/promela/load.js";
import { KernelSystem } from "../../src/promela/next-state/kernel-system.js";
import { Specialiser } from "../../src/promela/next-state/specialiser.js";
import { StateStore } from "../../src/store/state-store.js";
import { bitstateEstimate, EXACT_TABLE } from "../../src/store/tables/kinds.js";
import { sampleOf } from "../../src/verify/model-graph.js";
import { Resources } from "../../src/verify/resources.js";
import { planSearch } from "../../src/verify/strategy.js";
import { DEFAULT_TUNING } from "../../src/verify/tuning.js";
import { LONG, longTest, seedsFor } from "../effort.js";
import { randomModel } from "../engine/random-model.js";
import { COUNTING, ENGINES, hostForTests, runCheck } from "../engine/run-check.js";

/** Workers start at once, and without sampling the layout changes under them. */
const EAGER = { ...ENGINES.refitting, statesPerWorker: 1, compressionWords: 1000 };
const SEEDS = seedsFor(1, 6, 100);

/** `size` to the power `count` states, all on cycles. */
const counters = (count, size, extra = "") => `
  byte c[${count}];
  active [${count}] proctype p() { do :: d_step { c[_pid] = (c[_pid] + 1) % ${size} } od }
  ${extra}`;

/** A grid that is crossed once, so its only cycle is the last state repeating. */
const grid = (count, size, extra = "") => `
  byte c[${count}];
  active [${count}] proctype p() { end: do :: atomic { c[_pid] < ${size - 1} -> c[_pid]++ } od }
  ${extra}`;

const SETTINGS = {
  "8 threads": { threads: 8 },
  compact: { search: { store: "compact" } },
  "compact on 8 threads": { threads: 8, search: { store: "compact" } },
  bitstate: { search: { store: "bitstate", hashes: 8 } },
  "bitstate on 8 threads": { threads: 8, search: { store: "bitstate", hashes: 8 } },
  "a swarm task": { search: { store: "bitstate", hashes: 8, swarmTask: 3 } },
};

describe.each(Object.entries(SETTINGS))("with %s", (_, setting) => {
  const run = (text, options = {}) => runCheck(text, { tuning: EAGER, memoryBytes: 2 ** 29, ...setting, ...options });

  test("every state is stored once", async () => {
    const size = LONG ? 15 : 8;
    const found = await run(counters(5, size), { tuning: { ...DEFAULT_TUNING, statesPerWorker: 1 } });
    expect(found).toMatchObject({
      result: "holds",
      states: size ** 5,
      transitions: 5 * size ** 5,
      workers: (setting.threads ?? 1) - 1,
    });
  });

  longTest("states survive a change of layout", async () => {
    expect(await run(grid(4, 20))).toMatchObject({ result: "holds", states: 20 ** 4 });
  });

  test("an error in the last state gets a trail that replays", async () => {
    const size = LONG ? 16 : 7;
    const found = await run(grid(5, size, "active proctype watch() { timeout -> assert(false) }"), {
      search: { ...setting.search, shortest: true },
    });
    expect(found.kind).toBe("assertion");
    expect(found.run.steps).toHaveLength(2 * 5 * (size - 1) + 2);
  });

  test.runIf(LONG || setting === SETTINGS["8 threads"]).each([
    [grid(4, 16, "ltl f { <> [] (c[0] == 15) }"), false, "holds"],
    [grid(4, 16, "ltl f { [] <> (c[0] < 15) }"), false, "violated"],
    [counters(4, 12, "ltl f { [] <> (c[3] == 0) }"), false, "violated"],
    [counters(4, 12, "ltl f { [] <> (c[3] == 0) }"), true, "holds"],
    [counters(4, 12, "ltl f { [] <> (c[3] == 0 && c[2] == 0) }"), true, "violated"],
  ])("a large cycle search gives the right verdict (%#)", async (text, fair, result) => {
    const found = await run(text, { check: "f", fair });
    expect(found.result).toBe(result);
    expect(found.violations).not.toContain(undefined);
  });

  test.runIf(LONG || !setting.threads).each(SEEDS)("random model %i has the same answers", async (seed) => {
    const text = randomModel(seed);
    for (const options of [
      COUNTING,
      {},
      { check: "property", fair: seed % 2 === 0 },
      { check: "progress", fair: seed % 2 === 1 },
    ]) {
      const reference = await runCheck(text, { ...options, maxStates: 200_000 });
      if (reference.result === "incomplete") continue;
      const found = await run(text, options);
      expect(found.result).toBe(reference.result);
      expect(found.violations).not.toContain(undefined);
      if (found.result === "holds" && !options.check) expect(found.states).toBe(reference.states);
    }
  });
});

describe.each(LONG ? [1, 4] : [1])("wide states on %i threads", (threads) => {
  // Each counter is spread over a row of wide cells, and the last row only widens once the store is compressed.
  const rows = (extra) => `
    typedef Row { int cell[9] }
    Row rows[4];
    active [4] proctype p() {
      byte i;
      end: do :: d_step { rows[_pid].cell[0] < 19; rows[_pid].cell[0]++; for (i : 1 .. 8) { rows[_pid].cell[i] = rows[_pid].cell[0] * i * i * i * i }; i = 0 } od
    }
    ${extra}`;

  test("are compressed, with the same count", async () => {
    const plain = await runCheck(rows(""), { threads, tuning: { ...EAGER, compressionWords: Number.POSITIVE_INFINITY } });
    const compressed = await runCheck(rows(""), { threads, tuning: EAGER });
    expect([plain.states, compressed.states]).toEqual([20 ** 4, 20 ** 4]);
    expect(compressed.memoryBytes).toBeLessThan(plain.memoryBytes / 2);
  });

  longTest("give trails and lassos", async () => {
    const options = { threads, tuning: EAGER, search: { shortest: true } };
    expect((await runCheck(rows("active proctype watch() { timeout -> assert(false) }"), options)).run.steps).toHaveLength(
      4 * 19 + 2,
    );
    expect((await runCheck(rows("ltl f { [] <> (rows[0].cell[0] < 19) }"), { ...options, check: "f" })).kind).toBe("property");
    expect((await runCheck(rows("ltl f { <> [] (rows[0].cell[0] == 19) }"), { ...options, check: "f" })).result).toBe("holds");
  });
});

// At these sizes an array that the workers share is exactly 4 GiB long. None of it is real memory until it is touched.
describe.runIf(LONG).each([2 ** 32, 2 ** 33])("threads that may use %i bytes", (memoryBytes) => {
  const options = { threads: 4, memoryBytes, tuning: { ...DEFAULT_TUNING, statesPerWorker: 1 } };

  test("record their edges", async () => {
    const found = await runCheck(grid(5, 16, "ltl f { <> [] (c[0] == 15) }"), { ...options, check: "f" });
    expect(found).toMatchObject({ result: "holds", workers: 3 });
  });

  test("record where their states came from", async () => {
    const text = grid(5, 16, "active proctype watch() { timeout -> assert(false) }");
    expect(await runCheck(text, { ...options, search: { shortest: true } })).toMatchObject({
      kind: "assertion",
      workers: 3,
    });
  });
});

test("a search that stops during a conversion samples no misread states", () => {
  const { model } = loadModel({ path: "model.pml", text: grid(5, 15) });
  const { stepper, checks } = compileChecks(model, ["safety"], {});
  const [{ config }] = checks;
  const tuning = DEFAULT_TUNING;
  const initial = stepper.initial(config);
  const specialiser = new Specialiser(stepper, config, initial, [initial], tuning);
  const resources = new Resources(new Budget({ memoryBytes: 2 ** 29 }));
  const search = planSearch(
    { question: "reachability", newSystem: () => new KernelSystem(specialiser), choice: {}, tuning },
    resources,
  );
  Array.from(search.run());
  const { graph } = search;
  const sample = () => sampleOf(graph, 10).join(";");
  const before = sample();
  specialiser.stopFitting();
  for (const _ of graph.catchUp()) expect(["", before]).toContain(sample());
  expect(sample()).toBe(before);
});

test("a widening search stops before a level that will not fit, but only if another takes over", () => {
  const { model } = loadModel({ path: "model.pml", text: grid(7, 15) });
  const { stepper, checks } = compileChecks(model, ["safety"], {});
  const [{ config }] = checks;
  const tuning = DEFAULT_TUNING;
  const initial = stepper.initial(config);
  const specialiser = new Specialiser(stepper, config, initial, [initial], tuning);
  specialiser.stopFitting();
  const statesPastWholeLevels = (hasSequel) => {
    const plan = { question: "reachability", newSystem: () => new KernelSystem(specialiser), choice: {}, tuning };
    const search = planSearch({ ...plan, hasSequel: () => hasSequel }, new Resources(new Budget({ memoryBytes: 2 ** 22 })));
    expect(() => Array.from(search.run())).toThrow("out of memory");
    return search.totals.states - search.explorer.levelEnds.at(-1);
  };
  expect(statesPastWholeLevels(true)).toBe(0);
  expect(statesPastWholeLevels(false)).toBeGreaterThan(0);
});

// The cache of recent states starts as zeros, and lies in an arena that the next search takes over.
test("a state is not taken for known because its words are zero, or an earlier search had it", async () => {
  const arena = new Resources(new Budget({ memoryBytes: 2 ** 26 })).arenasOf("main", 1);
  for (const stateWords of [1, 2, 3, 5, 5, 64, 65]) {
    const store = new StateStore({ arena, table: EXACT_TABLE, threads: 1 }, { stateWords, successorWords: stateWords });
    const budget = new Budget();
    budget.finish(store.resize(budget.finish(store.makeRoom())));
    const vectors = new Int32Array(100 * stateWords);
    for (let index = 0; index < 100; index++) vectors[index * stateWords + ((index % 50) % stateWords)] = index % 50;
    for (let round = 0; round < 2; round++) {
      store.set.records.room();
      store.set.insert(vectors, 0, 100, false);
      expect(store.records.stored).toBe(50);
    }
  }
});

test.each([3, 4, 5, 6, 7])("an exact store fills %i MiB with states, and takes none twice", (mebibytes) => {
  const budget = new Budget({ memoryBytes: mebibytes * 2 ** 20 });
  const arena = new Resources(budget).arenasOf("main", 1);
  const store = new StateStore({ arena, table: EXACT_TABLE, threads: 1 }, { stateWords: 1, successorWords: 1 });
  const insert = (state) => {
    while (store.set.records.room() === 0) budget.finish(store.resize(budget.finish(store.makeRoom())));
    store.set.insert(Int32Array.of(state), 0, 1, false);
  };
  let states = 0;
  expect(() => {
    for (;;) {
      insert(states);
      insert(states++ >> 1);
    }
  }).toThrow("out of memory");
  expect(states).toBeGreaterThan(budget.memoryBytes / 11);
  expect(store.records.stored).toBe(states);
});

test("a worker that never starts leaves the work to the main thread", async () => {
  const host = nodeHost(new URL("no-such-worker.cjs", import.meta.url));
  expect(await runCheck(counters(5, 12), { threads: 2, host, tuning: EAGER })).toMatchObject({
    result: "holds",
    states: 12 ** 5,
  });
});

test("a worker that fails in a job makes the search incomplete", async () => {
  const real = hostForTests();
  const startWorker = (onDeath) => {
    const worker = real.startWorker(onDeath);
    return { ...worker, post: (configuration) => worker.post({ ...configuration, nextState: undefined }) };
  };
  const found = await runCheck(counters(7, 16), { threads: 2, host: { startWorker }, tuning: EAGER, maxStates: 2e7 });
  expect(found).toMatchObject({ result: "incomplete", stopped: "a worker thread failed" });
});

test.each([1, 2, 3, 4])("a way round through a progress label hides no cycle from swarm task %i", async (swarmTask) => {
  const text = "active proctype p() { do :: skip; progress: skip; skip :: skip; skip od }";
  const search = { store: "bitstate", hashes: 8, swarmTask };
  expect(await runCheck(text, { check: "progress", tuning: ENGINES.kernel, search })).toMatchObject({ result: "violated" });
});

test("a small model starts no worker", async () => {
  expect(await runCheck(counters(3, 20), { threads: 8 })).toMatchObject({ states: 8000, workers: 0 });
});

test.each([
  [2 ** 20, 2],
  [2 ** 20, 4],
  [2 ** 22, 3],
  [2 ** 23, 1],
])("a table of %i bits with %i hashes estimates how many states it omits", async (tableBits, hashes) => {
  const all = 12 ** 5;
  const { states, estimate } = await runCheck(counters(5, 12), { search: { store: "bitstate", tableBits, hashes } });
  expect(estimate.hashFactor).toBeCloseTo(tableBits / states);
  expect(estimate.expectedOmissions / (all - states)).toBeGreaterThan(0.8);
  expect(estimate.expectedOmissions / (all - states)).toBeLessThan(1.25);
});

test("no number of hashes takes the probability of an omission below that of two equal seeds in a line", () => {
  const [states, lines] = [200_000, 2 ** 21];
  const { omissionProbability } = bitstateEstimate(states, 512 * lines, 16);
  expect(omissionProbability / (states ** 2 / 2 / (lines * 2 ** 32))).toBeCloseTo(1, 2);
});

test("hash compaction gives the birthday bound", async () => {
  const { estimate } = await runCheck(counters(5, 12), { search: { store: "compact" } });
  expect(estimate.omissionProbability / (12 ** 10 / 2 ** 65)).toBeCloseTo(1, 3);
});

test.each(LONG ? [1, 4] : [1])(
  "running out of memory on %i threads is incomplete, and stays within the allowance",
  async (threads) => {
    const memoryBytes = threads === 1 ? 2 ** 23 : 2 ** 28;
    const wide = "int noise[200]; active proctype q() { byte i; d_step { for (i in noise) { noise[i] = i << 24 } } }";
    const found = await runCheck(counters(8, 16, wide), { threads, memoryBytes });
    expect(found).toMatchObject({ result: "incomplete", stopped: "out of memory" });
    expect(found.memoryBytes).toBeLessThan(1.15 * memoryBytes);
  },
);

test("a search on kernels with no room for a state reports what the stepper has stored", async () => {
  const found = await runCheck(counters(4, 40), { memoryBytes: 2 ** 20 });
  expect(found).toMatchObject({ result: "incomplete", stopped: "out of memory" });
  expect(found.states).toBeGreaterThan(100);
  expect(found.matched).toBe(found.transitions - found.states + 1);
});
