// Prints the benchmarks as Markdown tables. It needs the build, GNU time and timeout, and uses spin and gcc if they are there.
//   npm run bench -- [FILTER] [--runs N] [--limit SECONDS] [--no-spin] [--cpu] [--keep FOLDER]
// FILTER is a regular expression for a table's title and a row's name, such as "growth.*fairness".
// --cpu gives processor time in place of the clock's, and --keep leaves the models in a folder.
import { parseArgs } from "node:util";
import { GROWTH } from "./growth.js";
import { printHead, printRow } from "./markdown.js";
import { SIMULATION } from "./simulation.js";
import { STORES } from "./stores.js";
import { VIEWER } from "./viewer.js";
import { isInstalled, Workshop } from "./workshop.js";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    runs: { type: "string", default: "1" },
    limit: { type: "string", default: "15" },
    "no-spin": { type: "boolean", default: false },
    cpu: { type: "boolean", default: false },
    keep: { type: "string" },
  },
});
const filter = new RegExp(positionals.join("|"), "i");
const hasSpin = !values["no-spin"] && ["spin", "gcc"].every(isInstalled);
const workshop = new Workshop({ ...values, runs: Number(values.runs), limit: Number(values.limit), hasSpin });

try {
  for (const { title, columns, cases, rowsOf } of [GROWTH, STORES, SIMULATION, VIEWER]) {
    const chosen = cases.filter(({ name }) => filter.test(`${title} ${name}`));
    if (chosen.length > 0) printHead(title, columns);
    for (const each of chosen) for (const row of await rowsOf(workshop, each)) printRow(row);
  }
} finally {
  workshop.close();
}
