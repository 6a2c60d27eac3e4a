import { expect, test } from "vitest";
import { attempt, ModelError } from "../../src/text/diagnostic.js";
import { Engines } from "../../src/verify/languages/engines.js";
import { LONG } from "../effort.js";
import { randomModel } from "./random-model.js";
import { RESTLESS, read, solve } from "./support.js";

test("diagrams and the interpreter give the same counts and verdicts on random models", async () => {
  const compared = new Set();
  for (let seed = 1; seed <= (LONG ? 200 : 8); seed++) {
    const text = randomModel(seed, { mostVariables: 2 });
    const symbolic = attempt(() => solve(text, RESTLESS));
    if (symbolic instanceof ModelError) {
      expect(symbolic.diagnostic.code, text).toBe("out-of-range");
      continue;
    }
    const { model, budget } = read(text);
    const engines = new Engines(model, budget, "explicit");
    expect((await engines.count()).found, text).toBe(symbolic.states);
    for (const { name, logic, result } of symbolic.answers) {
      const check = model.checks.find((own) => own.name === name);
      if (logic === "compute") continue;
      const { found } = await engines.answer(check, budget.end);
      expect(found?.result, `${name} of\n${text}`).toBe(result);
      compared.add(`${logic} ${result}`);
    }
  }
  expect([...compared]).toEqual(
    expect.arrayContaining(["ctl", "ltl", "invariant"].flatMap((logic) => [`${logic} holds`, `${logic} violated`])),
  );
}, 600_000);
