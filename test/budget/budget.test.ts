// The clock and the gauge are fakes, so nothing here depends on the machine.
import { afterEach, describe, expect, test, vi } from "vitest";
import { Budget } from "../../src/budget/budget.js";
import { LongList } from "../../src/budget/long-list.js";
import { defineChecks } from "../../src/promela/checks.js";
import { loadModel } from "../../src/promela/load.js";
import { reduce } from "../../src/promela/reduce/reduce.js";
import { verify } from "../../src/verify/verify.js";
import { ENGINES, hostForTests, runCheck } from "../engine/run-check.js";

const MB = 2 ** 20;

afterEach(() => vi.restoreAllMocks());

/** Each reading takes `stride` milliseconds. */
function fakeClock(stride = 0) {
  const clock = { now: 0 };
  vi.spyOn(performance, "now").mockImplementation(() => (clock.now += stride));
  return clock;
}

function fakeGauge() {
  const gauge = {
    live: 50 * MB,
    garbage: 0,
    spareHeap: MB,
    residentBytes: () => gauge.live + gauge.garbage,
    spareHeapBytes: () => gauge.spareHeap,
    collectGarbage() {
      gauge.garbage = 0;
    },
  };
  return gauge;
}

describe("a budget", () => {
  test("gives its grace after the deadline and after a signal", () => {
    const [clock, signal] = [fakeClock(), { aborted: false }];
    const budget = new Budget({ seconds: 1, signal }).until(1000, 500);
    const reasonAt = (now) => {
      clock.now = now;
      return budget.reasonToStop;
    };
    expect([1400, 1600].map(reasonAt)).toEqual([undefined, "out of time"]);
    signal.aborted = true;
    budget.until(Infinity, 500);
    expect([2000, 2400, 2500].map(reasonAt)).toEqual([undefined, undefined, "interrupted"]);
  });

  test("counts memory that nobody reserved, but collects garbage first", () => {
    fakeClock(10);
    const gauge = fakeGauge();
    const budget = new Budget({ memoryBytes: 100 * MB, gauge });
    gauge.garbage = 500 * MB;
    budget.check();
    expect(gauge.garbage).toBe(0);
    gauge.live = 250 * MB;
    expect(budget.check).toThrow("out of memory");
  });

  test("counts from the size that it is given", () => {
    const gauge = Object.assign(fakeGauge(), { live: 250 * MB });
    expect(new Budget({ memoryBytes: 100 * MB, gauge }).check).not.toThrow();
    expect(new Budget({ memoryBytes: 100 * MB, gauge, baseBytes: 50 * MB }).check).toThrow("out of memory");
  });

  test("leaves room to collect a heap that has grown", () => {
    fakeClock(100);
    const gauge = Object.assign(fakeGauge(), { spareHeap: 1000 * MB });
    const budget = new Budget({ memoryBytes: 100 * MB, gauge });
    gauge.live = 210 * MB;
    budget.check();
    gauge.spareHeap = 900 * MB;
    expect(budget.check).toThrow("out of memory");
  });

  test("stops before the heap is full", () => {
    expect(new Budget({ gauge: Object.assign(fakeGauge(), { spareHeap: 0 }) }).check).toThrow("out of memory");
  });
});

test("a long list keeps its items whole and in order, within its budget", () => {
  const gathered = (memoryBytes) => {
    const list = new LongList(new Budget({ memoryBytes }));
    for (let index = 0; index < 200_000; index++) list.push([index]);
    return list.toArray();
  };
  expect(gathered(4 * MB).filter(([value], index) => value === index)).toHaveLength(200_000);
  expect(() => gathered(2 * MB)).toThrow("out of memory");
});

describe("a signal at any moment", () => {
  const counting = "int i; active proctype P() { do :: i < 60 -> i++ :: else -> i = 0 od }";
  const MODELS = {
    "a long step": ["init { int i; d_step { do :: i < 200000 -> i++ :: else -> break od }; assert(i == 0) }", "safety"],
    "a large atomic": ["byte a, b; init { atomic { select(a : 0 .. 40); select(b : 0 .. 40) }; assert(a + b < 80) }", "safety"],
    "a lasso": [`${counting} ltl f { <>[] (i > 5) }`, "f"],
    CTL: [`${counting} ctl f { AF (i < 0) }`, "f"],
  };

  test.each(Object.keys(MODELS))("of %s gives a report soon, and no wrong verdict", async (name) => {
    const [text, check] = MODELS[name];
    const clock = fakeClock(5);
    const resultAt = async (moment) => {
      clock.now = 0;
      const signal = {
        get aborted() {
          return clock.now >= moment;
        },
      };
      const { checks } = await verify({ path: "m.pml", text }, { checks: [check], signal, tuning: ENGINES.kernel });
      expect(clock.now).toBeLessThan(moment + 1000);
      return checks[0].result;
    };
    expect(await resultAt(Infinity)).toBe("violated");
    const whole = clock.now;
    const results = new Set();
    for (let moment = 0; moment < whole; moment += whole / 12) results.add(await resultAt(moment));
    expect(results).toContain("incomplete");
    expect(results).not.toContain("holds");
  });
});

test("the reductions reach a checkpoint for each statement", () => {
  const checkpointsFor = (statements) => {
    const checkpoint = vi.fn();
    const text = `byte x, y; active [2] proctype P() { ${"x = y + 1; y = x; ".repeat(statements / 2)} assert(x > 0) }`;
    const { model } = loadModel({ path: "m.pml", text, checkpoint });
    checkpoint.mockClear();
    reduce(model, defineChecks(model, ["safety"], {}).checks[0].config, undefined, {});
    return checkpoint.mock.calls.length;
  };
  expect(checkpointsFor(200) - checkpointsFor(100)).toBeGreaterThan(100);
});

test.each([
  ["exact", 1],
  ["exact", 2],
  ["compact", 2],
])("a search goes on in a 64-bit memory: the %s store on %i threads", async (store, threads) => {
  const text = "byte c[3]; active [3] proctype p() { do :: d_step { c[_pid] = (c[_pid] + 1) % 100 } od }";
  const host = { ...hostForTests(), gauge: undefined, narrowBytes: 48 * MB };
  const made = vi.spyOn(WebAssembly, "validate");
  const found = await runCheck(text, { host, threads, search: { store }, tuning: ENGINES.kernel, memoryBytes: 100 * MB });
  expect(found).toMatchObject({ result: "holds", states: 100 ** 3 });
  expect(made).toHaveBeenCalled();
});
