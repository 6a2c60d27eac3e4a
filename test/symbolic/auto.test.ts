// What `verify` gives when the symbolic engine overtakes the explicit one, or has to give up beside it.
import { afterEach, expect, test, vi } from "vitest";
import { formatTrail, parseTrail, replay, verify } from "../../src/index.js";
import { shortfallLines } from "../../src/report/search-notes.js";
import { SymbolicLabelling } from "../../src/symbolic/ctl.js";
import { OrderRace } from "../../src/symbolic/order-race.js";
import { DEFAULT_TUNING } from "../../src/verify/tuning.js";
import { Scratch } from "../cli/tspin.js";

const countersOf = (count, rest = "") => `
  byte x[${count}];
  active [${count}] proctype P() { do :: x[_pid] = (x[_pid] + 1) % 3 :: x[_pid] > 2 -> x[_pid] = 7 od }
  ${rest}`;
const sourceOf = (text) => ({ path: "m.pml", text });
/** The symbolic engine gets all the work from the explicit one's first pause. */
const EAGER = {
  memoryBytes: 2 ** 27,
  reduce: false,
  tuning: { ...DEFAULT_TUNING, smallWork: 0, samplingWork: 100, samplingRuns: 300, rivalStartWork: Number.NEGATIVE_INFINITY },
};

afterEach(() => vi.restoreAllMocks());

test("an overtaken search has its verdict, count, unreached statements, warnings and trail", async () => {
  const source = sourceOf(
    countersOf(
      12,
      `ltl moves { []<> (x[0] == 1) }
       ltl stays { <>[] (x[0] == 1) }
       ltl idle { [] (x[0] == 7 -> <> (x[1] == 1)) }
       ctl home { AG EF (x[0] == 0 && x[11] == 0) }`,
    ),
  );
  const { checks, warnings } = await verify(source, { ...EAGER, fair: true });
  expect(checks.map(({ result, statistics }) => `${result} ${statistics.engine}`)).toEqual(
    ["holds", "holds", "violated", "holds", "holds"].map((result) => `${result} symbolic`),
  );
  expect(checks[0].statistics.states).toBe(3 ** 12);
  expect(checks[0].unreached.map(({ statement }) => statement)).toContain("x[_pid] = 7");
  expect(warnings.map(({ code }) => code)).toEqual(["premise-never-true"]);
  expect((await replay(source, parseTrail(formatTrail(checks[2].trail)))).checks[0].result).toBe("violated");
});

test.each(["Maximum call stack size exceeded", "WebAssembly.Memory(): could not allocate memory"])(
  "the explicit search goes on if the symbolic one meets: %s",
  async (message) => {
    const run = vi.spyOn(OrderRace.prototype, "run").mockImplementation(() => {
      throw new RangeError(message);
    });
    const [check] = (await verify(sourceOf(countersOf(8)), { ...EAGER, count: true })).checks;
    expect(run).toHaveBeenCalled();
    expect(check).toMatchObject({ result: "holds", count: String(3 ** 8) });
  },
);

test("a CTL formula that overflows the stack is incomplete", async () => {
  vi.spyOn(SymbolicLabelling.prototype, "label").mockImplementation(function* () {
    yield;
    throw new RangeError("Maximum call stack size exceeded");
  });
  const { checks } = await verify(sourceOf(countersOf(2, "ctl { AG EF (x[0] == 0) }")), { ...EAGER, engine: "symbolic" });
  expect(checks[1]).toMatchObject({ result: "incomplete", reason: "a state has too many values for diagrams" });
});

test("a count above 2^53 is exact in the table of a batch", () => {
  const folder = new Scratch({ "a.pml": countersOf(1), "b.pml": countersOf(40) });
  const { stdout } = folder.tspin(["--count", "--engine", "symbolic", "--memory", "200M", "a.pml", "b.pml"]);
  expect(stdout).toMatch(/b\.pml +holds +12,157,665,459,056,928,801 /);
});

test.each([
  ["count", "explicit", "out of memory", "Raise --memory (up to 16G)."],
  ["count", "explicit", "out of time", "Raise --timeout."],
  ["safety", "symbolic", "out of memory", "Raise --memory (up to 16G), or try --engine explicit."],
  ["safety", "symbolic", "interrupted", "Give it longer, or try --engine explicit."],
])("the advice for %s on the %s engine when %s has no option that is refused", (name, engine, reason, advice) => {
  expect(shortfallLines({ name, reason, statistics: { engine } }, { store: "exact" }, 100)[0]).toBe(advice);
});
