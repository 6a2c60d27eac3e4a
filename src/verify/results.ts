// What `verify` and `replay` return.

import { LIMITS, LimitReached } from "../budget/budget.js";
import type { Language } from "../language/languages.js";
import type { ModelCheck } from "../language/model.js";
import { type Check, seeksWitness } from "../promela/checks.js";
import { clipped } from "../promela/interpreter/statement-text.js";
import type { Stepper } from "../promela/interpreter/stepper.js";
import type { TrailOptions } from "../promela/interpreter/trail.js";
import type { Model } from "../promela/model/model.js";
import type { Estimate, StoreKind } from "../store/tables/table.js";
import type { Diagnostic } from "../text/diagnostic.js";
import type { Span } from "../text/source.js";
import type { Counterexample, Witness } from "./counterexample.js";
import { questionOf } from "./explore.js";
import type { RandomRuns, Values } from "./question-results.js";
import type { ReductionSummary } from "./reduced-search.js";
import type { Statistics } from "./statistics.js";
import { NO_STATISTICS } from "./statistics.js";
import { needsExactStore } from "./strategy.js";
import type { Variety } from "./variety.js";

/** `not-found` is what a lossy search has in place of `holds`. */
export type Verdict = "holds" | "not-found" | "violated" | "incomplete";

/** A bit table with fewer bits per state has lost too many states for a pass. */
export const LEAST_HASH_FACTOR = 100;

export { WORK_LIMITS } from "../search/sorted/folder.js";

export const REASONS = {
  ...LIMITS,
  table: `under ${LEAST_HASH_FACTOR} bits per state in the bit table`,
  noCycleSearch: "cycles were not sought",
  noWitness: "a lossy search found no witness",
  /** The start of a reason, which goes on with "exists" or with "was found" and the cause. */
  noFairRun: "no fair run",
} as const;

/** Whether a check is `incomplete` because no run is known to meet the fairness constraints. */
export function lacksFairRun({ reason }: { readonly reason?: string }): boolean {
  return reason?.startsWith(REASONS.noFairRun) ?? false;
}

export interface Unreached {
  readonly proctype: string;
  readonly statement: string;
  /** SPIN's number for the statement. */
  readonly state?: number;
  readonly span: Span;
}

/** If it is `violated`, it has the `violation`, `trail` and `story` of its first counterexample. A `witness` has the last two too. */
export interface CheckResult extends Partial<Counterexample> {
  readonly name: string;
  readonly result: Verdict;
  /** Whether only runs that are fair to the processes counted: weakly, unless `strongFair`. */
  readonly fair: boolean;
  readonly strongFair?: boolean;
  /** Whether only runs that meet the model's fairness constraints counted. */
  readonly constrained?: boolean;
  /** The `ltl`, `ctl` or `never` block that it checks. */
  readonly property?: { readonly kind: "ltl" | "ctl" | "never"; readonly span: Span };
  /** Whether it judges the graph as a whole, which rules out lossy stores and swarms. */
  readonly wholeGraph?: boolean;
  /** Whether it asks for a run to a goal, which rules out swarms. */
  readonly seeksWitness?: boolean;
  /** If a CTL formula holds because some run exists. */
  readonly witness?: Witness;
  /** Absent from a replay. */
  readonly statistics?: Statistics;
  /** Absent with `reduce: false`, from a replay, and if the search never started. */
  readonly reductions?: ReductionSummary;
  /** Why the search stopped short. A `violated` check has one if it was still looking for more violations. */
  readonly reason?: string;
  /** Distinct ones, up to `maxErrors`. */
  readonly counterexamples: readonly Counterexample[];
  /** Only from a `safety` check that holds. */
  readonly unreached?: readonly Unreached[];
  /** Only from a lossy search that came to its end without a violation. */
  readonly estimate?: Estimate;
  /** From a count that is complete: the number of reachable states, in decimal, or "infinite". */
  readonly count?: string;
  /** Only from an `incomplete` search. */
  readonly variety?: Variety;
  /** Only from the check `values`, unless a run-time error or a limit came first. It `holds` if they are all. */
  readonly values?: Values;
  /** Only from random runs, which have no `statistics`. */
  readonly randomRuns?: RandomRuns;
  /** The rest are for SMV models and Petri nets. */
  readonly logic?: ModelCheck["logic"];
  /** The formula as written, or what the check means. */
  readonly about?: Pick<ModelCheck, "text" | "span">;
  /** A bound, or the result of `COMPUTE`. */
  readonly value?: number | "infinite";
  /** What was found, if it holds. */
  readonly remark?: string;
}

/** Which task of which swarm a report is from. */
export interface SwarmTask {
  readonly task: number;
  readonly tasks: number;
  readonly fingerprint: string;
  /** All tasks must agree on these. */
  readonly options: TrailOptions & { readonly tableBits?: number; readonly hashes?: number };
}

export interface Report {
  readonly model: string;
  /** Absent for Promela. */
  readonly language?: Language;
  /** Absent from a replay. */
  readonly store?: StoreKind;
  readonly swarm?: SwarmTask;
  /** True if a replay had to fit its trail to a model that has changed. The check's `trail` is then the new one. */
  readonly modelChanged?: boolean;
  /** How many statements each proctype has, in the model's order. */
  readonly proctypes: readonly { readonly name: string; readonly statements: number }[];
  readonly checks: readonly CheckResult[];
  /** Traps in the model, assignments that really truncated a value, and passes that mean nothing. */
  readonly warnings: readonly Diagnostic[];
}

/** One verdict for all checks: `violated` beats `incomplete`, then come `not-found` and `holds`. */
export function overallVerdict({ checks }: { readonly checks: readonly { readonly result: Verdict }[] }): Verdict {
  const isGiven = (verdict: Verdict): boolean => checks.some(({ result }) => result === verdict);
  return (["violated", "incomplete", "not-found"] as const).find(isGiven) ?? "holds";
}

export function headOf(
  check: Check,
): Pick<CheckResult, "name" | "fair" | "strongFair" | "constrained" | "wholeGraph" | "seeksWitness" | "property"> {
  const { name, property, config } = check;
  const { fair, strongFair, constrained, fairOptions } = config;
  return {
    name,
    fair,
    strongFair,
    constrained: constrained || fairOptions,
    wholeGraph: needsExactStore(questionOf(config)),
    seeksWitness: seeksWitness(check),
    property: property && { kind: property.kind, span: property.span },
  };
}

/** What the replay of a search's trails adds to a result. */
export type Finding = Pick<CheckResult, "result" | "reason" | "counterexamples" | "witness" | keyof Counterexample>;

/** The result of a check that met a limit before its search began. Any other error is thrown as it is. */
export function stoppedBy(error: unknown, head: ReturnType<typeof headOf>): CheckResult {
  if (!(error instanceof LimitReached)) throw error;
  return { ...head, result: "incomplete", reason: error.message, statistics: NO_STATISTICS, counterexamples: [] };
}

export function unreachedIn(model: Model, stepper: Stepper): Unreached[] {
  const executed = stepper.profile.executed();
  return model.proctypes.flatMap(({ name, statements, stateNumbers }) =>
    statements.flatMap((statement, index) =>
      executed.has(statement)
        ? []
        : [{ proctype: name, statement: clipped(statement.text), state: stateNumbers?.[index], span: statement.span }],
    ),
  );
}
