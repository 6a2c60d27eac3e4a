// The figures of a search, in words.
import { counted, formatBytes, grouped } from "../promela/interpreter/wording.js";
import type { Statistics } from "../verify/statistics.js";

/** Such as "1,024 states", exact however many there are. */
export function statesText({ states, exactStates }: Pick<Statistics, "states" | "exactStates">): string {
  return exactStates === undefined ? counted(states, "state") : `${grouped(BigInt(exactStates))} states`;
}

export function statisticsLines(statistics: Statistics): string[] {
  const { matched, transitions, depth, stateBytes, memoryBytes, seconds, engine, nodes = 0, symbolic } = statistics;
  const cost = `${formatBytes(memoryBytes)} of memory, ${seconds.toFixed(2)} s`;
  if (engine === "symbolic")
    return [`  ${statesText(statistics)} on the symbolic engine`, `  ${counted(nodes, "node")}, ${cost}`];
  const edges = `${counted(transitions, "transition")} (${grouped(matched)} to a state seen before)`;
  return [
    `  ${statesText(statistics)} stored, ${edges}, depth ${grouped(depth)}`,
    `  ${counted(stateBytes, "byte")} a state${statistics.compressed ? " before compression" : ""}, ${cost}`,
    ...(statistics.resumedStates ? [`  resumed from the work folder at ${counted(statistics.resumedStates, "state")}`] : []),
    ...(symbolic ? [`  the symbolic engine had found ${statesText(symbolic)}`] : []),
  ];
}

/** A count that is too long for a line of progress is rounded. */
const briefly = ({ states }: Statistics): string =>
  states < 1e12 ? counted(states, "state") : `${states.toExponential(1)} states`;

/** How far a search has got, on one line. */
export function progressLine(check: string, statistics: Statistics): string {
  const { states, depth, memoryBytes, seconds, runs, engine, nodes = 0, symbolic } = statistics;
  const time = `${seconds.toFixed(0)} s`;
  if (runs !== undefined) return `${check}: ${counted(runs, "random run")}, ${grouped(runs / seconds)} a second, ${time}`;
  if (engine)
    return `${check}: symbolic, ${briefly(statistics)}, ${counted(nodes, "node")}, ${formatBytes(memoryBytes)}, ${time}`;
  if (symbolic)
    return `${check}: ${briefly(statistics)}, symbolic ${briefly(symbolic)}, ${formatBytes(memoryBytes + symbolic.memoryBytes)}, ${time}`;
  const rate = `${grouped((states - (statistics.resumedStates ?? 0)) / seconds)} a second`;
  return `${check}: ${briefly(statistics)}, ${rate}, ${formatBytes(memoryBytes)}, depth ${grouped(depth)}, ${time}`;
}

/** The fields of a check in JSON. A count above 2^53 is a decimal string. */
export function statisticsAsJson(statistics: Statistics): object {
  const { engine = "explicit", states, exactStates, symbolic, ...rest } = statistics;
  const { nodes, memoryBytes, seconds } = rest;
  const own = engine === "symbolic" ? { nodes, memoryBytes, seconds } : rest;
  return { engine, states: exactStates ?? states, ...own, symbolic: symbolic && statisticsAsJson(symbolic) };
}
