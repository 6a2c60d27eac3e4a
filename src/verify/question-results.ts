// What `--values` and `--runs` add to the result of a check.

import type { Counterexample } from "./counterexample.js";

/** It lacks its run if a limit came before that was worked out. */
export interface Extreme extends Partial<Pick<Counterexample, "trail" | "story">> {
  readonly value: number;
}

/** If the check is `incomplete`, the expression takes all of these values, and may take others. */
export interface Values {
  readonly expression: string;
  readonly where?: string;
  /** How many distinct values it takes. */
  readonly count: number;
  /** From the least up: all of them, or the first million. */
  readonly values: readonly number[];
  /** For an mtype, the name of value v at index v - 1. */
  readonly symbols?: readonly string[];
  /** Both are absent if there is no value. */
  readonly least?: Extreme;
  readonly greatest?: Extreme;
}

export interface RandomRuns {
  readonly seed: number;
  /** How many were made. With a violation, those up to the one that failed. */
  readonly runs: number;
  readonly steps: number;
  readonly maxSteps: number;
  /** How many reached `maxSteps`. */
  readonly cutShort: number;
  readonly seconds: number;
  /** The run that failed, from 1, with the seed with which a simulation repeats it and its length before it was shortened. */
  readonly failed?: { readonly run: number; readonly seed: number; readonly steps: number };
  /** The model's checks that random runs cannot make. */
  readonly unchecked?: readonly string[];
}
