// Puts each check of a net to the symbolic engine, and words its answer.
import type { Budget } from "../budget/budget.js";
import type { Work } from "../budget/work.js";
import type { Run, Step } from "../language/interpreter.js";
import { stateAt } from "../language/interpreter.js";
import type { Answer, Solver, SolverStatistics } from "../language/solver.js";
import type { Ctl } from "../logic/ctl.js";
import { FormulaTooLarge, translate } from "../logic/translate.js";
import type { CounterFormula, Term } from "../lts/counters.js";
import { isEnabled } from "../lts/counters.js";
import { Coverability } from "../symbolic/counters/coverability.js";
import type { Path } from "../symbolic/counters/paths.js";
import { Reachability } from "../symbolic/counters/reachability.js";
import type { PathTuning } from "../symbolic/counters/search.js";
import { CounterSearch } from "../symbolic/counters/search.js";
import type { ShortcutTuning } from "../symbolic/counters/shortcuts.js";
import { Shortcuts } from "../symbolic/counters/shortcuts.js";
import type { DiagramTuning } from "../symbolic/diagrams/diagrams.js";
import type { NetCheck } from "./checks.js";
import { asReachability } from "./checks.js";
import type { NetFormula } from "./formulas/conditions.js";
import { deadlock, not } from "./formulas/conditions.js";
import { NetInterpreter } from "./interpreter.js";
import type { Net } from "./net.js";
import { slotName } from "./net.js";

export type NetTuning = DiagramTuning & PathTuning & ShortcutTuning & { readonly coverWork: number };

const TUNING: NetTuning = {
  sliceWork: 2 ** 15,
  collectionNodes: 2 ** 22,
  shortestPathWork: 2 ** 18,
  explanationWork: 2 ** 21,
  coverWork: 2 ** 25,
  headStart: 2 ** 19,
  lastShortcutWork: 2 ** 26,
};
const MOST_NAMED = 8;
/** The explicit engine finds a state in the time of about so many operations on diagrams. */
const WORK_PER_STATE = 16;

/** A path to a goal, that there is none, or that it is not known. */
type Finding = Path | "unreachable" | undefined;

const MESSAGES = {
  deadlock: "no transition can fire",
  dead: "after this run no transition can fire",
  noReturn: "after this run the initial marking cannot come again",
};
const BY_EQUATION = { message: "the state equation rules out every marking that would show otherwise" };
const HOLDS: Answer = { result: "holds" };

function* mapped<From, To>(work: Work<From>, change: (result: From) => To): Work<To> {
  return change(yield* work);
}

function listed(names: readonly string[]): string {
  const [shown, more] = names.length > MOST_NAMED ? [MOST_NAMED, names.length - MOST_NAMED] : [names.length - 1, 0];
  return shown === 0 ? names[0] : `${names.slice(0, shown).join(", ")} and ${more > 0 ? `${more} more` : names[shown]}`;
}

export class NetSolver implements Solver<CounterFormula> {
  private reachability: Reachability;
  private readonly coverability: Coverability;
  private shortcuts: Shortcuts;
  private search?: CounterSearch;
  private states?: bigint;

  constructor(
    private readonly net: Net,
    private readonly budget: Budget,
    private readonly tuning: NetTuning = TUNING,
  ) {
    this.reachability = new Reachability(net, budget, tuning);
    this.coverability = new Coverability(net, tuning.coverWork);
    this.shortcuts = new Shortcuts(net, this.reachability, budget, tuning);
  }

  get statistics(): SolverStatistics {
    const { states, nodes, bytes } = this.reachability.race;
    return { states: this.states ?? states, nodes, memoryBytes: bytes };
  }

  get isOutpaced(): boolean {
    const { workToFinish, race } = this.reachability;
    return (
      !this.isUnbounded && workToFinish > Math.max(this.tuning.headStart, WORK_PER_STATE * Number(this.states ?? race.states))
    );
  }

  release(): void {
    this.reachability.race.release();
  }

  *count(): Work<bigint | "infinite"> {
    const { diagrams, reachable } = yield* this.reachability.run();
    this.states ??= diagrams.sets.exactSize(reachable);
    return this.reachability.pump ? "infinite" : this.states;
  }

