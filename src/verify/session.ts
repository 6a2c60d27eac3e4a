// What the checks of one `verify` share.
import type { Stepper } from "../engine/stepper.js";
import type { Check } from "../run/checks.js";
import type { Run, Trail } from "../run/trail.js";
import type { Exploration, Statistics, Supervision } from "./explore.js";
import type { StoreRequest } from "./store-rules.js";

export interface SearchLimits extends Pick<Supervision, "maxErrors" | "shortest"> {
  /** The search stops soon after it has stored this many. */
  readonly maxStates?: number;
}

/** Times are those of `performance.now()`. */
export interface Session {
  readonly stepper: Stepper;
  readonly request: StoreRequest;
  readonly memoryBytes: number;
  /** When the time for all checks is up. */
  readonly end: number;
  /** Its graph lasts until the next search. */
  search(check: Check, deadline: number, limits?: SearchLimits): Promise<Exploration>;
  /** Reports progress, and gives any reason to stop. */
  pause(check: Check, deadline: number, soFar: Statistics): Promise<string | undefined>;
  trailOf(check: Check, run: Run): Promise<Trail>;
}
