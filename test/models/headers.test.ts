import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { longTest } from "../effort.js";
import { argumentsOf, MODELS, modelsFolder } from "./support.js";

/** A header gives each command a line, and opens the next with what comes of it. */
const SUGGESTION = /^ \* {3}(tspin .*)\n \* {5}(holds|violated|prints)\b/gm;

describe.each(Object.entries(MODELS))("%s", (name, text) => {
  const suggestions = [...text.matchAll(SUGGESTION)].map(([, command, outcome]) => ({ command, outcome }));

  test("says what comes of each command that it suggests", () => {
    expect(text.match(/^ \* +tspin /gm)).toHaveLength(suggestions.length);
    for (const { command } of suggestions) expect(argumentsOf(command)).toContain(name);
  });

  longTest.each(suggestions)("$command: $outcome", ({ command, outcome }) => {
    const { status, stdout, stderr } = modelsFolder().tspin(argumentsOf(command));
    expect(status, stderr).toBe(outcome === "violated" ? 1 : 0);
    expect(stdout).toMatch(outcome === "prints" ? /\S/ : outcome);
    expect(stdout + stderr).not.toMatch(/warning/i);
  });
});

test("the README links to every model and no other", () => {
  const readme = readFileSync(new URL("../../models/README.md", import.meta.url), "utf8");
  const linked = [...readme.matchAll(/\]\(([\w-]+\.pml)\)/g)].map(([, name]) => name);
  expect(linked.sort()).toEqual(Object.keys(MODELS).sort());
});
