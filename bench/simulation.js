// Times a million steps of random simulation beside SPIN's, as whole commands that write to a file.
// Usage, after `npm run build`: node bench/simulation.js [--runs N] [--steps N] [--no-spin] [MODEL...]
import { spawnSync } from "node:child_process";
import { closeSync, copyFileSync, mkdtempSync, openSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

const inProject = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const OWN_MODELS = ["peterson", "channel-ring", "many-philosophers", "wide-state", "many-counters", "chatter", "short-lived"];
const EXAMPLES = ["dekker", "alternating-bit", "producer-consumer"];
const TSPIN = [process.execPath, inProject("bin/tspin.cjs")];
const TIMEOUT_MILLISECONDS = 120_000;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    runs: { type: "string", default: "5" },
    steps: { type: "string", default: "1000000" },
    "no-spin": { type: "boolean", default: false },
  },
});
const defaults = [...OWN_MODELS.map((name) => `bench/models/${name}.pml`), ...EXAMPLES.map((name) => `models/${name}.pml`)];
const models = positionals.length > 0 ? positionals : defaults.map(inProject);
const folder = mkdtempSync(join(tmpdir(), "tspin-bench-"));
// Node would read those certificates before it starts any program.
const { NODE_EXTRA_CA_CERTS: _, ...env } = process.env;

function secondsOf([program, ...args]) {
  const output = openSync(join(folder, "output"), "w");
  const options = { cwd: folder, env, stdio: ["ignore", output, "ignore"], timeout: TIMEOUT_MILLISECONDS };
  const start = performance.now();
  const { error, status } = spawnSync(program, args, options);
  const seconds = (performance.now() - start) / 1000;
  closeSync(output);
  // SPIN's exit code counts its messages about truncated values.
  if (error || (status !== 0 && program !== "spin"))
    throw error ?? new Error(`${[program, ...args].join(" ")} exits with ${status}`);
  return seconds;
}

/** The commands take turns, so that a busy spell of the machine hits them alike. */
function medians(commands) {
  const runs = Array.from({ length: Number(values.runs) }, () => commands.map(secondsOf));
  return commands.map((_, index) => runs.map((run) => run[index]).sort((a, b) => a - b)[runs.length >> 1]);
}

function compare(args) {
  const [tspin, spin] = medians([[...TSPIN, ...args], ...(values["no-spin"] ? [] : [["spin", ...args]])]);
  return spin ? [spin.toFixed(3), tspin.toFixed(3), (spin / tspin).toFixed(1)] : ["", tspin.toFixed(3), ""];
}

try {
  // Both print the model's path on every line, so it is kept short.
  for (const model of models) copyFileSync(model, join(folder, basename(model)));
  const [node, start] = medians([
    [process.execPath, "-e", "0"],
    [...TSPIN, "-u1", basename(models[0])],
  ]);
  console.log(`Seconds, median of ${values.runs}. Node alone: ${node.toFixed(3)}; tspin -u1: ${start.toFixed(3)}.\n`);
  console.log("| Model | spin | tspin | Ratio | spin -p | tspin -p | Ratio |\n|---|--:|--:|--:|--:|--:|--:|");
  for (const model of models) {
    const args = ["-n1", `-u${values.steps}`, basename(model)];
    console.log(`| ${[basename(model, ".pml"), ...compare(args), ...compare(["-p", ...args])].join(" | ")} |`);
  }
} finally {
  rmSync(folder, { recursive: true });
}
