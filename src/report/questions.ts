// The wording for the values of an expression, and for random runs.

import { clipped } from "../promela/interpreter/statement-text.js";
import { counted, grouped } from "../promela/interpreter/wording.js";
import type { Extreme, RandomRuns, Values } from "../verify/question-results.js";
import type { CheckResult } from "../verify/results.js";
import { plainLine } from "./escape.js";
import { wrapped } from "./style.js";

const MOST_RANGES = 100;

const nameOf = (value: number, { symbols }: Values): string => plainLine(symbols?.[value - 1] ?? String(value));

/** Three or more numbers in a row are written as `2..8`. */
function rangesOf(found: Values): string[] {
  const { values, count, symbols } = found;
  const ranges: string[] = [];
  let listed = 0;
  while (listed < values.length && ranges.length < MOST_RANGES) {
    const first = listed++;
    while (!symbols && values[listed] === values[listed - 1] + 1) listed++;
    if (listed - first === 2) listed--;
    ranges.push(listed - first === 1 ? nameOf(values[first], found) : `${values[first]}..${values[listed - 1]}`);
  }
  return listed < count ? [...ranges, `and ${grouped(count - listed)} more`] : ranges;
}

/** Such as `total: 2..8`. */
export function valuesInBrief(found: Values): string {
  return clipped(`${plainLine(found.expression)}: ${rangesOf(found).join(", ") || "none"}`);
}

function valuesLines(found: Values, isComplete: boolean, width: number): string[] {
  const { count, where } = found;
  const expression = `\`${plainLine(found.expression)}\``;
  const states = isComplete ? "the reachable states" : "the states that were examined";
  const condition = where === undefined ? "" : `\`${plainLine(where)}\``;
  const doubt = isComplete ? [] : [`The other states may have ${count > 0 ? "more, also lower or higher" : "some"}.`];
  if (count === 0)
    return [
      `${expression} has no value: ${condition ? `${condition} is true in none of ${states}` : "no state was read"}.`,
      ...doubt,
    ];
  return [
    `${expression} takes ${counted(count, "value")} in ${states}${condition && ` where ${condition}`}:`,
    ...wrapped(rangesOf(found), width - 4).map((line) => `  ${line}`),
    ...doubt,
  ];
}

/** The least and the greatest, each with a title and a sentence about it. One value is both. */
export function extremesOf({
  values: found,
  result,
}: CheckResult): (Extreme & { readonly title: string; readonly text: string })[] {
  if (!found?.least || !found.greatest) return [];
  const titled = found.count === 1 ? { "Only value": found.least } : { Least: found.least, Greatest: found.greatest };
  return Object.entries(titled).map(([title, extreme]) => ({
    ...extreme,
    title: result === "holds" ? title : `${title} so far`,
    text: `\`${plainLine(found.expression)}\` is ${nameOf(extreme.value, found)}`,
  }));
}

function runsLines(
  { seed, runs, steps, maxSteps, cutShort, seconds, failed, unchecked = [] }: RandomRuns,
  length?: number,
): string[] {
  const effort = `${counted(steps, "step")}, ${seconds.toFixed(2)} s`;
  if (failed) {
    const shortened = length !== undefined && length < failed.steps ? `, which were shortened to ${grouped(length)}` : "";
    return [`Random run ${grouped(failed.run)} with seed ${seed} failed after ${counted(failed.steps, "step")}${shortened}.`];
  }
  return [
    `No violation in ${counted(runs, "random run")} with seed ${seed} (${effort}). Other runs may have one.`,
    ...(cutShort > 0 ? [`${grouped(cutShort)} of them did not end within ${counted(maxSteps, "step")}.`] : []),
    ...(unchecked.length > 0 ? [`Not checked, since random runs cannot: ${plainLine(unchecked.join(", "))}.`] : []),
  ];
}

/** For a check of an SMV model or a Petri net. A violation that has a place shows the formula itself. */
function aboutLines({ about, value, remark, violation, result }: CheckResult): string[] {
  const lines = [
    violation?.span || !about?.text ? undefined : `${result === "holds" ? "" : "Checked: "}${about.text}`,
    value === undefined ? undefined : `Value: ${value === "infinite" ? value : grouped(value)}`,
    remark,
  ];
  return lines.filter((line) => line !== undefined).map(plainLine);
}

/** A property may have the same name. */
export function isCount({ name, property }: CheckResult): boolean {
  return name === "count" && !property;
}

/** What to say below the verdict in place of the usual, if the check is no usual search. */
export function questionLines(check: CheckResult, width: number): string[] | undefined {
  const { values, randomRuns, result, trail, count } = check;
  if (check.about) return aboutLines(check);
  if (count === "infinite") return ["The model has infinitely many reachable states."];
  if (values) return valuesLines(values, result === "holds", width);
  if (count) return [`The model has ${grouped(BigInt(count))} reachable state${count === "1" ? "" : "s"}.`];
  if (isCount(check)) return ["The model has at least the states that were found."];
  return randomRuns && runsLines(randomRuns, trail?.steps.length);
}
