// Many random runs in place of a search. They can show an error, and never that there is none.

import { LimitReached } from "../budget/budget.js";
import type { Work } from "../budget/work.js";
import { type CheckConfig, PLAIN } from "../promela/analysis/check-config.js";
import { type Check, stepperFor } from "../promela/checks.js";
import { invariantOf } from "../promela/claims/invariants.js";
import { Header } from "../promela/codegen/layout/unpacked.js";
import { Ending } from "../promela/codegen/move-selector.js";
import { System } from "../promela/codegen/system.js";
import { choicesOf, isProcessMove } from "../promela/interpreter/interpreter.js";
import type { State, Stepper } from "../promela/interpreter/stepper.js";
import { expressionOf, joined } from "../promela/model/conditions.js";
import type { Condition } from "../promela/model/model.js";
import { shortenRun } from "../promela/simulation/shorten-run.js";
import { MAX_TRAIL_STEPS } from "../promela/simulation/step-log.js";
import { Count, seedOfRun, WalkRunner, type Walks } from "../promela/simulation/walk-runner.js";
import { walkerCodeOf } from "../promela/simulation/walker-code.js";
import type { Host, WorkerHandle } from "../search/host.js";
import { UsageError } from "../text/usage-error.js";
import { retell } from "./counterexample.js";
import { GRACE_MILLISECONDS, whileRetracing } from "./explore.js";
import type { RandomRuns } from "./question-results.js";
import { type CheckResult, headOf } from "./results.js";
import type { Session } from "./session.js";
import { NO_STATISTICS } from "./statistics.js";

export const DEFAULT_STEPS = 10_000;
/** Runs that are done sooner do not pay for a thread. */
const ALONE_MILLISECONDS = 30;
/** A search this small gives the shortest trail of all, if the error is near enough. */
const STATES_FOR_SHORTEST = 50_000;
/** Of the time that is left, the share for shortening. The rest is for the replay. */
const SHORTENING_SHARE = 0.5;

export interface RunsRequest {
  /** Makes this many random runs in place of a search. They check `safety` and the invariants, which are at best `not-found`. */
  readonly runs?: number;
  /** With `runs`: an integer that decides them all. By default a random one, which the result tells. */
  readonly seed?: number;
  /** With `runs`: where each is cut off. By default `maxDepth`, or else 10,000. */
  readonly maxSteps?: number;
}

export type Steps = readonly (readonly number[])[];

/** Under fairness constraints a violation only counts with a fair run that continues it. */
export function canWalk({ property, config, name }: Check): boolean {
  return property ? !config.constrained && invariantOf(property) !== undefined : name === "safety";
}

/** Takes a run again. It includes a step that failed. */
export function* stepsOfRun(runner: WalkRunner, run: number): Work<(readonly number[])[]> {
  const steps: number[][] = [];
  for (runner.start(run); runner.goesOn; yield) {
    const length = runner.advance() + Number(runner.ending === Ending.unusual);
    const { moves } = runner;
    for (let at = 0; at < 2 * length; at += 2) if (isProcessMove(moves[at])) steps.push(choicesOf(moves[at], moves[at + 1]));
  }
  return steps;
}

export class RandomRunner {
  private readonly invariants: ReadonlyMap<Check, Condition>;
  private readonly system: System;
  private readonly config: CheckConfig;
  private readonly counts: BigInt64Array;
  private readonly started = performance.now();
  private ownStepper?: Stepper;

  constructor(
    private readonly session: Session,
    private readonly checks: readonly Check[],
    private readonly plan: Required<RunsRequest>,
    private readonly host: Host = {},
  ) {
    const { model, resources } = session;
    const conditions = [...model.conditions];
    const add = (value: Condition["value"], span: Condition["span"]): Condition => {
      conditions.push({ id: conditions.length, value, span });
      return conditions[conditions.length - 1];
    };
    this.invariants = new Map(
      checks.flatMap((check) => {
        const formula = check.property && invariantOf(check.property);
        const value = formula && expressionOf(formula);
        return value && check.property ? [[check, add(value, check.property.span)]] : [];
      }),
    );
    const each = [...this.invariants.values()];
    const all = joined(
      "&&",
      each.map(({ value }) => value),
    );
    const invariant = each.length > 0 ? add(all, each[0].span) : undefined;
    this.system = new System({ ...model, conditions, invariant }, [], false);
    const { loseMessages } = checks[0].config;
    this.config = checks.find(({ name }) => name === "safety")?.config ?? { ...PLAIN, loseMessages };
    this.counts = new BigInt64Array(new (resources.pool.threads > 1 ? SharedArrayBuffer : ArrayBuffer)(8 * Count.size));
    this.counts[Count.failed] = BigInt(plan.runs);
  }

  private count(counter: number): number {
    return Number(Atomics.load(this.counts, counter));
  }

  private get stepper(): Stepper {
    this.ownStepper ??= stepperFor(this.system, { walks: true, budget: this.session.budget });
    return this.ownStepper;
  }

  private walks(): Walks {
    const { stepper, config, plan, counts } = this;
    return { ...plan, code: walkerCodeOf(stepper, config), initial: stepper.initial(config).slice(), counts };
  }

  /** The initial state must be free of errors. */
  newRunner(): WalkRunner {
    return new WalkRunner(this.walks(), this.session.budget.check);
  }

  /** The first run that has met an error so far, from 0. */
  get failedRun(): number | undefined {
    const run = this.count(Count.failed);
    return run < this.plan.runs ? run : undefined;
  }

  get tally(): RandomRuns {
    const { seed, maxSteps } = this.plan;
    const [runs, steps, cutShort] = [Count.done, Count.steps, Count.cutShort].map((counter) => this.count(counter));
    return { seed, runs, steps, maxSteps, cutShort, seconds: (performance.now() - this.started) / 1000 };
  }

