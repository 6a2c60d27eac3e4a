// The stand-in's `pan`: it picks the checks as pan does, and then is `tspin -run`.

import { chmodSync, existsSync } from "node:fs";
import { grant } from "../../node/limits.js";
import { defaultChecks } from "../../promela/checks.js";
import type { Trail } from "../../promela/interpreter/trail.js";
import { loadModel } from "../../promela/load.js";
import type { Model } from "../../promela/model/model.js";
import type { ReadOptions } from "../../promela/syntax/parse.js";
import { macroNameOf } from "../../promela/syntax/preprocessor/preprocessor.js";
import { processGraph } from "../../report/graphs/automata.js";
import { asDot } from "../../report/graphs/dot.js";
import { panSummary } from "../../report/pan-summary.js";
import { UsageError } from "../../text/usage-error.js";
import type { Report } from "../../verify/results.js";
import type { Request } from "../command-line.js";
import type { DisplayOptions } from "../display.js";
import { removeFile } from "../files.js";
import { type Handover, NeedsThread } from "../interruption.js";
import { refuseMisplacedOptions } from "../options.js";
import { PAN_MACROS } from "../pan-flags.js";
import { checkOptionsOf, readRequest } from "../request.js";
import { checksNamed } from "../selection.js";
import { writeOutput } from "../terminal.js";
import { runInThread } from "../thread.js";
import { readTrailHeader, writeTrailFile } from "../trail-file.js";
import { TrailFolder } from "../trail-folder.js";
import { panTrailName, TRAIL_EXTENSION, trailName } from "../trail-names.js";
import { search, trailsIn } from "../verify.js";
import { VERSION } from "../version.js";
import { stateTables } from "./listings.js";
import { printLines, SPIN_VERSION } from "./output.js";
import { OUTPUT_MACROS } from "./pan-source.js";
import { replayAsSpin } from "./replay.js";
import { type Snapshot, sourceIn } from "./snapshot.js";

/** The flags that `tspin -run` refuses, because they are about pan's files or do something other than a search. */
interface OwnFlags {
  action?: "-d" | "-D" | "-V" | "--";
  replay?: DisplayOptions;
  trailFile?: string;
  trailNumber?: number;
  extension?: string;
  readOnly?: boolean;
  keepsTrails?: boolean;
}

/** The limits that a user may add to pan's flags. */
const LONG_OPTIONS = /^--(memory|timeout|threads|engine)(=|$)/;

const USAGE = `Valid Options are:
\t-a -l -f  acceptance cycles, non-progress cycles, weak fairness
\t-N name -Nn  the claim to check, by name or number
\t-A -E -q  ignore assertions, ignore end states, require empty channels
\t-cN -e  stop at the Nth error, write a trail for every error
\t-i -I -n -QN  shortest trail, no unreached code, time limit in minutes
\t-wN -kN  with -DBITSTATE: 2^N bits, N bits for each state
\t-r -rN -C -g -S -PN [file]  replay a trail
\t-tsuf -T -x  name trails .suf, make them read-only, keep an existing one
\t-d -D -V  state tables, automata for dot, version
\t--memory SIZE --timeout SECONDS --threads N  as in tspin
\t-b -hN -hash -mN -RSn -rhash -t_reverse -v  no effect`;

function readOwnFlags(args: readonly string[]): { own: OwnFlags; shared: string[] } {
  const own: OwnFlags = {};
  const shared: string[] = [];
  const rest = [...args];
  for (let arg = rest.shift(); arg !== undefined; arg = rest.shift()) {
    const [, letter, number] = /^-([rCgS]|[rP](?=\d))(\d*)$/.exec(arg) ?? [];
    if (letter) {
      const shown = { C: { columns: true, steps: false }, S: { steps: false }, P: { onlyProcess: Number(number) } }[letter];
      own.replay = { asSpin: true, noIndent: true, steps: true, ...own.replay, ...shown };
      if (letter === "r" && number) own.trailNumber = Number(number);
      if (/^[^-]/.test(rest[0] ?? "")) own.trailFile = rest.shift();
    } else if (arg === "-d" || arg === "-D" || arg === "-V" || arg === "--") own.action = arg;
    else if (arg === "-T") own.readOnly = true;
    else if (arg === "-x") own.keepsTrails = true;
    else if (/^-t[^_/][^/]*$/.test(arg)) own.extension = `.${arg.slice(2)}`;
    else if (/^-([DU]|I.|-)/.test(arg) && !LONG_OPTIONS.test(arg)) throw new UsageError(`pan has no option ${arg}`);
    else shared.push(arg);
  }
  return { own, shared };
}

