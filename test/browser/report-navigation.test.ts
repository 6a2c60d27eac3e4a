// Nothing on the page is out of reach: failures, changes, long lists, and what has been scrolled away.
import { expect, test } from "vitest";
import { formatTrail, verify as verifyModel } from "../../src/index.js";
import { MODELS } from "../models/support.js";
import { button, cell, expectStep, textsOf } from "./browser.js";
import { open } from "./report.js";

const LAPTOP = { viewport: { width: 1280, height: 800 } };

const RING = `chan link[32] = [1] of { int };
active [32] proctype Node() { int token;
  if :: _pid == 0 -> link[1]!123456 :: else fi;
  link[_pid]?token;
  if :: _pid > 0 -> link[(_pid + 1) % 32]!token + 1 :: else fi;
  false }`;

function verify(model: string, args: string[] = [], files = {}) {
  return open(["-a", "--memory", "500M", ...args, "m.pml"], { "m.pml": model, ...files }, LAPTOP);
}

/** Whether each element lies within the window, and within everything around it that scrolls. */
function inSight(locator) {
  return expect.poll(() =>
    locator.evaluateAll((elements) =>
      elements.map((element) => {
        const { x, y, width, height } = element.getBoundingClientRect();
        const [across, down] = [x + Math.min(width / 2, 20), y + height / 2];
        const frames = [...document.querySelectorAll(".scroller, .viewer")].filter((frame) => frame.contains(element));
        return frames
          .map((frame) => frame.getBoundingClientRect())
          .every(({ left, right, top, bottom }) => across > left && across < right && down > top && down < bottom);
      }),
    ),
  );
}

function scrolled(locator, way = "scrollTop") {
  return expect.poll(() => locator.evaluate((element, way) => element[way], way));
}

async function goTo(page, step: number) {
  await page.getByLabel("Go to step").fill(String(step));
  await page.keyboard.press("Enter");
}

test("the count and the failures come first, and the footer names the check", async () => {
  const page = await open(["-a", "three-state-turn.pml"], MODELS, LAPTOP);
  await textsOf(page.locator(".tally")).toEqual(["4 checks: 2 violated, 2 hold"]);
  await inSight(page.locator(".verdict.violated")).toEqual([true, true]);
  await textsOf(page.locator(".ending .check")).toEqual(["entry"]);
  await page.locator('[data-check="entry_if_all_leave"] button').click();
  await textsOf(page.locator(".ending .check")).toEqual(["entry_if_all_leave"]);
});

test("the page names the macros that its verdicts depend on, also those of a trail", async () => {
  const model = "init { assert(N < 3) }";
  const page = await verify(model, ["-DN=2", "-DTAG=<b>"]);
  await textsOf(page.locator(".defines")).toEqual(["macros: N=2, TAG=<b>"]);

  const { checks } = await verifyModel({ path: "m.pml", text: model, defines: ["N=3"] }, { memoryBytes: 2 ** 28 });
  const replayed = await open(["-t", "m.pml"], { "m.pml": model, "m.pml.trail": formatTrail(checks[0].trail) });
  await textsOf(replayed.locator(".defines")).toEqual(["macros: N=3"]);
});

test("a failure is in sight however many checks hold before it", async () => {
  const passes = Array.from({ length: 12 }, (_, index) => `ltl p${index} { [] (x < ${index + 2}) }`).join("\n");
  const page = await verify(`byte x; init { x = 1 }\n${passes}\nltl last { [] (x == 0) }`);
  await textsOf(page.locator(".tally")).toEqual(["14 checks: 1 violated, 13 hold"]);
  await inSight(page.locator(".verdict.violated")).toEqual([true]);
});

test("with several errors, the verdict's row and the footer tell of the chosen one", async () => {
  const page = await verify("byte x; init { if :: assert(x == 1) :: assert(x == 2) fi }", ["--max-errors", "2"]);
  await textsOf(page.locator(".meaning > span")).toEqual([expect.stringMatching(/x ?== ?1/)]);
  await button(page, "2").first().click();
  await textsOf(page.locator(".meaning > span")).toEqual([expect.stringMatching(/x ?== ?2/)]);
  await textsOf(page.locator(".ending .check")).toEqual(["safety, 2 of 2"]);
});

