// What the checks of one `verify` share.
import type { Budget } from "../budget/budget.js";
import { LimitReached } from "../budget/budget.js";
import type { Work } from "../budget/work.js";
import type { Check } from "../promela/checks.js";
import { stepperFor } from "../promela/checks.js";
import type { Truncation } from "../promela/codegen/profile.js";
import type { System } from "../promela/codegen/system.js";
import { outlineOf } from "../promela/interpreter/outline.js";
import type { Stepper } from "../promela/interpreter/stepper.js";
import type { Run, TrailOptions } from "../promela/interpreter/trail.js";
import type { LoadedModel } from "../promela/load.js";
import type { Model } from "../promela/model/model.js";
import type { WorkFolder } from "../search/sorted/folder.js";
import type { Counterexample, Retelling } from "./counterexample.js";
import { retell } from "./counterexample.js";
import type { Engine } from "./engine-choice.js";
import { searchOn } from "./engines.js";
import type { SearchContext, Turns } from "./explore.js";
import { explore, GRACE_MILLISECONDS, whileRetracing } from "./explore.js";
import type { ReducedExploration, Whole } from "./reduced-search.js";
import { onWholeModel, searchReduced } from "./reduced-search.js";
import type { Resources } from "./resources.js";
import type { Finding } from "./results.js";
import type { SearchGoal } from "./search-goal.js";
import type { Statistics } from "./statistics.js";
import type { StoreChoice } from "./strategy.js";
import type { Tuning } from "./tuning.js";

/** A small check may still start this long after the time is up, as it costs next to nothing. */
const LATE_START_MILLISECONDS = 200;
/** The least time that a check gets once it has started. */
const LEAST_MILLISECONDS = 50;

export interface SessionOptions {
  readonly goal: SearchGoal;
  readonly engine: Engine;
  readonly reduce: boolean;
  readonly choice: StoreChoice;
  readonly tuning?: Tuning;
  readonly trailOptions: TrailOptions;
  readonly work?: WorkFolder;
  /** Whether a search may use up the address space. */
  readonly hasFewAddresses?: boolean;
  readonly onProgress?: (check: string, statistics: Statistics) => void;
}

/** Times are those of `performance.now()`. */
export class Session implements Whole {
  readonly model: Model;
  readonly budget: Budget;
  private readonly reducedTruncations: Truncation[] = [];
  private ownStepper?: Stepper;
  private hashed?: Promise<string>;

  constructor(
    private readonly loaded: LoadedModel,
    private readonly system: System,
    readonly resources: Resources,
    readonly options: SessionOptions,
  ) {
    this.model = loaded.model;
    this.budget = resources.budget;
  }

  get stepper(): Stepper {
    this.ownStepper ??= stepperFor(this.system, { budget: this.budget });
    return this.ownStepper;
  }

  get truncations(): Truncation[] {
    return [...this.reducedTruncations, ...(this.ownStepper?.profile.truncations() ?? [])];
  }

  /** Hashing needs a WebAssembly memory, so where addresses are short it comes before the first large search. */
  readonly fingerprint = (): Promise<string> => {
    this.hashed ??= this.loaded.fingerprint();
    return this.hashed;
  };

  /** For a search that is about to start. It throws a `LimitReached` if none can. */
  async contextFor(check: Check, deadline: number): Promise<SearchContext> {
    const { budget, resources, options } = this;
    await budget.pause();
    const reason = budget.until(budget.end + LATE_START_MILLISECONDS).reasonToStop;
    if (reason) throw new LimitReached(reason);
    resources.heldBytes = () => 0;
    return {
      resources,
      choice: options.choice,
      tuning: options.tuning,
      deadline: Math.max(deadline, performance.now() + LEAST_MILLISECONDS),
      work: options.work && { folder: options.work, check: check.name, name: "whole" },
      onProgress: (statistics) => options.onProgress?.(check.name, statistics),
      beforeKernels: options.hasFewAddresses ? this.fingerprint : undefined,
    };
  }

  /** Its graph lasts until the next search. It throws a `LimitReached` if it cannot start. */
  async search(
    check: Check,
    deadline: number,
    goal: SearchGoal = {},
    reduce: boolean = this.options.reduce,
    turns?: Turns,
  ): Promise<ReducedExploration> {
    const context = await this.contextFor(check, deadline);
    const whole = { ...this.options.goal, ...goal };
    const found = await this.searchWith(check, whole, { ...context, ...turns }, reduce);
    return reduce ? onWholeModel(this, check, found, whole, context) : found;
  }

  /** With `reduce`, the check need not be one of the session's, and its counterexamples are runs of the reduced model. */
  async searchWith(check: Check, goal: SearchGoal, context: SearchContext, reduce: boolean): Promise<ReducedExploration> {
    const found = await searchOn(this.options.engine, { system: this.system, check, goal, reduce, context }, (own) =>
      reduce ? searchReduced(this.model, check, goal, own) : explore(this.stepper, check.config, goal, own),
    );
    if (found.stepper !== this.ownStepper) this.reducedTruncations.push(...found.stepper.profile.truncations());
    return found;
  }

  /** Runs the work that follows a search, and goes on reporting that search's progress. */
  analyse<Result>(work: Work<Result>, { name }: Check, deadline: number, soFar: Statistics): Promise<Result> {
    const { budget, options } = this;
    return budget
      .until(Math.max(deadline, performance.now() + LEAST_MILLISECONDS))
      .run(work, () => options.onProgress?.(name, soFar));
  }

  /** Replays what a search has found, which is a witness or at least one counterexample. */
  async resultOf(check: Check, runs: readonly Run[], retellings?: readonly Retelling[]): Promise<Finding> {
    const { budget, options } = this;
    const retold: Retelling[] = [];
    try {
      for (const [index, run] of runs.entries())
        retold.push(
          retellings?.[index] ?? (await budget.until(budget.end, GRACE_MILLISECONDS).run(retell(this.stepper, check, run))),
        );
    } catch (error) {
      if (!(error instanceof LimitReached)) throw error;
      if (retold.length === 0) return { result: "incomplete", reason: whileRetracing(error), counterexamples: [] };
    }
    const head = {
      fingerprint: await this.fingerprint(),
      check: check.name,
      options: options.trailOptions,
      outline: outlineOf(this.model, check.property),
    };
    const told = retold.map((retelling, index) => ({ ...retelling, trail: { ...head, ...runs[index] } }));
    if (told[0].witness) return { result: "holds", ...told[0], counterexamples: [] };
    const counterexamples = told.map(({ violation, trail, story }): Counterexample => {
      if (!violation) throw new Error(`the counterexample of ${check.name} does not replay`);
      return { violation, trail, story };
    });
    return { result: "violated", ...counterexamples[0], counterexamples };
  }
}
