import { expect, test } from "vitest";
import { DRAIN } from "../languages/nets.js";
import { button } from "./browser.js";
import { field, open, verify, write } from "./playground.js";

async function openFile(name: string, text: string) {
  const page = await open();
  await page
    .locator('input[type="file"]')
    .first()
    .setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
  await expect.poll(() => page.locator("h1").textContent()).toBe(name);
  return page;
}

test("the playground verifies a net, and fires its transitions one by one", async () => {
  const page = await openFile("drain.pnml", DRAIN);
  expect(await field(page, "Fairness").count()).toBe(0);
  await verify(page, ["violated", "holds", "violated", "violated", "holds"]);
  await expect.poll(() => page.locator(".state").textContent()).toMatch(/State after step 2.*full0used2/s);
  await button(page, "Step by step").click();
  await button(page, "take: full = 1, used = 1").click();
  await button(page, "take: full = 0, used = 2").click();
  await expect.poll(() => page.locator(".ending").textContent()).toContain("Deadlock");
});

test("the playground verifies an SMV model, and marks its mistakes", async () => {
  const model =
    "MODULE main\nVAR n : 0..2;\nASSIGN init(n) := 0; next(n) := (n + 1) mod 3;\nINVARSPEC n < 2\nLTLSPEC G F n = 0\n";
  const page = await openFile("count.smv", model);
  await verify(page, ["violated", "holds", "holds"]);
  await expect.poll(() => page.locator(".state").textContent()).toMatch(/State after step 2.*n2/s);
  await write(page, `${model}INVARSPEC missing`);
  await expect.poll(() => page.locator(".problems").textContent()).toContain("missing");
});
