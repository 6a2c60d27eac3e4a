// A plain static host for the playground, and what a user does on its page.
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import type { Page } from "playwright-core";
import { expect, inject, onTestFinished } from "vitest";
import { button, downloadOf, textsOf, visit } from "./browser.js";

export const BUILT = join(inject("buildFolder"), "dist/playground");
export const SUBFOLDER = "/course/week3/";
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".json": "application/json" };

/** For the length of one test. Like many hosts, it lets a browser cache each file. `replaced` takes the place of files. */
export async function host(folder = BUILT) {
  const replaced: Record<string, string> = {};
  const server = createServer(({ url }, response) => {
    const name = url.slice(SUBFOLDER.length) || "index.html";
    if (!url.startsWith(SUBFOLDER) || !existsSync(join(folder, name))) return response.writeHead(404).end();
    const headers = { "content-type": TYPES[extname(name)], "cache-control": "max-age=600" };
    return response.writeHead(200, headers).end(replaced[name] ?? readFileSync(join(folder, name)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  // The port stays taken, so that the browser cannot reach another program there.
  const goDown = () => server.removeAllListeners("request").on("request", (request) => request.socket.destroy());
  onTestFinished(() => void server.close());
  return { url: `http://127.0.0.1:${server.address().port}${SUBFOLDER}`, replaced, goDown };
}

export function field(page: Page, label: string) {
  return page.getByLabel(new RegExp(`^${label}(?![s:] |s$)`)).and(page.locator("input, select, .cm-content"));
}

/** `fill` selects in the DOM, which the editor may redraw before the text comes. Its own command acts on its state at once. */
export async function write(page: Page, text: string) {
  await field(page, "Model").press("ControlOrMeta+a");
  await field(page, "Model").evaluate((editor, text) => {
    // Firefox gives the event a `clipboardData` of its own.
    const paste = new ClipboardEvent("paste", { clipboardData: new DataTransfer(), bubbles: true, cancelable: true });
    Object.defineProperty(paste, "clipboardData", { value: { getData: () => text } });
    editor.dispatchEvent(paste);
  }, text);
}

export async function open(model?: string, options = {}) {
  const page = await visit((await host()).url, options);
  await field(page, "Model").waitFor();
  if (model) await write(page, model);
  return page;
}

export async function expectText(page: Page, text: string) {
  await textsOf(page.locator(".cm-line")).toEqual(text.split("\n"));
}

export async function expectNotices(page: Page, ...parts: string[]) {
  await textsOf(page.locator(".notice span")).toEqual(parts.map((part) => expect.stringContaining(part)));
}

export async function saved(page: Page) {
  await page.locator('.status[aria-busy="false"]').waitFor();
}

export async function reload(page: Page) {
  await saved(page);
  await page.reload();
  await field(page, "Model").waitFor();
}

/** Another tab of the same profile. */
export async function newTab(page: Page, url = page.url()) {
  await saved(page);
  const tab = await page.context().newPage();
  await tab.goto(url);
  await field(tab, "Model").waitFor();
  return tab;
}

/** The verdicts may come in any order. */
export async function verify(page: Page, verdicts: string[]) {
  await button(page, "Verify").click();
  await expect.poll(async () => (await page.locator(".verdict").allTextContents()).sort()).toEqual(verdicts.toSorted());
}

export async function choose(page: Page, list: "Your models" | "Examples", name: string) {
  await button(page, "Models").click();
  await page.getByRole("list", { name: list }).getByRole("button", { name, exact: true }).click();
  await textsOf(page.locator("h1")).toEqual([name]);
}

/** The user's models, in any order. */
export async function expectModels(page: Page, names: string[]) {
  await button(page, "Models").click();
  await page.getByRole("dialog").waitFor();
  await expect
    .poll(async () => (await page.locator('[aria-label="Your models"] .name').allTextContents()).sort())
    .toEqual(names.toSorted());
  await button(page, "Close").click();
}

export function downloaded(page: Page) {
  return downloadOf(button(page, "Download"));
}
