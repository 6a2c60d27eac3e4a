// Spreads the code of a long automaton over several functions. WebAssembly limits the size of a function, and the
// time that V8 takes to optimise one grows much faster than its size.

import type { Span } from "../../../text/source.js";
import type { Effect, Int } from "../../../wasm/code.js";
import { bind, choose, type Mutable, steps, switchOn } from "../../../wasm/control.js";
import { less } from "../../../wasm/integers.js";
import { weightOf } from "../../analysis/queries.js";
import type { Automaton, Location } from "../../model/model.js";
import { type Frame, locationIn } from "../layout/frames.js";
import { calleeSite, finalValue, memoised, processFunction } from "./support.js";
import type { Site } from "./target.js";

/** The weight of one function, which is about a thousand simple statements. */
const PART_WEIGHT = 4000;

/** The location with the most code. There must be at least one automaton. */
export function heaviestStep(automata: readonly Automaton[]): { readonly span: Span; readonly weight: number } {
  return automata
    .flatMap(({ locations }) => locations.map(({ span, transitions }) => ({ span, weight: weightOf(transitions) })))
    .reduce((heaviest, next) => (next.weight > heaviest.weight ? next : heaviest));
}

/** Splits the locations into consecutive groups, one for each function. */
const partsOf = memoised((locations: readonly Location[]) => {
  const parts: number[][] = [];
  let room = 0;
  for (const [index, { transitions }] of locations.entries()) {
    const weight = 1 + weightOf(transitions);
    if (weight > room) {
      parts.push([]);
      room = PART_WEIGHT;
    }
    parts[parts.length - 1].push(index);
    room -= weight;
  }
  return parts;
});

/** The callbacks may be given the site of another function, so they must use no code from outside. */
export interface Dispatch<S extends Site> {
  /** It must be unique within the process, or within the module if the site has no frame. */
  readonly name: string;
  readonly locations: readonly Location[];
  current(site: S): Int;
  /** Without it, every location has code. */
  hasCode?(location: number): boolean;
  /** It may leave its function with a new value for `result`. */
  codeAt(site: S, result: Mutable, location: number): Effect;
}

/** Runs the code for the current location. The function of `site` must go on to return `result`. */
export function atLocation<S extends Site>(site: S, result: Mutable, dispatch: Dispatch<S>): Effect {
  const { name, locations, current, hasCode = () => true, codeAt } = dispatch;
  const { target, state, frame } = site;
  const parts = partsOf(locations)
    .map((part) => part.filter(hasCode))
    .filter((part) => part.length > 0);
  const inPlace = (own: S, ownResult: Mutable, part: readonly number[]): Effect =>
    switchOn(
      current(own),
      part.map((location) => [location, () => codeAt(own, ownResult, location)]),
    );
  if (parts.length <= 1) return parts.length === 0 ? steps() : inPlace(site, result, parts[0]);

  const call = (index: number): Effect => {
    const body = (at: Int, first: Int, own?: Frame): Int =>
      finalValue(first, (next) => inPlace({ ...site, ...calleeSite(target, at, own) }, next, parts[index]));
    const signature = [`${name}, part ${index}`, 2, "i32"] as const;
    const part = frame
      ? processFunction(target, frame, signature, (own, at, first) => body(at, first, own))
      : target.module.function(...signature, (at, first) => body(at, first));
    return result.set(part(state, result.value));
  };
  const bisect = (location: Int, from: number, to: number): Effect => {
    const middle = (from + to) >> 1;
    if (middle === from) return call(from);
    return choose(
      less(location, parts[middle][0]),
      () => bisect(location, from, middle),
      () => bisect(location, middle, to),
    );
  };
  return bind(current(site), (location) => bisect(location, 0, parts.length));
}

export type ProcessSite = Site & { readonly frame: Frame };

export function atProcessLocation(
  site: ProcessSite,
  result: Mutable,
  dispatch: Omit<Dispatch<ProcessSite>, "locations" | "current">,
): Effect {
  const { locations } = site.frame.process.proctype;
  return atLocation(site, result, { ...dispatch, locations, current: ({ state, frame }) => locationIn(state, frame) });
}
