// A headless browser for each test file. A page that throws, logs an error or asks another origin for anything fails its test.
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, type BrowserContextOptions, chromium, firefox, type Locator, type Page } from "playwright-core";
import { afterAll, beforeAll, expect, inject, onTestFinished } from "vitest";

const IS_FIREFOX = inject("browser") === "firefox";
const FIREFOX_DOWNLOADS = mkdtempSync(join(inject("buildFolder"), "downloads-"));

const CHROMIUM_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

/** No background networking. The tests name no host, so nothing needs DNS. */
const FIREFOX_PREFERENCES = {
  "network.dns.disabled": true,
  "network.trr.mode": 5,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "network.prefetch-next": false,
  "dom.push.connection.enabled": false,
  "browser.region.network.url": "",
  "extensions.systemAddon.update.enabled": false,
  "services.settings.server": "data:,#remote-settings-dummy/v1",
};

function findProgram(variable: string, names: readonly string[]): string {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  const found = process.env[variable] ?? names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (!found) throw new Error(`these tests need ${names.join(" or ")} on the PATH, or its path in ${variable}`);
  return found;
}

function launch(): Promise<Browser> {
  if (!IS_FIREFOX) return chromium.launch({ executablePath: findProgram("CHROMIUM", ["chromium"]), args: CHROMIUM_FLAGS });
  return firefox.launch({
    // This channel drives an unpatched Firefox through WebDriver BiDi. Playwright 1.66 needs a command that ESR 153 lacks.
    channel: "moz-firefox",
    executablePath: findProgram("FIREFOX", ["firefox-esr", "firefox"]),
    downloadsPath: FIREFOX_DOWNLOADS,
    // It ignores the option `colorScheme`, so it is always dark, where Chromium is light by default.
    firefoxUserPrefs: { ...FIREFOX_PREFERENCES, "layout.css.prefers-color-scheme.content-override": 0 },
    // A released Firefox heeds `services.settings.server` only with this.
    env: { ...process.env, MOZ_REMOTE_SETTINGS_DEVTOOLS: "1" },
  });
}

let browser: Browser;
beforeAll(async () => {
  browser = await launch();
});
afterAll(() => browser?.close());

/** In a fresh profile. `script` runs in each page before the page's own, and the console may show `expectedErrors`. */
export async function visit(
  url: string,
  { script, expectedErrors, ...options }: BrowserContextOptions & { script?: () => void; expectedErrors?: RegExp } = {},
): Promise<Page> {
  const context = await browser.newContext({ viewport: { width: 1400, height: 900 }, ...options });
  context.setDefaultTimeout(90_000);
  if (script) await context.addInitScript(script);
  const troubles: string[] = [];
  const own = [url.startsWith("file:") ? url : new URL(url).origin, "data:", "blob:"];
  context.on("weberror", (error) => troubles.push(String(error.error())));
  context.on("console", (message) => message.type() === "error" && troubles.push(message.text()));
  context.on("request", (request) => own.some((start) => request.url().startsWith(start)) || troubles.push(request.url()));
  onTestFinished(async () => {
    await context.close();
    expect(troubles.filter((trouble) => !expectedErrors?.test(trouble))).toEqual([]);
  });
  const page = await context.newPage();
  await page.goto(url);
  return page;
}

/** The file that a click on `control` saves, which must not be empty. */
export async function downloadOf(control: Locator): Promise<{ name: string; bytes: Buffer }> {
  if (!IS_FIREFOX) {
    const [download] = await Promise.all([control.page().waitForEvent("download"), control.click()]);
    return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
  }
  // Playwright misses Firefox's event. Firefox writes a .part file, and then moves it over an empty one.
  const isWhole = (name: string) => !name.endsWith(".part") && statSync(join(FIREFOX_DOWNLOADS, name)).size > 0;
  await control.click();
  await expect.poll(() => readdirSync(FIREFOX_DOWNLOADS).map(isWhole)).toEqual([true]);
  const [name] = readdirSync(FIREFOX_DOWNLOADS);
  const bytes = readFileSync(join(FIREFOX_DOWNLOADS, name));
  rmSync(join(FIREFOX_DOWNLOADS, name));
  return { name, bytes };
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

/** For tests that share a page, and judge its errors and requests themselves. */
export function newContext(options: BrowserContextOptions) {
  return browser.newContext(options);
}
