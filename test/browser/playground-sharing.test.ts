// Handing a model out: by a link, or on a site that also works offline.
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { Scratch } from "../cli/tspin.js";
import { button, textsOf, visit } from "./browser.js";
import {
  choose,
  expectModels,
  expectNotices,
  expectText,
  field,
  host,
  newTab,
  open,
  reload,
  verify,
  write,
} from "./playground.js";

const MINE = "init { skip } // mine";
const COURSE = {
  "week/fair.pml": '#include "idle.h"\nbit x; active proctype Set() { x = VALUE }',
  "week/idle.h": "active proctype Idle() { do :: skip od }",
  "stuck.pml": "init { false }",
};
const UNREACHABLE = /Failed to load resource|Failed to fetch|NetworkError/;

function publish(folder: Scratch) {
  expect(folder.tspin(["--site", "public", "-DVALUE=0", "week/fair.pml", "stuck.pml"]).status).toBe(0);
  return join(folder.path, "public");
}

function fragmentOf(json: unknown) {
  return `#model=${gzipSync(JSON.stringify(json)).toString("base64url")}`;
}

async function offlineCopyMade(page) {
  await page.evaluate(() => navigator.serviceWorker.ready.then(() => {}));
}

test("a link holds the files, macros, formula and fairness", async () => {
  const site = await host(publish(new Scratch(COURSE)));
  const page = await visit(site.url);
  await field(page, "Macros").fill("'VALUE=2 - 1'");
  await field(page, "Formula").fill("<> x");
  await field(page, "Fairness").selectOption("weak");
  await button(page, "Share").click();
  const link = new URL(await field(page, "Link").inputValue());

  const elsewhere = await visit((await host()).url + link.hash);
  await textsOf(elsewhere.locator(".editor .tabs button")).toEqual(["fair.pml", "idle.h"]);
  await reload(elsewhere);
  await verify(elsewhere, ["holds", "holds"]);
  await textsOf(elsewhere.locator(".status")).toEqual(["From a link"]);
  await expectModels(elsewhere, []);
});

test("a link replaces nothing, and edits to its model outlast a reload", async () => {
  const page = await open(MINE);
  const link = page.url() + fragmentOf({ version: 1, files: [{ path: "hippies.pml", text: "init { false }" }] });
  await page.goto(link);
  await expectText(page, "init { false }");
  await write(page, "init { true }");
  await reload(page);
  await expectText(page, "init { true }");

  const again = await newTab(page, link);
  await expectText(again, "init { false }");
  await expectNotices(again, "Your edits to it are under Models, as hippies.pml (2)");
  await choose(again, "Your models", "hippies.pml");
  await expectText(again, MINE);
});

test("a link that is cut short, too large, newer or malformed is refused, and the user's model stays", async () => {
  const page = await open(MINE, { expectedErrors: /Failed to read data from the ReadableStream/ });
  const url = page.url();
  const file = { path: "m.pml", text: "init { skip }" };
  for (const [fragment, reason] of [
    [fragmentOf({ files: [file] }).slice(0, -12), "damaged or cut short"],
    [fragmentOf({ files: [{ ...file, text: " ".repeat(9_000_000) }] }), "more than 8,000,000 bytes"],
    [fragmentOf({ version: 2 }), "newer version"],
    [fragmentOf({ files: [file], defines: [7] }), "its defines.0 is not valid"],
  ]) {
    const tab = await newTab(page, url + fragment);
    await expectNotices(tab, reason);
    await expectText(tab, MINE);
    await tab.close();
  }
});

test("the text of a link stays text", async () => {
  const markup = "<img src=x onerror=alert(1)>";
  const text = `init { printf("${markup}"); assert(false) }`;
  const page = await visit((await host()).url + fragmentOf({ name: `${markup}\u202e`, files: [{ path: markup, text }] }));
  await textsOf(page.locator("h1")).toEqual([`${markup}\\u202e`]);
  await verify(page, ["violated"]);
  await field(page, "Formula").fill(markup);
  await page.locator(".problems .error").waitFor();
  await button(page, "Models").click();
  await textsOf(page.locator('[aria-label="Your models"] .name')).toEqual([`${markup}\\u202e`]);
  expect(await page.locator("img[src]").count()).toBe(0);
});

test("a site offers the lecturer's models, and verifies and reloads once its host is down", async () => {
  const site = await host(publish(new Scratch(COURSE)));
  const page = await visit(site.url, { expectedErrors: UNREACHABLE });
  await offlineCopyMade(page);
  site.goDown();
  await verify(page, ["holds"]);
  await write(page, MINE);
  await reload(page);
  await expectNotices(page, "cannot be reached");
  await expectText(page, MINE);
  await choose(page, "Examples", "stuck.pml");
  await verify(page, ["violated"]);
  await button(page, "Models").click();
  await textsOf(page.locator('[aria-label="Examples"] .name')).toEqual(["fair.pml", "stuck.pml"]);
});

test("a newly published model shows at the next reload, beside the edits to the old one", async () => {
  const folder = new Scratch(COURSE);
  const site = await host(publish(folder));
  const page = await visit(site.url, { expectedErrors: UNREACHABLE });
  await offlineCopyMade(page);
  await reload(page);
  await write(page, MINE);
  folder.write("week/fair.pml", "init { true }");
  publish(folder);
  await reload(page);
  await expectText(page, MINE);
  await expectNotices(page, "fair.pml has changed on this site");
  await button(page, "Open the new version").click();
  await expectText(page, "init { true }");
  await button(page, "Open my copy").click();

  site.replaced["project.json"] = JSON.stringify({ files: [{ path: "next.pml", text: "init { false }" }] });
  await reload(page);
  await expectText(page, "init { false }");
  await expectNotices(page, "The model that you had open is under Models");
  await expectModels(page, ["fair.pml"]);
});
