// One small model per rule of the language, with SPIN's answers, or the right ones where SPIN errs.

import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { ModelError, verify } from "../../src/index.js";
import { LONG } from "../effort.js";
import { COUNTING, ENGINES, runCheck } from "../engine/run-check.js";

const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8");
const cases = ["probes", "spin-bugs", "bad-input"].flatMap((suite) =>
  read(`${suite}/cases.jsonl`)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line))
    .map((entry) => ({ ...entry, text: read(`${suite}/${entry.model}`) })),
);

const isDeep = ({ model }) => model.startsWith("deep");
const counts = cases.filter(({ states }) => states);
const verdicts = cases.filter(({ result }) => result && result !== "rejected");

function expectVerdict({ result, kind }, expected) {
  expect(result).toBe(expected.result);
  if (result === "violated") expect(kind).toBeDefined();
  if (expected.kinds) expect(expected.kinds).toContain(kind);
}

describe.each([true, false])("with reduce: %s", (reduce) => {
  const checkOf = async ({ model, text, check = "safety", fair }, options = {}) => {
    const readFile = (path) => (path.endsWith(model) ? text : undefined);
    const all = { checks: [check], fair, reduce, threads: 1, memoryBytes: 2 ** 28, ...options };
    return (await verify({ path: model, text, readFile }, all)).checks[0];
  };

  test.each(cases.filter(({ result }) => result === "rejected"))("$model is refused", async (entry) => {
    await expect(checkOf(entry)).rejects.toBeInstanceOf(ModelError);
  });

  test.each(counts)("$model has $states states, or fewer if reduced", async (entry) => {
    const { result, statistics } = await checkOf({ ...entry, check: "safety" }, COUNTING);
    expect(result).toBe("holds");
    if (reduce) expect(statistics.states).toBeLessThanOrEqual(entry.states);
    else expect(statistics.states).toBe(entry.states);
  });

  test.each(verdicts)("$model: $check $result (fair: $fair)", async (entry) => {
    const { result, violation } = await checkOf(entry);
    expectVerdict({ result, kind: violation?.kind }, entry);
  });
});

// These models are too small to leave the stepper by default. The quick run gives each kernel a different sample of them.
describe.each(["kernel", "refitting", "shared"].map((name, index) => [name, index]))("on the %s engine", (name, index) => {
  const tuning = ENGINES[name];
  const sample = (all) => all.filter((entry, at) => !isDeep(entry) && (LONG || at % 15 === 5 * index));

  test.each(sample(counts))("$model has $states states", async ({ text, states }) => {
    expect(await runCheck(text, { ...COUNTING, tuning })).toMatchObject({ result: "holds", states });
  });

  test.each(sample(verdicts))("$model: $check $result (fair: $fair)", async (entry) => {
    expectVerdict(await runCheck(entry.text, { check: entry.check, fair: entry.fair, tuning }), entry);
  });
});
