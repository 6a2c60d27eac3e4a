import type { Trail } from "../promela/interpreter/trail.js";
import type { DisplayOptions } from "./display.js";
import type { TrailFolder } from "./trail-folder.js";

export interface SimulateCommandOptions extends DisplayOptions {
  readonly trails: TrailFolder;
  readonly seed?: number;
  readonly loseMessages?: boolean;
  readonly interactive?: boolean;
  readonly json?: boolean;
  /** The file for the page of the run. */
  readonly html?: string;
  /** With `interactive`, the run to start from. */
  readonly trail?: Trail;
}
