// Replaces node:assert in the bundle. yargs checks its own arguments with it, and loading it opens standard error as a stream.
export function strictEqual(actual, expected, message) {
  if (actual !== expected) require("node:assert").strictEqual(actual, expected, message);
}

export function notStrictEqual(actual, expected, message) {
  if (actual === expected) require("node:assert").notStrictEqual(actual, expected, message);
}
