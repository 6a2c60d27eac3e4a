// What the two transition systems of a Promela check have in common.

import type { Piece, TransitionSystem, VectorLayout } from "../../lts/next-state.js";
import { labelledWordsOf, labelWordsOf } from "../../lts/next-state.js";
import { copyWords } from "../../lts/vectors.js";
import { type CheckConfig, followsProcesses } from "../analysis/check-config.js";
import { Header } from "../codegen/layout/unpacked.js";
import type { Ending, Failure, Outcome } from "../interpreter/macro-step.js";
import { isFailure, macroStep, smallStep, sorted } from "../interpreter/macro-step.js";
import type { State, Stepper } from "../interpreter/stepper.js";

export interface PromelaSystem extends TransitionSystem<Failure> {
  readonly stepper: Stepper;
  readonly config: CheckConfig;
  /** Unpacks a vector of any layout that the system has had. */
  stateOf(layout: VectorLayout, vector: Int32Array): State;
}

/** Writes the region, the label and any permutation of an unpacked state after the vector at `at`. */
export function writeTrailer(layout: VectorLayout, { state, formerPids }: Outcome, successors: Int32Array, at: number): void {
  if (layout.hasRegions) successors[at + layout.stateWords] = state[Header.region];
  copyWords(state, Header.neglected, successors, at + layout.stateWords + 1, labelWordsOf(layout));
  if (!formerPids) return;
  const pids = new Uint8Array(
    successors.buffer,
    successors.byteOffset + 4 * (at + labelledWordsOf(layout)),
    layout.permutedProcesses,
  );
  for (let pid = 0; pid < pids.length; pid++) pids[pid] = formerPids[pid] ?? pid;
}

/** Takes the macro steps of a check on the stepper. Where fairness follows the processes, each outcome has its `formerPids`. */
export class MacroSteps {
  private readonly stepping: CheckConfig;

  constructor(
    private readonly stepper: Stepper,
    private readonly config: CheckConfig,
  ) {
    this.stepping = followsProcesses(config) ? { ...config, symmetry: false } : config;
  }

  private stored(endings: readonly Ending[]): readonly Ending[] {
    return this.stepping === this.config ? endings : endings.map((ending) => sorted(this.stepper, this.config, ending));
  }

  small(source: State): readonly Ending[] | undefined {
    const endings = smallStep(this.stepper, this.stepping, source);
    return endings && this.stored(endings);
  }

  *any(source: State): Generator<readonly Ending[]> {
    for (const endings of macroStep(this.stepper, this.stepping, source)) yield this.stored(endings);
  }
}

/** How a system takes in what the stepper has found. */
export interface Packer {
  /** How many successors a piece can have. */
  readonly capacity: number;
  /** Returns false if the system has had to change its layout for these states. */
  hasRoomFor(outcomes: readonly Outcome[]): boolean;
  write(outcome: Outcome, index: number): void;
}

/** The slow path on the stepper. */
export function* piecesOf(step: Iterable<readonly Ending[]>, packer: Packer): Generator<Piece<Failure>> {
  for (const endings of step) {
    const outcomes: Outcome[] = [];
    for (const ending of endings) {
      if (isFailure(ending)) yield { kind: "violation", violation: ending };
      else outcomes.push(ending);
    }
    if (!packer.hasRoomFor(outcomes)) return yield { kind: "relayout" };
    do {
      const piece = outcomes.splice(0, packer.capacity);
      for (const [index, outcome] of piece.entries()) packer.write(outcome, index);
      yield { kind: "successors", count: piece.length };
    } while (outcomes.length > 0);
  }
}
