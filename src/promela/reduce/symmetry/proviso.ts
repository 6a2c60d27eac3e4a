// Step merging and partial order must treat transitions alike if symmetry maps them onto each other.

import type { Model } from "../../model/model.js";
import type { StubbornTables } from "../reductions.js";
import type { Symmetry } from "./tables.js";

export function mergesAlike({ proctypes }: Model, { transitions }: Symmetry): boolean {
  return transitions.every(
    (alike) =>
      new Set(alike.map(([id, location, index]) => proctypes[id].locations[location].transitions[index].keepsControl)).size === 1,
  );
}

/** A cycle of stored states stands for a real one that takes the images of its moves, so a sticky move's images must be sticky too. */
export function withStickyImages(tables: StubbornTables, { transitions }: Symmetry): StubbornTables {
  const moves = tables.proctypes.map((own) => own.moves.map((at) => [...at]));
  for (const alike of transitions) {
    if (alike.every(([id, location, index]) => moves[id][location][index].step)) continue;
    for (const [id, location, index] of alike) moves[id][location][index] = { ...moves[id][location][index], step: undefined };
  }
  return { ...tables, proctypes: tables.proctypes.map((own, id) => ({ ...own, moves: moves[id] })) };
}