test("with 32 processes, a step's change, its note and both ends of its message are in sight", async () => {
  const page = await verify(RING);
  await page.locator(".scope", { hasText: "Node[28]" }).getByRole("button", { name: "token" }).click();
  await page.locator(".state .scroller").evaluate((pane) => pane.scrollTo(0, 0));
  await button(page, "Previous change").click();
  await inSight(page.locator("button.changed")).toEqual([true]);
  await page.locator(".name[aria-pressed=true]").click();
  await page.locator(".state .scroller").evaluate((pane) => pane.scrollTo(0, 0));
  for (const key of ["ArrowLeft", "ArrowRight"]) await page.locator(".chart").press(key);
  await textsOf(page.locator("button.changed")).toEqual(["123483"]);
  await inSight(page.locator("button.changed")).toEqual([true]);
  for (const text of ["link[28]!123483", "link[28]?123483", "token = 123483"])
    await inSight(page.locator(".sheet text", { hasText: text })).toEqual([true]);
  await textsOf(page.locator(".caption")).toEqual([expect.stringContaining("Node[28]:token = 123483")]);
  await textsOf(page.locator(".band.current title")).toEqual([expect.stringContaining("sent by Node[27] in step")]);
  expect((await page.locator(".ending pre").innerText()).match(/Node\[\d+\] at line 6/g)).toHaveLength(32);
});

test("lanes can be hidden with their steps, and any step can still be gone to", async () => {
  const page =
    await verify(`byte x; active proctype A() { x = 1; x == 2; x = 3 } active proctype B() { x == 1; x = 2; x == 3; assert(0) }
    active proctype Idle() { end: false }`);
  const names = page.locator(".lane-names .lane-name");
  await page.locator(".lane-menu summary").click();
  await button(page, "Those that move").click();
  await textsOf(names).toEqual(["A[0]", "B[1]"]);
  await page.getByRole("checkbox", { name: "A[0]" }).uncheck();
  await textsOf(names).toEqual(["B[1]"]);
  await textsOf(page.locator(".lane-menu summary")).toEqual(["Lanes: 1 of 3"]);
  await textsOf(page.locator(".sheet .number")).toEqual(["0", "2", "3", "6", "7"]);
  await page.keyboard.press("Escape");
  await button(page, "All").waitFor({ state: "hidden" });

  await goTo(page, 5);
  await expectStep(page, "5 of 7");
  await page.keyboard.press("ArrowLeft");
  await expectStep(page, "3 of 7");
  await goTo(page, 8);
  expect(await page.getByLabel("Go to step").evaluate((field) => field.validity.rangeOverflow)).toBe(true);
  await expectStep(page, "3 of 7");

  await page.locator(".lane-menu summary").click();
  await button(page, "None").click();
  await textsOf(names).toEqual([]);
  await button(page, "All").click();
  await textsOf(names).toEqual(["A[0]", "B[1]", "Idle[2]"]);
});

test("the changes of a cell, an array and a channel can be gone through", async () => {
  const page = await verify(
    "chan q = [1] of { bit }; byte a[2]; init { a[0] = 1; skip; a[1] = 1; q!1; a[0] = 1; a[0] = 2; q?_; assert(0) }",
  );
  const visit = async (name: string, steps: number[]) => {
    for (const step of steps) {
      await button(page, name).click();
      await expectStep(page, `${step} of 8`);
    }
    expect(await button(page, name).getAttribute("aria-disabled")).toBe("true");
  };
  await cell(page, "a[0]").click();
  await visit("Previous change", [6, 1]);
  await button(page, "a").click();
  await visit("Next change", [3, 6]);
  await button(page, "q").click();
  await visit("Previous change", [4]);
  await visit("Next change", [7]);
});

test("the philosophers have notes, and a note that is cut has its whole text in a tooltip", async () => {
  const page = await open(["-a", "philosophers.pml"], MODELS, LAPTOP);
  await textsOf(page.locator(".note")).toEqual(Array(5).fill(expect.stringMatching(/^taken\[\d\] = true, …$/)));
  await inSight(page.locator(".lane-names .lane-name")).toEqual(Array(5).fill(true));
  await textsOf(page.locator(".band.current title")).toEqual([expect.stringMatching(/\ntaken\[\d\] = true\nhungry = 5$/)]);
});

test("a long array and a long channel open in full", async () => {
  const page = await verify(
    "chan q = [50] of { byte }; byte a[100]; init { byte i; for (i : 0 .. 49) { q!i; a[2 * i + 1] = i }; assert(0) }",
  );
  await button(page, "and 68 more").click();
  await textsOf(cell(page, "a[99]")).toEqual(["49"]);
  await button(page, "and 18 more").click();
  await textsOf(page.locator(".queue .value")).toEqual(Array.from({ length: 50 }, (_, index) => String(index)));
  await button(page, "fewer").first().click();
  await textsOf(cell(page, "a[99]")).toEqual([]);
});

