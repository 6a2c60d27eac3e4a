import { UsageError } from "../run/load.js";
import type { Trail } from "../run/trail.js";
import type { ReadOptions } from "../syntax/parse.js";
import type { DisplayOptions } from "./display.js";

export interface SimulateCommandOptions extends DisplayOptions {
  readonly seed?: number;
  readonly loseMessages?: boolean;
  readonly interactive?: boolean;
  readonly json?: boolean;
  /** With `interactive`, the run to start from. */
  readonly trail?: Trail;
}

/** Gives the exit code. */
export async function simulateCommand(_source: ReadOptions, _options: SimulateCommandOptions): Promise<number> {
  throw new UsageError("simulation is not available");
}
