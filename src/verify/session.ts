// What the checks of one `verify` share.

import type { Check } from "../promela/checks.js";
import type { Run, Trail } from "../promela/interpreter/trail.js";
import type { Statistics, Supervision } from "./explore.js";
import type { ReducedExploration, Whole } from "./reduced-search.js";
import type { StoreRequest } from "./store-rules.js";

export interface SearchLimits extends Pick<Supervision, "maxErrors" | "shortest" | "maxStates"> {
  readonly reduce?: boolean;
}

/** Times are those of `performance.now()`. */
export interface Session extends Whole {
  readonly request: StoreRequest;
  readonly memoryBytes: number;
  /** When the time for all checks is up. */
  readonly end: number;
  /** Its graph lasts until the next search. */
  search(check: Check, deadline: number, limits?: SearchLimits): Promise<ReducedExploration>;
  /** Reports progress, and gives any reason to stop. */
  pause(check: Check, deadline: number, soFar: Statistics): Promise<string | undefined>;
  trailOf(check: Check, run: Run): Promise<Trail>;
}
