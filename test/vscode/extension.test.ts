// The packed extension in a real editor, used as a person would.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { afterAll, beforeAll, expect, test } from "vitest";
import { Editor } from "./editor.js";
import { ENDLESS, write } from "./package.js";

const FILES = {
  "count.pml": `#include "limit.h"
byte n; // how far it is
active proctype Count() {
  do :: n < LIMIT -> n++ :: else -> break od;
  assert(n < 3)
}
ltl bounded { [] (n <= LIMIT) }
ltl { [] (n < 2) }
ltl progress { <> (n == 9) }
`,
  "limit.h": "#define LIMIT 3\n",
  "count.pml.trail": '{"format":"tspin trail"}',
  "stuck é & $x.pml": "\uFEFFchan c = [0] of { bit };\r\nactive [2] proctype A() { c?1 }\r\nactive proctype B() { c!0 }\r\n",
  "fair.pml": 'bit x;\nactive proctype Idle() { do :: skip od }\nactive proctype Set() { x = VALUE }\n#include "claims.pml"\n',
  "claims.pml": "// The claims.\nltl rises { <> x }\n",
  "endless.pml": ENDLESS,
};

const editor = new Editor();
let page: Page;
beforeAll(async () => {
  await editor.start(FILES);
  page = editor.page;
});
afterAll(() => editor.stop());

const code = () => page.locator(".editor-group-container").first();
const lens = (text: string | RegExp) => code().locator(".codelens-decoration a", { hasText: text });
const panel = () => page.frameLocator("iframe.webview").frameLocator("#active-frame");

function tidy(text: string) {
  return text.replace(/\s+/g, " ").trim();
}

/** From top to bottom, which is not the order of the elements. */
function rows(locator, textOf = (element) => element.textContent) {
  return expect.poll(async () => {
    const found = await Promise.all(
      (await locator.elementHandles()).map(async (each) => [await each.boundingBox(), await each.evaluate(textOf)]),
    );
    return found
      .filter(([box]) => box)
      .sort(([first], [second]) => first.y - second.y)
      .map(([, text]) => tidy(text));
  });
}

const lenses = () =>
  rows(code().locator(".codelens-decoration"), (row) => [...row.querySelectorAll("a")].map((a) => a.textContent).join(" | "));
const problems = () => rows(page.locator(".markers-panel .monaco-list-row:has(.marker-message-line)"));
const notifications = () => rows(page.locator(".notification-list-item-message"));

async function open(name: string) {
  await page.getByRole("treeitem", { name, exact: true }).first().click();
  await code().locator(".tab.active", { hasText: name }).waitFor();
}

async function command(name: string) {
  await code().locator(".view-line").first().click();
  await page.keyboard.press("F1");
  await page.locator(".quick-input-box input").fill(`>${name}`);
  await page.locator(".quick-input-list .monaco-list-row", { hasText: name }).first().click();
}

async function typeAtEndOf(line: string, text: string) {
  await code().locator(".view-line", { hasText: line }).click();
  await page.keyboard.press("End");
  await page.keyboard.insertText(text);
}

/** Those that our own server has started. */
function verifiers() {
  const table = execFileSync("ps", ["-A", "-ww", "-o", "pid=,pgid=,args="], { encoding: "utf8" });
  return table
    .split("\n")
    .map((line) => line.trim().split(/\s+/))
    .filter(([, group, ...args]) => Number(group) === editor.server.pid && args.at(-1)?.endsWith("verifier.cjs"))
    .map(([pid]) => Number(pid));
}

