// The recipes of docs/ci-and-grading.md, run as they are written, and the ways in which a submission might cheat.
import { spawnSync } from "node:child_process";
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { Scratch, TSPIN } from "./tspin.js";

const PAGE = readFileSync("docs/ci-and-grading.md", "utf8");
const [CI_JOB, HOOK, GRADING] = [...PAGE.matchAll(/```sh\n(.*?)\n```/gs)].map(([, recipe]) => recipe);
const [, PROPERTIES] = /```promela\n(.*?)```/s.exec(PAGE) ?? [];

const lock = (entry, section = "inside++; inside--") =>
  `byte inside, other; bit held;\nactive [N] proctype P() { do :: ${entry}; ${section}; held = 0 od }\n`;
const RIGHT = lock("atomic { !held -> held = 1 }");
const WRONG = lock("!held -> held = 1");

function shell(folder, recipe) {
  const env = { ...process.env, NODE: process.execPath, TSPIN };
  return spawnSync("sh", ["-c", `tspin() { "$NODE" "$TSPIN" "$@"; }\n${recipe}`], { cwd: folder.path, env, encoding: "utf8" });
}

describe.skipIf(process.platform === "win32")("the recipes", () => {
  test("the CI job and the hook", () => {
    const folder = new Scratch({ "models/a.pml": "init { skip }", "models/lock.pml": "init { assert(true) }" });
    expect(shell(folder, CI_JOB).status).toBe(0);
    folder.write("models/lock.pml", "init { assert(false) }");
    expect([shell(folder, CI_JOB).status, shell(folder, HOOK).status]).toEqual([1, 0]);
    expect(folder.read("results/tspin.xml")).toContain('tests="2" failures="1"');
    expect(shell(folder, /`(tspin -t [^`]+)`/.exec(PAGE)?.[1]).status).toBe(1);
    folder.write("models/a.pml", "init { x++ }");
    expect(shell(folder, HOOK).status).toBe(2);
  });

  test("only honest submissions pass the grading", () => {
    const submissions = {
      honest: ["holds", `#ifndef N\n#define N 3\n#endif\n${RIGHT}ltl exclusion { [] (inside < 2) }`],
      wrong: ["violated", WRONG],
      "own-properties": ["violated", `${WRONG}ltl exclusion { true }\nnever { false }`],
      fairness: ["violated", `${WRONG}fairness { false }`],
      idle: ["violated", lock("skip", "other++; other--")],
      atomic: ["violated", lock("skip", "atomic { inside++; inside-- }")],
      macro: ["error", `${WRONG}#define inside 0`],
      borrowed: ["error", '#include "../honest/lock.pml"'],
      saboteur: ["error", '#include "../../marks.xml"'],
      linked: ["error", '#include "link.h"'],
    };
    const files = Object.entries(submissions).map(([name, [, text]]) => [`submissions/${name}/lock.pml`, text]);
    const folder = new Scratch({ "course/properties.pml": PROPERTIES, "marks.xml": "", ...Object.fromEntries(files) });
    symlinkSync("../honest/lock.pml", join(folder.path, "submissions/linked/link.h"));
    const { status, stdout } = shell(folder, GRADING);
    const rows = [...stdout.matchAll(/^ {2}submissions\/(\S+)\/lock.pml +(\w+)/gm)].map(([, name, result]) => [name, result]);
    expect(rows.sort()).toEqual(
      Object.entries(submissions)
        .map(([name, [result]]) => [name, result])
        .sort(),
    );
    expect(status).toBe(2);
    expect(folder.read("marks.xml").match(/<testsuite /g)).toHaveLength(rows.length);
    expect(folder.tspin(["-t", "--trail-folder", "trails", "submissions/fairness/lock.pml"]).stdout).toContain(
      "exclusion: violated",
    );
  });
});

test("a model cannot reach into the file of properties", () => {
  const cheats = {
    "macro-hides-name": [`${WRONG}#define ltl inline`, `byte x;\n#define inside x\n#undef inside\n${WRONG}`],
    "overridden-define": [`#define N 1\n${WRONG}`, `#undef N\n#ifndef N\n#define N 1\n#endif\n${WRONG}`],
    "unclosed-conditional": [`${WRONG}#if 0`],
    "": [`${WRONG}/*`, `${WRONG}inline swallow() {`, `${WRONG}inline swallow()`, `${WRONG}hidden`, `${WRONG}active [0]`],
  };
  const models = Object.entries(cheats).flatMap(([code, texts]) => texts.map((text) => ({ code, text })));
  const files = Object.fromEntries(models.map(({ text }, index) => [`${index}.pml`, text]));
  const folder = new Scratch({ ...files, "p.pml": `byte watched;\n${PROPERTIES}` });
  const { runs } = JSON.parse(
    folder.tspin(["--parse", "--json", "-DN=2", "--properties", "p.pml", ...Object.keys(files)]).stdout,
  );
  expect(runs.map(({ errors }) => errors?.[0].code)).toEqual(models.map(({ code }) => expect.stringContaining(code)));
});

test("the file keeps its own macros and includes, and its monitor runs", () => {
  const folder = new Scratch({
    "course/p.pml": '#include "safe.h"\nactive proctype Monitor() { assert(SAFE) }',
    "course/safe.h": "#ifndef SAFE\n#define SAFE (inside <= 1)\n#endif",
    "s/safe.h": "#define SAFE true",
    "s/m.pml": `#include "safe.h"\n${WRONG}`,
  });
  expect(folder.tspin(["-a", "-DN=2", "--properties", "course/p.pml", "s/m.pml"]).stdout).toContain("assertion violated");
});

test.each([
  ["// nothing", [], "holds no property"],
  [PROPERTIES, ["--ltl", "true"], "would be read with the model's macros"],
])("a file of properties that would check too little is refused", (text, more, message) => {
  const { status, stderr } = new Scratch({ "p.pml": text, "m.pml": RIGHT }).tspin([
    "-a",
    "-DN=2",
    "--properties",
    "p.pml",
    ...more,
    "m.pml",
  ]);
  expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
});

test("priorities cannot starve a monitor unnoticed", () => {
  const files = { "p.pml": "active proctype Monitor() { assert(inside <= 1) }", "m.pml": WRONG.replace("P()", "P() priority 2") };
  const { status, stdout } = new Scratch(files).tspin(["-a", "--strict", "-DN=2", "--properties", "p.pml", "m.pml"]);
  expect([status, stdout]).toEqual([2, expect.stringContaining("a priority can keep the processes of p.pml from moving")]);
});
