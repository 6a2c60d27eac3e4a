// Code for the two footprints of a process in a state: what its next step does, and all that it may ever do.

import type { Effect, Int } from "../../../wasm/code.js";
import {
  after,
  block,
  choose,
  jump,
  jumpIf,
  leaveWith,
  type Mutable,
  mutable,
  search,
  sequence,
  some,
  steps,
  when,
} from "../../../wasm/control.js";
import { add, and, constantOf, int, not, or, select } from "../../../wasm/integers.js";
import { isElse } from "../../analysis/queries.js";
import type { Expression } from "../../model/model.js";
import type { Footprint, IndexedAccess, MoveFootprint, StubbornTables } from "../../reduce/reductions.js";
import { type Frame, locationIn } from "../layout/frames.js";
import { guardOf } from "./actions.js";
import { whenProvided } from "./choices.js";
import { evaluate } from "./expressions.js";
import { probeSend } from "./offers.js";
import { atProcessLocation, type ProcessSite } from "./parts.js";
import { isAt } from "./remote.js";
import { calleeSite, globalArray, processFunction } from "./support.js";
import type { Site, Target } from "./target.js";

/** A footprint as bit masks: the words of the reads, then those of the writes. */
export type Masks = readonly Int[];

/** `nextStep` gives this for a step that is visible or has no footprint. No reduced set may contain its process. */
export const IRREDUCIBLE = -1;

const wordOf = (mask: bigint, word: number): number => Number(BigInt.asIntN(32, mask >> BigInt(32 * word)));

/** Gives -1 instead of a fault, since the process itself may never evaluate the index in this state. */
function tryToEvaluate(site: Site, index: Expression, mask: number): Int {
  return search(0, (found) => found(and(evaluate({ ...site, speculative: true, abandon: found(-1) }, index), mask)));
}

/** The bits of the access in each word. A kernel knows most indexes, and then these are constants. */
function bitsOf(site: Site, { index, bits }: IndexedAccess, words: number): Int[] {
  const { tables } = site.target.layout.system;
  const plain = evaluate(site, index);
  const any = bits.reduce((all, bit) => all | bit, 0n);
  return Array.from({ length: words }, (_, word) => {
    const table = [any, ...bits].map((bit) => wordOf(bit, word));
    if (table[0] === 0) return int(0);
    return tables.lookup(table, add(plain.pure ? and(plain, bits.length - 1) : tryToEvaluate(site, index, bits.length - 1), 1));
  });
}

function indexedMasks(site: Site, access: IndexedAccess, words: number): Masks {
  const none = new Array<Int>(words).fill(int(0));
  const bits = bitsOf(site, access, words);
  return access.writes ? [...none, ...bits] : [...bits, ...none];
}

function fixedMasks({ reads, writes }: Footprint, words: number): number[] {
  return [reads, writes].flatMap((mask) => Array.from({ length: words }, (_, word) => wordOf(mask, word)));
}

/** Whether two footprints are dependent: one writes what the other reads or writes. */
export function clashes(first: Masks, second: Masks): Int {
  const words = first.length / 2;
  const overlaps = first.slice(0, words).map((reads, word) => {
    const [writes, otherReads, otherWrites] = [first[words + word], second[word], second[words + word]];
    return or(and(writes, or(otherReads, otherWrites)), and(reads, otherWrites));
  });
  return overlaps.reduce(or);
}

