import { expect, test } from "vitest";
import { replay, verify } from "../../src/index.js";
import { isEnabled, MAX_COUNT, shifted } from "../../src/lts/counters.js";
import { seededRandom } from "../../src/lts/random.js";
import { NetInterpreter } from "../../src/nets/interpreter.js";
import { flawIn, shownBy } from "../../src/verify/languages/judge.js";
import { seedsFor } from "../effort.js";
import { randomColouredNet } from "./coloured.js";
import {
  boundFile,
  contestFile,
  ctlTruth,
  enables,
  fireable,
  graphOf,
  ltlHolds,
  magnified,
  randomFormula,
  randomNet,
} from "./naive.js";
import { netOf, solverOf } from "./support.js";

const USUAL = {
  sliceWork: 2 ** 10,
  collectionNodes: 2 ** 22,
  shortestPathWork: 2 ** 18,
  explanationWork: 2 ** 21,
  coverWork: 2 ** 15,
  headStart: 2 ** 19,
  lastShortcutWork: 2 ** 12,
};
/** It pauses and collects garbage all the time, takes any path, and tries shortcuts from the start. */
const RESTLESS = { ...USUAL, sliceWork: 16, collectionNodes: 1, shortestPathWork: 4, headStart: 0 };

const wrapped = (op, left) => ({ op, left, text: `${op} (${left.text})` });

function compare(seed: number, generate): string {
  const random = seededRandom(seed);
  const net = generate(random);
  const graph = graphOf(net, 400);
  if (generate !== randomNet && (!graph.isComplete || graph.markings.flat().some((count) => count > MAX_COUNT))) return "large";
  const some = (logic, count) => Array.from({ length: count }, () => randomFormula(net, logic, 1 + random(3), random));
  const ctl = [...some("ctl", 3), ...some("state", 2).map((goal, index) => wrapped(index ? "EF" : "AG", goal))];
  const ltl = graph.markings.length < 40 ? some("ltl", 3) : [];
  const formulas = [...ctl.map(({ text }) => ["ctl", text]), ...ltl.map(({ text }) => ["ltl", text])];
  const summed = [0, 1].map(() => random(net.initial.length));
  const mostIn = ({ markings }) => Math.max(...markings.map((marking) => marking[summed[0]] + marking[summed[1]]));
  const own = solverOf(net.text, formulas, [boundFile(summed)], seed % 2 ? USUAL : RESTLESS);
  const interpreter = new NetInterpreter(own.net);
  const tick = () => {};
  const ask = (name) => {
    const check = own.checks.find((check) => check.name === name);
    // The driver may drop a question at any pause.
    const dropped = own.solver.answer(check);
    for (let pauses = random(8); pauses > 0; pauses--) dropped.next();
    dropped.return(undefined);
    const answer = own.answer(name);
    if (answer.run) {
      expect(flawIn(interpreter, answer.run, tick), name).toBeUndefined();
      const shown = shownBy(interpreter, check.question, answer.run, tick);
      expect(answer.result === "holds" ? ["witness", "open"] : ["violation", "open"], name).toContain(shown);
    }
    return answer;
  };
  const agrees = (name, truth) => expect(ask(name).result, name).toBe(truth ? "holds" : "violated");
  const canFire = net.rules.map((_, index) => fireable(net, index));
  const isQuasiLive = canFire.every(({ test }) => graph.markings.some(test));
  const hasDeadlock = graph.next.some((targets) => targets.length === 0);

  if (ask("bounded").value === "infinite") {
    expect([graph.isComplete, own.count(), ask("bounded").run.pumps]).toEqual([false, "infinite", true]);
    // What the first markings show must not be denied.
    if (hasDeadlock) for (const name of ["deadlock-free", "live", "reversible"]) expect(ask(name).result).not.toBe("holds");
    const quasiLive = ask("quasi-live").result;
    if (quasiLive !== "incomplete")
      agrees(
        "quasi-live",
        canFire.every(({ test }) => graphOf(net, isQuasiLive || quasiLive === "violated" ? 400 : 20_000).markings.some(test)),
      );
    for (const { op, left, text } of ctl.slice(-2)) {
      const values = ctlTruth({ ...graph, next: graph.markings.map(() => []) }, left);
      const { result } = ask(text);
      if (values.includes(op === "EF")) expect(result, text).not.toBe(op === "EF" ? "violated" : "holds");
    }
    const { value } = ask("most");
    if (value === "infinite") expect(mostIn(graphOf(net, 3000))).toBeGreaterThan(mostIn(graphOf(net, 30)));
    else if (value !== undefined) expect(value).toBe(mostIn(graph));
    return "unbounded";
  }
  if (!graph.isComplete) return "large";
  expect(own.count()).toBe(BigInt(graph.markings.length));
  expect(ask("bounded").value).toBe(Math.max(...graph.markings.flat()));
  expect(ask("most").value).toBe(mostIn(graph));
  agrees("deadlock-free", !hasDeadlock);
  agrees("quasi-live", isQuasiLive);
  const reaching = (goal) => ctlTruth(graph, wrapped("EF", goal));
  const numberOf = ({ steps }) =>
    graph.markings.findIndex((marking) => String(marking) === String(steps.at(-1)?.target ?? net.initial));
  const returning = reaching({ test: (marking) => marking === net.initial });
  agrees("reversible", !returning.includes(false));
  if (returning.includes(false)) expect(returning[numberOf(ask("reversible").run)]).toBe(false);
  const isLive = canFire.every((goal) => !reaching(goal).includes(false));
  agrees("live", isLive);
  if (isQuasiLive && !isLive) expect(canFire.map((goal) => reaching(goal)[numberOf(ask("live").run)])).toContain(false);
  for (const formula of ctl) agrees(formula.text, ctlTruth(graph, formula)[0]);
  for (const formula of ltl) agrees(formula.text, ltlHolds(graph, formula));
  return isLive ? "live" : isQuasiLive && !hasDeadlock ? "starving" : "other";
}

