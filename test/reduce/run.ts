import { verify } from "../../src/verify/verify.js";
import { ENGINES } from "../engine/engines.js";

/** Never backs off, and reports the reduced search's own counterexample. */
export const strict = (tuning) => ({ ...tuning, trialWork: 0, plainTrailStates: 0 });
export const source = (text) => ({ path: "m.pml", text });
export const run = (text, options = {}) =>
  verify(source(text), { threads: 1, memoryBytes: 2 ** 26, tuning: strict(ENGINES.stepper), ...options });
export const lastCheck = async (text, options = {}) => (await run(text, options)).checks.at(-1);
export const active = (...bodies) =>
  bodies.map((body, index) => `active proctype ${"PQRS"[index]}() { byte l; ${body} }`).join("\n");
