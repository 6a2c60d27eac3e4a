// One small model per rule of the language, with SPIN's answers, or the right ones where SPIN errs.
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { ModelError, verify } from "../../src/index.js";
import { COUNTING, ENGINES, runCheck } from "../engine/run-check.js";

const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8");
const cases = ["probes", "spin-bugs", "bad-input"].flatMap((suite) =>
  read(`${suite}/cases.jsonl`)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line))
    .map((entry) => ({ ...entry, text: read(`${suite}/${entry.model}`) })),
);

test.each(cases.filter(({ result }) => result === "rejected"))("$model is refused", async ({ model, text }) => {
  const readFile = (path) => (path.endsWith(model) ? text : undefined);
  await expect(verify({ path: model, text, readFile })).rejects.toBeInstanceOf(ModelError);
});

describe.each(Object.entries(ENGINES))("on the %s engine", (_, tuning) => {
  test.each(cases.filter(({ states }) => states))("$model has $states states", async ({ text, states }) => {
    expect(await runCheck(text, { ...COUNTING, tuning })).toMatchObject({ result: "holds", states });
  });

  const verdicts = cases.filter(({ result, model }) => result && result !== "rejected" && !model.startsWith("deep"));
  test.each(verdicts)("$model: $check $result (fair: $fair)", async ({ text, check, fair, result, kinds }) => {
    const found = await runCheck(text, { check, fair, tuning });
    expect(found.result).toBe(result);
    if (result === "violated") expect(found.kind).toBeDefined();
    if (kinds) expect(kinds).toContain(found.kind);
  });
});
