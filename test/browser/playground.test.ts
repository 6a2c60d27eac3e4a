// The playground, on a plain static host and through the command.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { afterAll, beforeAll, expect, inject, test } from "vitest";
import { startPlayground } from "../cli/playground-server.js";
import { Scratch, tspin } from "../cli/tspin.js";
import { MODELS } from "../models/support.js";
import { button, cell, expectStep, textsOf, visit } from "./browser.js";

const SUBFOLDER = "/course/week3/";
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".json": "application/json" };

const host = createServer(({ url }, response) => {
  const name = url.slice(SUBFOLDER.length) || "index.html";
  if (!url.startsWith(SUBFOLDER)) return response.writeHead(404).end();
  const body = readFileSync(join(inject("buildFolder"), "dist/playground", name));
  return response.writeHead(200, { "content-type": TYPES[extname(name)] }).end(body);
});
beforeAll(() => once(host.listen(0, "127.0.0.1"), "listening"));
afterAll(() => void host.close());

/** `fill` selects in the DOM, which the editor may redraw before the text comes. Its own commands act on its state at once. */
async function write(page, text: string) {
  await page.getByLabel("Model").evaluate((editor, text) => {
    const modifier = navigator.platform.startsWith("Mac") ? "metaKey" : "ctrlKey";
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    editor.dispatchEvent(new KeyboardEvent("keydown", { key: "a", [modifier]: true, bubbles: true, cancelable: true }));
    editor.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  }, text);
}

async function open(model?: string) {
  const page = await visit(`http://127.0.0.1:${host.address().port}${SUBFOLDER}`);
  if (model) await write(page, model);
  return page;
}

async function verify(page, verdicts: string[]) {
  await button(page, "Verify").click();
  await textsOf(page.locator(".verdict")).toEqual(verdicts);
}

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
  await page.getByLabel("Reductions").selectOption("off");
  await verify(page, ["violated", "holds", "holds"]);
  expect(await page.locator('[data-check="safety"] .cost').innerText()).toContain("1,048,576 states");
});

test("the reductions are named, and can be switched off", async () => {
  const page = await open("byte unread; init { do :: unread++ od }");
  await verify(page, ["holds"]);
  await textsOf(page.locator(".reductions")).toEqual([expect.stringContaining("slicing")]);
  await page.getByLabel("Reductions").selectOption("off");
  await button(page, "Verify").click();
  await textsOf(page.locator(".cost")).toEqual([expect.stringMatching(/^256 states/)]);
  await textsOf(page.locator(".reductions")).toEqual([]);
});

test("Stop ends a search as incomplete, and the next one works", async () => {
  // It can neither finish nor fill the memory: the work is in each step.
  const page = await open("int n, i; init { do :: d_step { n >= 0; for (i : 1 .. 20000) { skip }; n++ } od }");
  await page.getByLabel("Reductions").selectOption("off");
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
  await page.reload();
  await textsOf(page.locator(".cm-line")).toEqual(["byte count; init { count++ }"]);
});

test("fairness, a formula and macros reach the search", async () => {
  const page = await open("bit x; active proctype Idle() { do :: skip od } active proctype Set() { x = VALUE }");
  await page.getByLabel("Macros").fill("VALUE=1");
  await page.getByLabel("Formula").fill("<> x");
  await verify(page, ["violated", "holds"]);
  expect(await page.locator(".ending").innerText()).toContain("starves Set[1]");
  await page.getByLabel("Fairness").selectOption("weak");
  await verify(page, ["holds", "holds"]);
});

test("a CTL formula has a witness, and strong fairness is on offer", async () => {
  const page = await open(`bit door, inside;
    active proctype Swing() { do :: door = !door od } active proctype Guest() { d_step { door; inside = 1 } }
    ctl possible { EF inside }
    ctl certain { AF inside }`);
  await textsOf(page.locator(".cm-content .tok-keyword")).toEqual(expect.arrayContaining(["ctl", "EF"]));
  await page.getByLabel("Fairness").selectOption("weak");
  await verify(page, ["violated", "holds", "holds"]);
  await button(page, "Witness").click();
  await textsOf(page.locator(".ending strong")).toEqual(["Witness:"]);
  await textsOf(cell(page, "inside")).toEqual(["1"]);
  await page.getByLabel("Fairness").selectOption("strong");
  await page.getByLabel("Logic").selectOption("CTL");
  await page.getByLabel("Formula").fill("AF inside");
  await verify(page, ["holds", "holds"]);
});

test("a seed gives the run that it gives on the command line", async () => {
  const { steps, output } = JSON.parse(tspin(["--json", "-n7", "leader.pml"], MODELS).stdout);
  const page = await open();
  await page.getByLabel("Examples").selectOption("leader.pml");
  await page.getByLabel("Seed").fill("7");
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
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Download").click()]);
  expect(readFileSync(await download.path(), "utf8")).toBe("#define LIMIT 401");
});