/** Gives the definitions that tspin obeys or refuses. */
function significant(definitions: readonly string[]): string[] {
  return definitions.flatMap((definition) => {
    const name = macroNameOf(definition.slice("-D".length));
    if (!PAN_MACROS.includes(name)) return [];
    // C only asks whether a switch is defined.
    return /^(MEM|NCORE)/.test(name) ? [definition] : [`-D${name}`];
  });
}

/** For `-N0` and so on. pan counts from the last formula back to the first, and then from the last `never` back. */
function claimNumbered(number: string, properties: Model["properties"]): string {
  const claims = ["never", "ltl"].flatMap((kind) => properties.filter((property) => property.kind === kind)).reverse();
  return claims[Number(number)]?.name ?? number;
}

/** pan uses one claim: the one that is named, or else the first `never`, or else the first formula. */
function claimsFor({ given, pan }: Request, { properties }: Model): readonly string[] {
  const names = properties.map(({ name }) => name);
  const named = pan.claims?.flatMap((name) => (/^\d+$/.test(name) ? claimNumbered(name, properties) : checksNamed(name, names)));
  const unknown = named?.find((name) => !names.includes(name));
  if (unknown !== undefined) throw new UsageError(`cannot find claim '${unknown}'; the model has ${names.join(", ") || "none"}`);
  if (named || pan.noClaim || given.progress) return named ?? [];
  const first = properties.find(({ kind }) => kind === "never") ?? properties[0];
  return first ? [first.name] : [];
}

/** pan's limit on errors is for the whole run, and tspin's for each check. */
function withFirstErrors(report: Report, limit: number): Report {
  let room = limit || Number.POSITIVE_INFINITY;
  const checks = report.checks.map((check) => {
    const counterexamples = check.counterexamples.slice(0, room);
    room -= counterexamples.length;
    return { ...check, counterexamples };
  });
  return { ...report, checks };
}

function withExtension(name: string, { extension = TRAIL_EXTENSION }: OwnFlags): string {
  return name.slice(0, -TRAIL_EXTENSION.length) + extension;
}

function saveTrails(report: Report, numberedAsInPan: boolean | undefined, own: OwnFlags): Map<Trail, string> {
  // Without -e there is one trail, of the error at which pan stops.
  const trails = numberedAsInPan ? trailsIn(report) : trailsIn(report).slice(-1);
  // A pass leaves an earlier trail, since a script may look for one only after it has checked several claims.
  if (trails.length === 0) return new Map();
  if (!own.extension && !own.keepsTrails) return new TrailFolder(report.model, ".").replaceAll(trails, { numberedAsInPan });
  // With these flags a script looks after its trails, so none of an earlier run is removed.
  const files = new Map<Trail, string>();
  for (const [index, trail] of trails.entries()) {
    const path = withExtension((numberedAsInPan ? panTrailName : trailName)(report.model, index + 1), own);
    if (own.keepsTrails && existsSync(path)) printLines([`pan: cannot create ${path}`]);
    else {
      if (readTrailHeader(path)?.fingerprint === trail.fingerprint) removeFile(path);
      if (writeTrailFile(path, trail, report.model)) files.set(trail, path);
    }
  }
  return files;
}

