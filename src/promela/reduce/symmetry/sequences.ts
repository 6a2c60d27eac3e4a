// Statements that follow each other within one step, without a choice. Those that commute may be written in any order,
// so they are compared in levels (Foata's normal form): each comes one level after the last that it depends on.

import { cellIn, type Valuation } from "../../analysis/concrete.js";
import { targetsOf } from "../../analysis/queries.js";
import type { Action, Reference } from "../../model/model.js";
import { expressionsOf, withOperands } from "../../model/traverse.js";
import { accumulationOf, seesOrder } from "./commuting.js";
import type { Context } from "./context.js";
import type { Edge } from "./flow-graph.js";

/** Every two statements of a sequence are compared. */
const MAX_LENGTH = 256;

function isPlain({ transition: { action, rank } }: Edge): boolean {
  return ["assign", "assert", "evaluate"].includes(action.kind) && rank === 0 && !expressionsOf(action).some(seesOrder);
}

/** By its first edge, each sequence of two or more. No edge that `standsAlone` is in one. */
export function sequencesAmong(edges: readonly Edge[], standsAlone: (edge: Edge) => boolean): Map<Edge, Edge[]> {
  const fits = new Set(edges.filter((edge) => isPlain(edge) && !standsAlone(edge)));
  // A statement that opens several options has an edge for each.
  const nextOf = ({ action, target }: Edge): Edge | undefined => {
    const isEnteredAlike = target.incoming.every((other) => fits.has(other) && other.keepsControl && other.action === action);
    return isEnteredAlike && target.index > 0 && target.edges.length === 1 && fits.has(target.edges[0])
      ? target.edges[0]
      : undefined;
  };
  const followers = new Set([...fits].map(nextOf));
  const sequences = new Map<Edge, Edge[]>();
  for (const first of fits) {
    const sequence = [first];
    let next = followers.has(first) ? undefined : nextOf(first);
    // One that runs into an endless loop is too long.
    for (; next && sequence.length <= MAX_LENGTH; next = nextOf(next)) sequence.push(next);
    if (sequence.length > 1 && sequence.length <= MAX_LENGTH) sequences.set(first, sequence);
  }
  return sequences;
}

function readsOf(action: Action): Reference[] {
  return withOperands(expressionsOf(action)).flatMap((part) => (part.kind === "variable" ? [part.reference] : []));
}

/** The level of each statement, for a process with these constants. */
export function levelsOf(sequence: readonly Edge[], context: Context, known: Valuation): number[] {
  const steps = sequence.map(({ action }) => {
    const [written, ...read] = [targetsOf(action).at(0), ...readsOf(action)].map(
      (reference) => reference && { variable: reference.variable, cell: cellIn(reference, known) },
    );
    return { written, used: [written, ...read], folds: written && accumulationOf(action, written.variable, context) };
  });
  type Step = (typeof steps)[number];
  const disturbs = ({ written, folds }: Step, other: Step): boolean => {
    if (!written || (folds !== undefined && folds === other.folds && written.variable === other.written?.variable)) return false;
    // A cell that is not known is NaN, and may be any.
    return other.used.some((use) => use?.variable === written.variable && !(Math.abs(use.cell - written.cell) > 0));
  };
  const levels: number[] = [];
  for (const step of steps) {
    const after = levels.filter((_, index) => disturbs(steps[index], step) || disturbs(step, steps[index]));
    levels.push(Math.max(-1, ...after) + 1);
  }
  return levels;
}
