// The driver, the explicit engine and replay on graphs, against the definitions of the logics.
import { expect, test } from "vitest";
import { truthOn } from "../../src/logic/run-truth.js";
import { seededRandom } from "../../src/lts/random.js";
import { formatTrail, parseTrail } from "../../src/promela/interpreter/trail.js";
import { replay, verify } from "../../src/verify/verify.js";
import { seedsFor } from "../effort.js";
import { listedSource, SOURCE } from "./listed-language.js";

const OPTIONS = { memoryBytes: 2 ** 28, engine: "explicit" };
const NODES = [0, 1, 2, 3];
const where = (test) => new Set(NODES.filter(test));

function randomCase(seed) {
  const random = seededRandom(seed);
  const pick = (items) => items[random(items.length)];
  const some = () => where(() => random(2) === 0);
  const deadEnds = pick(["repeat", "ignored"]);
  const times = (most, make) => Array.from({ length: deadEnds === "repeat" ? 0 : random(most + 1) }, make);
  const graph = {
    edges: NODES.map(() => [...new Set(Array.from({ length: pick([0, 1, 1, 2, 2]) }, () => pick(NODES)))]),
    initial: deadEnds === "repeat" ? [0] : pick([[0], [0, 1]]),
    deadEnds,
    justice: times(2, some),
    compassion: times(1, () => [some(), some()]),
  };
  const ltl = (depth) => {
    if (depth === 0) return { kind: "proposition", proposition: some() };
    if (random(3) === 0)
      return { kind: pick(["and", "or", "until", "release", "since", "triggered"]), left: ltl(depth - 1), right: ltl(0) };
    return {
      kind: pick(["not", "next", "always", "eventually", "previous", "weak-previous", "once", "historically"]),
      operand: ltl(depth - 1),
    };
  };
  const ctl = (depth) => {
    if (depth === 0) return { kind: "condition", condition: some() };
    const kind = pick(["not", "not", "and", "EX", "EU", "EG"]);
    if (kind === "and") return { kind, left: ctl(depth - 1), right: ctl(depth - 1) };
    if (kind === "not") return { kind, operand: ctl(depth - 1) };
    return { kind, operand: ctl(depth - 1), before: kind === "EU" && random(2) ? ctl(0) : undefined, source: SOURCE };
  };
  return { graph, ltl: ltl(3), ctl: ctl(1 + random(3)), invariant: where(() => random(5) > 0) };
}

function fixedPoint(start, next) {
  return NODES.reduce((set) => next(set), next(start));
}

function ctlVerdict({ edges, initial, deadEnds, justice }, root) {
  const before = (set) => where((node) => edges[node].some((to) => set.has(to)));
  const reaching = (goal, within) =>
    fixedPoint(goal, (set) => where((node) => set.has(node) || (within.has(node) && before(set).has(node))));
  const staying = (within) =>
    fixedPoint(within, (set) => {
      const goesOn = [set, ...justice].map((wanted) =>
        before(
          reaching(
            where((node) => set.has(node) && wanted.has(node)),
            set,
          ),
        ),
      );
      return where((node) => set.has(node) && (goesOn.every((each) => each.has(node)) || rests(node, set)));
    });
  const rests = (node, set) =>
    deadEnds === "repeat" &&
    reaching(
      where((end) => set.has(end) && edges[end].length === 0),
      set,
    ).has(node);
  const all = where(() => true);
  const fair = staying(all);
  const setOf = (formula) => {
    if (formula.kind === "condition") return formula.condition;
    if (formula.kind === "and") return where((node) => setOf(formula.left).has(node) && setOf(formula.right).has(node));
    const operand = setOf(formula.operand);
    if (formula.kind === "not") return where((node) => !operand.has(node));
    if (formula.kind === "EG") return staying(operand);
    const goal = where((node) => operand.has(node) && fair.has(node));
    return formula.kind === "EX" ? before(goal) : reaching(goal, formula.before ? setOf(formula.before) : all);
  };
  const starts = initial.filter((node) => fair.has(node));
  return starts.length === 0 ? "incomplete" : starts.every((node) => setOf(root).has(node)) ? "holds" : "violated";
}