  answer(check: NetCheck): Work<Answer> {
    // One question was too much for the diagrams, but the markings were not, so this one may not be.
    if (this.shortcuts.haveDiagramsFailed && this.states !== undefined) {
      this.reachability = new Reachability(this.net, this.budget, this.tuning);
      this.shortcuts = new Shortcuts(this.net, this.reachability, this.budget, this.tuning);
      this.search = this.states = undefined;
    }
    return this.shortcuts.race(this.byDiagrams(check), this.byShortcut(check), ({ isInfinite }) => !isInfinite);
  }

  /** It gives nothing for a check that no shortcut can answer. */
  private byShortcut({ question, asks }: NetCheck): Work<Answer> | undefined {
    const { net, shortcuts } = this;
    const by = (goal: CounterFormula, answerOf: (finding: Finding) => Answer): Work<Answer> =>
      mapped(shortcuts.find(goal), (finding) => ({ ...answerOf(finding), ...(finding === "unreachable" && BY_EQUATION) }));
    if (question.kind === "deadlock-free") return by(deadlock(net), (finding) => this.unless(finding, MESSAGES.deadlock));
    if (question.kind === "invariant") return by(not(question.proposition), (finding) => this.unless(finding));
    const { goal, isWanted } = (question.kind === "ctl" && asReachability(question.formula)) || {};
    if (goal && isWanted) return by(goal, (finding) => this.ifReached(finding));
    if (asks === "quasi-live") return mapped(shortcuts.enableEach(net.transitions.map(({ members }) => members)), () => HOLDS);
    // A net that is dead from the start is reversible, and live if it has no transition.
    if ((asks !== "live" && asks !== "reversible") || !net.shifts.some((shift) => isEnabled(shift, net.initial)))
      return undefined;
    return mapped(shortcuts.pathTo(deadlock(net)), (path) =>
      this.violated(path, asks === "live" ? MESSAGES.dead : MESSAGES.noReturn),
    );
  }

  private *byDiagrams(check: NetCheck): Work<Answer> {
    yield* this.count();
    this.search ??= new CounterSearch(yield* this.reachability.run(), this.tuning);
    return yield* this.search.scoped(this.answerOn(this.search, check));
  }

  private runOf({ shifts, loop }: Path): Run {
    const { initial } = this.net;
    const interpreter = new NetInterpreter(this.net);
    const steps: Step[] = [];
    for (const shift of shifts) {
      steps.push(interpreter.fire(shift, stateAt({ initial, steps }, steps.length)));
      this.budget.check();
    }
    return { initial, steps, loop };
  }

  private violated(path: Path | undefined, message?: string): Answer {
    return { result: "violated", message, run: path && this.runOf(path) };
  }

  private get isUnbounded(): boolean {
    return this.reachability.pump !== undefined;
  }

  /** The run that pumps, and the places that gain by it. */
  private get pumping(): { run: Run; places: string } {
    const run = this.runOf(this.reachability.pump ?? { shifts: [] });
    const [first, last] = [stateAt(run, run.loop ?? 0), stateAt(run, run.steps.length)];
    const gaining = [...last.keys()].filter((slot) => last[slot] > first[slot]);
    return { run: { ...run, pumps: true }, places: listed(gaining.map((slot) => slotName(this.net, slot))) };
  }

  private get unbounded(): Answer {
    const { run, places } = this.pumping;
    return { result: "violated", value: "infinite", run, message: `each round of the loop adds tokens to ${places}` };
  }

  private get undecided(): Answer {
    const message = `the net is unbounded in ${this.pumping.places}, so its markings cannot all be searched; see --check bounded`;
    return { result: "incomplete", message, isInfinite: true };
  }

  private *answerOn(search: CounterSearch, { question, asks }: NetCheck): Work<Answer> {
    switch (question.kind) {
      case "deadlock-free":
        return this.unless(yield* this.toDeadEnd(search), MESSAGES.deadlock);
      case "invariant":
        return this.unless(yield* this.to(not(question.proposition), search));
      case "ctl":
        return yield* this.ctl(search, question.formula);
      case "ltl":
        return this.isUnbounded ? this.undecided : yield* this.ltl(search, question.formula);
      case "unsupported":
        return { result: "incomplete", message: question.reason };
      case "other":
        if (asks === "bounded") return this.bounded(search);
        if (asks === "quasi-live") return yield* this.quasiLive(search);
        if (asks === "live") return yield* this.live(search);
        if (asks === "reversible") return yield* this.reversible(search);
        return yield* this.upperBound(search, asks ?? []);
    }
  }

