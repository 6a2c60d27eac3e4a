import { ModelError } from "../text/diagnostic.js";

/** The result of `work`, or the mistake in the model that stopped it. */
export function attempt<Result>(work: () => Result): Result | ModelError {
  try {
    return work();
  } catch (error) {
    if (error instanceof ModelError) return error;
    throw error;
  }
}
