// Runs the built command as a user would.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { inject } from "vitest";

/** The script to give to `node`. */
export const TSPIN = join(inject("buildFolder"), "bin", "tspin.cjs");

export interface Outcome {
  readonly status: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

export interface RunOptions {
  readonly input?: string;
  readonly env?: NodeJS.ProcessEnv;
}

/** On a busy machine even a tiny search can last long enough to tell of its progress. */
export function withoutProgress(stderr: string): string {
  return stderr.replace(/^.*: (symbolic, .*|\S+ states?, (\S+ a second,|symbolic) .*)\n/gm, "");
}

/** A fresh folder that starts with these files. It is removed when the tests end. */
export class Scratch {
  readonly path = mkdtempSync(join(inject("buildFolder"), "scratch-"));

  constructor(files: Readonly<Record<string, string>> = {}) {
    for (const [name, text] of Object.entries(files)) this.write(name, text);
  }

  write(name: string, text: string): void {
    mkdirSync(dirname(join(this.path, name)), { recursive: true });
    writeFileSync(join(this.path, name), text);
  }

  read(name: string): string {
    return readFileSync(join(this.path, name), "utf8");
  }

  has(name: string): boolean {
    return existsSync(join(this.path, name));
  }

  files(): string[] {
    return readdirSync(this.path).sort();
  }

  tspin(args: readonly string[], { input = "", env }: RunOptions = {}): Outcome {
    const options = { cwd: this.path, input, env: { ...process.env, ...env }, maxBuffer: 2 ** 28 };
    const { status, stdout, stderr } = spawnSync(process.execPath, [TSPIN, ...args], { ...options, encoding: "utf8" });
    return { status, stdout, stderr: withoutProgress(stderr) };
  }
}

/** One command in a fresh folder with these files. */
export function tspin(args: readonly string[], files: Readonly<Record<string, string>> = {}, options?: RunOptions): Outcome {
  return new Scratch(files).tspin(args, options);
}
