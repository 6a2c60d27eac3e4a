// Notes on a search: its reductions, what it may have missed, and what to try next.

import { counted, formatBytes, grouped } from "../promela/interpreter/wording.js";
import type { Estimate } from "../store/tables/table.js";
import { positionOf } from "../text/source.js";
import { DEPTH_REASON, WHILE_RETRACING } from "../verify/explore.js";
import { type CheckResult, LEAST_HASH_FACTOR, REASONS, type Report, WORK_LIMITS } from "../verify/results.js";
import type { Statistics } from "../verify/statistics.js";
import type { Variety, Varying } from "../verify/variety.js";
import { plainLine } from "./escape.js";
import { isCount } from "./questions.js";
import { filled, wrapped } from "./style.js";

export const NOT_FOUND = "No violation was found, but a lossy search may have missed one.";

export function hashFactorText(factor: number): string {
  // Rounded down, so that a factor below the limit never prints as the limit.
  return factor < 1000 ? String(Math.floor(10 * factor) / 10) : String(Math.floor(factor));
}

export function estimateLines({ omissionProbability: chance, hashFactor, tableBits = 0, hashes = 0 }: Estimate): string[] {
  const omission = `probability that any state was omitted is ${chance < 0.01 ? chance.toExponential(1) : chance.toFixed(2)}.`;
  if (hashFactor === undefined) return [`Hash compaction: the ${omission}`];
  const table = `a table of ${formatBytes(tableBits / 8)}, ${counted(hashes, "bit")} set per state`;
  return [
    `Bitstate: hash factor ${hashFactorText(hashFactor)} (${table}).`,
    `The ${omission} One omitted state can hide any number of others.`,
  ];
}

function varietyLines({ sampledStates, variables, channels, processes }: Variety, width: number): string[] {
  const listed = (kind: string, parts: readonly Varying[]): string[] => {
    const items = parts.map(({ name, values }) => `${plainLine(name)} (${grouped(values)})`);
    return wrapped(items, width - 15).map((line, index) => `  ${(index === 0 ? kind : "").padEnd(11)}${line}`);
  };
  const lines = [...listed("variables", variables), ...listed("channels", channels), ...listed("processes", processes)];
  return lines.length === 0 ? [] : [`Most distinct values in a sample of ${counted(sampledStates, "state")}:`, ...lines];
}

const SHRINK = "Or make the model smaller: fewer processes, shorter channels, narrower values, `atomic`.";
const SWARM = "hunt for errors with many different searches (--swarm I/N)";

/** A swarm refuses a check that seeks a witness. */
function orSwarm({ seeksWitness }: CheckResult, other = "pick one check with --check"): string {
  return seeksWitness ? `or ${other}` : `${other}, or ${SWARM}`;
}

const MORE: Readonly<Record<string, string>> = {
  [REASONS.interrupted]: "Give it longer",
  [REASONS.time]: "Raise --timeout",
  [REASONS.memory]: "Raise --memory (up to 16G)",
};

const isGrowing = ({ frontier }: Statistics): boolean => frontier !== undefined && frontier.states > frontier.formerStates;

function frontierLines(statistics: Statistics): string[] {
  if (!statistics.frontier) return [];
  const { states, formerStates } = statistics.frontier;
  const trend = states === formerStates ? "steady" : isGrowing(statistics) ? "growing" : "shrinking";
  return [
    `The frontier was ${trend}: the last level had ${counted(states, "state")}, and the one before ${grouped(formerStates)}.`,
  ];
}

const CLUSTER = "Tasks under srun or mpirun can share the folder and the work.";

/** For a search that a work folder keeps, or could keep. */
function workLines(stopped: string, statistics: Statistics): string[] {
  const reason = stopped.replace(` ${WHILE_RETRACING}`, "");
  const cluster = isGrowing(statistics) ? [CLUSTER] : [];
  if (statistics.suitsWork) {
    if (reason === REASONS.memory) return ["With --work FOLDER it goes on past the memory, on disk.", ...cluster];
    return MORE[reason] ? ["With --work FOLDER the same command resumes where it stopped.", ...cluster] : [];
  }
  if (reason.startsWith(WORK_LIMITS.damage)) return ["Remove tspin.* from the folder to start afresh."];
  if (reason === WORK_LIMITS.space) return ["Make room on that disk, and run the same command to resume."];
  if (reason === REASONS.memory) return ["Raise --memory, and run the command again to resume."];
  return reason === WORK_LIMITS.takeover ? [] : ["Run the same command to resume.", ...cluster];
}

