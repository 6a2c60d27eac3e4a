// `..` after a symbolic link leads to the parent of the link's target.
import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { simulate } from "../../src/index.js";
import { Editor } from "../lsp/editor.js";
import { Scratch } from "./tspin.js";

const USE = "init { assert(V == 2) }";

function project() {
  const folder = new Scratch({
    "real/models/m.pml": `#include "../common.h"\n${USE}`,
    "real/models/nested.h": '#include "../common.h"',
    "real/models/lost.pml": '#include "../decoy.h"',
    "real/common.h": "#pragma once\n#define V 1\nbyte once;",
    "common.h": "#define V 2",
    "decoy.h": USE,
    "nested.pml": `#include "link/nested.h"\n#include "real/common.h"\n${USE}`,
    "other/searched.pml": `#include <common.h>\n${USE}`,
  });
  symlinkSync(join(folder.path, "real/models"), join(folder.path, "link"), "junction");
  return folder;
}

// Windows itself removes `..` from the text of a path.
const onPosix = test.skipIf(process.platform === "win32");

onPosix("the command reads the file that the operating system finds, and so does a replay", () => {
  const folder = project();
  for (const args of [["link/m.pml"], ["nested.pml"], ["-Ilink/..", "other/searched.pml"]])
    expect(folder.tspin(["-a", ...args]).status, args.join(" ")).toBe(1);
  expect(JSON.parse(folder.read("searched.pml.trail")).options.includePaths).toEqual(["link/..", expect.stringMatching(/real$/)]);
  expect(folder.tspin(["-t", "other/searched.pml"]).status).toBe(1);
  expect(folder.tspin(["-a", "link/lost.pml"]).stderr).toContain("cannot find the included file");
});

onPosix("a folder with a backslash in its name is not taken for two folders", () => {
  const folder = new Scratch({ "a\\b/m.pml": `#include "v.h"\n${USE}`, "a\\b/v.h": "#define V 1", "a/b/v.h": "#define V 2" });
  const { status, stderr } = folder.tspin(["-a", "a\\b/m.pml"]);
  expect([status, stderr]).toEqual([2, expect.stringContaining("has a backslash in its name")]);
});

onPosix("the library also follows links, and its files may be in memory", async () => {
  const path = join(project().path, "link/m.pml");
  const readFile = (name) => (existsSync(name) ? readFileSync(name, "utf8") : undefined);
  const text = readFile(path);
  expect((await simulate({ path, text, readFile })).violation).toMatchObject({ kind: "assertion" });
  const inMemory = { path: "nowhere/m.pml", text, readFile: (name) => ({ "common.h": "#define V 2" })[name] };
  expect((await simulate(inMemory)).stopped).toBe("finished");
});

onPosix("so does the language server", async () => {
  const editor = new Editor();
  await editor.start();
  editor.folder = project();
  await editor.open("link/m.pml");
  expect(await editor.hover("link/m.pml", "‸V ==")).toContain("#define V 1");
  await editor.stop();
});
