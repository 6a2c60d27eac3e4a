// What the platform may refuse to the symbolic engine or to random runs. As a limit it ends their work only, and not the whole verification.

import { LimitReached } from "../budget/budget.js";
import type { Work } from "../budget/work.js";
import { isStackOverflow } from "../text/stack-overflow.js";
import { CodeTooLarge } from "../wasm/module.js";
import { throwAsLimit } from "./resources.js";

export function* withPlatformLimits<Result>(work: Work<Result>): Work<Result> {
  try {
    return yield* work;
  } catch (error) {
    if (error instanceof CodeTooLarge) throw new LimitReached(error.message, { cause: error });
    if (isStackOverflow(error)) throw new LimitReached("a state has too many values for diagrams", { cause: error });
    return throwAsLimit(error);
  }
}
