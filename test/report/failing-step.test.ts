// A step that fails, as the report, a replay, a simulation and the page show it.
import { expect, test } from "vitest";
import { replay, simulate, verify } from "../../src/index.js";
import { reportPage } from "../../src/report/page/pages.js";
import { Timeline } from "../../src/viewer/timeline.js";

async function views(text) {
  const source = { path: "m.pml", text };
  const report = await verify(source, { threads: 1, memoryBytes: 2 ** 26 });
  const [found] = report.checks;
  const [replayed] = (await replay(source, found.trail)).checks;
  const simulated = await Promise.all([undefined, () => {}].map((onStep) => simulate(source, { seed: 1, onStep })));
  const page = new Timeline((await reportPage(source, report)).checks[0].runs[0]);
  const states = [found.story.finalState(), replayed.story.finalState(), ...simulated.map(({ finalState }) => finalState)];
  return {
    messages: [found, replayed, ...simulated].map(({ violation }) => violation.message),
    values: [...states.map(({ globals }) => globals[0].values[0]), page.cells[0].at(page.length)],
    lastStep: found.story.excerpt().at(-1),
  };
}

test.each([
  ["init { do :: d_step { x++; assert(x < 3); x++; x-- } od }", "3"],
  ["init { d_step { x = 5; x = 1 / (x - 5) } }", "5"],
  ["init { d_step { x = 4; x == 0 } }", "4"],
  ["init { byte a[2]; atomic { x = 1; d_step { do :: a[x] = 1; x++ od } } }", "2"],
  ["init { x = 2; d_step { 1 / (x - 2); x = 9 } }", "2"],
  ["chan c = [0] of { byte }; active proctype S() { c!7 } init { d_step { c?x; x++; assert(x == 0) } }", "8"],
])("a failure in a d_step shows the values that it saw: %s", async (text, value) => {
  expect((await views(`byte x; ${text}`)).values).toEqual(Array(5).fill(value));
});

test.each([
  ["c?x,x,x", 3],
  ["c?x", 1],
  ["d_step { c?x,_,0; x++ }", 3],
  ["chan own = c; own?x,x,x", 3],
])("the rendezvous %s is a run-time error, and passes no message", async (receive, count) => {
  const model = `byte x; chan c = [0] of { byte, bit }; active proctype S() { c!5,1 } active proctype R() { ${receive} }`;
  const { messages, values, lastStep } = await views(model);
  expect(messages).toEqual(Array(4).fill(`the channel's messages have 2 fields, not ${count}`));
  expect(values).toEqual(Array(5).fill("0"));
  expect(lastStep.actions.map((action) => action.messages)).toEqual([[], []]);
});
