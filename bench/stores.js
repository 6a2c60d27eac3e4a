// Runs each lossy store beside pan's, with no reduction: time, peak memory and the share of the states covered.
// Usage, after `npm run build`: node bench/stores.js [--runs N] [--threads N] [--only REGEX]
// It needs spin, gcc and GNU time. pan's time leaves out spin and gcc; tspin's is that of the whole command.
import { execFileSync, spawnSync } from "node:child_process";
import { copyFileSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

const inProject = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const TIMEOUT_MILLISECONDS = 600_000;
/** Both bit tables have 2^bits bits. Hash compaction grows with the states in both, within this many megabytes. */
const MEGABYTES = 2048;
/** pan's table has 2^24 slots, which is at least one for each state. */
const PAN_SLOTS = "-w24";
/** Not much more than pan needs, as its stack counts towards its memory. */
const PAN_DEPTH = "-m2000000";
const CASES = [
  { model: "filter-lock", store: "compact" },
  { model: "filter-lock", store: "bitstate", bits: 31 },
  { model: "go-back-n", store: "compact" },
  { model: "go-back-n", store: "bitstate", bits: 30 },
  { model: "filter-lock", store: "bitstate", bits: 25 },
];

const { values } = parseArgs({
  options: { runs: { type: "string", default: "3" }, threads: { type: "string" }, only: { type: "string", default: "" } },
});
const folder = mkdtempSync(join(tmpdir(), "tspin-bench-"));
// Node would read those certificates before it starts any program.
const { NODE_EXTRA_CA_CERTS: _, ...env } = process.env;
const options = { cwd: folder, env, encoding: "utf8", timeout: TIMEOUT_MILLISECONDS };

/** Both programs print pan's summary. */
function measure(command) {
  const start = performance.now();
  const { error, stdout, stderr } = spawnSync("time", ["-q", "-f", "%M", "-o", "peak", ...command], options);
  const seconds = (performance.now() - start) / 1000;
  if (error) throw error;
  const states = Number(/(\S+) states, stored/.exec(stdout)?.[1]);
  if (!states || /depth too small|out of memory|MEMLIM bound|errors: [1-9]/.test(stdout))
    throw new Error(`${command.join(" ")} did not finish:\n${stdout}${stderr}`);
  return { seconds, states, megabytes: Number(readFileSync(join(folder, "peak"), "utf8")) / 1024 };
}

function tspin(file, flags = []) {
  const threads = values.threads ? ["--threads", values.threads] : [];
  return [process.execPath, inProject("bin/tspin.cjs"), "-run", "-noreduce", `-DMEMLIM=${MEGABYTES}`, ...threads, ...flags, file];
}

/** The commands take turns, so that a busy spell of the machine hits them alike. */
function medians(commands) {
  const runs = Array.from({ length: Number(values.runs) }, () => commands.map(measure));
  return commands.map((_, index) => runs.map((run) => run[index]).sort((a, b) => a.seconds - b.seconds)[runs.length >> 1]);
}

const exactCounts = new Map();

function compare({ model, store, bits }) {
  const file = `${model}.pml`;
  copyFileSync(inProject(`bench/models/${file}`), join(folder, file));
  if (!exactCounts.has(model)) exactCounts.set(model, measure(tspin(file)).states);
  const flags = store === "compact" ? ["-DHC4", PAN_SLOTS] : ["-DBITSTATE", `-w${bits}`];
  execFileSync("spin", ["-o1", "-o2", "-o3", "-a", file], options);
  execFileSync("gcc", ["-O2", "-w", "-DNOREDUCE", "-DSAFETY", `-DMEMLIM=${MEGABYTES}`, flags[0], "-o", "pan", "pan.c"], options);
  const [ours, pan] = medians([tspin(file, flags), ["./pan", "-n", PAN_DEPTH, flags[1]]]);
  const total = exactCounts.get(model);
  console.log(`${model}, ${total} states, ${store}${bits ? ` with 2^${bits} bits` : ""}`);
  for (const [name, { seconds, megabytes, states }] of Object.entries({ tspin: ours, pan })) {
    const cells = [`${seconds.toFixed(2)} s`, `${megabytes.toFixed(0)} MiB`, states, `${((100 * states) / total).toFixed(4)}%`];
    console.log(`  ${name.padEnd(6)}${cells.map((cell) => String(cell).padStart(12)).join("")}`);
  }
  console.log(`  tspin is ${(pan.seconds / ours.seconds).toFixed(1)} times as fast`);
}

try {
  for (const each of CASES) if (new RegExp(values.only).test(`${each.model} ${each.store} ${each.bits}`)) compare(each);
} finally {
  rmSync(folder, { recursive: true, force: true });
}
