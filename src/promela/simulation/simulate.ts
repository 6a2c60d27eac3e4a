// The library's random simulation.

import type { Diagnostic } from "../../text/diagnostic.js";
import { UsageError } from "../../text/usage-error.js";
import { Describer, type Snapshot, type Step } from "../interpreter/describe.js";
import type { Reader } from "../interpreter/stdin.js";
import type { Fault } from "../interpreter/stepper.js";
import type { Trail } from "../interpreter/trail.js";
import { EventDecoder } from "../interpreter/values.js";
import { warningsOf } from "../interpreter/warnings.js";
import type { ReadOptions } from "../syntax/parse.js";
import { NO_LISTENER, type StepListener } from "./random-walk.js";
import { Simulation, type StopReason, setUp } from "./simulation.js";

/** Who moved, what changed, and what was sent, received and printed. */
export type SimulationStep = Step;

export interface SimulateOptions {
  /** An integer. The same model, seed and input give the same run. By default a random one, which the result tells. */
  readonly seed?: number;
  /** Without it, a model that never ends runs until `signal` stops it. */
  readonly maxSteps?: number;
  /** A send to a full channel loses its message, as with SPIN's `-m`. */
  readonly loseMessages?: boolean;
  /** What `chan STDIN` delivers: these bytes (a string's in UTF-8), then -1. A function gives more at each call, and none at the end. */
  readonly input?: string | Uint8Array | (() => Uint8Array);
  /** Stops the run, which is then `interrupted`. Aborted from `onStep` or `onOutput`, it stops before the next step. */
  readonly signal?: AbortSignal;
  /** Called for every step, which makes the run several times slower. */
  readonly onStep?: (step: SimulationStep) => void;
  /** Called with what each `printf` and `printm` writes. */
  readonly onOutput?: (text: string, pid: number) => void;
  /** Called about twenty times a second with the number of steps so far. */
  readonly onProgress?: (steps: number) => void;
}

export interface SimulationResult<Violation = Fault> {
  readonly seed: number;
  /** How many were taken. */
  readonly steps: number;
  /** `finished` means that every process has ended or waits at an `end` label. */
  readonly stopped: StopReason;
  /** A failed assertion, an invalid end state, a run-time error or a violated `trace`. */
  readonly violation?: Violation;
  /** The way to the violation, for `replay`. Absent after more than five million steps. */
  readonly trail?: Trail;
  /** After a step that failed, the values that the failing statement saw. */
  readonly finalState: Snapshot;
  /** Traps in the model, and assignments that really truncated a value. */
  readonly warnings: readonly Diagnostic[];
}

function readerOf(input: SimulateOptions["input"] = ""): Reader {
  if (typeof input === "function") return input;
  const chunks = [typeof input === "string" ? new TextEncoder().encode(input) : input];
  return () => chunks.pop() ?? new Uint8Array();
}

export function refuseBadSimulation({ seed, maxSteps }: SimulateOptions): void {
  if (seed !== undefined && !Number.isInteger(seed)) throw new UsageError("the seed must be an integer");
  if (maxSteps !== undefined && !(maxSteps >= 0 && Math.floor(maxSteps) === maxSteps))
    throw new UsageError("maxSteps must be a whole number, 0 or more");
}

/** Runs a model once, with random choices. Claims are not checked. Throws a `ModelError` or a `UsageError` for bad input. */
export async function simulate(source: ReadOptions, options: SimulateOptions = {}): Promise<SimulationResult> {
  const { seed, maxSteps, signal, onStep, onOutput, onProgress } = options;
  refuseBadSimulation(options);
  const simulation = new Simulation(setUp(source, options.loseMessages, readerOf(options.input)), seed);
  const { layout } = simulation.setup.stepper;
  const describer = new Describer(layout);
  const decoder = new EventDecoder(layout);
  const listener: StepListener = {
    hears: onStep ? "everything" : "prints",
    everyStep: onStep !== undefined,
    see(step) {
      onStep?.(describer.step(step, step.index + 1, false));
      for (const event of onOutput ? decoder.eventsOf(step.move.notes, step.move.state) : []) {
        // In a rendezvous only the receiver can print, from a `d_step`.
        if (event.kind === "print") onOutput?.(event.text, step.participants[step.participants.length - 1].pid);
      }
      return !signal?.aborted;
    },
  };
  const stopped = await simulation.run(onStep || onOutput ? listener : NO_LISTENER, { maxSteps, signal, onPause: onProgress });
  const violation = simulation.fault();
  return {
    seed: simulation.seed,
    steps: simulation.length,
    stopped,
    violation,
    trail: violation && (await simulation.trail()),
    finalState: describer.snapshot(simulation.state),
    warnings: warningsOf(simulation.setup.stepper),
  };
}
