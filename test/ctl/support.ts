import { replay, verify } from "../../src/index.js";

export const sourceOf = (text, options = {}) => ({ path: "model.pml", text, ...options });

export const reportOf = (text, options = {}) => verify(sourceOf(text, options), { threads: 1, memoryBytes: 2 ** 28, ...options });

/** The last check, which is the model's last property or the formula of the options. */
export const lastCheck = async (text, options = {}) =>
  (await reportOf(text, { checks: (all) => all.slice(-1), ...options })).checks[0];

export const verdictOf = async (text, options = {}) => (await lastCheck(text, options)).result;

export const replayed = async (text, trail) => (await replay(sourceOf(text), trail)).checks[0];
