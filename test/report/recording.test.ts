// What the viewer is given, read as the viewer reads it.
import { expect, test } from "vitest";
import { Describer } from "../../src/promela/interpreter/describe.js";
import { UNSEEN } from "../../src/promela/simulation/random-walk.js";
import { Simulation, setUp } from "../../src/promela/simulation/simulation.js";
import { reportPage, simulationPage } from "../../src/report/page/pages.js";
import { MAX_PAGE_STEPS } from "../../src/report/page/record.js";
import { verify } from "../../src/verify/verify.js";
import { Timeline } from "../../src/viewer/timeline.js";
import { MODELS } from "../models/support.js";

function begin(text: string, loseMessages = false) {
  const source = { path: "m.pml", text };
  const simulation = new Simulation(
    setUp(source, loseMessages, () => new Uint8Array()),
    1,
  );
  const timeline = async () => new Timeline((await simulationPage(source, simulation, true)).checks[0].runs[0]);
  return { simulation, timeline };
}

async function recorded(text: string, maxSteps = 100, loseMessages = false) {
  const { simulation, timeline } = begin(text, loseMessages);
  await simulation.run(UNSEEN, { maxSteps });
  return timeline();
}

const SPAWNING = `typedef Pair { byte a[2]; bool b }
  chan out = [3] of { chan, byte }; chan spare = [3] of { chan, byte }; Pair pairs[2];
  proctype Child(chan out; byte id) {
    chan own = [2] of { byte }; byte seen; chan held = out;
    own!id; seen++; pairs[id % 2].a[1] = id; out = spare; out = held; out!own,id
  }
  init { byte id; do :: id++; run Child(out, id); out?_,_; _nr_pr == 1 od }`;

test.each(Object.entries({ ...MODELS, SPAWNING }))("every state of a run of %s is the engine's", async (_name, text) => {
  const { simulation, timeline } = begin(text);
  const describer = new Describer(simulation.setup.stepper.layout);
  const snapshots = [describer.snapshot(simulation.state)];
  while (simulation.length < 60 && simulation.moves().length > 0) {
    await simulation.run(UNSEEN, { maxSteps: simulation.length + 1 });
    snapshots.push(describer.snapshot(simulation.state));
  }
  const shown = await timeline();
  const { cells, queues, places } = shown.recording;
  for (const [step, { globals, channels, processes }] of snapshots.entries()) {
    const lanes = shown.liveLanes(step);
    const of = (items, histories) =>
      [undefined, ...lanes].flatMap((lane) => histories.filter((_, at) => items[at].lane === lane).map((each) => each.at(step)));
    expect(of(cells, shown.cells)).toEqual(
      [globals, ...processes.map(({ locals }) => locals)].flat().flatMap(({ values }) => values),
    );
    expect(of(queues, shown.queues).map(({ messages }) => messages)).toEqual(channels.map(({ messages }) => messages));
    expect(lanes.map((lane) => places[shown.placeOf(lane, step)].start)).toEqual(processes.map(({ span }) => span.start));
  }
});

test.each([
  ["in order", "q!1; q!1; q?_; q?_", ["1 3", "2 4"]],
  ["sorted", "q!!2; q!!1; q?_; q?_", ["2 3", "1 4"]],
  ["at random", "q!1; q!2; q??2; q?_", ["2 3", "1 4"]],
  ["as a copy", "q!1; q!1; q?<1>; q?_; q?_", ["1 3", "1 4", "2 5"]],
  ["past a lost one", "q!1; q!1; q!1; q?_; q?_; q!1; q?_", ["1 4", "2 5", "6 7"]],
  ["within a d_step", "q!1; d_step { q!2; q?_; q?_ }", ["1 2", "2 2"]],
])("messages that are received %s come from the right send", async (_how, body, pairs) => {
  const { arrows } = await recorded(`chan q = [2] of { byte }; init { ${body} }`, 100, true);
  expect(arrows.map(({ sent, received }) => `${sent} ${received}`)).toEqual(pairs);
});

test("a message dies with the process that owns its channel", async () => {
  const { arrows } = await recorded(`proctype P() { chan own = [2] of { bit }; own!1; own!1; own?_ }
    init { run P(); _nr_pr == 1; run P() }`);
  expect(arrows.map(({ sent, received }) => received - sent)).toEqual([2, 2]);
});

test("a run that is too long is shown from the state at the cut", async () => {
  const timeline = await recorded("chan q = [1] of { bit }; byte n; init { n = 7; do :: q!1; q?_ od }", MAX_PAGE_STEPS + 2);
  expect([timeline.recording.skipped, timeline.length, timeline.cells[0].at(0)]).toEqual([2, MAX_PAGE_STEPS, "7"]);
  expect(timeline.arrows[0]).toMatchObject({ sent: 2, received: 3 });
});

async function lastCheck(text: string) {
  const source = { path: "m.pml", text };
  return (await reportPage(source, await verify(source))).checks.at(-1);
}

test.each([
  ["int n; init { int k; do :: n++; k++ od }", ["n, init[0]:k"]],
  ["chan q = [1] of { int }; init { int k; q!0; do :: q?k; q!k + 1 od }", [expect.stringContaining("the data in q")]],
  ["bit b; init { do :: b = !b; b < 2 od }", []],
  ["bit b; init { atomic { skip; do :: b = 1; b < 2 od } }", []],
])("what a lap of %s does not bring back is named", async (model, names) => {
  const { runs, reductions } = await lastCheck(`${model}\nbit x; ltl rises { <> x }`);
  expect(runs[0].ending.remarks.map((remark) => /^A lap changes (.*), which/.exec(remark)[1])).toEqual(names);
  expect(reductions).toMatch(/^reductions: /);
});

test("the step that decides a CTL formula on a fair lasso is named", async () => {
  const { runs } = await lastCheck("bit x; init { x = 1; do :: x = !x od }\nfairness { !x }\nctl low { AG !x }");
  expect(runs[0].ending.remarks).toEqual(["The formula is decided after step 1."]);
});
