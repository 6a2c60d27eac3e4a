// --playground and --site, as far as they need no browser. test/browser has the rest.
import { symlinkSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { sourceIn } from "../../src/playground/project.js";
import { readProject } from "../../src/playground/project-format.js";
import { verify } from "../../src/verify/verify.js";
import { startPlayground } from "./playground-server.js";
import { Scratch, tspin } from "./tspin.js";

describe("--playground", () => {
  const statusOf = (url, options) =>
    new Promise((resolve, reject) => get(url, options, (response) => resolve(response.resume().statusCode)).on("error", reject));

  test("serves its own files and the model as it now is, to localhost alone", async () => {
    const folder = new Scratch({ "m.pml": '#include "a.h"\ninit { oops', "a.h": "bit a", "other.pml": "bit b" });
    const url = await startPlayground(folder, ["m.pml"]);
    expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/$/);
    folder.write("a.h", "bit edited");
    const { files } = await (await fetch(`${url}project.json`)).json();
    expect(files).toEqual(["m.pml", "a.h"].map((path) => ({ path, text: folder.read(path) })));

    const requests = [
      {},
      { path: "/other.pml" },
      { path: "/../cli.cjs" },
      { method: "POST" },
      { headers: { host: "elsewhere.test" } },
    ];
    expect(await Promise.all(requests.map((options) => statusOf(url, options)))).toEqual([200, 404, 404, 405, 403]);
    const { status, stderr } = folder.tspin(["--playground", "--port", new URL(url).port]);
    expect([status, stderr]).toEqual([2, expect.stringContaining("address already in use")]);
  });

  test.each([
    [["missing.pml"], "cannot read missing.pml"],
    [["--port", "70000"], "--port needs a number up to 65535"],
    [["-a"], "belongs to verification"],
  ])("refuses %j", (args, message) => {
    expect(tspin(["--playground", ...args])).toEqual({ status: 2, stdout: "", stderr: expect.stringContaining(message) });
  });
});

describe("--site", () => {
  const modelsIn = (folder: Scratch) => JSON.parse(folder.read("public/examples.json")).map(readProject);

  test("publishes each model with what it may include, but no comment's file and no folder's name", () => {
    const folder = new Scratch({
      "a/m.pml": '#if 0\n#include <off.h>\n#define NEXT "named.h"\n#include NEXT\n#endif\n/*\n#include "solution.h" */',
      "a/named.h": "",
      "a/solution.h": "",
      "lib/off.h": '#include "off.h"',
      "b/m.pml": "init { skip }",
    });
    const { status, stdout } = folder.tspin(["--site", "public", `-I${folder.path}/lib`, "-DN=1 + 2", "a/m.pml", "b/m.pml"]);
    expect([status, stdout.split("\n").slice(1)]).toEqual([0, ["  a/m.pml, ../lib/off.h, named.h", "  b/m.pml", ""]]);
    expect(modelsIn(folder)[0].project).toMatchObject({ defines: ["N=1 + 2"], includePaths: ["../lib"] });
    expect(folder.read("public/examples.json")).not.toContain(folder.path);
  });

  test("an inactive include under a linked folder is the file that the command line finds", async () => {
    const folder = new Scratch({
      "m.pml": '#ifdef ON\n#include "link/../x.h"\n#endif\ninit { assert(X) }',
      "x.h": "#define X 1",
      "real/x.h": "#define X 0",
      "real/inner/empty": "",
    });
    symlinkSync("real/inner", join(folder.path, "link"));
    folder.tspin(["--site", "public", "m.pml"]);
    const { checks } = await verify(sourceIn({ ...modelsIn(folder)[0].project, defines: ["ON"] }), { memoryBytes: 2 ** 26 });
    expect(checks[0].result).toBe("violated");
  });

  test("writes over its own site, and over nothing else", () => {
    const folder = new Scratch({ "m.pml": "init { skip }", "public/notes.txt": "mine", "home/index.html": "mine" });
    expect(["public", "public", "home"].map((name) => folder.tspin(["--site", name, "m.pml"]).status)).toEqual([0, 0, 2]);
    expect([folder.read("public/notes.txt"), folder.read("home/index.html"), folder.has("home/main.js")]).toEqual([
      "mine",
      "mine",
      false,
    ]);
  });

  test.each([
    [["public"], "needs a folder and then models"],
    [["new.pml", "m.pml"], "needs a folder before the models"],
    [["public", "m.pml", "missing.pml"], "cannot read missing.pml"],
  ])("refuses %j, and writes nothing", (args, message) => {
    const folder = new Scratch({ "m.pml": "init { skip }" });
    expect(folder.tspin(["--site", ...args])).toEqual({ status: 2, stdout: "", stderr: expect.stringContaining(message) });
    expect(folder.files()).toEqual(["m.pml"]);
  });
});
