// The verifier of the packed extension, with no editor.
import { fork } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, existsSync, mkdtempSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { unzipSync } from "fflate";
import { beforeAll, expect, inject, test } from "vitest";
import { filesWith } from "../../editors/vscode/src/files.js";
import { modelsOf } from "../../src/lsp/models.js";
import { Workspace } from "../../src/lsp/workspace.js";
import { ENDLESS, pack, write } from "./package.js";

const MODEL = "untitled:m";
const folder = mkdtempSync(join(inject("buildFolder"), "vsix-"));
beforeAll(() => {
  for (const [name, bytes] of Object.entries(unzipSync(readFileSync(pack(folder))))) write(join(folder, name), bytes);
});

function start(text: string, property?, defines = []) {
  const child = fork(join(folder, "extension/dist/verifier.cjs"), { execArgv: [], serialization: "advanced" });
  child.send({
    model: MODEL,
    property,
    unsaved: [{ uri: MODEL, text }],
    settings: { defines, includePaths: [], memoryBytes: 2 ** 29 },
  });
  return child;
}

async function verify(text: string, property?) {
  const replies = {};
  await once(
    start(text, property).on("message", (reply) => Object.assign(replies, reply)),
    "close",
  );
  expect(replies.error).toBeUndefined();
  return replies;
}

function lines(problems) {
  return problems.map(({ diagnostic: { range, severity } }) => `${severity === 1 ? "error" : "warning"} ${range.start.line + 1}`);
}

test("each place that the language server offers runs the checks that are written there", async () => {
  const text = `bit x; chan q = [1] of { bit }; init { do :: x = !x od }
#define BOTH ltl up { <> x } ltl down { <> !x }
    ltl fairness { [] x } ctl { EF x }
    never { do :: x -> break :: else od }
    fairness { x }
    trace { q!1 }
    BOTH`;
  const [{ properties }] = modelsOf(MODEL, new Workspace(filesWith([{ uri: MODEL, text }]), {}));
  const found = [];
  for (const range of properties) {
    const { outcome } = await verify(text, { uri: MODEL, range });
    found.push(outcome.results.map(({ name, result }) => `${name} ${result}`).join(", "));
  }
  expect(found).toEqual(["fairness violated", "ctl_0 holds", "never_0 violated", "up holds, down holds"]);
});

test("a cycle with no property is a problem on one of its lines", async () => {
  const { outcome } = await verify("init { bit b;\nprogress: b = 1;\ndo :: b = !b od }");
  expect(outcome.results.map(({ problems }) => lines(problems))).toEqual([[], ["error 3"]]);
});

test("a warning that only the search finds is a problem too", async () => {
  const { outcome } = await verify("byte b = 255;\ninit {\nb = b + 2; assert(b == 1) }");
  expect([outcome.results[0].result, lines(outcome.warnings)]).toEqual(["holds", ["warning 3"]]);
});

test("a large search runs on the extension's own worker threads", async () => {
  const [worker, mark] = ["extension/dist/worker.cjs", "worker-started"].map((name) => join(folder, name));
  appendFileSync(worker, `\n;require("node:fs").writeFileSync(${JSON.stringify(mark)}, "")`);
  const { outcome, html } = await verify(`byte a, b, c; active proctype P() {
    do :: a++ :: b++ :: c = (c + 1) % 64 :: assert(a + b + c < 600) od }`);
  expect([outcome.results[0].result, html.startsWith("<!doctype html>")]).toEqual(["holds", true]);
  expect(existsSync(mark)).toBe(availableParallelism() > 1);
});

test("a search ends when its editor has gone", async () => {
  const child = start(ENDLESS, undefined, ["WORK=10000"]);
  child.on("message", ({ progress }) => progress && child.connected && child.disconnect());
  expect(await once(child, "exit")).toEqual([0, null]);
});