test("all of a long output can be scrolled through", async () => {
  const page = await verify('init { int n; do :: n++; printf("line %d\\n", n); assert(n < 5000) od }');
  await textsOf(page.locator(".output header")).toEqual(["Output, 5,000 lines"]);
  await textsOf(page.locator(".output pre")).toEqual([expect.stringMatching(/^line 4\d{3}\n.*line 5000\n$/s)]);
  await page.locator(".output .scroller").press("Home");
  await textsOf(page.locator(".output pre")).toEqual([expect.stringMatching(/^line 1\nline 2\n/)]);
  await expectStep(page, "15,000 of 15,000");
});

test("an included file that only declares has a tab", async () => {
  const page = await verify('#include "names.h"\ninit { assert(x) }', [], { "names.h": "bit x" });
  await button(page, "names.h").click();
  await textsOf(page.locator(".line code")).toEqual(["bit x"]);
});

const TALL = `${"\n".repeat(200)}init { byte n; do :: n++; assert(n < 100) od } // ${"wide ".repeat(60)}${"\n".repeat(200)}`;

test("the source and the chart scroll back, even to the line and the step that they were at", async () => {
  const page = await verify(TALL);
  const scrollAway = async (selector: string, current: string) => {
    await page.locator(selector).evaluate((pane) => pane.scrollTo(0, 0));
    await page.locator(current).waitFor({ state: "detached" });
  };
  for (const name of ["Previous step", "init[0] line 201", "init[0] line 201"]) {
    await scrollAway(".lines", '[data-line="201"]');
    await button(page, name).click();
    await inSight(page.locator('[data-line="201"]')).toEqual([true]);
  }
  await button(page, "Last step").click();
  await expectStep(page, "200 of 200");
  await scrollAway(".chart", ".band.current");
  await button(page, "Last step").click();
  await inSight(page.locator(".band.current")).toEqual([true]);
});

test("the keys scroll the pane that was clicked, and with Shift the chart", async () => {
  const page = await verify(TALL);
  const [lines, chart] = [page.locator(".lines"), page.locator(".chart")];
  await page.locator('[data-line="201"] .number').click();
  await page.keyboard.press("ArrowRight");
  await scrolled(lines, "scrollLeft").toBeGreaterThan(0);
  for (const key of ["PageDown", "ArrowDown"]) {
    const before = await lines.evaluate((pane) => pane.scrollTop);
    await page.keyboard.press(key);
    await scrolled(lines).toBeGreaterThan(before);
  }
  await chart.press("Shift+Home");
  await scrolled(chart).toBe(0);
  await expectStep(page, "200 of 200");
  await chart.press("PageUp");
  await expectStep(page, "180 of 200");
});

test("filters do not carry over to another check's run", async () => {
  const page = await verify(`chan q = [1] of { bit }; byte x; init { x = 1; x = 2; q!1; x = 3 }
    ltl late { [] (x < 3) }\nltl early { [] (x < 2) }`);
  await page.getByLabel("Messages only").check();
  await textsOf(page.locator(".sheet .number")).toEqual(["0", "3", "4"]);
  await page.locator('[data-check="early"] button').click();
  await textsOf(page.locator(".sheet .number")).toEqual(["0", "1", "2"]);
  expect(await page.getByLabel("Messages only").count()).toBe(0);
});

test("an atomic is one row until it is expanded, with its call, and a long run can show only its causes", async () => {
  const page = await verify(`byte a[3], n; bit bad;
    inline fill(v) { atomic { a[0] = v; a[1] = v; bad = 1 } }
    init { fill(2); for (n : 1 .. 50) { skip }; assert(!bad) }`);
  await page.getByLabel("Causes only").check();
  await textsOf(page.locator(".step .box text")).toEqual(["fill(2)", "skip", "n++", "else", "assert(!bad)"]);
  await page.locator('.band[data-step="3"]').dispatchEvent("click");
  await textsOf(page.locator(".whereabouts .call")).toEqual(["in fill(2), line 3"]);
  await textsOf(page.locator(".value.changed")).toEqual(["2", "2", "1"]);
  await page.getByLabel("Expand atomics").check();
  await expectStep(page, "3 of 156");
  await textsOf(page.locator(".value.changed")).toEqual(["1"]);
});
