import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { argumentsOf, MODELS, modelsFolder } from "./support.js";

const PAGE = readFileSync(new URL("../../docs/tutorial.md", import.meta.url), "utf8");

/** What the reader types at a prompt of `-i`. The command echoes piped answers in the same place. */
const ANSWER = /(?<=\? help: ).*/g;

function blocks(language: string): string[] {
  return [...PAGE.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "gms"))].map(([, text]) => text);
}

function withoutCosts(output: string): string {
  return output.replace(/^.* of memory, .*$/gm, "(memory and time)");
}

test("the tutorial's commands, run in order, print what it shows", () => {
  const folder = modelsFolder();
  const transcripts = blocks("console");
  expect(transcripts).toHaveLength(PAGE.match(/^\$ /gm)?.length ?? Number.NaN);
  for (const transcript of transcripts) {
    const [command, ...shown] = transcript.slice("$ ".length).split("\n");
    const input = (transcript.match(ANSWER) ?? []).map((answer) => `${answer}\n`).join("");
    const { stdout } = folder.tspin(argumentsOf(command), { input });
    expect.soft(withoutCosts(stdout), command).toBe(withoutCosts(shown.join("\n")));
  }
});

test("the tutorial quotes the three locks as they are", () => {
  const sources = blocks("promela").map((excerpt) => Object.keys(MODELS).find((name) => MODELS[name].includes(excerpt)));
  expect(sources).toEqual(["lock-one-flag.pml", "lock-two-flags.pml", "dekker-lecture.pml"]);
});
