// --html, as far as it needs no browser. test/browser has the rest.
import { gunzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { Scratch, tspin } from "./tspin.js";

const FAILING = { "m.pml": "byte x; init { x = 3; assert(x == 2) }" };

function pageIn(folder: Scratch) {
  const [, data] = /id="data"[^>]*>([^<]*)</.exec(folder.read("r.html"));
  return JSON.parse(String(gunzipSync(Buffer.from(data, "base64"))));
}

describe("--html", () => {
  test.each([
    [["-a"], "safety"],
    [["-a", "--json"], "safety"],
    [["-t"], "safety"],
    [["-t", "-p"], "safety"],
    [["-n1"], "simulation"],
    [["-t", "-i"], "simulation"],
  ])("goes with %j, and changes neither the output nor the exit code", (flags, name) => {
    const folder = new Scratch(FAILING);
    folder.tspin(["-a", "m.pml"]);
    const [without, { status, stdout }] = [[], ["--html", "r.html"]].map((more) => folder.tspin([...flags, ...more, "m.pml"]));
    const timeless = (text) => text.replace(/[\d.]+ s\b|"seconds":[\d.e-]+/g, "");
    expect([status, timeless(stdout)]).toEqual([1, timeless(without.stdout)]);
    expect(pageIn(folder).checks).toMatchObject([{ name, result: "violated", runs: [{ steps: [0, 1] }] }]);
  });

  test("a CTL counterexample and a witness keep their verdicts in a replay with SPIN's flags", () => {
    const folder = new Scratch({ "m.pml": "bit x; init { x = 1 }\nctl back { AG EF !x }\nctl rises { EF x }" });
    folder.tspin(["-a", "m.pml"]);
    const replayed = ["-t1", "-t2"].map((which) => {
      const { status } = folder.tspin([which, "-p", "--html", "r.html", "m.pml"]);
      return [status, pageIn(folder).checks[0].runs[0].ending.title];
    });
    expect(replayed).toEqual([
      [1, "Property violated"],
      [0, "Witness"],
    ]);
  });

  test("a page that cannot be written costs no verdict, and leaves nothing behind", () => {
    const folder = new Scratch({ ...FAILING, "r.html/keep": "" });
    const { status, stdout, stderr } = folder.tspin(["-a", "--html", "r.html", "m.pml"]);
    expect([status, stderr]).toEqual([1, expect.stringContaining("tspin: warning: cannot write r.html: it is a folder\n")]);
    expect(stdout).toContain("safety: violated");
    expect(folder.files()).toEqual(["m.pml", "m.pml.trail", "r.html"]);
  });

  test("a forgotten name does not overwrite a model", () => {
    const stderr = 'tspin: --html needs a file name that ends in .html or .htm, not "m.pml"\n';
    expect(tspin(["-a", "--html", "m.pml", "m.pml"], FAILING)).toEqual({ status: 2, stdout: "", stderr });
  });

  test("a simulation that is too long to keep has no page", () => {
    const { status, stderr } = tspin(["-u5000001", "--html", "r.html", "m.pml"], { "m.pml": "init { do :: skip od }" });
    expect([status, stderr]).toEqual([0, expect.stringContaining("cannot make r.html: a simulation keeps at most 5,000,000")]);
  });

  test("what a search did not cover is on the page", () => {
    const folder = new Scratch({ "m.pml": "init { skip }" });
    folder.tspin(["-a", "--store", "bitstate", "--html", "r.html", "m.pml"]);
    const [{ result, notes }] = pageIn(folder).checks;
    expect(result).toBe("not-found");
    expect(notes).toEqual([
      expect.stringContaining("may have missed one"),
      expect.stringContaining("hash factor"),
      expect.any(String),
    ]);
  });
});