test.each([
  ["nets", randomNet],
  ["nets with large numbers", (random) => magnified(randomNet(random), random)],
])(
  "random %s agree with a naive checker",
  (_, generate) => {
    const kinds = seedsFor(50, 2000).map((seed) => {
      try {
        return compare(seed, generate);
      } catch (error) {
        throw new Error(`seed ${seed}: ${error.message}`, { cause: error });
      }
    });
    expect(kinds).toEqual(expect.arrayContaining([generate === randomNet ? "unbounded" : "large", "live", "other"]));
  },
  600_000,
);

test("random coloured nets unfold to the steps that their terms define", () => {
  let steps = 0;
  for (const seed of seedsFor(40, 2000)) {
    const naive = randomColouredNet(seededRandom(seed));
    const { initial, shifts } = netOf(naive.text);
    expect([...initial], `seed ${seed}`).toEqual(naive.initial);
    for (const marking of graphOf(naive, 20).markings.slice(0, 40)) {
      const wanted = naive.rules
        .filter((rule) => enables(marking, rule))
        .map(({ transition, takes, gives }) => `${transition}: ${marking.map((count, at) => count - takes[at] + gives[at])}`);
      const found = shifts
        .filter((shift) => isEnabled(shift, marking))
        .map((shift) => `${shift.transition}: ${shifted(shift, marking)}`);
      expect(new Set(found), `seed ${seed}`).toEqual(new Set(wanted));
      steps += found.length;
    }
  }
  expect(steps).toBeGreaterThan(500);
}, 600_000);

test("the explicit engine agrees with a naive checker on the contest's files, and its trails replay", async () => {
  for (const seed of seedsFor(8, 400)) {
    const random = seededRandom(seed);
    const net = randomNet(random);
    const graph = graphOf(net, 40);
    if (!graph.isComplete) continue;
    const [ctl, ltl] = ["ctl", "ltl"].map((logic) => [1, 2, 3].map((depth) => randomFormula(net, logic, depth, random)));
    const source = { path: "net.pnml", text: net.text, formulaFile: { path: "formulas.xml", text: contestFile(ctl, ltl) } };
    const { checks } = await verify(source, { engine: "explicit", checks: ["deadlock-free"], threads: 1, memoryBytes: 2 ** 30 });
    const truths = [
      graph.next.every((targets) => targets.length > 0),
      ...ctl.map((formula) => ctlTruth(graph, formula)[0]),
      ...ltl.map((formula) => ltlHolds(graph, formula)),
    ];
    expect(
      checks.map(({ result }) => result),
      `seed ${seed}`,
    ).toEqual(truths.map((truth) => (truth ? "holds" : "violated")));
    for (const { trail, result } of checks.filter(({ trail }) => trail))
      expect((await replay(source, trail)).checks[0].result, `seed ${seed}`).toBe(result);
  }
}, 600_000);