test("a model is highlighted, has the language server, and has Verify above each property", async () => {
  await open("count.pml");
  await lenses().toEqual(["Verify all", "Verify", "Verify", "Verify"]);
  await page.locator(".statusbar-item", { hasText: "Restricted Mode" }).waitFor();
  const colourOf = (word: RegExp) => code().locator(".view-line span span", { hasText: word }).first().getAttribute("class");
  await expect.poll(async () => new Set(await Promise.all([/^byte$/, /^active$/, /^\/\//, /^3$/].map(colourOf))).size).toBe(4);

  await command("View: Focus Problems");
  await typeAtEndOf("assert(n", "; cuont++");
  await problems().toEqual([expect.stringMatching(/`cuont` is not declared.*Ln 5/)]);
  await lens("Verify all").click();
  await notifications().toEqual([expect.stringMatching(/count.pml:5: `cuont` is not declared/)]);
  await command("File: Revert File");
  await problems().toEqual([]);
  await command("Notifications: Clear All Notifications");
});

test("one property is verified alone, and its pass is not that of the model", async () => {
  await lens(/^Verify$/)
    .first()
    .click();
  await lenses().toEqual(["Verify all | 1 holds, 3 not checked", "Verify | holds", "Verify", "Verify"]);
  await rows(panel().locator(".verdicts th")).toEqual(["bounded"]);
});

test("failures are problems on their lines, and each leads to its run in the panel", async () => {
  await lens("Verify all").click();
  await lenses().toEqual(["Verify all | 3 violated, 1 holds", "Verify | holds", "Verify | violated", "Verify | violated"]);
  await problems().toEqual([
    expect.stringMatching(/^Assertion violated.*safety.*Ln 5,/),
    expect.stringMatching(/^Property violated.*ltl_0.*Ln 8,/),
    expect.stringMatching(/^Property violated.*ltl:progress.*Ln 9,/),
  ]);
  await rows(panel().locator(".ending .check")).toEqual(["safety"]);
  await lens(/^\s*violated$/)
    .last()
    .click();
  await rows(panel().locator(".ending .check")).toEqual(["ltl:progress"]);
  await panel().getByRole("button", { name: "First step" }).click();
  await rows(panel().locator("output")).toEqual([expect.stringMatching(/^Step 0 of/)]);
});

test("a verdict goes when the text changes, in the editor or on disk, and unsaved text is what is verified", async () => {
  await typeAtEndOf("od;", " n = 9; n = 0;");
  await lenses().toEqual(["Verify all", "Verify", "Verify", "Verify"]);
  await problems().toEqual([]);
  await panel().locator("body.outdated").waitFor();
  await command("tspin: Verify All");
  await lenses().toEqual(["Verify all | 2 violated, 2 hold", "Verify | violated", "Verify | violated", "Verify | holds"]);

  write(join(editor.folder, "limit.h"), "#define LIMIT 4\n");
  await lenses().toEqual(["Verify all", "Verify", "Verify", "Verify"]);
  write(join(editor.folder, "limit.h"), FILES["limit.h"]);
  await lens("2 violated").waitFor();
  await command("File: Revert File");
  await problems().toEqual([]);
});

test("a deadlock is a problem where each process is stuck", async () => {
  await open("stuck é & $x.pml");
  await lenses().toEqual(["Verify all"]);
  await lens("Verify all").click();
  await problems().toEqual([
    expect.stringMatching(/A\[0\], A\[1\] are stuck here.*Ln 2, Col 27/),
    expect.stringMatching(/B\[2\] is stuck here.*Ln 3, Col 23/),
  ]);
  await typeAtEndOf("c!0", " ");
  await problems().toEqual([]);
});

test("macros and fairness come from the settings, and an included property is verified in its model", async () => {
  await open("fair.pml");
  await problems().toEqual([expect.stringMatching(/`VALUE` is not declared/)]);
  editor.configure({ "tspin.defines": ["VALUE=1"] });
  await problems().toEqual([]);
  await open("claims.pml");
  await lenses().toEqual(["Verify all in fair.pml", "Verify in fair.pml"]);
  await lens(/^Verify in/).click();
  await problems().toEqual([expect.stringMatching(/^Property violated.*tspin.fairness.*Ln 2,/)]);
  // The verdict's going is the only sign that the new settings have arrived, so it must be there first.
  await lens("1 violated").waitFor();

  editor.configure({ "tspin.defines": ["VALUE=1"], "tspin.fairness": "weak", "workbench.colorTheme": "Dark Modern" });
  await lenses().toEqual(["Verify all in fair.pml", "Verify in fair.pml"]);
  await lens("Verify all").click();
  await lens("2 hold, with weak fairness, VALUE=1").waitFor();
  await rows(panel().locator(".verdict")).toEqual(["holds", "holds"]);
  await expect
    .poll(() =>
      panel()
        .locator("body")
        .evaluate((body) => getComputedStyle(body).backgroundColor),
    )
    .toBe("rgb(13, 17, 23)");
});

async function searchEndlessly() {
  await lens("Verify all").click();
  await notifications().toEqual([expect.stringMatching(/^Verifying endless.pml: safety: [\d,]+ states?/)]);
}

async function expectIncomplete(reason: string) {
  await lenses().toEqual([expect.stringContaining(`Verify all | incomplete (${reason})`)]);
  await problems().toEqual([expect.stringContaining(`No verdict on safety: ${reason}`)]);
  expect(verifiers()).toEqual([]);
}

test("a search that is cancelled is incomplete", async () => {
  editor.configure({ "tspin.defines": ["WORK=10000"] });
  await open("endless.pml");
  await panel().locator("body.outdated").waitFor();
  await searchEndlessly();
  await lens("cancel").click();
  await expectIncomplete("interrupted");
  await rows(panel().locator(".verdict")).toEqual(["incomplete"]);
});

test("the page of a model that was edited during its search is out of date, also once it is loaded again", async () => {
  await searchEndlessly();
  await typeAtEndOf("int a", " ");
  await lens("cancel").click();
  await lenses().toEqual(["Verify all"]);
  await panel().locator("body.outdated").waitFor();
  await panel()
    .locator("body")
    .evaluate((body) => body.classList.add("earlier"));
  await command("Developer: Reload Webviews");
  await panel().locator("body.outdated:not(.earlier)").waitFor();
  await command("File: Revert File");
});

test("a search that is killed is incomplete, and leaves no earlier page in sight", async () => {
  await searchEndlessly();
  process.kill(verifiers()[0], "SIGKILL");
  await expectIncomplete("the verifier was stopped");
  await notifications().toEqual([expect.stringContaining("The verifier ended early (SIGKILL)")]);
  await page.locator("iframe.webview").waitFor({ state: "detached" });
});

test("a search that runs out of memory is incomplete", async () => {
  editor.configure({ "tspin.defines": ["WORK=1"], "tspin.memory": 20 });
  await lenses().toEqual(["Verify all"]);
  await lens("Verify all").click();
  await expectIncomplete("out of memory");
});

test("text that has no file yet can be verified", async () => {
  editor.configure({ "files.defaultLanguage": "promela" });
  await lenses().toEqual(["Verify all"]);
  await command("File: New Untitled Text File");
  await code().locator(".tab.active", { hasText: "Untitled" }).waitFor();
  await code().locator(".view-lines").click();
  await page.keyboard.insertText("init { assert(1 > 2) }");
  await lenses().toEqual(["Verify all"]);
  await lens("Verify all").click();
  await lenses().toEqual(["Verify all | violated"]);
  await problems().toContainEqual(expect.stringMatching(/^Assertion violated.*Ln 1, Col 8/));
});

test("no file has been written, changed or removed, and nothing has asked another host", () => {
  const texts = readdirSync(editor.folder)
    .filter((name) => name !== ".vscode")
    .map((name) => [name, readFileSync(join(editor.folder, name), "utf8")]);
  expect(Object.fromEntries(texts)).toEqual(FILES);
  expect(editor.strayRequests).toEqual([]);
});
