// The ends of a macro step on the stepper, each with the moves that lead there. codegen/macro-step.ts does the scheduling.

import type { CheckConfig } from "../analysis/check-config.js";
import { Header } from "../codegen/layout/unpacked.js";
import { Turn } from "../codegen/lower/target.js";
import { CHOICE_COST, Stopped, Visit } from "../codegen/macro-step.js";
import { processIn } from "./inspect.js";
import { choicesOf, isProcessMove } from "./interpreter.js";
import { Met, StepGraph } from "./step-graph.js";
import type { Fault, State, Stepper, StepVisitor } from "./stepper.js";
import { neglectedIn } from "./stepper.js";

/** Until then, paths that meet inside an atomic are followed separately, as in SPIN. */
const CHOICES_BEFORE_JOINING = 4096;
/** A large step pauses after this much of the stepper's work. */
const PIECE_WORK = 1000;
/** Takes the place of the turn in a record that has been handed over. */
const TAKEN = -1;

/** The moves so far, last first. */
export interface Path {
  readonly mover: number;
  readonly partner: number;
  readonly previous?: Path;
}

export interface Outcome {
  readonly state: State;
  readonly path?: Path;
  /** The path ends by going round a loop in an atomic, and `state` is the one that the atomic started from. */
  readonly spins?: boolean;
  /** For each pid of `state`, the pid that its process had before symmetry reduction. Only `sorted` gives it. */
  readonly formerPids?: readonly number[];
}

export interface Failure {
  readonly fault: Fault;
  /** The values that the failing statement saw. */
  readonly failedState?: State;
  readonly path?: Path;
}

export type Ending = Outcome | Failure;

export function isFailure(ending: Ending): ending is Failure {
  return "fault" in ending;
}

/** First move first. */
export function movesOf(path: Path | undefined): Path[] {
  const moves: Path[] = [];
  for (let link = path; link; link = link.previous) moves.push(link);
  return moves.reverse();
}

/** The moves of the processes, as a trail names them. */
export function stepsOf(path: Path | undefined): number[][] {
  const steps: number[][] = [];
  for (const { mover, partner } of movesOf(path)) if (isProcessMove(mover)) steps.push(choicesOf(mover, partner));
  return steps;
}

function isEnd(words: Int32Array, at: number): boolean {
  return words[at + Header.turn] === Turn.stored || words[at + Header.faultSite] !== 0;
}

/** The state that a step starts from is at depth 1, and has no path. */
function pathTo(words: Int32Array, at: number, paths: readonly (Path | undefined)[], depth: number): Path | undefined {
  return depth === 0
    ? undefined
    : { mover: words[at + Header.mover], partner: words[at + Header.partner], previous: paths[depth] };
}

function endingAt(stepper: Stepper, at: number, path: Path | undefined): Ending {
  const state = stepper.recordAt(at);
  const fault = stepper.faultOf(state);
  return fault ? { fault, failedState: state, path } : { state, path };
}

/** The endings in SPIN's order, or nothing if the step is large or has a loop. */
export function smallStep(stepper: Stepper, config: CheckConfig, start: State): Ending[] | undefined {
  const endings: Ending[] = [];
  const paths: (Path | undefined)[] = [undefined];
  const place = stepper.startStep(config, start);
  const result = stepper.schedule(config, place, CHOICE_COST * CHOICES_BEFORE_JOINING, (words, at, _, depth) => {
    paths[depth + 1] = pathTo(words, at, paths, depth);
    if (!isEnd(words, at)) return depth + 1;
    endings.push(endingAt(stepper, at, paths[depth + 1]));
    return Visit.skip;
  });
  return result === Stopped.tooLarge ? undefined : endings;
}

/** Hands over the endings of each state before it goes deeper, since the step may never be done. */
class LargeStep {
  readonly endings: Ending[] = [];
  readonly graph: StepGraph;
  /** One for each label and location of the claim with which an atomic can loop. */
  readonly spins = new Map<string, Outcome>();
  private readonly paths: (Path | undefined)[] = [undefined];
  private lastLoop?: Failure;
  private isFirstChild = false;

  constructor(
    private readonly stepper: Stepper,
    private readonly config: CheckConfig,
    private readonly start: State,
  ) {
    this.graph = new StepGraph(stepper.budget);
  }

  readonly visit: StepVisitor = (words, at, end, depth, isOnly) => {
    const { graph, paths } = this;
    for (let child = at; this.isFirstChild && child < end; child += words[child + Header.words]) {
      if (!isEnd(words, child)) continue;
      graph.exitFrom(depth);
      this.endings.push(endingAt(this.stepper, child, pathTo(words, child, paths, depth)));
      words[child + Header.turn] = TAKEN;
      words[child + Header.faultSite] = 0;
    }
    this.isFirstChild = false;
    this.backtrackTo(depth);
    if (words[at + Header.turn] === TAKEN) return Visit.skip;
    const path = pathTo(words, at, paths, depth);
    const own = graph.enter(words, at + Header.turn, words[at + Header.words] - Header.turn, depth, isOnly);
    if (own === Met.loop) this.noteLoop(this.stepper.recordAt(at), path);
    if (own < 0) return Visit.skip;
    paths[own] = path;
    this.isFirstChild = true;
    return own;
  };

  backtrackTo(depth: number): void {
    this.graph.backtrackTo(depth);
    if (this.graph.foundEndless && this.lastLoop) this.endings.push(this.lastLoop);
    this.graph.foundEndless = false;
  }

  private noteLoop(state: State, path: Path | undefined): void {
    const { stepper, config } = this;
    const holder = state[Header.turn] - Turn.holder;
    const span = holder < 0 ? undefined : processIn(stepper.layout, state, holder).location.span;
    this.lastLoop = { fault: { kind: "runtime-error", message: "this `atomic` can never end", span }, path };
    if (!config.cycles || holder < 0) return;
    const claim = stepper.layout.claim.valueIn(state, 0);
    const key = `${claim} ${neglectedIn(state)}`;
    if (this.spins.has(key)) return;
    const repeated = stepper.settle(config, this.start, claim);
    repeated.set(neglectedIn(state), Header.neglected);
    this.spins.set(key, { state: repeated, path, spins: true });
  }
}

/** The endings of a step of any size, in pieces. Another step may be taken between two pieces, but must be done or dropped by the next. */
export function* macroStep(stepper: Stepper, config: CheckConfig, start: State): Generator<readonly Ending[]> {
  const all = smallStep(stepper, config, start);
  if (all) return yield all;
  const step = new LargeStep(stepper, config, start);
  const place = stepper.startStep(config, start);
  try {
    while (stepper.schedule(config, place, 0, step.visit, stepper.work + PIECE_WORK) === Stopped.paused)
      yield step.endings.splice(0);
    step.backtrackTo(0);
  } finally {
    stepper.dropStep(place);
    step.graph.release();
  }
  yield [...step.endings, ...step.spins.values()];
}

/** An ending of a step without symmetry reduction, as it is stored with that. */
export function sorted(stepper: Stepper, config: CheckConfig, ending: Ending): Ending {
  return config.symmetry && !isFailure(ending) ? { ...ending, ...stepper.representative(config, ending.state) } : ending;
}

/** The fault of a step that has no way to end, as in an endless `atomic`. */
export function inevitableFault(stepper: Stepper, config: CheckConfig, start: State): Fault | undefined {
  let fault: Fault | undefined;
  for (const endings of macroStep(stepper, config, start)) {
    if (endings.some((ending) => !isFailure(ending) && !ending.spins)) return undefined;
    fault ??= endings.find(isFailure)?.fault;
  }
  return fault;
}
