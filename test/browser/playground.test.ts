// The playground's editor, verification and simulation.
import { expect, test } from "vitest";
import { startPlayground } from "../cli/playground-server.js";
import { Scratch, tspin } from "../cli/tspin.js";
import { MODELS } from "../models/support.js";
import { button, cell, expectStep, textsOf, visit } from "./browser.js";
import { choose, downloaded, expectText, field, open, reload, verify, write } from "./playground.js";

test("it opens with an example, and shows its counterexample in the viewer", async () => {
  const page = await open();
  await textsOf(page.locator(".cm-content .tok-typeName")).toContain("mtype");
  await verify(page, ["violated", "holds", "holds"]);
  await expectStep(page, "16 of 16");
  await page.keyboard.press("Home");
  await textsOf(cell(page, "time")).toEqual(["0"]);
});

test("with no special headers, a large search runs on compiled kernels and counts every state", async () => {
  const page = await open(`byte a, b, c; init { do :: a++ :: b++ :: c = (c + 1) % 16 :: assert(a + b + c < 999) od }
    ltl bounded { []<> (c < 16) }
    ltl deep { [] (a < 200 || b < 200) }`);
  expect(await page.evaluate(() => [crossOriginIsolated, typeof SharedArrayBuffer])).toEqual([false, "undefined"]);
  await field(page, "Reductions").selectOption("off");
  await verify(page, ["holds", "holds", "violated"]);
  expect(await page.locator('[data-check="safety"] .cost').innerText()).toContain("1,048,576 states");
});

test("the reductions are named, and can be switched off", async () => {
  const page = await open("byte unread; init { do :: unread++ od }");
  await verify(page, ["holds"]);
  await textsOf(page.locator(".reductions")).toEqual([expect.stringContaining("slicing")]);
  await field(page, "Reductions").selectOption("off");
  await button(page, "Verify").click();
  await textsOf(page.locator(".cost")).toEqual([expect.stringMatching(/^256 states/)]);
  await textsOf(page.locator(".reductions")).toEqual([]);
});

test("Stop ends a search as incomplete, and the next one works", async () => {
  // It can neither finish nor fill the memory: the work is in each step.
  const page = await open("int n, i; init { do :: d_step { n >= 0; for (i : 1 .. 20000) { skip }; n++ } od }");
  await field(page, "Reductions").selectOption("off");
  await button(page, "Verify").click();
  await textsOf(page.locator(".progress")).toEqual([expect.stringMatching(/^safety: [\d,]+ states?/)]);
  await button(page, "Stop").click();
  await textsOf(page.locator(".verdict")).toEqual(["incomplete"]);
  const meaning = await page.locator(".meaning").innerText();
  expect(meaning).toMatch(/interrupted.*Download the model/s);
  expect(meaning).not.toContain("--");
  await write(page, "init { skip }");
  await page.getByText("The model has changed since this result.").waitFor();
  await verify(page, ["holds"]);
});

test("a mistake is marked as it is typed, and an edit outlasts a reload", async () => {
  const page = await open("byte count;\ninit { cuont++ }");
  await textsOf(page.locator(".cm-lintRange-error")).toEqual(["cuont"]);
  await textsOf(page.locator(".problems")).toEqual([expect.stringMatching(/:2: `cuont` is not declared; did you mean `count`/)]);
  await button(page, "Verify").click();
  expect(await page.getByRole("alert").innerText()).toContain(":2:8: error:");
  await write(page, "byte count; init { count++ }");
  await textsOf(page.locator(".problems")).toEqual(["No problems"]);
  await reload(page);
  await expectText(page, "byte count; init { count++ }");
});

test("every mistake is marked and listed, and Verify tells of them all", async () => {
  const page = await open("init { first++ }\nactive proctype P() { second++ }");
  await textsOf(page.locator(".cm-lintRange-error")).toEqual(["first", "second"]);
  await textsOf(page.locator(".problems button")).toEqual(
    [":1: `first`", ":2: `second`"].map((part) => expect.stringContaining(part)),
  );
  await button(page, "Verify").click();
  expect(await page.getByRole("alert").innerText()).toMatch(/:1:8: error:.*:2:23: error:/s);
});

test("fairness, a formula and macros reach the search", async () => {
  const page = await open("bit x; active proctype Idle() { do :: skip od } active proctype Set() { x = VALUE }");
  await field(page, "Macros").fill("VALUE=1");
  await field(page, "Formula").fill("<> x");
  await verify(page, ["holds", "violated"]);
  expect(await page.locator(".ending").innerText()).toContain("starves Set[1]");
  expect(await page.locator(".results").textContent()).not.toMatch(/--[a-z]/);
  await field(page, "Fairness").selectOption("weak");
  await verify(page, ["holds", "holds"]);
});

