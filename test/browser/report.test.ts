// The page of --html, opened from a file with no network.
import { expect, test } from "vitest";
import { MODELS } from "../models/support.js";
import { button, cell, expectStep, textsOf } from "./browser.js";
import { open } from "./report.js";

test("the verdicts, and a counterexample to step through by key, button and click", async () => {
  const page = await open(["-a", "hippies.pml"]);
  await textsOf(page.locator(".verdict")).toEqual(["violated", "holds", "holds"]);
  await expectStep(page, "16 of 16");
  await textsOf(page.locator(".lane-names .lane-name")).toEqual(["Near[0]", "Far[1]", "Timer[2]"]);
  await textsOf(cell(page, "time")).toEqual(["60"]);
  await expect.poll(() => page.locator(".arrow").count()).toBe(10);

  await page.keyboard.press("Home");
  await textsOf(cell(page, "time")).toEqual(["0"]);
  for (const key of ["ArrowRight", "ArrowDown", "ArrowRight", "ArrowRight", "ArrowLeft"]) await page.keyboard.press(key);
  await expectStep(page, "3 of 16");
  await textsOf(page.locator(".changed")).toEqual(["10", "Ann", "Bob"]);
  await textsOf(page.locator(".line.executed")).toContainEqual(expect.stringContaining("watch!fast,slow"));
  await textsOf(page.locator(".output pre")).toEqual(["Ann and Bob cross: 10 minutes\n"]);

  await page.locator('[data-step="9"]').click();
  await expectStep(page, "9 of 16");
  await button(page, "Last step").click();
  await textsOf(page.locator('[data-line="73"] .lane-name')).toEqual(["Far[1]"]);
  await page.getByRole("slider").press("ArrowUp");
  await expectStep(page, "15 of 16");
  await page.getByLabel("Messages only").check();
  await textsOf(page.locator(".box text")).toEqual(["all_across"]);
});

test("an arrow starts at the dot of its send and ends at that of its receive", async () => {
  const model = "chan q = [2] of { byte }; active proctype A() { q!7; q!8 } active proctype B() { full(q); q?_; q?_; assert(0) }";
  const page = await open(["-a", "m.pml"], { "m.pml": model });
  await textsOf(page.locator(".message text")).toEqual(["q!7", "q!8", "q?7", "q?8"]);
  const gaps = await page.evaluate(() => {
    const gap = (point, dot) => Math.round(Math.hypot(point.x - dot.cx.baseVal.value, point.y - dot.cy.baseVal.value));
    const [sends, receives] = ["circle.send", "circle.receive"].map((selector) => document.querySelectorAll(selector));
    return [...document.querySelectorAll("path.arrow")].flatMap((arrow, index) => [
      gap(arrow.getPointAtLength(0), sends[index]),
      gap(arrow.getPointAtLength(arrow.getTotalLength()), receives[index]),
    ]);
  });
  expect(gaps.map((gap) => gap <= 4)).toEqual([true, true, true, true]);
  await textsOf(page.locator(".box.fault")).toEqual(["assert(0)"]);
  await page.locator('[data-step="2"]').click();
  await textsOf(page.locator('.queue[data-name="q"] .changed')).toEqual(["7", "8"]);
});

test("a cycle is marked, and each violated check has its own run", async () => {
  const model = "bit x; init { skip; do :: x = 1; x = 0 od }\nltl low { [] !x }\nltl settles { <>[] x }";
  const page = await open(["-a", "m.pml"], { "m.pml": model });
  await expectStep(page, "2 of 2");
  expect(await page.locator(".cycle").count()).toBe(0);
  await page.locator('[data-check="settles"] button').click();
  await page.locator(".cycle rect").waitFor();
  const [, first, last] = /Steps (\d+) to (\d+) repeat for ever/.exec(await page.locator(".ending").innerText());
  await button(page, "Go to the cycle").click();
  await expectStep(page, `${first - 1} of ${last}`);
});

test("with many processes, the step numbers stay in sight, and each process leads to its line", async () => {
  const model = `active [20] proctype Idle() { end: false }${"\n".repeat(200)}active proctype Last() { assert(false) }`;
  const page = await open(["-a", "m.pml"], { "m.pml": model });
  await expectStep(page, "1 of 1");
  const isInSight = (chart) =>
    chart.scrollLeft > 0 && chart.querySelector(".number").getBoundingClientRect().left >= chart.getBoundingClientRect().left;
  await expect.poll(() => page.locator(".chart").evaluate(isInSight)).toBe(true);
  await textsOf(page.locator('[data-line="1"]')).toEqual([]);
  await button(page, "0 line 1").click();
  await page.locator('[data-line="1"]').waitFor();
});

test("a deadlock, in the dark and in a narrow window", async () => {
  const page = await open(["-a", "philosophers.pml"], MODELS, { colorScheme: "dark", viewport: { width: 400, height: 800 } });
  await textsOf(page.locator(".stuck")).toEqual(Array(5).fill("!taken[right]"));
  await textsOf(page.locator(".caption")).toEqual(["Step 5: taken[0] = true, hungry = 5"]);
  expect(await page.locator(".ending").innerText()).toContain("Philosopher[4] at line 33  waits for");
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(400);
  expect(await page.evaluate(() => getComputedStyle(document.body).backgroundColor)).toBe("rgb(13, 17, 23)");
});

test("the source follows a step into an included file", async () => {
  const files = { "m.pml": '#include "lib.h"\ninit {\n skip;\n fail() }', "lib.h": "inline fail() { assert(false) }" };
  const page = await open(["-a", "m.pml"], files);
  await textsOf(page.locator('.source [aria-pressed="true"]')).toEqual(["lib.h"]);
  await textsOf(page.locator(".line.failed code")).toEqual([files["lib.h"]]);
  await page.keyboard.press("ArrowLeft");
  await textsOf(page.locator(".line.executed code")).toEqual([" skip;"]);
});

test("text from the model stays text", async () => {
  const markup = "</script><img src=x onerror=alert(1)><!-- &amp; $& PAGE_DATA";
  const name = "<img src=x>&amp;.pml";
  const model = `init { printf("${markup}\\n"); assert(false) } // ${markup}`;
  const page = await open(["-a", name], { [name]: model });
  await textsOf(page.locator("h1")).toEqual([name]);
  await textsOf(page.locator(".output pre")).toEqual([`${markup}\n`]);
  await textsOf(page.locator(".line code")).toEqual([model]);
  expect(await page.locator("img").count()).toBe(0);
});

test("of 100,000 steps, only those in sight are drawn", async () => {
  const model = `chan q = [1] of { int }; int n;
    active proctype Count() { do :: q!n; q?n; n++; assert(n < 25000) od }`;
  const page = await open(["-a", "m.pml"], { "m.pml": model });
  await expectStep(page, "100,000 of 100,000");
  await textsOf(cell(page, "n")).toEqual(["25000"]);
  await page.getByRole("slider").fill("50000");
  await textsOf(cell(page, "n")).toEqual(["12500"]);
  await page.locator('.arrow[data-from="50001"][data-to="50002"]').waitFor();
  await page.locator(".chart").evaluate((chart) => chart.scrollTo(0, 0));
  await page.locator('[data-step="3"]').click();
  await textsOf(cell(page, "n")).toEqual(["1"]);
  expect(await page.locator("*").count()).toBeLessThan(1000);
});