async function verifyAsPan(
  asked: Request,
  own: OwnFlags,
  source: ReadOptions,
  model: Model,
  loseMessages?: boolean,
): Promise<void> {
  const { pan } = asked;
  const claims = claimsFor(asked, model);
  const accepts = pan.acceptance && defaultChecks(model).includes("acceptance");
  const claimHidesEnds = (claims.length > 0 || asked.given.progress === true) && !asked.given["empty-channels"];
  const given = {
    ...asked.given,
    // Of several errors, one of the kind that was asked for is reported.
    check: [...(asked.given.progress ? ["progress"] : []), "safety", ...(accepts ? ["acceptance"] : []), ...claims],
    "max-errors": asked.given["max-errors"] ?? 1,
    "every-state": (asked.given["max-errors"] ?? 1) !== 1,
    "ignore-end-states": asked.given["ignore-end-states"] || claimHidesEnds || undefined,
    "lose-messages": loseMessages,
  };
  // `verify` checks every claim file that it is given.
  const usesFile = model.properties.some(({ name, span }) => claims.includes(name) && span.file.path !== source.path);
  const searched = usesFile ? source : { ...source, claimFile: undefined };
  const granted = grant({ threads: given.threads, memoryBytes: given.memory });
  const request = { ...asked, given, pan: { ...pan, acceptance: false, finiteClaims: pan.safetyOnly && !pan.acceptance } };
  const report = withFirstErrors(await search(request, searched, [], granted), given["max-errors"]);
  const files = saveTrails(report, pan.numberedTrails, own);
  if (own.readOnly) for (const file of files.values()) chmodSync(file, 0o444);
  const summary = { ...checkOptionsOf(given), ...pan, claimHidesEnds, files, version: VERSION, banner: SPIN_VERSION };
  const others = model.properties.map(({ name }) => name).filter((name) => !claims.includes(name));
  if (claims.length > 0 && others.length > 0)
    printLines([`pan: ltl formula ${claims.join(", ")}`, `pan: not checked in this run: ${others.join(", ")}; -N picks a claim`]);
  writeOutput(`${panSummary(report, summary).join("\n")}\n`);
}

export interface PanRun {
  readonly snapshot: Snapshot;
  /** The compiler's `-D` flags. */
  readonly definitions: readonly string[];
  readonly args: readonly string[];
  /** If it has been loaded already. */
  readonly model?: Model;
}

/** Gives the exit code, which as in pan says nothing about the verdict. */
export async function runPan({ snapshot, definitions, args, model: loaded }: PanRun, handover?: Handover): Promise<number> {
  const { own, shared } = readOwnFlags(args);
  const request = { ...readRequest(["-run", ...significant(definitions), ...shared]), handover };
  refuseMisplacedOptions(request.given, "verify");
  if (request.files.length > 0) throw new UsageError(`pan holds its model, and takes no file such as "${request.files[0]}"`);
  const source = sourceIn(snapshot);
  if (own.replay) {
    const name = own.trailNumber ? panTrailName(source.path, own.trailNumber) : trailName(source.path);
    return replayAsSpin(source, own.trailFile ?? (own.extension && withExtension(name, own)), own.trailNumber, own.replay);
  }
  const model = loaded ?? loadModel(source).model;
  if (own.action === "--") writeOutput(`${SPIN_VERSION}\n${USAGE}\n`);
  else if (own.action === "-V") printLines([`Generated by ${SPIN_VERSION}`]);
  else if (own.action === "-d") printLines(stateTables(model));
  else if (own.action === "-D") writeOutput(asDot(model.proctypes.map((proctype) => processGraph(proctype, source.path))));
  else
    try {
      await verifyAsPan(request, own, source, model, snapshot.loseMessages);
    } catch (error) {
      if (!(error instanceof NeedsThread)) throw error;
      return runInThread({ pan: { snapshot, definitions, args } }, error.attempt);
    }
  const idle = OUTPUT_MACROS.filter((name) =>
    definitions.some((definition) => macroNameOf(definition.slice("-D".length)) === name),
  );
  printLines(idle.map((name) => `pan: warning: -D${name} has no effect in tspin`));
  return 0;
}
