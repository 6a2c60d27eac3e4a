// Gives a question to the symbolic engine, to the explicit one, or to both by turns.

import { type Budget, LIMITS, LimitReached } from "../../budget/budget.js";
import type { Work } from "../../budget/work.js";
import type { LanguageModel, ModelCheck } from "../../language/model.js";
import type { Answer, Solver } from "../../language/solver.js";
import type { Host } from "../../search/host.js";
import type { Diagnostic } from "../../text/diagnostic.js";
import { placeKey } from "../../text/source.js";
import { isStackOverflow } from "../../text/stack-overflow.js";
import type { Engine } from "../engine-choice.js";
import { Resources } from "../resources.js";
import { NO_STATISTICS, type Statistics } from "../statistics.js";
import { ExplicitSolver, needsSymbolicEngine } from "./explicit-solver.js";

/** Past its deadline, work has so many milliseconds to come to a pause. If it is stopped in between, all it has found is lost. */
const OVERRUN = 3000;
/** The engine that is not favoured joins in after so many milliseconds, with this share of time. `memory` is the explicit one's. */
const BESIDE = { after: 1000, time: 1 / 6, memory: 1 / 6 };
/** It is given up if it cannot pause for so many milliseconds, as when one state of the model is a hard puzzle. */
const LONGEST_STRIDE = 1000;

type Ask<Result> = (solver: Solver) => Work<Result>;
export type Outcome<Result> = { readonly statistics: Statistics } & ({ readonly found: Result } | { readonly stopped: string });
type OnProgress = (statistics: Statistics) => void;

/** One engine, whose solver is made when it is needed, and again after it has met a limit. */
class Seat {
  /** What it has reserved, and the time that it has had for the current question. */
  bytes = 0;
  milliseconds = 0;
  private solver?: Solver;
  private last = NO_STATISTICS;

  constructor(
    private readonly newSolver: () => Solver,
    private readonly budget: Budget,
    private readonly engine?: "symbolic",
  ) {}

  get statistics(): Statistics {
    if (!this.solver) return { ...this.last, engine: this.engine };
    const { states, ...rest } = this.solver.statistics;
    const rough = Math.min(Number(states), Number.MAX_VALUE);
    const exactStates = Number.isSafeInteger(rough) ? undefined : BigInt(typeof states === "bigint" ? states : Math.round(rough));
    return { ...NO_STATISTICS, ...rest, engine: this.engine, states: rough, exactStates: exactStates?.toString() };
  }

  *work<Result>(ask: Ask<Result>): Work<Result> {
    this.solver ??= this.newSolver();
    return yield* ask(this.solver);
  }

  /** Takes one stride of its work, by `end` at the latest. A limit that only this engine has met is given, and any other is thrown. */
  advance<Result>(
    work: Work<Result>,
    end: number,
    longest = Number.POSITIVE_INFINITY,
  ): IteratorResult<unknown, Result> | LimitReached {
    const [started, reserved] = [performance.now(), this.budget.reservedBytes];
    try {
      this.budget.until(Math.min(end, started + longest));
      return work.next();
    } catch (error) {
      this.drop();
      if (isStackOverflow(error)) return new LimitReached("the model is too deep for the engine's stack", { cause: error });
      if (error instanceof LimitReached && error.message !== LIMITS.interrupted && performance.now() <= end) return error;
      throw error;
    } finally {
      this.budget.until(end);
      this.milliseconds += performance.now() - started;
      this.bytes += this.budget.reservedBytes - reserved;
    }
  }

  drop(): void {
    this.last = this.statistics;
    this.solver?.release();
    this.solver = undefined;
  }

  get isOutpaced(): boolean {
    return this.solver?.isOutpaced === true;
  }

  get hasSolver(): boolean {
    return this.solver !== undefined;
  }
}

export class Engines {
  private readonly found = new Map<string, Diagnostic>();
  private readonly resources: Resources;
  private readonly explicitSolver: ExplicitSolver;
  private readonly symbolic: Seat;
  private readonly explicit: Seat;
  /** The one whose statistics are told. */
  private leading: Seat;
  /** Which engine gets most of the time. With none, they share it equally. */
  private favoured?: Seat;
  private hasHadChance = false;

  constructor(
    model: LanguageModel,
    private readonly budget: Budget,
    private readonly engine: Engine = "auto",
    host?: Host,
  ) {
    const warn = (warning: Diagnostic): void => {
      this.found.set(`${warning.code} ${placeKey(warning.span)}`, warning);
    };
    this.resources = new Resources(budget, host);
    this.resources.heldBytes = () => (this.symbolic.hasSolver ? this.symbolic.bytes : 0);
    this.explicitSolver = new ExplicitSolver(model.interpreter, this.resources);
    this.symbolic = this.leading = this.favoured = new Seat(() => model.solver({ budget, warn }), budget, "symbolic");
    this.explicit = new Seat(() => this.explicitSolver, budget);
  }

