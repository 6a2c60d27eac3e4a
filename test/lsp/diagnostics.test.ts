import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { Editor, PATIENCE } from "./editor.js";

const editor = new Editor();
beforeAll(() => editor.start(), PATIENCE);
afterAll(() => editor.stop(), PATIENCE);

test("an error comes and goes with the edits, under the buffer's version", async () => {
  await editor.project({ "m.pml": "byte count;\ninit { count++ }" });
  expect(await editor.diagnostics("m.pml")).toEqual([]);
  await editor.edit("m.pml", "count++", "cuont++");
  expect(await editor.diagnostics("m.pml")).toEqual(["error undeclared-name m.pml:2 cuont"]);
  expect(await editor.report("m.pml")).toMatchObject({
    version: 2,
    diagnostics: [{ source: "tspin", message: "`cuont` is not declared\nhint: did you mean `count`?" }],
  });
  await editor.edit("m.pml", "cuont", "count");
  expect(await editor.diagnostics("m.pml")).toEqual([]);
});

test("warnings are shown, until the file is closed", async () => {
  await editor.project({ "m.pml": "bit a;\ninit { skip }\nltl { [] (_pid == a) }" });
  expect(await editor.diagnostics("m.pml")).toEqual(["warning pid-in-property m.pml:3 _pid"]);
  await editor.close("m.pml");
  expect(await editor.diagnostics("m.pml")).toEqual([]);
});

test("an error in an included file shows there and at each `#include` on the way", async () => {
  await editor.project({ "m.pml": '\n#include "a.h"\ninit { skip }', "a.h": '#include "sub/b.h"', "sub/b.h": "\n\nbyte x = y" });
  expect(await editor.diagnostics("sub/b.h")).toEqual(["error undeclared-name sub/b.h:3 y"]);
  expect(await editor.diagnostics("a.h")).toEqual(['error undeclared-name a.h:1 #include "sub/b.h"']);
  const [echo] = (await editor.report("m.pml")).diagnostics;
  expect(echo.message).toMatch(/^in b\.h:3: `y` is not declared/);
  expect(editor.show(echo.relatedInformation[0].location)).toBe("sub/b.h:3 y");
  editor.folder.write("sub/b.h", "byte x");
  await editor.edit("m.pml", "skip", "x++");
  expect(await editor.diagnostics("sub/b.h")).toEqual([]);
});

test("an unsaved buffer wins over its file, until it is closed", async () => {
  await editor.project({ "m.pml": '#include "a.h"\ninit { fresh++ }', "a.h": "byte stale" });
  await editor.open("a.h", "\nbyte fresh");
  expect(await editor.diagnostics("m.pml")).toEqual([]);
  expect(await editor.definition("m.pml", "‸fresh")).toEqual(["a.h:2 fresh"]);
  await editor.close("a.h");
  expect(await editor.diagnostics("m.pml")).toEqual(["error undeclared-name m.pml:2 fresh"]);
});

test("a buffer is found through a link, and when it has no file yet", async () => {
  await editor.project({ "m.pml": '#include "link/a.h"\n#include "link/new.h"\ninit { a = b }', "real/a.h": "" });
  symlinkSync(join(editor.folder.path, "real"), join(editor.folder.path, "link"), "junction");
  await editor.open("real/a.h", "byte a;");
  await editor.open("real/new.h", "byte b;");
  expect(await editor.diagnostics("m.pml")).toEqual([]);
  expect(await editor.definition("m.pml", "= ‸b")).toEqual(["real/new.h:1 b"]);
});

test("a buffer that is not a file is checked too", async () => {
  await editor.open("untitled:Untitled-1", "byte a;\ninit { a = b }");
  expect(await editor.diagnostics("untitled:Untitled-1")).toEqual(["error undeclared-name untitled:Untitled-1:2 b"]);
  expect(await editor.definition("untitled:Untitled-1", "‸a =")).toEqual(["untitled:Untitled-1:1 a"]);
});

test("a fragment opened alone is checked within the model that includes it", async () => {
  await editor.project({
    "parts/body.pml": "x = LIMIT;\nx++",
    "parts/worker.h": 'active proctype P() {\n#include "body.pml"\n}',
    "m.pml": '#define LIMIT 3\nbyte x;\n#include "parts/worker.h"',
  });
  expect(await editor.diagnostics("parts/body.pml")).toEqual([]);
  expect(await editor.definition("parts/body.pml", "‸LIMIT")).toEqual(["m.pml:1 LIMIT"]);
  await editor.edit("parts/body.pml", "x++", "y++");
  expect(await editor.diagnostics("parts/body.pml")).toEqual(["error undeclared-name parts/body.pml:2 y"]);
});

test.each([
  ["only declarations", "#define N 2\nbyte a[N];", []],
  ["a name from elsewhere", "byte a[N];", ["information undeclared-name part.h:1 N"]],
  ["a process that nothing starts", "proctype P() { skip }", ["information no-process part.h:1 proctype P() { skip }"]],
  ["a syntax error", "byte a[;", ["error unclosed-bracket part.h:1 ["]],
])("a fragment with no model in sight, and %s", async (_what, text, expected) => {
  await editor.project({ "part.h": text });
  expect(await editor.diagnostics("part.h")).toEqual(expected);
});

test.each([
  ["includes itself", '#include "m.pml"\nbyte x;', "limit-exceeded"],
  ["is included by its header", '#include "loop.h"\nbyte x;', "limit-exceeded"],
  ["includes a folder", '#include "."\nbyte x;', "missing-include"],
  ["nests too deeply", `byte x; init { x = ${"(".repeat(5000)} }`, "limit-exceeded"],
  ["has an inline that calls itself", "byte x; inline f() { f() } init { f() }", "recursive-inline"],
  ["is not text", "byte x;\n\0\uFFFD\uD800", "bad-character"],
])("the server survives a model that %s", async (_what, text, code) => {
  await editor.project({ "m.pml": text, "loop.h": '#include "m.pml"' });
  expect((await editor.report("m.pml")).diagnostics.map((diagnostic) => diagnostic.code)).toContain(code);
  expect(await editor.hover("m.pml", "byte ‸x")).toContain("global variable");
});

test("several errors show at once, and names beyond the last one shown still lead somewhere", async () => {
  const undeclared = Array.from({ length: 30 }, (_, index) => `v${index}++;`).join(" ");
  await editor.project({ "m.pml": `byte x, big[2000000];\ninit { ${undeclared} { byte x;\nx = lost + x } }` });
  expect(await editor.definition("m.pml", "+ ‸x")).toEqual(["m.pml:2 x"]);
  await editor.edit("m.pml", "2000000", "2");
  expect(await editor.diagnostics("m.pml")).toHaveLength(20);
});
