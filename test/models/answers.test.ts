import { describe, expect, test } from "vitest";
import { type CheckResult, type ReadOptions, type VerifyOptions, verify } from "../../src/index.js";
import { argumentsOf, MODELS, modelsFolder } from "./support.js";

type Options = Partial<ReadOptions> & VerifyOptions;

async function checksOf(path: string, options: Options = {}): Promise<readonly CheckResult[]> {
  return (await verify({ path, text: MODELS[path], ...options }, options)).checks;
}

/** By check: "holds", or the kind of its violation. */
async function answers(path: string, options?: Options): Promise<Record<string, string>> {
  const checks = await checksOf(path, options);
  return Object.fromEntries(checks.map(({ name, result, violation }) => [name, violation?.kind ?? result]));
}

function printed(command: string): string {
  return modelsFolder().tspin(argumentsOf(command)).stdout;
}

function unreducedSafety(rest: string): { result: string; states: number; transitions: number } {
  return JSON.parse(printed(`tspin -a --json --no-reduce --check safety ${rest}`)).checks[0];
}

describe("broken locks", () => {
  test("test-then-set lets both in", async () => {
    expect(await answers("lock-one-flag.pml")).toEqual({ safety: "assertion" });
  });

  test("two flags exclude, but deadlock", async () => {
    expect(await answers("lock-two-flags.pml")).toEqual({ safety: "invalid-end-state" });
    expect(await answers("lock-two-flags.pml", { ignoreEndStates: true })).toEqual({ safety: "holds" });
  });
});

describe("Dekker", () => {
  test("the full algorithm excludes", async () => {
    expect(await answers("dekker.pml")).toEqual({ safety: "holds" });
  });

  test.each([0, 1])("only an unfair scheduler starves user %i", async (user) => {
    const formula = `[] (flag[${user}] -> <> User[${user}]@critical)`;
    expect(await answers("dekker.pml", { formula })).toEqual({ safety: "holds", formula: "property" });
    expect(await answers("dekker.pml", { formula, fair: true })).toEqual({ safety: "holds", formula: "holds" });
  });

  test("the lecture form has a non-progress cycle in which Q runs alone", async () => {
    const [safety, progress] = await checksOf("dekker-lecture.pml");
    expect(safety.result).toBe("holds");
    expect(progress.violation?.kind).toBe("non-progress-cycle");
    const movers = progress.story
      ?.excerpt()
      .filter(({ inCycle }) => inCycle)
      .map(({ actions }) => actions[0].proctype);
    expect(new Set(movers)).toEqual(new Set(["Q"]));
  });

  test("weak fairness removes that cycle", async () => {
    expect(await answers("dekker-lecture.pml", { fair: true })).toEqual({ safety: "holds", progress: "holds" });
  });
});

describe("leader election", () => {
  test.each([1, 2, 3, 4, 5, 6])("%i nodes elect one lasting leader, with value 35", async (nodes) => {
    expect(await answers("leader.pml", { defines: [`N=${nodes}`] })).toEqual({
      safety: "holds",
      found: "holds",
      only_one: "holds",
      never_changes: "holds",
      largest_wins: "holds",
    });
  });

  test("a simulation shows four nodes drop out and one win", () => {
    const output = printed("tspin -n1 leader.pml");
    expect(output.match(/node \d drops out/g)).toHaveLength(4);
    expect(output.match(/leads, with value \d+/g)).toEqual(["leads, with value 35"]);
  });
});

describe("hippies", () => {
  test("60 minutes are enough and 55 are not", async () => {
    expect(await answers("hippies.pml")).toEqual({ safety: "holds", over_60: "property", over_55: "holds" });
  });

  test("the report reads as one of the two 60-minute plans", () => {
    const plan = (first: string, soFar: number, second: string) => [
      "Ann and Bob cross: 10 minutes",
      `${first} crosses alone: ${soFar} minutes`,
      `Cat and Dan cross: ${soFar + 25} minutes`,
      `${second} crosses alone: 50 minutes`,
      "Ann and Bob cross: 60 minutes",
    ];
    const crossings = printed("tspin -a hippies.pml").match(/\w+ (and \w+ cross|crosses alone): \d+ minutes/g);
    expect([plan("Ann", 15, "Bob"), plan("Bob", 20, "Ann")]).toContainEqual(crossings);
  });
});