test("a CTL formula has a witness, and strong fairness is on offer", async () => {
  const page = await open(`bit door, inside;
    active proctype Swing() { do :: door = !door od } active proctype Guest() { d_step { door; inside = 1 } }
    ctl possible { EF inside }
    ctl certain { AF inside }`);
  await textsOf(page.locator(".cm-content .tok-keyword")).toEqual(expect.arrayContaining(["ctl", "EF"]));
  await field(page, "Fairness").selectOption("weak");
  await verify(page, ["holds", "holds", "violated"]);
  await button(page, "Witness").click();
  await textsOf(page.locator(".ending strong")).toEqual(["Witness:"]);
  await textsOf(cell(page, "inside")).toEqual(["1"]);
  await field(page, "Fairness").selectOption("strong");
  await field(page, "Logic").selectOption("CTL");
  await field(page, "Formula").fill("AF inside");
  await verify(page, ["holds", "holds", "holds", "holds"]);
});

test("a seed gives the run that it gives on the command line", async () => {
  const { steps, output } = JSON.parse(tspin(["--json", "-n7", "leader.pml"], MODELS).stdout);
  const page = await open();
  await choose(page, "Examples", "leader.pml");
  await field(page, "Seed").fill("7");
  await button(page, "Simulate").click();
  await expectStep(page, `${steps} of ${steps}`);
  await textsOf(page.locator(".output pre")).toEqual([output]);
  await textsOf(page.locator(".verdict")).toEqual(["simulated"]);
});

test("the user chooses each move, undoes one, and branches from an earlier step", async () => {
  const page = await open("byte x;\ninit { if :: x = 1 :: x = 2 fi; x++; assert(x == 2) }");
  const take = async (text, step) => {
    await page.locator(".moves button", { hasText: text }).click();
    await expectStep(page, `${step} of ${step}`);
  };
  await button(page, "Step by step").click();
  await textsOf(page.locator(".moves code")).toEqual(["x = 1", "x = 2"]);
  await take("x = 1", 1);
  await page.keyboard.press("Enter");
  await expectStep(page, "2 of 2");
  await button(page, "Undo").click();
  await expectStep(page, "1 of 1");
  await button(page, "First step").click();
  await button(page, "Choose another move after step 0").click();
  await take("x = 2", 1);
  await button(page, "Run 100 steps").click();
  await textsOf(page.locator(".verdict")).toEqual(["violated"]);
  await textsOf(cell(page, "x")).toEqual(["3"]);
});

test("tspin --playground opens the model with its includes and macros", async () => {
  const folder = new Scratch({
    "m.pml": '#include "limit.h"\nint a, b; init { do :: a < N -> a++ :: b < N -> b++ :: assert(a + b < LIMIT) od }',
    "lib/limit.h": "#define LIMIT 400",
  });
  const page = await visit(await startPlayground(folder, ["-Ilib", "-DN=200", "m.pml"]));
  await verify(page, ["violated"]);
  await page.getByRole("region", { name: "Editor" }).getByRole("button", { name: "lib/limit.h" }).click();
  await write(page, "#define LIMIT 401");
  await verify(page, ["holds"]);
  expect(String((await downloaded(page)).bytes)).toBe("#define LIMIT 401");
});

test("an include is found when a macro or an edit makes it active", async () => {
  const model =
    '#ifdef FAST\n#include "fast.h"\n#else\n#define LIMIT 1\n#endif\n// #include "spare.h"\ninit { assert(LIMIT == 2) }';
  const folder = new Scratch({
    "m.pml": model,
    "fast.h": '#include "two.h"',
    "two.h": "#define LIMIT 2",
    "spare.h": "bit spare",
  });
  const page = await visit(await startPlayground(folder, ["m.pml"]));
  await verify(page, ["violated"]);
  await field(page, "Macros").fill("FAST");
  await verify(page, ["holds"]);
  await write(page, '#include "spare.h"\ninit { assert(spare) }');
  await verify(page, ["violated"]);
});

test("a macro in quotes holds spaces, and outlasts a reload", async () => {
  const page = await open("byte x = 1; init { assert(OK); assert(N == 3) }");
  await field(page, "Macros").fill("OK=x < 2 N=3");
  await textsOf(page.locator(".problems")).toEqual([expect.stringMatching(/^macros: .*needs quotes/)]);
  await field(page, "Macros").fill('OK="x < 2" N=3');
  await verify(page, ["holds"]);
  await reload(page);
  expect(await field(page, "Macros").inputValue()).toBe("'OK=x < 2' N=3");
  await verify(page, ["holds"]);
});

test("a formula belongs to its model, joins the model's properties, and makes a result stale", async () => {
  const page = await open("bit x; init { x = 1 } ltl own { [] !x }");
  await verify(page, ["holds", "violated"]);
  await field(page, "Formula").fill("<> x");
  await textsOf(page.locator(".stale")).toEqual(["The formula has changed since this result."]);
  await verify(page, ["holds", "holds", "violated"]);
  await textsOf(page.locator('[data-check="own"] .verdict')).toEqual(["violated"]);
  await textsOf(page.locator(".stale")).toEqual([]);
  await field(page, "Fairness").selectOption("weak");
  await textsOf(page.locator(".stale")).toEqual(["The fairness has changed since this result."]);

  const values = () => Promise.all(["Formula", "Fairness"].map((label) => field(page, label).inputValue()));
  await reload(page);
  expect(await values()).toEqual(["<> x", "weak"]);
  await choose(page, "Examples", "leader.pml");
  await expect.poll(values).toEqual(["", "none"]);
});

