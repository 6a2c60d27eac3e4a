// A scratch folder in which whole commands are run and measured.
import { spawnSync } from "node:child_process";
import { closeSync, copyFileSync, mkdirSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";

const KILLED = 137;
// Node would read those certificates before it starts any program.
const { NODE_EXTRA_CA_CERTS: _, ...env } = process.env;

export const inProject = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
export const tspin = (...args) => [process.execPath, inProject("bin/tspin.cjs"), ...args];
export const isInstalled = (program) => !spawnSync(program, ["-V"]).error;

export class Workshop {
  /** With `cpu`, seconds are those of the processors, which a busy machine disturbs less than the clock's. */
  constructor({ runs, limit, cpu, keep, hasSpin }) {
    Object.assign(this, { runs, limit, cpu, keep, hasSpin });
    this.folder = keep ?? mkdtempSync(join(tmpdir(), "tspin-bench-"));
    mkdirSync(this.folder, { recursive: true });
  }

  path(name) {
    return join(this.folder, name);
  }

  write(name, text) {
    writeFileSync(this.path(name), text);
  }

  /** Both programs print the model's path on every line, so it is kept short. */
  fetch(path) {
    copyFileSync(inProject(path), this.path(basename(path)));
    return basename(path);
  }

  /** What a command prints goes to a file. One that passes the limit is stopped, and has `stopped`. */
  run(command) {
    const output = openSync(this.path("output"), "w");
    const timed = ["-q", "-f", "%M %U %S", "-o", "usage", "timeout", "--foreground", "-sKILL", String(this.limit), ...command];
    const start = performance.now();
    const { error, status } = spawnSync("time", timed, { cwd: this.folder, env, stdio: ["ignore", output, output] });
    const elapsed = (performance.now() - start) / 1000;
    closeSync(output);
    if (error) throw new Error("the benchmarks need GNU time and timeout", { cause: error });
    const [kilobytes, user, system] = readFileSync(this.path("usage"), "utf8").split(" ").map(Number);
    return { seconds: this.cpu ? user + system : elapsed, megabytes: kilobytes / 1024, status, stopped: status === KILLED };
  }

  /** Of the last command. */
  output() {
    return readFileSync(this.path("output"), "utf8");
  }

  /** The measurements take turns, so that a busy spell of the machine hits them alike. Those that are absent stay so. */
  medians(measurements) {
    const rounds = Array.from({ length: this.runs }, () => measurements.map((measure) => measure?.()));
    const median = (results) => results.sort((a, b) => a.seconds - b.seconds)[results.length >> 1];
    return measurements.map((_, index) => median(rounds.map((round) => round[index])));
  }

  close() {
    if (!this.keep) rmSync(this.folder, { recursive: true, force: true });
  }
}
