import { expect, onTestFinished, test, vi } from "vitest";
import { verify } from "../../src/index.js";
import { ENDLESS, FAILING, GRID, SAFE, STARVING } from "./models.js";
import { Scratch, tspin } from "./tspin.js";

function checksOf(flags: string, model: string) {
  const { status, stdout } = tspin(`-a --json ${flags} m`.split(" "), { m: model });
  return { status, checks: JSON.parse(stdout).checks };
}

test.each(["compact", "bitstate"])("%s never says holds or lists unreached statements, and its trails replay", (store) => {
  const { status, checks } = checksOf(`--store ${store}`, "init { if :: true :: false -> skip fi }");
  expect([status, checks]).toMatchObject([0, [{ result: "not-found", estimate: { omissionProbability: expect.any(Number) } }]]);
  expect(checks[0].unreached).toBeUndefined();
  for (const model of [FAILING, STARVING]) {
    const folder = new Scratch({ m: model });
    expect([folder.tspin(["-a", "--store", store, "m"]).status, folder.tspin(["-t", "m"]).status]).toEqual([1, 1]);
  }
});

test("a bit table needs 100 bits per state for a pass", () => {
  const [roomy, crowded] = ["801K", "790K"].map((size) => checksOf(`--store bitstate --hashes 5 --table-size ${size}`, GRID));
  expect(roomy).toMatchObject({ status: 0, checks: [{ result: "not-found", estimate: { hashes: 5, tableBits: 801 * 8192 } }] });
  expect(crowded).toMatchObject({
    status: 3,
    checks: [{ result: "incomplete", estimate: { omissionProbability: expect.any(Number) } }],
  });
});

test.each([
  ["-a --store compact", "the probability that any state was omitted is"],
  ["-a --store bitstate", "The probability that any state was omitted is"],
  ["-a --store bitstate -w20", "a table of 128.0 KiB"],
  ["-run -bitstate -w20 -k2", "(best if > 100.)\n\nbits set per state: 2 (-k2)"],
  ["-run -w20 -DBITSTATE", "Bit statespace search for:"],
  ["-run -hc -w1", "Hash-Compact 4 search for:"],
  ["-run -DHC", "safety: not-found"],
  ["-run -DHC0", "safety: not-found"],
  ["-run -collapse -w1 -DMA=20 -DNCORE=3", "safety: holds"],
])("%s", (line, text) => {
  expect(tspin(`${line} m`.split(" "), { m: SAFE })).toMatchObject({ status: 0, stdout: expect.stringContaining(text) });
});

test("an incomplete search says what varied most", () => {
  const model = `bit flag; byte fixed; chan queue = [9] of { bit };
    active proctype P() { int mine; do :: mine++ :: flag = !flag :: queue!flag :: queue?_ od }`;
  const [{ variety }] = checksOf("--memory 8M --no-reduce", model).checks;
  expect(variety).toMatchObject({
    variables: [{ name: "P[0]:mine" }, { name: "flag", values: 2 }],
    channels: [{ name: "queue" }],
    processes: [{ name: "P[0]" }],
  });
  expect(tspin(["-a", "--memory", "8M", "--no-reduce", "--max-errors", "2", "m"], { m: model }).stdout).toMatch(
    /channels +queue \(.*--store compact/s,
  );
});

test("an endless safety check leaves time for the others", async () => {
  // The clock moves only when the search reads it, so the outcome does not depend on the machine.
  let now = 0;
  const clock = vi.spyOn(performance, "now").mockImplementation(() => ++now);
  onTestFinished(() => clock.mockRestore());
  const source = { path: "m", text: `${ENDLESS}\nltl still { [] (a == 0) }` };
  const { checks } = await verify(source, { timeoutSeconds: 0.6, threads: 1, memoryBytes: 2 ** 28 });
  expect(checks).toMatchObject([{ reason: "out of time" }, { result: "violated" }]);
});
