import type { ReadOptions } from "../syntax/parse.js";
import { UsageError } from "./load.js";

export interface SimulateOptions {
  readonly seed?: number;
}

export interface SimulationStep {
  readonly number: number;
}

export interface SimulationResult {
  readonly seed: number;
}

export async function simulate(_source: ReadOptions, _options: SimulateOptions = {}): Promise<SimulationResult> {
  throw new UsageError("simulation is not available");
}