  /** The markings that the search has of an unbounded net are not all. */
  private *orBeyond(path: Path | undefined, goal: CounterFormula): Work<Finding> {
    return path ?? (this.isUnbounded ? yield* this.coverability.search(goal) : "unreachable");
  }

  private *to(goal: CounterFormula, search: CounterSearch): Work<Finding> {
    return yield* this.orBeyond(yield* search.pathWhere(goal), goal);
  }

  private *toDeadEnd(search: CounterSearch): Work<Finding> {
    return yield* this.orBeyond(yield* search.pathToDeadEnd(), deadlock(this.net));
  }

  private unless(finding: Finding, message?: string): Answer {
    return finding === "unreachable" ? HOLDS : finding ? this.violated(finding, message) : this.undecided;
  }

  private ifReached(finding: Finding): Answer {
    if (finding === "unreachable") return this.violated(undefined, "no reachable marking meets the goal");
    return finding ? { result: "holds", run: this.runOf(finding) } : this.undecided;
  }

  private *ctl(search: CounterSearch, formula: Ctl<CounterFormula>): Work<Answer> {
    const { goal, isWanted } = asReachability(formula) ?? {};
    if (goal && isWanted) return this.ifReached(yield* this.to(goal, search));
    if (this.isUnbounded) return this.undecided;
    const { value, path } = yield* search.decide(formula);
    return value ? { result: "holds", run: path && this.runOf(path) } : this.violated(path);
  }

  private *ltl(search: CounterSearch, formula: NetFormula): Work<Answer> {
    try {
      const path = yield* search.acceptedRun(translate({ kind: "not", operand: formula }, this.budget.check));
      return path ? this.violated(path) : HOLDS;
    } catch (error) {
      if (!(error instanceof FormulaTooLarge)) throw error;
      return { result: "incomplete", message: error.message };
    }
  }

  private bounded(search: CounterSearch): Answer {
    if (this.isUnbounded) return this.unbounded;
    const bounds = this.net.initial.map((_, slot) => search.greatestAt(slot));
    const value = bounds.reduce((most, bound) => Math.max(most, bound));
    return { result: "holds", value, message: `${slotName(this.net, bounds.indexOf(value))} can hold that many` };
  }

  private *upperBound(search: CounterSearch, terms: readonly Term[]): Work<Answer> {
    const value = this.isUnbounded ? yield* this.coverability.greatestSum(terms) : search.greatestSum(terms);
    if (value === undefined) return this.undecided;
    return { result: "holds", value: Number.isFinite(value) ? value : "infinite" };
  }

  private *quasiLive(search: CounterSearch): Work<Answer> {
    const deadAmong = (enabled: readonly boolean[]): string[] =>
      this.net.transitions.filter(({ members }) => !members.some((shift) => enabled[shift])).map(({ name }) => name);
    let dead = deadAmong(yield* search.everEnabled());
    if (dead.length > 0 && this.isUnbounded) {
      const { enabled, isComplete } = yield* this.coverability.everEnabled();
      dead = deadAmong(enabled);
      if (dead.length > 0 && !isComplete) return this.undecided;
    }
    return dead.length === 0 ? HOLDS : this.violated(undefined, `${listed(dead)} can never fire`);
  }

  private *live(search: CounterSearch): Work<Answer> {
    const { transitions } = this.net;
    const quasiLive = yield* this.quasiLive(search);
    if (quasiLive.result === "violated" || transitions.length === 0) return quasiLive;
    const finding = yield* this.toDeadEnd(search);
    if (typeof finding === "object") return this.violated(finding, MESSAGES.dead);
    if (this.isUnbounded) return this.undecided;
    const starved = yield* search.starvedGroup(transitions.map(({ members }) => members));
    return starved
      ? this.violated(starved.path, `after this run ${transitions[starved.group].name} can never fire again`)
      : HOLDS;
  }

  private *reversible(search: CounterSearch): Work<Answer> {
    // The initial marking of an unbounded net is not dead.
    const finding = yield* this.isUnbounded ? this.toDeadEnd(search) : search.pathOfNoReturn();
    if (typeof finding === "object") return this.violated(finding, MESSAGES.noReturn);
    return this.isUnbounded ? this.undecided : HOLDS;
  }
}
