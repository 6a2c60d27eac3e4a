import { isEnabled } from "./enabled.js";
import { spawn } from "./spawn.js";
import type { ProcessOperators } from "./target.js";

/** Every target has these as its `operators`. */
export const PROCESS_OPERATORS: ProcessOperators = { enabled: isEnabled, run: spawn };
