import { UsageError } from "../run/load.js";
import type { Trail } from "../run/trail.js";
import type { ReadOptions } from "../syntax/parse.js";
import type { DisplayOptions } from "./display.js";

/** Replays a trail in SPIN's formats, and gives the exit code. */
export async function replayStepsCommand(_source: ReadOptions, _trail: Trail, _options: DisplayOptions): Promise<number> {
  throw new UsageError("this replay is not available");
}
