// The values that an expression takes in the reachable states. The run to one of them is the witness of a CTL formula, `EF`
// of that value, so it is saved and replayed like any other.

import { LIMITS, LimitReached } from "../budget/budget.js";
import type { Work } from "../budget/work.js";
import { PLAIN } from "../promela/analysis/check-config.js";
import type { Check } from "../promela/checks.js";
import { carryOver } from "../promela/interpreter/reduced-check.js";
import type { Query } from "../promela/model/model.js";
import type { Span } from "../text/source.js";
import { retell } from "./counterexample.js";
import { type Exploration, GRACE_MILLISECONDS } from "./explore.js";
import { type ModelGraph, readingsOf, runOf } from "./model-graph.js";
import type { Extreme, Values } from "./question-results.js";
import { type CheckResult, type Finding, headOf } from "./results.js";
import type { Session } from "./session.js";
import { ValueSet } from "./value-set.js";

export interface ValuesRequest {
  /** An expression. In place of the checks, the report has one named `values`, with those that it takes in the reachable states. */
  readonly values?: string;
  /** With `values`: only the states count in which this is true. */
  readonly where?: string;
}

/** Reads the model again with these CTL formulas, and gives their checks. */
export type Reopen = (formulas: readonly string[]) => Promise<{ readonly session: Session; readonly checks: readonly Check[] }>;

const MOST_LISTED = 1_000_000;
const STATES_PER_SLICE = 2 ** 14;
/** When the search, a second one and the reading of the states must end, as shares of the time. The rest is for the two runs. */
const TIME_SHARES = { search: 0.7, retry: 0.85, reading: 0.9 };
const RETRY_SHARE = 1 / 8;

interface Place {
  readonly value: number;
  readonly state: number;
}

function* slicesOf(graph: ModelGraph): Generator<readonly [from: number, to: number]> {
  for (const [start, end] of graph.reached())
    for (let from = start; from < end; from += STATES_PER_SLICE) yield [from, Math.min(end, from + STATES_PER_SLICE)];
}

class Reader {
  readonly seen: ValueSet;
  least?: Place;
  greatest?: Place;
  /** A state in which the expression or the condition has a run-time error. */
  faulty?: { readonly state: number; readonly span?: Span };

  constructor(
    private readonly graph: ModelGraph,
    private readonly query: Query,
  ) {
    this.seen = new ValueSet(graph.budget);
  }

  /** The states come nearest first, so the first with a value has the shortest run. */
  *read(): Work {
    const { graph, query, seen } = this;
    const [picked, values] = [new Int32Array(STATES_PER_SLICE), new Int32Array(STATES_PER_SLICE)];
    for (const [from, to] of slicesOf(graph)) {
      picked.fill(0, 0, to - from);
      values.fill(0, 0, to - from);
      for (const [index, condition] of [query.where, ...query.bytes].entries()) {
        const [target, shift] = index === 0 ? [picked, 0] : [values, 8 * (index - 1)];
        for (const reading of readingsOf(graph, condition, [[from, to]])) {
          if ("fault" in reading) {
            this.faulty = { state: reading.first, span: reading.fault.span };
            return;
          }
          for (let at = 0; at < reading.values.length; at++) target[reading.first - from + at] |= reading.values[at] << shift;
          yield;
        }
        if (!picked.subarray(0, to - from).includes(1)) break;
      }
      for (let state = from; state < to; state++) {
        const value = values[state - from];
        if (picked[state - from] === 0 || !seen.add(value)) continue;
        if (!this.least || value < this.least.value) this.least = { value, state };
        if (!this.greatest || value > this.greatest.value) this.greatest = { value, state };
      }
    }
  }
}

function goalOf({ values = "", where }: ValuesRequest, value: number): string {
  // A comment must not swallow the parenthesis.
  const grouped = (text: string): string => `(${text}${text.includes("//") ? "\n" : ""})`;
  return `EF (${where === undefined ? "" : `${grouped(where)} && `}${grouped(values)} == ${value})`;
}