test("the semaphore needs its end label", async () => {
  expect(await answers("semaphore.pml")).toEqual({ safety: "holds" });
  expect(await answers("semaphore.pml", { defines: ["NO_END_LABEL"] })).toEqual({ safety: "invalid-end-state" });
});

describe("alternating bit", () => {
  test.each([false, true])("delivers in order, but only progresses given luck (fair: %s)", async (fair) => {
    expect(await answers("alternating-bit.pml", { fair })).toEqual({
      safety: "holds",
      progress: "non-progress-cycle",
      delivers_given_luck: "holds",
    });
  });

  test("progresses under fairness constraints about losses", async () => {
    expect(await answers("alternating-bit.pml", { defines: ["LUCK"], checks: ["progress"] })).toEqual({ progress: "holds" });
  });

  test("is stopped by lost acknowledgements alone", async () => {
    const formula = "[] <> (last == data_passed) -> [] <> Receiver@progress";
    expect(await answers("alternating-bit.pml", { formula })).toEqual({ safety: "holds", formula: "property" });
  });

  test("delivers a message twice if the receiver ignores the bit", async () => {
    const text = MODELS["alternating-bit.pml"].replace("tag == expected_tag", "true");
    expect(await answers("alternating-bit.pml", { text, checks: ["safety"] })).toEqual({ safety: "assertion" });
  });
});

test.each([1, 2, 3])("producer and consumer alternate strictly with seed %i", (seed) => {
  const lines = printed(`tspin -n${seed} -u30 producer-consumer.pml`).match(/(?<=^\s*)(produce|consume)$/gm);
  expect(lines).toEqual(Array.from({ length: 5 }, () => ["produce", "consume"]).flat());
});

describe("an invariant", () => {
  const ways = [
    { way: 1, good: { safety: "holds" }, broken: { safety: "assertion" }, states: 32 },
    { way: 2, good: { safety: "holds" }, broken: { safety: "assertion" }, states: 48 },
    { way: 3, good: { safety: "holds" }, broken: { safety: "assertion" }, states: 16 },
    { way: 4, good: { safety: "holds" }, broken: { safety: "assertion" }, states: 16 },
    { way: 5, good: { safety: "holds", stays_true: "holds" }, broken: { safety: "holds", stays_true: "property" }, states: 16 },
    { way: 6, good: { safety: "holds", stays_true: "holds" }, broken: { safety: "holds", stays_true: "property" }, states: 16 },
    { way: 7, good: { safety: "holds" }, broken: { safety: "assertion" }, states: 16 },
  ];

  test.each(ways)("stated in way $way tells the good lock from the broken one", async ({ way, good, broken, states }) => {
    expect(await answers("invariant.pml", { defines: [`WAY=${way}`] })).toEqual(good);
    expect(await answers("invariant.pml", { defines: [`WAY=${way}`, "BROKEN"] })).toEqual(broken);
    expect(unreducedSafety(`-DWAY=${way} invariant.pml`).states).toBe(states);
  });

  test("has no eighth way", async () => {
    await expect(answers("invariant.pml", { defines: ["WAY=8"] })).rejects.toThrow("WAY must be from 1 to 7");
  });
});

describe("philosophers", () => {
  test("have 82 states and 265 transitions", () => {
    expect(unreducedSafety("--ignore-end-states philosophers.pml")).toMatchObject({ states: 82, transitions: 265 });
  });

  test("deadlock in just the state where each holds a left fork", async () => {
    const [{ counterexamples, story }] = await checksOf("philosophers.pml", { maxErrors: Number.POSITIVE_INFINITY });
    expect(counterexamples.map(({ violation }) => violation.kind)).toEqual(["invalid-end-state"]);
    expect(story?.length).toBe(5);
    expect(story?.processes.map(({ pid }) => pid)).toEqual([0, 1, 2, 3, 4]);
  });

  test("have 81 states, 260 transitions and no deadlock with at most four hungry", () => {
    expect(unreducedSafety("-DMAX_HUNGRY=4 philosophers.pml")).toMatchObject({ result: "holds", states: 81, transitions: 260 });
  });
});