export function futureOf(target: Target, { words, proctypes }: StubbornTables, state: Int, frame: Frame): Masks {
  const site = calleeSite(target, state, frame);
  const { future } = proctypes[frame.process.proctype.id];
  const byLocation = future.map((footprint) => fixedMasks(footprint, words));
  const varying = new Array<Int>(2 * words).fill(int(0));
  for (const access of new Set(future.flatMap(({ indexed }) => indexed))) {
    const ahead = future.map(({ indexed }) => indexed.includes(access));
    for (const [word, bits] of indexedMasks(site, access, words).entries()) {
      const known = constantOf(bits);
      if (known === undefined) varying[word] = or(varying[word], select(isAt(target, state, frame, ahead), bits, 0));
      else for (const [at, masks] of byLocation.entries()) if (ahead[at]) masks[word] |= known;
    }
  }
  const { tables } = target.layout.system;
  return varying.map((bits, word) =>
    or(
      tables.lookup(
        byLocation.map((masks) => masks[word]),
        locationIn(state, frame),
      ),
      bits,
    ),
  );
}

/** The globals in which `nextStep` leaves its footprint. */
export function stepMasks(target: Target, { words }: StubbornTables): Mutable[] {
  return globalArray(target, "footprint", 2 * words);
}

function include(site: Site, tables: StubbornTables, footprint: Footprint): Effect {
  const parts = [
    fixedMasks(footprint, tables.words).map(int),
    ...footprint.indexed.map((access) => indexedMasks(site, access, tables.words)),
  ];
  return sequence(
    stepMasks(site.target, tables).map((mask, word) => {
      const bits = parts.map((masks) => masks[word]).reduce(or);
      return constantOf(bits) === 0 ? steps() : mask.set(or(mask.value, bits));
    }),
  );
}

function stepFrom(outer: ProcessSite, tables: StubbornTables, moves: Mutable, location: number): Effect {
  const site = { ...outer, timeout: int(0) };
  const { proctype } = site.frame.process;
  const footprints = tables.proctypes[proctype.id].moves[location];
  const taken = ({ step }: MoveFootprint): Effect => (step ? include(site, tables, step) : leaveWith(int(IRREDUCIBLE)));
  return sequence(
    proctype.locations[location].transitions.map((transition, index) =>
      block((next) => {
        const move = footprints[index];
        const executed = (): Effect => steps(taken(move), moves.set(add(moves.value, move.branches ? 2 : 1)));
        const hasReceiver = (): Int => search(0, (found) => probeSend(site, site.frame, transition, found(1)));
        const blocked = include(site, tables, move.blocked);
        // A receiver may be asked in the middle of a step, which can change its guard and its `provided` clause.
        const listens = move.mayRendezvous && transition.action.kind !== "send";
        return steps(
          ...move.guard.map(({ reads, test }) =>
            steps(include(site, tables, reads), test && !listens ? jumpIf(not(evaluate(site, test)), next) : steps()),
          ),
          listens ? steps(blocked, taken(move)) : steps(),
          isElse(transition) ? when(moves.value, () => jump(next)) : steps(),
          whenProvided(site, undefined, () =>
            choose(guardOf(site, transition), executed, () =>
              listens ? steps() : steps(blocked, move.mayRendezvous ? when(hasReceiver(), executed) : steps()),
            ),
          ),
        );
      }),
    ),
  );
}

/**
 * Puts the footprint of the process's next step in `stepMasks`: what the executable transitions do, and what keeps the
 * others from being so. Gives about how many moves it has, exactly 1 only if there is no choice; or `IRREDUCIBLE`.
 */
export function nextStep(target: Target, tables: StubbornTables, frame: Frame, source: Int): Int {
  const name = "next step";
  const masks = stepMasks(target, tables);
  const isVisible = some(masks.slice(tables.words), (writes, word) => and(writes.value, wordOf(tables.observed, word)));
  return processFunction(target, frame, [name, 1, "i32"], (own, state) =>
    mutable(int(0), (moves) => {
      const site = { ...calleeSite(target, state), frame: own };
      const dispatch = {
        name,
        codeAt: (at: ProcessSite, count: Mutable, location: number) => stepFrom(at, tables, count, location),
      };
      return after(
        steps(...masks.map((mask) => mask.set(int(0))), atProcessLocation(site, moves, dispatch)),
        select(isVisible, IRREDUCIBLE, moves.value),
      );
    }),
  )(source);
}