test("a mistake in the formula is told in the playground's terms", async () => {
  const page = await open("bit p; init { p = 1 }");
  await field(page, "Formula").fill("G (p)");
  await textsOf(page.locator(".problems")).toEqual([expect.stringMatching(/^formula: .*`\[\]`/)]);
  await field(page, "Formula").fill("AG p");
  await button(page, "Verify").click();
  const message = await page.getByRole("alert").innerText();
  expect(message).toMatch(/^formula:1:1: .*choose CTL/s);
  expect(message).not.toContain("--");
  await field(page, "Formula").fill("ltl named { <> p }");
  await textsOf(page.locator(".problems")).toEqual([expect.stringMatching(/at the start of a formula; write only the formula/)]);
});

test("a formula joins a property that is called formula, and nothing in a stale result is green", async () => {
  const page = await open("bit x; init { x = 1 } ltl formula { <> x }");
  const colours = () => page.locator(".holds").evaluateAll((all) => all.map((each) => getComputedStyle(each).color));
  await verify(page, ["holds", "holds"]);
  const [green] = await colours();
  await field(page, "Formula").fill("[] x");
  await expect.poll(colours).not.toContain(green);
  await verify(page, ["holds", "holds", "violated"]);
  await textsOf(page.locator('[data-check="formula_2"] .verdict')).toEqual(["violated"]);
});

test("beside the editor, a verdict's text has most of the row", async () => {
  const page = await open(undefined, { viewport: { width: 1280, height: 800 } });
  await choose(page, "Examples", "three-state-turn.pml");
  await verify(page, ["holds", "holds", "violated", "violated"]);
  const [row, text] = await Promise.all(
    ["tr", ".meaning"].map((part) => page.locator(`.verdicts ${part}`).first().boundingBox()),
  );
  expect(text.width).toBeGreaterThan(row.width / 2);
});

test("the keyboard leaves the editor, and the focus outlasts a verification", async () => {
  const page = await open();
  const focused = () => page.evaluate(() => document.activeElement.name || document.activeElement.textContent);
  await page.getByText("Esc, then Tab, leaves the editor").waitFor();
  await field(page, "Model").click();
  await page.keyboard.press("Escape");
  await page.keyboard.press("Tab");
  expect(await focused()).toBe("macros");

  await button(page, "Models").press("ArrowDown");
  await button(page, "Verify").press("Enter");
  await page.locator(".verdict.violated").waitFor();
  expect(await focused()).toBe("Verify");
  await button(page, "Models").press("Enter");
  await button(page, "leader.pml").press("Enter");
  await textsOf(page.locator("h1")).toEqual(["leader.pml"]);
  expect(await focused()).toBe("Models");
});

test("in a narrow window the result comes into sight", async () => {
  const page = await open(undefined, { viewport: { width: 390, height: 700 } });
  await verify(page, ["holds", "holds", "violated"]);
  const isInSight = (element) =>
    element.getBoundingClientRect().top >= 0 && element.getBoundingClientRect().bottom <= innerHeight;
  await expect.poll(() => page.locator(".verdict.violated").evaluate(isInSight)).toBe(true);
  expect(await button(page, "Stop").evaluate(isInSight)).toBe(true);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(390);
});

test("one click on Stop ends a long simulation, and the next one works", async () => {
  // A compiler cannot shorten this loop, so the run would take hours.
  const page = await open("int n, i; init { do :: d_step { for (i : 1 .. 1000000) { n = (n * 7 + i) % 65521 } } od }");
  // In Firefox, `fill` adds to a number instead of replacing it.
  const simulate = async (steps: string) => {
    await field(page, "Steps").press("ControlOrMeta+a");
    await page.keyboard.type(steps);
    await button(page, "Simulate").click();
  };
  await simulate("1000000");
  await button(page, "Stop").click();
  await textsOf(page.getByRole("alert")).toEqual(["Stopped, with no result."]);
  await simulate("3");
  await expectStep(page, "3 of 3");
});

test("a counterexample is replayed on the edited model, and a fix names the step that is no longer possible", async () => {
  const race = "byte x; active [2] proctype P() { byte t; t = x; x = t + 1; assert(x == t + 1) }";
  const page = await open(race);
  await verify(page, ["violated"]);
  await write(page, race.replace("t = x;", 't = x; printf("read %d\\n", t);'));
  await button(page, "Replay on the edited model").click();
  await textsOf(page.locator(".note.printed")).toEqual(["“read 0”", "“read 1”"]);
  await textsOf(page.locator(".verdict")).toEqual(["violated"]);
  await write(page, race.replace(/t = x.*\)/, "atomic { $& }"));
  await button(page, "Replay on the edited model").click();
  await page.getByText(/step 3 of the old run is no longer possible/).waitFor();
  await textsOf(page.locator(".verdict")).toEqual(["incomplete"]);
});
