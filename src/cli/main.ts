import { readFileSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import yargs from "yargs";
import { formatTrail, ModelError, parseTrail, type Report, replay, UsageError, verify } from "../index.js";
import { reportAsJson } from "../report/json.js";
import { formatDiagnostic, reportAsText } from "../report/text.js";

function readFile(path: string): string | undefined {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return undefined;
  }
}

function mustRead(path: string): string {
  const text = readFile(path);
  if (text === undefined) throw new UsageError(`cannot read ${path}`);
  return text;
}

function exitCode({ checks }: Report): number {
  if (checks.some(({ result }) => result === "violated")) return 1;
  return checks.some(({ result }) => result === "incomplete") ? 3 : 0;
}

async function run(args: readonly string[]): Promise<number> {
  const valuesOf = (flag: string): string[] => args.filter((arg) => arg.startsWith(flag)).map((arg) => arg.slice(flag.length));
  const options = yargs(args.filter((arg) => !/^-[DI]/.test(arg)))
    .boolean(["a", "t", "json", "fair", "reduce", "ignore-assertions", "ignore-end-states"])
    .string(["check", "ltl", "trail"])
    .number(["threads", "timeout"])
    .parseSync();
  const path = String(options._[0]);
  const source = {
    path,
    text: mustRead(path),
    readFile,
    defines: valuesOf("-D"),
    includePaths: valuesOf("-I"),
    formula: options.ltl,
  };
  const trails = new Map<string, string>();
  const report = options.t
    ? await replay(source, parseTrail(mustRead(options.trail ?? `${basename(path)}.trail`)))
    : await verify(source, {
        checks: [options.check ?? []].flat(),
        fair: options.fair,
        ignoreAssertions: options["ignore-assertions"],
        ignoreEndStates: options["ignore-end-states"],
        timeoutSeconds: options.timeout,
      });
  for (const { name, trail } of options.t ? [] : report.checks) {
    if (!trail) continue;
    const file = `${basename(path)}${trails.size === 0 ? "" : `.${trails.size + 1}`}.trail`;
    writeFileSync(file, formatTrail(trail));
    trails.set(name, file);
  }
  console.log(options.json ? reportAsJson(report, trails, options.t === true) : reportAsText(report, trails));
  return exitCode(report);
}

/** Runs one command line and gives its exit code. */
export async function main(args: readonly string[]): Promise<number> {
  try {
    return await run(args);
  } catch (error) {
    if (error instanceof ModelError) console.error(formatDiagnostic(error.diagnostic, "error"));
    else if (error instanceof UsageError) console.error(`tspin: ${error.message}`);
    else throw error;
    return 2;
  }
}
