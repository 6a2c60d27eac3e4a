// Times the page of a long trail in Chromium. Run it after the build: node bench/viewer.js [path of chromium]
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

// The counter makes most of the steps distinct, which is hard on the page's size.
const MODEL = `chan q = [1] of { int }; int n;
active proctype Count() { do :: q!n; q?n; n++; assert(n < 25000) od }`;
const JUMPS = 200;

async function timed(label, work) {
  const start = performance.now();
  await work();
  console.log(`${label}: ${((performance.now() - start) / 1000).toFixed(2)} s`);
}

/** Runs in the page. Each jump goes to a far step, and lasts until the layout is done. */
async function jump(count) {
  const slider = document.querySelector("[type=range]");
  const times = [];
  for (let round = 0; round < count; round++) {
    await new Promise(requestAnimationFrame);
    const start = performance.now();
    slider.value = (round * 7919) % slider.max;
    slider.dispatchEvent(new Event("input"));
    await new Promise((done) => setTimeout(done));
    document.body.getBoundingClientRect();
    times.push(performance.now() - start);
  }
  return times.sort((first, second) => first - second);
}

const cwd = mkdtempSync(join(tmpdir(), "tspin-bench-"));
const file = join(cwd, "m.html");
writeFileSync(join(cwd, "m.pml"), MODEL);
const tspin = (...args) => spawnSync(process.execPath, [resolve("bin/tspin.cjs"), "-a", ...args, "m.pml"], { cwd });
await timed("tspin -a", () => tspin());
await timed("tspin -a --html", () => tspin("--html", file));
console.log(`size: ${(statSync(file).size / 2 ** 20).toFixed(2)} MiB`);

const browser = await chromium.launch({ executablePath: process.argv[2] ?? "/usr/bin/chromium" });
try {
  const page = await browser.newPage();
  await timed("opening", async () => {
    await page.goto(pathToFileURL(file).href);
    await page.locator(".band.current").waitFor();
  });
  const times = await page.evaluate(jump, JUMPS);
  console.log(`a jump: median ${times[JUMPS / 2].toFixed(1)} ms, 95th percentile ${times[0.95 * JUMPS].toFixed(1)} ms`);
} finally {
  await browser.close();
  rmSync(cwd, { recursive: true });
}