/** The replay of the run to each place. Nothing if one does not carry over from a reduced model. */
async function runsTo(
  places: readonly Place[],
  { graph }: Exploration,
  request: ValuesRequest,
  reopen: Reopen,
): Promise<Finding[] | undefined> {
  if (!graph || places.length === 0) return [];
  const { session, checks } = await reopen(places.map(({ value }) => goalOf(request, value)));
  const { budget } = session;
  const findings: Finding[] = [];
  for (const [index, { state }] of places.entries()) {
    const found = await budget.run(runOf(graph, { stem: await budget.run(graph.stemOf(state)) }));
    const real = await budget.run(carryOver(session.stepper, checks[index], found, retell));
    if (!real?.replay.witness && !real?.replay.violation) return undefined;
    findings.push(await session.resultOf(checks[index], [real.run], [real.replay]));
  }
  return findings;
}

/** Replay meets an error of the expression in the formula of `goalOf`, which the user never wrote. */
function locatedAt(finding: Finding, span: Span | undefined): Finding {
  if (!span) return finding;
  const counterexamples = finding.counterexamples.map((each) => ({ ...each, violation: { ...each.violation, span } }));
  return { ...finding, ...counterexamples[0], counterexamples };
}

/** The session's model must have been read with the request as its query. */
export async function findValues(
  session: Session,
  request: ValuesRequest & { readonly values: string; readonly loseMessages?: boolean },
  reopen: Reopen,
  reduce: boolean = session.options.reduce,
): Promise<CheckResult> {
  const { budget, model } = session;
  const { query } = model;
  if (!query) throw new Error("the model was read without the expression");
  const check = {
    name: "values",
    config: { ...PLAIN, loseMessages: request.loseMessages, observed: [query.where, ...query.bytes] },
  };
  const start = performance.now();
  const after = (share: number): number => start + share * (budget.end - start);
  let found = await session.search(check, after(TIME_SHARES.search), { maxErrors: 1, readsStates: true }, reduce);
  let reason = found.stopped;
  // A store that was stopped while it converted its states cannot be read, so a smaller search takes its place.
  if (found.graph?.store.migrating && reason !== LIMITS.interrupted) {
    const goal = { maxErrors: 1, maxStates: found.statistics.states * RETRY_SHARE };
    found = { ...found, graph: undefined };
    found = await session.search(check, after(TIME_SHARES.retry), goal, reduce);
  }
  const { graph, statistics, reductions, counterexamples } = found;
  const common = { ...headOf(check), statistics, reductions, counterexamples: [] };
  const withinLimits = async <Result>(work: () => Promise<Result>, otherwise: Result): Promise<Result> =>
    work().catch((error: unknown) => {
      if (!(error instanceof LimitReached)) throw error;
      reason ??= error.message;
      return otherwise;
    });
  if (counterexamples.length > 0) {
    const { session: own, checks } = await reopen([goalOf(request, 0)]);
    return { ...common, ...(await own.resultOf(checks[0], counterexamples)) };
  }

  const reader = graph && new Reader(graph, query);
  budget.until(after(TIME_SHARES.reading) - GRACE_MILLISECONDS / 2, GRACE_MILLISECONDS / 2);
  if (reader) await withinLimits(() => budget.run(reader.read()), undefined);
  const { least, greatest, faulty, seen } = reader ?? {};
  const places = faulty === undefined ? [least, greatest].flatMap((place) => place ?? []) : [{ value: 0, state: faulty.state }];
  budget.until(budget.end, GRACE_MILLISECONDS);
  const findings = await withinLimits(() => runsTo(places, found, request, reopen), []);
  if (!findings && !reduce) throw new Error("the run to a value does not replay");
  if (!findings) return findValues(session, request, reopen, false);
  const violated = findings.find(({ violation }) => violation);
  if (violated) return { ...common, ...locatedAt(violated, faulty?.span) };

  const extremeAt = (index: number): Extreme | undefined => {
    const { trail, story } = findings.at(index) ?? {};
    return faulty === undefined && places[index] ? { value: places[index].value, trail, story } : undefined;
  };
  const values: Values = {
    expression: request.values,
    where: request.where,
    count: seen?.size ?? 0,
    values: seen?.lowest(MOST_LISTED) ?? [],
    symbols: query.symbols,
    least: extremeAt(0),
    greatest: extremeAt(1),
  };
  return { ...common, result: reason ? "incomplete" : "holds", reason, values };
}
