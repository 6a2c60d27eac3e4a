// The states of a sorted search that need the slow path.
import type { Work } from "../../budget/work.js";
import type { Piece, SlowPath } from "../../lts/next-state.js";
import type { Run } from "../../store/sorted/page.js";
import type { ItemWorker } from "./items.js";

/** Why the slow path has stopped at a state. */
export interface Stop<Violation> {
  readonly state: number[];
  readonly piece: Piece<Violation>;
}

/** Hands each piece of each state to `stops`, until that says so. */
export function* resolveAll<Violation>(
  worker: ItemWorker,
  slowPath: SlowPath<Violation>,
  declined: readonly Run[],
  stops: (piece: Piece<Violation>, isFirst: boolean) => boolean,
): Work<Stop<Violation> | undefined> {
  for (const run of declined) {
    for (const state of worker.statesOf(run)) {
      let isFirst = true;
      for (const piece of slowPath.resolve(state)) {
        if (stops(piece, isFirst)) return { state: [...state], piece };
        isFirst = false;
        yield 1;
      }
    }
  }
  return undefined;
}
