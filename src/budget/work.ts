/**
 * A computation that yields often, so that its caller can pause it or drop it.
 * An explorer yields the number of states that it has just expanded.
 */
export type Work<Result = void> = Generator<number | undefined, Result>;

/** Yields after each slice of a range. The loop is in `body` because V8 optimises plain functions better than generators. */
export function* inSlices(count: number, slice: number, body: (from: number, to: number) => void): Work {
  for (let from = 0; from < count; from += slice) {
    body(from, Math.min(count, from + slice));
    yield;
  }
}
