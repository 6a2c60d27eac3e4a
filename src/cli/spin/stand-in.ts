// tspin as `spin` and as `pan`, with their output and exit codes.
import { readFileSync, statSync } from "node:fs";
import { basename } from "node:path";
import { loadModel } from "../../promela/load.js";
import type { Model } from "../../promela/model/model.js";
import { parseProgram, type ReadOptions } from "../../promela/syntax/parse.js";
import { macroNameOf } from "../../promela/syntax/preprocessor/preprocessor.js";
import { plainLine } from "../../report/escape.js";
import { spinErrorLine } from "../../report/spin-format.js";
import { writtenText } from "../../report/style.js";
import { ModelError } from "../../text/diagnostic.js";
import type { SourceFile } from "../../text/source.js";
import { UsageError } from "../../text/usage-error.js";
import { ifAccessible, isSameFile, readText, removeFile, writeWhole } from "../files.js";
import { PAN_MACROS } from "../pan-flags.js";
import { readRequest, sourceOf } from "../request.js";
import { needsRestart, restart } from "../restart.js";
import { simulateCommand } from "../simulate.js";
import { StandardInput } from "../standard-input.js";
import { writeError, writeOutput } from "../terminal.js";
import { TrailFolder } from "../trail-folder.js";
import { dialogue } from "./dialogue.js";
import { spinClaimFor } from "./formula.js";
import { AS_PAN, SIGNATURE, writeLauncher } from "./launcher.js";
import { inlinedProcesses, redundantVariables, symbolTable } from "./listings.js";
import { printLines, SPIN_VERSION } from "./output.js";
import { runPan } from "./pan.js";
import { panSource } from "./pan-source.js";
import { replayAsSpin } from "./replay.js";
import { parseSnapshot, type Snapshot, takeSnapshot } from "./snapshot.js";
import { readSpinFlags, type SpinFlags, spinUsage } from "./spin-flags.js";

const FAILED = 1;

function formulaOf({ formula, formulaFile }: SpinFlags): string | undefined {
  return formulaFile === undefined ? formula : readText(formulaFile);
}

function modelOf(flags: SpinFlags): ReadOptions {
  const { model, defines, includes, claimFile } = flags;
  if (model === undefined) throw new UsageError("no filename specified");
  const options = [...defines.map((define) => `--define=${define}`), ...includes.map((folder) => `--include=${folder}`)];
  const source = sourceOf(readRequest([...options, "--", model]));
  const formula = formulaOf(flags);
  const claims: SourceFile[] = [
    ...(claimFile === undefined ? [] : [{ path: claimFile, text: readText(claimFile) }]),
    ...(formula === undefined ? [] : [{ path: `${model}.nvr`, text: spinClaimFor(formula) }]),
  ];
  if (claims.length > 1) throw new UsageError("give a formula or -N, and not both");
  return { ...source, claimFile: claims[0] };
}

/** Scripts learn the names of the properties from these. */
function formulaLines({ properties }: Model): string[] {
  const formulas = properties.filter(({ kind }) => kind === "ltl");
  return formulas.map(({ name, span }) => `ltl ${name}: ${/\{(.*)\}/s.exec(writtenText(span))?.[1].trim() ?? ""}`);
}

/** The stand-in's, or one compiled from SPIN's pan.c: a binary that has the words of pan's report. */
function isVerifier(program: Buffer): boolean {
  return program.includes(SIGNATURE) || ["\0", "Spin Version", "State-vector"].every((text) => program.includes(text));
}

/** If the model or a flag is refused, no verifier of an earlier model may be left for a script to run. */
function removeVerifier(withSource: boolean): void {
  if (withSource) removeFile("pan.c");
  if (ifAccessible(() => statSync("pan").isFile() && isVerifier(readFileSync("pan")))) removeFile("pan");
}

function flagsIn(args: readonly string[]): SpinFlags {
  try {
    return readSpinFlags(args);
  } catch (error) {
    const runs = args.some((arg) => arg === "-run" || arg === "-search");
    const generates = !runs && args.some((arg) => arg.startsWith("-a"));
    if (runs || generates) removeVerifier(generates && !args.some((arg) => isSameFile(arg, "pan.c")));
    throw error;
  }
}

function prepare(flags: SpinFlags, output: string): { snapshot: Snapshot; model: Model } {
  const input = [flags.model, flags.claimFile, flags.formulaFile].find((path) => path !== undefined && isSameFile(path, output));
  if (input !== undefined) throw new UsageError(`${output} would overwrite the input ${input}`);
  try {
    const { snapshot, loaded } = takeSnapshot(modelOf(flags), flags.loseMessages);
    printLines(formulaLines(loaded.model));
    return { snapshot, model: loaded.model };
  } catch (error) {
    removeVerifier(output === "pan.c");
    throw error;
  }
}

