// A headless Chromium for each test file. A page that throws, logs an error or asks another origin for anything fails its test.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, type BrowserContextOptions, chromium, type Locator, type Page } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";

function findChromium(): string {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  const found = process.env.CHROMIUM ?? folders.map((folder) => join(folder, "chromium")).find((path) => existsSync(path));
  if (!found) throw new Error("these tests need chromium on the PATH, or its path in CHROMIUM");
  return found;
}

let browser: Browser;
beforeAll(async () => {
  browser = await chromium.launch({ executablePath: findChromium(), args: ["--disable-gpu", "--disable-quic"] });
});
afterAll(() => browser?.close());

export async function visit(url: string, options: BrowserContextOptions = {}): Promise<Page> {
  const context = await browser.newContext({ viewport: { width: 1400, height: 900 }, ...options });
  context.setDefaultTimeout(90_000);
  const page = await context.newPage();
  const troubles: string[] = [];
  const own = url.startsWith("file:") ? url : new URL(url).origin;
  page.on("pageerror", (error) => troubles.push(String(error)));
  page.on("console", (message) => message.type() === "error" && troubles.push(message.text()));
  page.on(
    "request",
    (request) => request.url().startsWith(own) || request.url().startsWith("data:") || troubles.push(request.url()),
  );
  onTestFinished(async () => {
    await context.close();
    expect(troubles).toEqual([]);
  });
  await page.goto(url);
  return page;
}

/** Its assertions wait until the texts of these elements pass. */
export function textsOf(locator: Locator) {
  return expect.poll(() => locator.allTextContents());
}

export function button(page: Page, name: string): Locator {
  return page.getByRole("button", { name, exact: true });
}

export async function expectStep(page: Page, text: string): Promise<void> {
  await textsOf(page.locator("output")).toEqual([`Step ${text}`]);
}

export function cell(page: Page, name: string): Locator {
  return page.locator(`.value[data-name="${name}"]`);
}
