// What the viewer is given, read as the viewer reads it.

import { expect, test } from "vitest";
import { Describer } from "../../src/promela/interpreter/describe.js";
import { NO_LISTENER } from "../../src/promela/simulation/random-walk.js";
import { Simulation, setUp } from "../../src/promela/simulation/simulation.js";
import { reportPage, simulationPage } from "../../src/report/page/pages.js";
import { MAX_PAGE_STEPS } from "../../src/report/page/record.js";
import { verify } from "../../src/verify/verify.js";
import { noteOn } from "../../src/viewer/notes.js";
import { Printout } from "../../src/viewer/printout.js";
import { Timeline } from "../../src/viewer/timeline.js";
import { longTest } from "../effort.js";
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
  await simulation.run(NO_LISTENER, { maxSteps });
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
    await simulation.run(NO_LISTENER, { maxSteps: simulation.length + 1 });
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
    expect(of(queues, shown.queues)).toEqual(channels.map(({ messages }) => messages));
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

longTest("a run that is too long is shown from the state at the cut", async () => {
  const timeline = await recorded("chan q = [1] of { bit }; byte n; init { n = 7; do :: q!1; q?_ od }", MAX_PAGE_STEPS + 2);
  expect([timeline.recording.skipped, timeline.length, timeline.cells[0].at(0)]).toEqual([2, MAX_PAGE_STEPS, "7"]);
  expect(timeline.arrows[0]).toMatchObject({ sent: 2, received: 3 });
});

test("a long channel is recorded whole, whichever way its messages come and go", async () => {
  const { simulation, timeline } = begin(`chan q = [60] of { byte }; init { byte n;
    do :: q!n; n++ :: q!n % 3 :: q!!n % 7 :: q?_ :: q??2 :: d_step { q?n; q!n } od }`);
  const describer = new Describer(simulation.setup.stepper.layout);
  const contents = [[]];
  while (simulation.length < 600) {
    await simulation.run(NO_LISTENER, { maxSteps: simulation.length + 1 });
    if (simulation.length < contents.length) break;
    contents.push(describer.snapshot(simulation.state).channels[0].messages);
  }
  const [queue] = (await timeline()).queues;
  expect(Math.max(...contents.map(({ length }) => length))).toBe(60);
  expect(contents.map((_, step) => queue.at(step))).toEqual(contents);
});

test("any lines of the output, after any step, are those of the text printed by then", async () => {
  const timeline = await recorded(`init { byte n; do :: printf("a%d", n) :: printf("\\nb\\n\\nc") :: printf("d\\n") :: n++ od }`);
  const printout = new Printout(timeline);
  let text = "";
  for (let step = 0; step <= timeline.length; step++) {
    text += timeline.step(step)?.output ?? "";
    const lines = text.match(/.*\n|.+/g) ?? [];
    expect(printout.linesAfter(step)).toBe(lines.length);
    expect(lines.map((_, line) => printout.text(step, line, line + 3))).toEqual(
      lines.map((_, line) => lines.slice(line, line + 3).join("")),
    );
  }
});

test("output that never ends its line is broken into lines, and none of it is lost", async () => {
  const printout = new Printout(await recorded(`init { do :: printf("0123456789") od }`, 250));
  expect(printout.text(250, 0, printout.linesAfter(250)).split("\n")).toEqual([100, 100, 50].map((n) => "0123456789".repeat(n)));
});

test("a note never ends within a number, however little room it has", async () => {
  const timeline = await recorded(
    `int a_long_name[12], b; init { d_step { a_long_name[11] = -123456; b = 7890 }; printf("got %d", b) }`,
  );
  const notes = Array.from({ length: 45 }, (_, room) =>
    [1, 2].map((step) => noteOn(timeline.step(step), timeline.recording, room + 1)),
  );
  expect(notes.every((pair, room) => pair.every(({ length }) => length <= room + 1))).toBe(true);
  expect(new Set(notes.join(" ").match(/-?\d+|-/g))).toEqual(new Set(["11", "-123456", "7890"]));
  expect(notes[21][0]).toBe("a_lo…[11] = -123456, …");
  expect(notes.at(-1)).toEqual(["a_long_name[11] = -123456, b = 7890", "“got 7890”"]);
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

test("a folded row has the messages and net changes of its atomic, and a select is one step", async () => {
  const text = `chan c = [2] of { byte }; byte x, spare;
    active proctype P() { select (x : 1 .. 99); atomic { c!x; spare++; spare--; x++ } }
    active proctype Q() { byte got; atomic { c?got; got++ }; assert(got != 50) }`;
  const source = { path: "m.pml", text };
  const [recording] = (await reportPage(source, await verify(source), { watch: ["spare"] })).checks[0].runs;
  const timeline = new Timeline(recording, true);
  expect(timeline.stepsOf([0, 1], false)).toEqual([0, 1, 5, 7, 8]);
  expect(timeline.arrows).toEqual([{ from: 0, to: 1, sent: 5, received: 7 }]);
  expect(timeline.step(5).actions.map(({ text }) => text)).toEqual(["c!49"]);
  expect(timeline.step(5).cells.map(([cell, value]) => `${recording.cells[cell].name}=${value}`)).toEqual(["x=50"]);
  expect(noteOn(timeline.step(5), recording, 40)).toBe("");
});
