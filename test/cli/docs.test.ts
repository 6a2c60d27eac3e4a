// The commands in the pages on the command line. In a transcript, `...` stands for what is left out, up to the end of a line or beyond.

import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { longTest } from "../effort.js";
import { argumentsOf, MODELS, OTHER_LANGUAGES } from "../models/support.js";
import { Scratch } from "./tspin.js";

const PAGES = ["docs/command-line.md", "docs/coming-from-spin.md", "docs/pictures.md"];

const LARGE_MODELS = Object.fromEntries(
  ["go-back-n.pml", "replicas.pml"].map((name) => [name, readFileSync(`bench/models/${name}`, "utf8")]),
);

const [, BANK] = /```promela\n(.*?)```/s.exec(readFileSync("docs/counterexamples.md", "utf8"));

test.each([
  ...PAGES,
  "docs/large-models.md",
  "docs/reductions.md",
  "docs/engines.md",
  "docs/choosing-properties.md",
  "docs/questions.md",
  "docs/ci-and-grading.md",
  "docs/counterexamples.md",
  "docs/nets.md",
  "README.md",
])("the transcripts in %s are true", (page) => {
  const folder = new Scratch({ ...MODELS, ...OTHER_LANGUAGES, ...LARGE_MODELS, "bank.pml": BANK });
  for (const [, command, shown] of readFileSync(page, "utf8").matchAll(/```console\n\$ (.*?)\n(.*?)```/gs)) {
    const { stdout } = folder.tspin(argumentsOf(command));
    for (const part of shown.split("...\n")) expect(stdout, command).toContain(part);
  }
});

longTest.each(PAGES)("the commands in the tables of %s are accepted", (page) => {
  const model = "bit x; init { x = 1; assert(!x) }\nltl p { [] !x }";
  const folder = new Scratch({ "m.pml": model, "model.pml": model, "claim.pml": "never { skip }" });
  const rows = readFileSync(page, "utf8").match(/^\|.*/gm)?.join("\n") ?? "";
  for (const [, command] of rows.matchAll(/`(tspin [^`]+)`/g)) {
    expect([0, 1], command).toContain(folder.tspin(argumentsOf(command)).status);
  }
});
