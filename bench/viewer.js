// Times the page of a long trail in Chromium, which is at $CHROMIUM or where Debian puts it.
import { existsSync, statSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { longTrail } from "./generators.js";
import { count } from "./markdown.js";
import { tspin } from "./workshop.js";

const CHROMIUM = process.env.CHROMIUM ?? "/usr/bin/chromium";
const JUMPS = 200;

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

async function rowsOf(workshop, { name, steps }) {
  const file = workshop.path("viewed.html");
  workshop.write("viewed.pml", longTrail(steps));
  workshop.run(tspin("-a", "--html", file, "viewed.pml"));
  const { chromium } = await import("playwright-core");
  const browser = await chromium.launch({ executablePath: CHROMIUM });
  try {
    const page = await browser.newPage();
    const start = performance.now();
    await page.goto(pathToFileURL(file).href);
    await page.locator(".band.current").waitFor();
    const opening = (performance.now() - start) / 1000;
    const times = await page.evaluate(jump, JUMPS);
    const jumps = [times[JUMPS / 2], times[0.95 * JUMPS]].map((milliseconds) => milliseconds.toFixed(1));
    return [[name, (statSync(file).size / 2 ** 20).toFixed(2), opening.toFixed(2), ...jumps]];
  } finally {
    await browser.close();
  }
}

export const VIEWER = {
  title: "Viewer",
  columns: ["Trail", "Page, MiB", "Opening, s", "Median jump, ms", "95th percentile, ms"],
  cases: existsSync(CHROMIUM) ? [100_000, 1_000_000].map((steps) => ({ name: `${count(steps)} steps`, steps })) : [],
  rowsOf,
};
