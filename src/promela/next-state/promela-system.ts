// What the two transition systems of a Promela check have in common.

import type { Piece, TransitionSystem, VectorLayout } from "../../lts/next-state.js";
import { labelWordsOf } from "../../lts/next-state.js";
import { copyWords } from "../../lts/vectors.js";
import type { CheckConfig } from "../analysis/check-config.js";
import { Header } from "../codegen/layout/unpacked.js";
import type { Ending, Failure, Outcome } from "../interpreter/macro-step.js";
import { isFailure } from "../interpreter/macro-step.js";
import type { State, Stepper } from "../interpreter/stepper.js";

export interface PromelaSystem extends TransitionSystem<Failure> {
  readonly stepper: Stepper;
  readonly config: CheckConfig;
  /** Unpacks a vector of any layout that the system has had. */
  stateOf(layout: VectorLayout, vector: Int32Array): State;
}

/** Writes the region and the label of an unpacked state after the vector at `at`. */
export function writeTrailer(layout: VectorLayout, state: State, successors: Int32Array, at: number): void {
  if (layout.hasRegions) successors[at + layout.stateWords] = state[Header.region];
  copyWords(state, Header.neglected, successors, at + layout.stateWords + 1, labelWordsOf(layout));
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