/** By all fair lassos of up to eight states. */
function shortLassosSay({ edges, initial, deadEnds, justice, compassion }, formula) {
  const truths = new Set();
  const visit = (path) => {
    const last = path.at(-1);
    const targets = edges[last].length === 0 && deadEnds === "repeat" ? [last] : edges[last];
    for (const [loopTo, node] of path.entries()) {
      const recurs = (set) => path.slice(loopTo).some((each) => set.has(each));
      if (targets.includes(node) && justice.every(recurs) && compassion.every(([p, q]) => !recurs(p) || recurs(q)))
        truths.add(truthOn(formula, { length: path.length, loopTo, isTrue: (set, at) => set.has(path[at]) }));
    }
    if (path.length < 8) for (const target of targets) visit([...path, target]);
  };
  for (const node of initial) visit([node]);
  return truths;
}

test("the explicit engine agrees with the definitions, and each trail replays", async () => {
  const seen = new Set();
  for (const seed of seedsFor(40, 1500)) {
    const { graph, ltl, ctl, invariant } = randomCase(seed);
    const source = listedSource(graph, [
      { kind: "ctl", formula: ctl },
      { kind: "ltl", formula: ltl },
      { kind: "invariant", proposition: invariant },
    ]);
    const { checks } = await verify(source, OPTIONS);
    const reachable = fixedPoint(
      new Set(graph.initial),
      (set) => new Set([...set].flatMap((node) => [node, ...graph.edges[node]])),
    );
    const truths = shortLassosSay(graph, ltl);
    // A counterexample that is longer than those lassos is confirmed by its replay.
    const ltlVerdict =
      truths.has(false) || checks[1].result === "violated" ? "violated" : truths.size > 0 ? "holds" : "incomplete";
    const invariantVerdict = [...reachable].every((node) => invariant.has(node)) ? "holds" : "violated";
    expect(
      checks.map(({ result }) => result),
      `seed ${seed}`,
    ).toEqual([ctlVerdict(graph, ctl), ltlVerdict, invariantVerdict]);
    for (const { name, result, reason, trail } of checks) {
      seen.add(`${name} ${result}`);
      if (result === "incomplete") expect(reason, `seed ${seed}`).toBe("no fair run exists");
      if (trail) expect((await replay(source, parseTrail(formatTrail(trail)))).checks[0].result, `seed ${seed}`).toBe(result);
    }
  }
  expect(seen.size).toBe(8);
});

const LINE = { edges: [[1], [2], [2]], initial: [0], deadEnds: "ignored" };
const NOT_TWO = { kind: "invariant", proposition: new Set([0, 1]) };

test("a replay takes nothing on trust", async () => {
  const source = listedSource(LINE, [NOT_TWO]);
  const [{ trail }] = (await verify(source, OPTIONS)).checks;
  expect(trail.steps).toEqual([
    [1, 0, 0, 1],
    [1, 0, 0, 2],
  ]);
  expect((await replay(source, { ...trail, steps: trail.steps.slice(0, 1) })).checks[0].result).toBe("incomplete");
  await expect(replay(source, { ...trail, steps: trail.steps.slice(1) })).rejects.toThrow("step 1 is not possible");
  await expect(replay(source, { ...trail, initial: [1] })).rejects.toThrow("not an initial state");
  await expect(replay(source, { ...trail, cycleStart: 0 })).rejects.toThrow("its loop does not close");
  await expect(replay({ path: "m.pml", text: "init { skip }" }, trail)).rejects.toThrow("the trail of an SMV model");
});

test("a run that the interpreter does not confirm is no verdict", async () => {
  const answer = function* () {
    yield;
    return { result: "violated", run: { initial: Int32Array.of(0), steps: [] } };
  };
  const { checks } = await verify(listedSource(LINE, [NOT_TWO], { answer }), { ...OPTIONS, engine: "symbolic" });
  expect(checks).toMatchObject([{ result: "incomplete", reason: expect.stringContaining("it shows no violation") }]);
});

test("the explicit engine goes on when the symbolic one has met a limit", async () => {
  const { checks } = await verify(listedSource(LINE, []), { ...OPTIONS, engine: "auto", count: true });
  expect(checks).toMatchObject([{ result: "holds", count: "3" }]);
});

test("a check that never ends leaves time for the others", async () => {
  const answer = function* ({ name }) {
    while (name === "check_0") yield;
    return { result: "holds" };
  };
  const source = listedSource(LINE, [{ kind: "other" }, { kind: "other" }], { answer });
  const { checks } = await verify(source, { ...OPTIONS, engine: "symbolic", timeoutSeconds: 1 });
  expect(checks).toMatchObject([{ result: "incomplete", reason: "out of time" }, { result: "holds" }]);
});

test("an option of Promela's is refused by name", async () => {
  await expect(verify(listedSource(LINE, []), { fair: true })).rejects.toThrow("fair does not apply to an SMV model");
});
