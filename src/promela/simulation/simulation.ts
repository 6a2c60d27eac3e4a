// One run of a model, made step by step or at random, that can be saved as a trail.

import { UsageError } from "../../text/usage-error.js";
import type { CheckConfig } from "../analysis/check-config.js";
import { compileChecks } from "../checks.js";
import { Header } from "../codegen/layout/unpacked.js";
import { Interpreter, isNamedBy, isProcessMove, type Move } from "../interpreter/interpreter.js";
import { outlineOf } from "../interpreter/outline.js";
import type { ReplayedStep } from "../interpreter/replay.js";
import { Input, type Reader, withInput } from "../interpreter/stdin.js";
import type { Fault, State, Stepper } from "../interpreter/stepper.js";
import type { Trail, TrailStep } from "../interpreter/trail.js";
import { loadModel, recordedOptions } from "../load.js";
import type { ReadOptions } from "../syntax/parse.js";
import { RandomWalk, type StepListener } from "./random-walk.js";
import { StepLog } from "./step-log.js";

const PAUSE_MILLISECONDS = 50;
/** The clock is read after this many steps, or after fewer that come to this many words of state. */
const BATCH = { steps: 8192, words: 2 ** 22 };

/** `finished` means that nothing can move, and that this is no error. */
export type StopReason = "finished" | "violation" | "step-limit" | "interrupted";

/** A compiled model, and what the trails of its runs must say about it. */
export interface Setup {
  readonly stepper: Stepper;
  readonly config: CheckConfig;
  readonly header: () => Promise<Omit<Trail, "steps">>;
}

export interface RunOptions {
  readonly maxSteps?: number;
  readonly signal?: AbortSignal;
  readonly onPause?: (steps: number) => void;
}

/** A simulation looks for what `safety` does, so that its trails replay as that check's. */
export function setUp(source: ReadOptions, loseMessages: boolean | undefined, reader: Reader): Setup {
  const { model, fingerprint } = loadModel({ ...source, skipsEmbeddedC: true });
  const options = { ...recordedOptions(source), loseMessages };
  const { stepper, checks } = compileChecks(withInput(model, new Input([], reader)), ["safety"], options, true);
  return {
    stepper,
    config: checks[0].config,
    header: async () => ({ fingerprint: await fingerprint(), check: "safety", options }),
  };
}

export class Simulation {
  private random: number;
  private interpreter: Interpreter;
  private log = new StepLog();
  private failedMove?: State;

  constructor(
    readonly setup: Setup,
    readonly seed: number = Math.floor(Math.random() * 2 ** 31),
  ) {
    this.random = seed | 0;
    this.interpreter = new Interpreter(setup.stepper, setup.config);
  }

  /** How many steps it has taken. */
  get length(): number {
    return this.log.length;
  }

  /** After a step that failed, the values that the failing statement saw. */
  get state(): State {
    return this.failedMove ?? this.interpreter.state;
  }

  private get failed(): boolean {
    return this.state[Header.faultSite] !== 0;
  }

  /** The executable moves, highest pid first. */
  moves(): readonly Move[] {
    return this.failed ? [] : this.interpreter.moves().filter(({ state }) => isProcessMove(state[Header.mover]));
  }

  fault(): Fault | undefined {
    const { stepper } = this.setup;
    if (this.failed) return stepper.faultOf(this.state);
    const [first] = this.interpreter.moves();
    return first && !isProcessMove(first.state[Header.mover]) ? stepper.faultOf(first.state) : undefined;
  }

  /** The step that one of `moves` would be. */
  preview(move: Move): ReplayedStep {
    return { index: this.length, before: this.state, move, participants: this.interpreter.participantsOf(move) };
  }

  take({ state }: Move): void {
    this.log.addAll(state.subarray(Header.mover, Header.partner + 1), 1);
    if (state[Header.faultSite] === 0) this.interpreter.goTo(state);
    else this.failedMove = state;
  }

  /** The move that a trail's step names. */
  find(step: TrailStep): Move {
    const move = this.moves().find(({ state }) => step !== "spin" && isNamedBy(step, state));
    if (!move) throw new UsageError(`step ${this.length + 1} of the trail is not executable`);
    return move;
  }

  /** The generator is not reset, so that a second try can turn out differently. */
  restart(): void {
    this.interpreter = new Interpreter(this.setup.stepper, this.setup.config);
    this.log = new StepLog();
    this.failedMove = undefined;
  }

  /** Takes random steps. The same seed gives the same steps, whatever listens. */
  async run(listener: StepListener, { maxSteps = Number.POSITIVE_INFINITY, signal, onPause }: RunOptions): Promise<StopReason> {
    if (this.failed) return "violation";
    const walk = new RandomWalk(this.interpreter, this.log, this.random, listener);
    let pauseAt = performance.now() + PAUSE_MILLISECONDS;
    while (this.length < maxSteps && !walk.halted && !signal?.aborted) {
      walk.walkTo(Math.min(maxSteps, this.length + Math.min(BATCH.steps, Math.ceil(BATCH.words / this.state.length))));
      if (performance.now() < pauseAt) continue;
      onPause?.(this.length);
      // A signal is only noticed once the event loop has had a turn.
      await new Promise((resolve) => (globalThis.setImmediate ?? setTimeout)(resolve));
      pauseAt = performance.now() + PAUSE_MILLISECONDS;
    }
    this.random = walk.random;
    this.failedMove = walk.failedMove;
    if (this.fault()) return "violation";
    if (this.moves().length === 0) return "finished";
    return this.length < maxSteps ? "interrupted" : "step-limit";
  }

  /** Absent, like the trail, if the run is longer than `MAX_TRAIL_STEPS`. */
  steps(): TrailStep[] | undefined {
    return this.log.steps();
  }

  async trail(): Promise<Trail | undefined> {
    const steps = this.steps();
    const { fingerprint, check, options } = await this.setup.header();
    const outline = outlineOf(this.setup.stepper.system.model);
    return (
      steps && {
        fingerprint,
        check,
        options: { ...options, input: this.interpreter.feeder?.fed(), simulated: true },
        outline,
        steps,
      }
    );
  }
}