function generate(flags: SpinFlags): number {
  const { snapshot } = prepare(flags, "pan.c");
  return writeWhole("pan.c", [panSource(snapshot)], { label: "error" }) ? 0 : FAILED;
}

function run(flags: SpinFlags): Promise<number> {
  const { snapshot, model } = prepare(flags, "pan");
  const isForCompiler = (arg: string): boolean => /^-[DUO]./.test(arg);
  const definitions = flags.panArguments.filter((arg) => /^-D./.test(arg));
  const texts = [snapshot.text, ...snapshot.included.map(([, text]) => text)];
  const words = new Set(definitions.length > 0 ? texts.flatMap((text) => text.match(/\w+/g) ?? []) : []);
  for (const definition of definitions) {
    const name = macroNameOf(definition.slice("-D".length));
    if (words.has(name) && !PAN_MACROS.includes(name))
      printLines([`spin: warning: as in SPIN, ${definition} after -run does not reach the model; put it before -run`]);
  }
  const args = flags.panArguments.filter((arg) => !isForCompiler(arg));
  // Scripts run it again, replay with it or remove it. SPIN compiles these flags into it.
  const compiled = args.filter((arg) => /^-(bfs|bit|bitstate|hc\d?|noclaim|noreduce|np|safety)$/.test(arg));
  writeLauncher("pan", [AS_PAN, ...definitions, "--", ...compiled], JSON.stringify(snapshot));
  const isSafetyOnly = [...args, ...definitions].some((arg) => /^-(safety|noclaim|l|np|DSAFETY|DNP)$/.test(arg));
  return runPan({ snapshot, definitions, args: isSafetyOnly ? args : ["-a", ...args], model });
}

async function simulateOrReplay(flags: SpinFlags): Promise<number> {
  const { display, trailFile, trailNumber, loseMessages } = flags;
  // A trail carries its claim, and a simulation has none.
  const source = { ...modelOf(flags), claimFile: undefined };
  const html = flags.chart ? `${basename(source.path)}.html` : undefined;
  if (trailFile !== undefined || trailNumber !== undefined) {
    const code = await replayAsSpin(source, trailFile, trailNumber, display, html);
    if (flags.frontEnd) printLines([`Exit-Status ${code}`]);
    return code;
  }
  const { seed = Math.floor(Math.random() * 2 ** 31) } = flags;
  const code = flags.interactive
    ? await dialogue(source, { ...flags, seed })
    : await simulateCommand(source, { ...display, trails: new TrailFolder(source.path, "."), seed, loseMessages, html });
  if (flags.printsSeed) printLines([`seed used: ${seed}`]);
  return code;
}

function translate(formula: string): number {
  try {
    writeOutput(spinClaimFor(formula));
    return 0;
  } catch (error) {
    if (!(error instanceof ModelError || error instanceof UsageError)) throw error;
    printLines([error.message, formula.trim()].map((text) => `tl_spin: ${plainLine(text)}`));
    return FAILED;
  }
}

function listing(action: NonNullable<SpinFlags["action"]>, source: ReadOptions): string[] {
  const { model } = loadModel(source);
  if (action === "inlined") return inlinedProcesses(parseProgram(source));
  return action === "symbols" ? symbolTable(model) : action === "slice" ? redundantVariables(model) : [];
}

async function spin(args: readonly string[]): Promise<number> {
  const flags = flagsIn(args);
  const { action, model, ignored = [] } = flags;
  if (ignored.length > 0) writeError(`spin: warning: the model must come last, so ${plainLine(ignored.join(" "))} is ignored\n`);
  if (action === "generate") return generate(flags);
  if (action === "run") return run(flags);
  if (action === undefined) {
    const formula = model === undefined ? formulaOf(flags) : undefined;
    return formula === undefined ? simulateOrReplay(flags) : translate(formula);
  }
  if (action === "version" || action === "help") printLines(action === "help" ? spinUsage() : [SPIN_VERSION]);
  else printLines(listing(action, { ...modelOf(flags), skipsEmbeddedC: true }));
  return action === "help" ? FAILED : 0;
}

/** The compiler's flags come before the first `--`, and the model on standard input. */
function pan(args: readonly string[]): Promise<number> {
  const split = args.indexOf("--");
  const snapshot = parseSnapshot(new StandardInput().line().toString());
  return runPan({ snapshot, definitions: args.slice(0, Math.max(0, split)), args: args.slice(split + 1) });
}

/** `role` is `AS_SPIN` or `AS_PAN`. Gives the exit code. */
export async function standIn(role: string, args: readonly string[]): Promise<number> {
  if (needsRestart({ command: "verify" })) return restart();
  try {
    return await (role === AS_PAN ? pan(args) : spin(args));
  } catch (error) {
    if (error instanceof ModelError) printLines(error.diagnostics.map(spinErrorLine));
    else if (error instanceof UsageError) writeError(`${role === AS_PAN ? "pan" : "spin"}: error: ${plainLine(error.message)}\n`);
    else throw error;
    return FAILED;
  }
}