describe("foxes and rabbits", () => {
  test("need 9 crossings", async () => {
    expect(await answers("foxes-and-rabbits.pml", { defines: ["MAX_CROSSINGS=9"] })).toEqual({ safety: "assertion" });
    expect(await answers("foxes-and-rabbits.pml", { defines: ["MAX_CROSSINGS=8"] })).toEqual({ safety: "holds" });
  });

  test("the witness of EF has 9 crossings", async () => {
    const [{ witness, story }] = await checksOf("foxes-and-rabbits.pml", {
      ctlFormula: "EF (foxes[1] + rabbits[1] == 6)",
      checks: ["formula"],
    });
    expect([witness?.message, story?.length]).toEqual(["this run shows that the formula is true", 9]);
  });

  test("the report shows a shortest plan, and it keeps the rules", () => {
    const crossings = [...printed("tspin -a foxes-and-rabbits.pml").matchAll(/to bank (\d): foxes (\d), rabbits (\d)/g)];
    expect(crossings.map(([, bank]) => bank).join("")).toBe("101010101");
    const foxes = [3, 0];
    const rabbits = [3, 0];
    for (const crossing of crossings) {
      const [to, f, r] = crossing.slice(1).map(Number);
      const from = 1 - to;
      foxes[from] -= f;
      rabbits[from] -= r;
      foxes[to] += f;
      rabbits[to] += r;
      expect([1, 2]).toContain(f + r);
      expect(foxes[from] >= 0 && (rabbits[from] === 0 || rabbits[from] >= foxes[from])).toBe(true);
    }
    expect([foxes[1], rabbits[1]]).toEqual([3, 3]);
  });
});

test("the ring network deadlocks in 5 steps", async () => {
  const [{ violation, story }] = await checksOf("ring-network.pml");
  expect(violation?.kind).toBe("invalid-end-state");
  expect(story?.length).toBe(5);
});

test("a packet can get stuck in the ring network's first link, unless it is for the next node", async () => {
  const stuck = (node: number) => checksOf("ring-network.pml", { ctlFormula: `EF AG link12?[${node}]`, checks: ["formula"] });
  const [[passing], [arriving]] = [await stuck(3), await stuck(2)];
  expect(passing.witness?.subformula).toMatchObject({ text: "AG link12?[3]", value: true, step: passing.story?.length });
  expect(arriving.result).toBe("violated");
});

describe("three-state mutex", () => {
  test("in the first attempt a process can always try, and need not alternate", async () => {
    expect(await answers("three-state-mutex.pml", { defines: ["CTL"] })).toMatchObject({
      can_always_try: "holds",
      no_alternation: "holds",
    });
  });

  test("strong fairness lets the first attempt in", async () => {
    expect(await answers("three-state-mutex.pml", { strongFair: true })).toMatchObject({ entry: "holds" });
  });

  test("with a turn, entry in CTL needs both fair scheduling and the constraints", async () => {
    const entry = async (options: Options) => {
      const ctlFormula = "AG (state[0] == trying -> AF (state[0] == critical))";
      return (await answers("three-state-turn.pml", { ...options, ctlFormula })).formula;
    };
    expect(await entry({ fair: true })).toBe("property");
    expect(await entry({ defines: ["CTL"] })).toBe("property");
    expect(await entry({ defines: ["CTL"], fair: true })).toBe("holds");
  });

  test.each([false, true])("the first attempt excludes but can starve (fair: %s)", async (fair) => {
    expect(await answers("three-state-mutex.pml", { fair })).toEqual({ safety: "holds", exclusion: "holds", entry: "property" });
  });

  test("with a turn, entry needs both fair scheduling and that everyone leaves", async () => {
    const always = { safety: "holds", exclusion: "holds", entry: "property" };
    expect(await answers("three-state-turn.pml")).toEqual({ ...always, entry_if_all_leave: "property" });
    expect(await answers("three-state-turn.pml", { fair: true })).toEqual({ ...always, entry_if_all_leave: "holds" });
  });
});

describe("the washing machine", () => {
  test("has 4 states and 7 edges", () => {
    expect(unreducedSafety("washing-machine.pml")).toMatchObject({ states: 4, transitions: 7 });
  });

  test("need not wash, and stays closed when it does", async () => {
    expect(await answers("washing-machine.pml")).toEqual({ safety: "holds", must_wash: "property", stays_closed: "holds" });
    const formula = "[] (washing -> X closed)";
    expect(await answers("washing-machine.pml", { formula })).toEqual({ safety: "holds", formula: "holds" });
  });
});
