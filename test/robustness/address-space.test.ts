// Clusters often limit a job's address space, of which a WebAssembly memory usually takes a great deal.

import { describe, expect, test } from "vitest";
import { addressesFor } from "../../src/node/address-space.js";
import { addressHeadroom } from "../../src/node/limits.js";
import { Scratch } from "../cli/tspin.js";
import { LONG } from "../effort.js";
import { inShell } from "./shell.js";

const FILES = {
  "m.pml": `
    byte c[5];
    active [5] proctype p() { end: do :: atomic { c[_pid] < 11 -> c[_pid]++ } od }
    active proctype watch() { timeout -> assert(false) }
    ltl fills { <> (c[0] == 11) }`,
  "endless.pml": "int a, b, c, d[64]; init { do :: a++ :: b++ :: c++; d[c % 64] = d[b % 64] * 77777 + a od }",
};

test("the addresses in use do not count as free", () => {
  const files = {
    "/proc/self/limits": "Max address space    4096000    unlimited    bytes\n",
    "/proc/self/status": "VmSize:\t 1000 kB\n",
  };
  expect(addressHeadroom((path) => files[path])).toBe(3_072_000);
  expect(addressHeadroom(() => "Max address space    unlimited    unlimited    bytes\n")).toBe(Infinity);
});

test("a memory takes at most a tenth of the addresses, and leaves some for the heap and for each worker", () => {
  expect(addressesFor(2 ** 20, 10 * 2 ** 28)).toBe(2 ** 20 + 2 ** 27);
  expect(addressesFor(2 ** 31, 10 * 2 ** 28)).toBe(2 ** 28 + 2 ** 27);
  expect(addressesFor(2 ** 20, 10 * 2 ** 30)).toBe(2 ** 20 + 2 ** 27 + 2 * 2 ** 28);
});

describe.runIf(LONG && process.platform === "linux")("under ulimit -v", () => {
  const within = (gibibytes, command, folder = new Scratch(FILES)) =>
    inShell(folder, `ulimit -v ${gibibytes * 2 ** 20}; ${command}`);

  test.each([4, 24])("%i GiB are enough for a search, whatever it asks for", (gibibytes) => {
    const { stdout } = within(gibibytes, "tspin -a --json --no-reduce --threads 4 --memory 16G m.pml");
    expect(JSON.parse(stdout).checks).toMatchObject([{ result: "violated" }, { result: "holds" }]);
  });

  test("simulation and replay work", () => {
    const folder = new Scratch(FILES);
    expect(within(4, "tspin -n1 m.pml", folder)).toMatchObject({
      status: 1,
      stdout: expect.stringContaining("Wrote m.pml.trail"),
    });
    expect(within(4, "tspin -t m.pml", folder)).toMatchObject({ status: 1, stdout: expect.stringContaining("safety: violated") });
  });

  test.each([2, 4])("a search that runs out of %i GiB says why", (gibibytes) => {
    const outcome = within(gibibytes, "tspin -a --no-reduce --memory 16G endless.pml");
    expect(outcome).toMatchObject({ status: 3, stderr: expect.stringContaining("`ulimit -v` left the search less memory") });
  });

  test.each([5, 16])("the workers of a compressed search find room in %i GiB", (gibibytes) => {
    const outcome = within(gibibytes, "tspin -a --no-reduce --threads 4 --memory 16G --timeout 8 endless.pml");
    expect(outcome).toMatchObject({ status: 3, stdout: expect.stringContaining("safety: incomplete") });
  });
});

describe.runIf(LONG && process.platform === "linux")("under ulimit -d", () => {
  const within = (command, mebibytes = 400) => inShell(new Scratch(FILES), `ulimit -d ${mebibytes * 2 ** 10}; ${command}`);

  test("a small search works", () => {
    const { stdout } = within("tspin -a --json --no-reduce --threads 4 m.pml");
    expect(JSON.parse(stdout).checks).toMatchObject([{ result: "violated" }, { result: "holds" }]);
  });

  test.each([300, 400, 600])("a search that runs out of %i MiB says why", (mebibytes) => {
    const outcome = within("tspin -a --no-reduce endless.pml", mebibytes);
    expect(outcome).toMatchObject({ status: 3, stderr: expect.stringContaining("`ulimit -d` left the search less memory") });
  });
});