  private *walkAll(): Work {
    const workers: WorkerHandle[] = [];
    let hasLostWorker = false;
    const onDeath = (): void => {
      hasLostWorker = true;
    };
    const startAt = performance.now() + ALONE_MILLISECONDS;
    try {
      for (const _ of this.newRunner().work()) {
        if (workers.length + 1 < this.session.resources.pool.threads && performance.now() > startAt && this.host.startWorker) {
          workers.push(this.host.startWorker(onDeath));
          workers[workers.length - 1].post({ walks: this.walks() });
        }
        yield;
      }
      for (const nap = new Int32Array(this.counts.buffer); this.count(Count.busy) > 0 && !hasLostWorker; yield)
        Atomics.wait(nap, 0, nap[0], 1);
      if (this.count(Count.done) < this.count(Count.failed)) throw new LimitReached("a thread could not finish its runs");
    } finally {
      for (const worker of workers) void worker.stop();
    }
  }

  /** A run-time error belongs to every check, and goes to `safety` if that is one of them. */
  private *violatedBy(steps: Steps, ending?: number): Work<Check> {
    for (const check of ending === Ending.invariant ? this.invariants.keys() : [])
      if ((yield* retell(this.session.stepper, check, { steps })).violation) return check;
    return this.checks.find(({ name }) => name === "safety") ?? this.checks[0];
  }

  async shortened(check: Check, found: Steps): Promise<Steps> {
    const { session, config, stepper } = this;
    const { budget } = session;
    const invariant = this.invariants.get(check);
    const failureIn = (state: State): string | undefined => {
      const value = invariant ? stepper.observe(config, state, invariant) : true;
      return value === true ? undefined : value === false ? check.name : value.message;
    };
    const deadline = performance.now() + SHORTENING_SHARE * (budget.end - performance.now());
    let best = found;
    try {
      await budget.until(deadline).run(
        shortenRun(stepper, config, found, failureIn, (steps) => {
          best = steps;
        }),
      );
      const goal = { maxErrors: 1, shortest: true, maxDepth: best.length, maxStates: STATES_FOR_SHORTEST };
      const [nearest] = (await session.search(check, deadline, goal)).counterexamples;
      if (!nearest || nearest.steps.length >= best.length) return best;
      const [own, other] = [{ steps: best }, nearest].map((run) => budget.finish(retell(session.stepper, check, run)).violation);
      if (own?.kind === other?.kind && own?.span?.start === other?.span?.start && own?.span?.file === other?.span?.file)
        return nearest.steps.filter((step) => step !== "spin");
    } catch (error) {
      // A long counterexample is better than none.
      if (!(error instanceof LimitReached)) throw error;
    }
    return best;
  }

  private async failure(runner: WalkRunner | undefined, run: number): Promise<CheckResult> {
    const { session, tally } = this;
    const { budget } = session;
    const found = runner ? await budget.until(budget.end, GRACE_MILLISECONDS).run(stepsOfRun(runner, run)) : [];
    const check = await budget.run(this.violatedBy(found, runner?.ending));
    const steps = found.length > 0 ? await this.shortened(check, found) : found;
    const failed = { run: run + 1, seed: seedOfRun(tally.seed, run), steps: found.length };
    return { ...headOf(check), randomRuns: { ...tally, runs: run + 1, failed }, ...(await session.resultOf(check, [{ steps }])) };
  }

  async run(): Promise<CheckResult[]> {
    const { session, config } = this;
    const { budget, options } = session;
    let reason: string | undefined;
    try {
      budget.until(budget.end);
      if (this.stepper.initial(config)[Header.faultSite] !== 0) return [await this.failure(undefined, 0)];
      const tell = (): void => {
        const { runs, steps, seconds } = this.tally;
        options.onProgress?.(this.checks[0].name, { ...NO_STATISTICS, runs, transitions: steps, seconds });
      };
      await budget.run(this.walkAll(), tell).catch((error: unknown) => {
        if (!(error instanceof LimitReached) || this.failedRun === undefined) throw error;
      });
      if (this.failedRun !== undefined) return [await this.failure(this.newRunner(), this.failedRun)];
    } catch (error) {
      if (!(error instanceof LimitReached)) throw error;
      reason = this.failedRun === undefined ? error.message : whileRetracing(error);
    }
    const common = { result: reason ? "incomplete" : "not-found", reason, randomRuns: this.tally, counterexamples: [] } as const;
    return this.checks.map((check) => ({ ...headOf(check), ...common }));
  }
}

/** It leaves out the checks that runs cannot make, and throws a `UsageError` if one of those `isAskedFor`. */
export async function runRandomly(
  session: Session,
  checks: readonly Check[],
  isAskedFor: (name: string) => boolean,
  request: RunsRequest & { readonly runs: number; readonly maxDepth?: number; readonly host?: Host },
): Promise<CheckResult[]> {
  const { runs, seed = Math.floor(Math.random() * 2 ** 31), maxSteps = request.maxDepth ?? DEFAULT_STEPS, host } = request;
  if (maxSteps > MAX_TRAIL_STEPS) throw new UsageError(`a random run can have at most ${MAX_TRAIL_STEPS} steps, as a trail can`);
  const unchecked = checks.filter((check) => !canWalk(check)).map(({ name }) => name);
  const refused = unchecked.find(isAskedFor);
  if (refused)
    throw new UsageError(
      `random runs cannot check "${refused}", only safety, and invariants such as [] p without fairness constraints`,
    );
  const results = await new RandomRunner(session, checks.filter(canWalk), { runs, seed, maxSteps }, host).run();
  return results.map((check) => ({ ...check, randomRuns: check.randomRuns && { ...check.randomRuns, unchecked } }));
}
