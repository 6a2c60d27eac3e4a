// Compares many random models with their unreduced searches, and the two engines.
// scripts/compare-reductions.js bundles and runs it.
import { parseArgs } from "node:util";
import { nodeHost } from "../../src/node/host.js";
import { engineDisagreements, KINDS } from "../symbolic/compare.js";
import { disagreementsOn, disagreementsOnSmall } from "./compare.js";
import { disagreementsOnSymmetric } from "./compare-symmetric.js";
import { THEMES } from "./random-small.js";
import { randomSystem } from "./random-system.js";

const option = (value) => ({ type: "string", default: value });
const { values } = parseArgs({
  options: {
    first: option("1"),
    small: option("1000"),
    large: option("0"),
    theme: option(""),
    engines: option("0"),
    symmetric: option("0"),
    bail: { type: "boolean" },
  },
});
const seeds = (kind) => Array.from({ length: Number(values[kind]) }, (_, index) => Number(values.first) + index);
const host = nodeHost();
const counts = new Map();
let failures = 0;

async function compare(kind, seed, run) {
  if (values.bail && failures > 0) return;
  const covered = new Set();
  const { text, found } = await run(covered).catch((error) => ({ text: "", found: [error.stack] }));
  for (const name of covered) counts.set(name, (counts.get(name) ?? 0) + 1);
  if (found.length === 0) return;
  failures++;
  console.log(`${kind} model ${seed}:\n${text}\n${found.join("\n")}\n`);
}

async function main() {
  for (const seed of seeds("small"))
    await compare("small", seed, (covered) => disagreementsOnSmall(seed, host, covered, THEMES[values.theme]));
  for (const seed of seeds("large")) {
    const text = randomSystem(seed);
    await compare("large", seed, async (covered) => ({ text, found: await disagreementsOn(text, seed, host, covered) }));
  }
  for (const seed of seeds("symmetric"))
    await compare("symmetric", seed, (covered) => disagreementsOnSymmetric(seed, host, covered));
  for (const seed of seeds("engines")) {
    for (const [kind, make] of Object.entries(KINDS)) {
      const made = make(seed);
      await compare(kind, seed, async (covered) => ({ text: made.text, found: await engineDisagreements(made, seed, covered) }));
    }
  }
  console.log(Object.fromEntries([...counts].sort()), `\n${failures} models disagree`);
  process.exitCode = failures > 0 ? 1 : 0;
}

void main();