  /** What only the searches have found. */
  get warnings(): Iterable<Diagnostic> {
    return this.found.values();
  }

  count(onProgress?: OnProgress): Promise<Outcome<bigint | "infinite">> {
    return this.run((solver) => solver.count(), this.engine, this.budget.end, onProgress);
  }

  answer(check: ModelCheck, deadline: number, onProgress?: OnProgress): Promise<Outcome<Answer>> {
    const engine = this.engine === "auto" && needsSymbolicEngine(check) ? "symbolic" : this.engine;
    return this.run((solver) => solver.answer(check), engine, deadline, onProgress);
  }

  private favouredAfter(winner: Seat, before?: Seat): Seat | undefined {
    const { symbolic, explicit } = this;
    const { states, nodes = 0 } = symbolic.statistics;
    if (winner === explicit) return before === explicit || explicit.statistics.states >= states ? explicit : undefined;
    // Slow diagrams with more nodes than states are likely to lose to the explicit engine, which gets one chance to show that.
    if (this.hasHadChance || symbolic.milliseconds < BESIDE.after || nodes < states) return symbolic;
    this.hasHadChance = true;
    return explicit;
  }

  /** The first answer counts. If an engine has none, the other goes on alone, and the reason given is the first engine's. */
  private *byTurns<Result>(ask: Ask<Result>, engine: Engine, deadline: number, end: number): Work<Result> {
    const { symbolic, explicit, explicitSolver } = this;
    const seats = { auto: [symbolic, explicit], symbolic: [symbolic], explicit: [explicit] }[engine];
    const works = new Map(seats.map((seat) => [seat, seat.work(ask)]));
    const { favoured } = this;
    this.favoured = undefined;
    const isDueBeside = (seat: Seat, other: Seat): boolean =>
      seat.milliseconds < BESIDE.time * (other.milliseconds - BESIDE.after);
    let fallback: { readonly value: Result } | LimitReached | undefined;
    [this.leading, symbolic.milliseconds, explicit.milliseconds] = [seats[0], 0, 0];
    try {
      for (; works.size > 0; yield) {
        if (performance.now() > deadline) throw new LimitReached(LIMITS.time);
        const isExplicitDue = favoured === explicit ? !isDueBeside(symbolic, explicit) : isDueBeside(explicit, symbolic);
        const isEven = !favoured || (favoured === symbolic && symbolic.isOutpaced);
        const isDue = !isEven ? isExplicitDue : explicit.milliseconds <= symbolic.milliseconds;
        const [seat, work] = [...works][works.size > 1 && isDue ? 1 : 0];
        explicitSolver.memoryShare = works.size > 1 ? BESIDE.memory : 1;
        const step = seat.advance(work, end, seat === explicit && works.size > 1 ? LONGEST_STRIDE : undefined);
        if (!(step instanceof LimitReached) && !step.done) continue;
        const isInfinite = !(step instanceof LimitReached) && (step.value as Answer).isInfinite === true;
        if (!(step instanceof LimitReached) && !isInfinite) {
          this.leading = seat;
          this.favoured = this.favouredAfter(seat, favoured);
          return step.value;
        }
        explicitSolver.isInfinite ||= isInfinite;
        works.delete(seat);
        if (seat === seats[0]) fallback = step;
      }
    } finally {
      for (const work of works.values()) work.return(undefined as Result);
    }
    if (!fallback || fallback instanceof LimitReached) throw fallback;
    return fallback.value;
  }

  private async run<Result>(
    ask: Ask<Result>,
    engine: Engine,
    deadline: number,
    onProgress?: OnProgress,
  ): Promise<Outcome<Result>> {
    const { budget, symbolic, explicit } = this;
    const started = performance.now();
    const statistics = (): Statistics => ({ ...this.leading.statistics, seconds: (performance.now() - started) / 1000 });
    try {
      const end = Math.min(budget.end, deadline + OVERRUN);
      budget.until(end);
      if (budget.reasonToStop) throw new LimitReached(budget.reasonToStop);
      const found = await budget.run(this.byTurns(ask, engine, deadline, end), () => onProgress?.(statistics()));
      return { found, statistics: statistics() };
    } catch (error) {
      if (!(error instanceof LimitReached)) throw error;
      if (error.message === LIMITS.memory) symbolic.drop();
      return { stopped: error.message, statistics: statistics() };
    } finally {
      explicit.drop();
      if (!symbolic.hasSolver) symbolic.bytes = 0;
      await this.resources.reclaim();
    }
  }

  release(): void {
    this.symbolic.drop();
  }
}
