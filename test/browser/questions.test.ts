import { expect, test } from "vitest";
import { button } from "./browser.js";
import { field, open, verify } from "./playground.js";

const RACE = "byte total, done; active [2] proctype Add() { byte seen; seen = total; total = seen + 1; done++ }";

test("the playground finds values, counts states, makes random runs and bounds the depth", async () => {
  const page = await open(`${RACE} ltl both { [] (done == 2 -> total == 2) }`);
  const results = () => page.locator(".results").textContent();
  await page.getByText("More questions").click();
  await field(page, "Expression").fill("total");
  await field(page, "Where").fill("done == 2");
  await button(page, "Find values").click();
  await expect.poll(results).toMatch(/complete.*total: 1, 2.*Least: `total` is 1.*takes 2 values.*LeastGreatest/s);
  await button(page, "Random runs").click();
  await expect.poll(results).toMatch(/violated.*Random run \d+/s);
  await field(page, "Engine").selectOption("symbolic");
  await button(page, "Count states").click();
  await expect.poll(results).toMatch(/has \d+ reachable states.*symbolic engine/s);
  await field(page, "Engine").selectOption("auto");
  await field(page, "Depth").fill("2");
  await verify(page, ["incomplete", "incomplete"]);
});
