// Gives a check to the explicit engine, to the symbolic one, or to both by turns.

import { LIMITS, LimitReached } from "../budget/budget.js";
import type { Work } from "../budget/work.js";
import type { Check } from "../promela/checks.js";
import { stepperFor } from "../promela/checks.js";
import type { System } from "../promela/codegen/system.js";
import { reducedCheck } from "../promela/interpreter/reduced-check.js";
import { reduce } from "../promela/reduce/reduce.js";
import { type Engine, needsExplicitEngine } from "./engine-choice.js";
import type { SearchContext } from "./explore.js";
import { whileRetracing } from "./explore.js";
import type { ReducedExploration } from "./reduced-search.js";
import { Overtaken, Rival } from "./rival.js";
import type { SearchGoal } from "./search-goal.js";
import type { Statistics } from "./statistics.js";
import { NO_STATISTICS } from "./statistics.js";
import { type SymbolicAnswer, SymbolicSearch } from "./symbolic-search.js";
import { DEFAULT_TUNING } from "./tuning.js";
import { varietyIn } from "./variety.js";

/** Reducing and compiling this many statements costs as much as the rest of the symbolic engine's start. */
const START_STATEMENTS = 400;

export interface EngineTask {
  /** That of the whole model. */
  readonly system: System;
  readonly check: Check;
  readonly goal: SearchGoal;
  readonly reduce: boolean;
  readonly context: SearchContext;
}

function* withTurns(search: SymbolicSearch, takeTurn: SearchContext["takeSymbolicTurn"]): Work<SymbolicAnswer> {
  for (const work = search.run(); ; yield) {
    const step = work.next();
    if (step.done) return step.value;
    if (takeTurn) yield* takeTurn(search.work);
  }
}

/** A symbolic search from its start, which is the reduction of the model. */
export class SymbolicAttempt {
  search?: SymbolicSearch;
  private reductions: ReducedExploration["reductions"];

  constructor(private readonly task: EngineTask) {}

  get statistics(): Statistics {
    return this.search?.statistics ?? { ...NO_STATISTICS, engine: "symbolic" };
  }

  *run(maxBytes: () => number): Work<ReducedExploration> {
    const { system, check, goal, context } = this.task;
    const { resources, tuning = DEFAULT_TUNING } = context;
    const { budget } = resources;
    // The other reductions choose among interleavings, which diagrams hold cheaply.
    const reduced = this.task.reduce
      ? reducedCheck(reduce(system.model, check.config, check.property, { shortest: true }), check, budget)
      : undefined;
    const stepper = reduced?.stepper ?? stepperFor(system, { budget });
    const search = new SymbolicSearch(stepper, (reduced?.check ?? check).config, tuning, { ...goal, maxBytes });
    this.search = search;
    this.reductions = reduced && { used: reduced.used };
    resources.heldBytes = () => search.statistics.memoryBytes;
    yield;
    const { run, graph } = yield* withTurns(search, context.takeSymbolicTurn);
    return {
      stepper,
      statistics: search.statistics,
      reductions: this.reductions,
      counterexamples: run ? [run] : [],
      diagram: graph,
    };
  }

  /** Throws the limit again if the search had not even begun. */
  stoppedBy(limit: LimitReached): ReducedExploration {
    const { search, statistics, reductions } = this;
    if (!search) throw limit;
    const stopped = search.isRetracing ? whileRetracing(limit) : limit.message;
    return { stepper: search.stepper, statistics, reductions, counterexamples: [], stopped };
  }
}

async function searchSymbolically(task: EngineTask): Promise<ReducedExploration> {
  const { resources, deadline, onProgress } = task.context;
  const { budget } = resources;
  const attempt = new SymbolicAttempt(task);
  await resources.reclaim();
  try {
    const work = attempt.run(() => Number.POSITIVE_INFINITY);
    return await budget.until(deadline ?? budget.end).run(work, () => onProgress?.(attempt.statistics));
  } catch (error) {
    if (!(error instanceof LimitReached)) throw error;
    return attempt.stoppedBy(error);
  }
}

type ExplicitSearch = (context: SearchContext) => Promise<ReducedExploration>;

/** Its graph is gone if the symbolic engine may go on without it. */
async function searchBeside(rival: Rival, { context }: EngineTask, explicit: ExplicitSearch): Promise<ReducedExploration> {
  const found = await explicit({
    ...context,
    onProgress: (statistics) => context.onProgress?.({ ...statistics, symbolic: rival.statistics }),
    *takeTurn(standing) {
      if (context.takeTurn) yield* context.takeTurn(standing);
      yield* rival.takeTurn(standing);
    },
  });
  if (found.stopped !== LIMITS.memory || found.counterexamples.length > 0 || !rival.mayGoOnAlone()) return found;
  return { ...found, graph: undefined, variety: found.graph && varietyIn(found.graph) };
}

async function searchByTurns(task: EngineTask, explicit: ExplicitSearch): Promise<ReducedExploration> {
  const { resources, deadline, onProgress, tuning = DEFAULT_TUNING } = task.context;
  const { budget } = resources;
  const startWork = tuning.rivalStartWork * (1 + task.system.model.statements.length / START_STATEMENTS);
  const rival = new Rival(() => new SymbolicAttempt(task), budget, startWork, task.goal.counts);
  let found: ReducedExploration | undefined;
  try {
    found = await searchBeside(rival, task, explicit);
    if (found.stopped === LIMITS.memory && !found.graph && found.counterexamples.length === 0) {
      await resources.reclaim();
      const { statistics } = found;
      await budget.until(deadline ?? budget.end).run(rival.goOnAlone(), () => onProgress?.(rival.statistics ?? statistics));
    }
  } catch (error) {
    if (error instanceof Overtaken) {
      await resources.reclaim();
      return error.answer;
    }
    if (!found || !(error instanceof LimitReached)) throw error;
  }
  const symbolic = rival.statistics;
  rival.drop();
  return found.stopped && symbolic ? { ...found, statistics: { ...found.statistics, symbolic } } : found;
}

/** A goal that only the explicit engine can meet goes to that one, whichever is asked for. */
export function searchOn(engine: Engine, task: EngineTask, explicit: ExplicitSearch): Promise<ReducedExploration> {
  if (engine === "explicit" || needsExplicitEngine({ ...task.goal, ...task.context.choice })) return explicit(task.context);
  return engine === "symbolic" ? searchSymbolically(task) : searchByTurns(task, explicit);
}
