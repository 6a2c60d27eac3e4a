// The two logics share no search, so they check each other on models with atomics, rendezvous and priorities.

import { expect, test } from "vitest";
import { seedsFor } from "../effort.js";
import { randomModel } from "../engine/random-model.js";
import { COUNTING, ENGINES, runCheck } from "../engine/run-check.js";
import { reportOf } from "./support.js";

const seeds = seedsFor(2, 10);
const MOST_WORK = 3000;

const SHARED = [
  ["[] (x < 2)", "AG (x < 2)"],
  ["[] <> (x == 0)", "AG AF (x == 0)"],
  ["[] (f -> <> len(c) > 0)", "AG (f -> AF len(c) > 0)"],
  ["!f U x > 0", "A[!f U x > 0]"],
];
const CONSTRAINTS = ["", "fairness { x != 1 }", "fairness { !f } fairness { len(c) < 2 || timeout }"];

test("LTL on the stepper agrees with CTL on kernels", async () => {
  let compared = 0;
  for (let seed = seeds[0]; compared < seeds.length; seed++) {
    const blocks = SHARED.map(([ltl, ctl]) => `ltl { ${ltl} } ctl { ${ctl} }`).join("\n");
    const text = `${randomModel(seed)}${CONSTRAINTS[seed % 3]}\n${blocks}`;
    // The search gives up on the stepper at this much work, whatever the clock says.
    const kernelNeeded = { beforeKernels: () => Promise.reject(new RangeError("too large")) };
    const tuning = { ...ENGINES.stepper, smallWork: MOST_WORK };
    const small = await runCheck(text, { ...COUNTING, tuning, supervision: kernelNeeded }).catch((error) => {
      expect(error.message).toBe("too large");
    });
    if (small?.result !== "holds") continue;
    const fairness = [{}, { fair: true }, { strongFair: true }][Math.floor(seed / 3) % 3];
    const verdicts = async (logic, engine) => {
      const { checks } = await reportOf(text, {
        ...fairness,
        tuning: engine,
        checks: SHARED.map((_, index) => `${logic}_${index}`),
      });
      return checks.map(({ result }) => result);
    };
    expect(await verdicts("ctl", ENGINES.kernel), `seed ${seed}`).toEqual(await verdicts("ltl", ENGINES.stepper));
    compared++;
  }
});
