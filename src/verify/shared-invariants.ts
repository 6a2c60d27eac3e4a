// One search for several invariants. It observes all that they do, so it may be reduced less than each of theirs.
// It is therefore given up once it has stored nearly as many states as those are expected to need together.

import { type Check, isCtl } from "../promela/checks.js";
import { allInvariants, invariantOf } from "../promela/claims/invariants.js";
import { carryOver } from "../promela/interpreter/reduced-check.js";
import { asReachability } from "../promela/model/ctl.js";
import { retell } from "./counterexample.js";
import type { ReducedExploration } from "./reduced-search.js";
import { onWholeModel } from "./reduced-search.js";
import { type CheckResult, REASONS } from "./results.js";
import type { Session } from "./session.js";
import { DEFAULT_TUNING } from "./tuning.js";

/** Of the states that separate searches are expected to store. */
const ALLOWED_SHARE = 0.75;
/** A search of fewer states costs about as much as this many, for its code. */
const LEAST_STATES = 20_000;
/** After a shared search has been given up, the next must be allowed this many times its states. */
const RETRY_GROWTH = 3;

/** Turns a search into a verdict, while the search's graph lasts. */
type Judge = (check: Check, found: ReducedExploration, deadline: number) => Promise<CheckResult>;

/** The claim against a tautology cannot move, so its own search meets none of the run-time errors that a shared one would. */
function canShare({ property, config }: Check): boolean {
  const moves = config.claim?.automaton.locations.some(({ transitions }) => transitions.length > 0) ?? false;
  return moves && property !== undefined && !config.cycles && invariantOf(property) !== undefined;
}

export class SharedInvariants {
  /** Those that no search has answered yet. */
  private readonly waiting: Set<Check>;
  /** Worked out with an earlier check's, and not asked for yet. */
  private readonly answers = new Map<Check, CheckResult>();
  /** The most states that `safety` or a single invariant has needed. */
  private expectedStates: number;
  /** How many states the last shared search was allowed, if it was given up. */
  private wastedStates = 0;

  constructor(
    private readonly session: Session,
    checks: readonly Check[],
    private readonly judge: Judge,
  ) {
    const { reduce, goal, choice, engine, work } = session.options;
    // A folder keeps each check's search by itself, and whether to share depends on what came before.
    const shares = reduce && !work && (goal.maxErrors ?? 1) === 1 && choice.store === "exact" && choice.swarmTask === undefined;
    this.expectedStates = engine === "symbolic" ? Number.POSITIVE_INFINITY : 0;
    // If CTL needs the whole graph, that answers its invariants too.
    const recordsGraph = checks.some((check) => isCtl(check) && !asReachability(check.property.formula));
    this.waiting = new Set(checks.filter((check) => shares && canShare(check) && !(recordsGraph && isCtl(check))));
  }

  /** Call it after each search for one check. */
  note(check: Check, { statistics }: ReducedExploration): void {
    // The symbolic engine keeps every interleaving anyway, and its work does not go by the number of states.
    const states = statistics.engine === "symbolic" ? Number.POSITIVE_INFINITY : statistics.states;
    if (this.waiting.delete(check) || check.name === "safety") this.expectedStates = Math.max(this.expectedStates, states);
  }

  /** Gives nothing if the check needs a search of its own. */
  async answer(check: Check, deadline: number): Promise<CheckResult | undefined> {
    const { waiting, answers, session } = this;
    const { tuning = DEFAULT_TUNING, goal } = session.options;
    const end = Math.min(session.budget.end, performance.now() + waiting.size * (deadline - performance.now()));
    while (waiting.has(check) && waiting.size > 1 && this.expectedStates >= tuning.sharingStates) {
      const allowed = ALLOWED_SHARE * waiting.size * Math.max(LEAST_STATES, this.expectedStates);
      if (allowed <= RETRY_GROWTH * this.wastedStates) break;
      const maxStates = goal.maxStates ?? (Number.isFinite(allowed) ? allowed : undefined);
      if (!(await this.search([...waiting], maxStates, end))) this.wastedStates = allowed;
    }
    const answer = answers.get(check);
    answers.delete(check);
    return answer;
  }

  /** Answers all of the checks, or those that one run violates. Returns false if it has answered none. */
  private async search(checks: readonly Check[], maxStates: number | undefined, deadline: number): Promise<boolean> {
    const { session, waiting } = this;
    const { budget } = session;
    const { goal } = session.options;
    const context = await session.contextFor(checks[0], deadline);
    const properties = checks.flatMap((check) => check.property ?? []);
    const { property, claim } = allInvariants(properties, budget.check);
    const observed = checks.flatMap(({ config }) => config.observed ?? []);
    const config = { ...checks[0].config, claim: { automaton: claim, firstCode: 1 }, observed };
    const found = await session.searchWith({ name: property.name, property, config }, { ...goal, maxStates }, context, true);
    const [run] = found.counterexamples;
    if (!run && found.stopped && found.stopped !== REASONS.time) return false;

    const shared = {
      ...found,
      reductions: { ...found.reductions, used: [...(found.reductions?.used ?? []), "shared search" as const] },
    };
    for (const check of checks) {
      if (run && !(await budget.run(carryOver(session.stepper, check, run, retell)))?.replay.violation) continue;
      this.answers.set(check, await this.judge(check, await onWholeModel(session, check, shared, goal, context), deadline));
      waiting.delete(check);
    }
    return waiting.size < checks.length;
  }
}