function nextStep(check: CheckResult, { store, swarm }: Report): string | undefined {
  const { reason, statistics, seeksWitness, wholeGraph } = check;
  if (check.values || check.randomRuns) return undefined;
  // Neither a count nor the symbolic engine can go with a lossy store or a swarm.
  const more = reason && MORE[reason];
  if (more && statistics?.engine === "symbolic") return `${more}, or try --engine explicit.`;
  if (isCount(check)) return more && `${more}.`;
  // A check of the whole graph can use neither a lossy store nor a swarm.
  if (wholeGraph && reason === REASONS.time) return "Raise --timeout, or pick one check with --check.";
  if (wholeGraph)
    return reason === REASONS.memory ? "Raise --memory (up to 16G). This check keeps every state and every edge." : undefined;
  if (reason === REASONS.interrupted && statistics && !swarm) return `Give it longer, ${orSwarm(check)}.`;
  if (reason === REASONS.time) return `Raise --timeout${swarm ? "" : `, ${orSwarm(check)}`}.`;
  if (reason === REASONS.table) {
    const megabytes = 2 ** Math.ceil(Math.log2(Math.max(1, (LEAST_HASH_FACTOR * (statistics?.states ?? 0)) / 2 ** 23)));
    const other = swarm ? "run more tasks" : orSwarm(check, "try --store compact");
    return `Raise --table-size to ${megabytes}M or more, ${other}.`;
  }
  if (reason !== REASONS.memory) return undefined;
  if (statistics?.compressed) return "Raise --memory, or try --store bitstate, which takes a few bits a state.";
  if (store === "exact") return "Raise --memory (up to 16G), or try --store compact, which takes about 10 bytes a state.";
  if (store === "compact") return "Raise --memory (up to 16G), or try --store bitstate, which takes a few bits a state.";
  return `Raise --memory (up to 16G) or lower --table-size, to leave room for the waiting states${swarm || seeksWitness ? "" : `; or ${SWARM}`}.`;
}

/** Empty for a check that holds. */
export function shortfallLines(check: CheckResult, report: Report, width: number): string[] {
  const { estimate, variety, reason, statistics } = check;
  if (reason?.startsWith(DEPTH_REASON)) return ["Every run up to that depth was searched. Raise --max-depth to go further."];
  if (report.language && reason === REASONS.time) return ["Raise --timeout, or pick one check with --check."];
  if (report.language) return reason === REASONS.memory ? ["Raise --memory (up to 16G)."] : [];
  const isKept = statistics?.resumedStates !== undefined;
  const step = isKept ? undefined : nextStep(check, report);
  const isShort = check.result === "incomplete" && reason && statistics;
  return [
    ...(estimate ? estimateLines(estimate) : []),
    ...(variety ? varietyLines(variety, width) : []),
    ...(isShort ? frontierLines(statistics) : []),
    ...(step ? [step] : []),
    ...(isShort && (isKept || statistics.suitsWork) ? workLines(reason, statistics) : []),
    ...(step ? [SHRINK] : []),
  ];
}

/** A smaller search has nothing to gain from symmetry. */
const SYMMETRY_NOTE_STATES = 10_000;

export function reductionLines({ reductions, statistics, result }: CheckResult, width = Number.POSITIVE_INFINITY): string[] {
  if (!reductions) return [];
  const { used, withheld, asymmetry } = reductions;
  const remark = withheld ? ` (no partial order: ${withheld})` : "";
  const line = `reductions: ${used.length > 0 ? used.join(", ") : "none"}${remark}`;
  if (!asymmetry || (result !== "incomplete" && (statistics?.states ?? 0) < SYMMETRY_NOTE_STATES)) return [line];
  const position = asymmetry.span && positionOf(asymmetry.span);
  const place = position ? [`${position.file}:${position.line}:`] : [];
  const words = [`${used.includes("symmetry") ? "less" : "no"} symmetry:`, ...place, ...asymmetry.message.split(" ")];
  return [line, ...filled(words, width - 2).map((own, index) => (index === 0 ? own : `  ${own}`))];
}
