// A run as a trail. Each step is the length of its label, the label, and then a slot and its new value for each that changes.
import type { Run, State, Step } from "../../language/interpreter.js";
import type { ModelCheck } from "../../language/model.js";
import type { Trail, TrailStep } from "../../promela/interpreter/trail.js";
import { UsageError } from "../../text/usage-error.js";
import type { Loaded } from "./load.js";

export function entryOf(source: State, { label, target }: Step): number[] {
  const entry = [label.length, ...label];
  for (let slot = 0; slot < target.length; slot++) if (target[slot] !== source[slot]) entry.push(slot, target[slot]);
  return entry;
}

/** Files of formulas are long, so a trail only carries them if its check may be one of theirs. */
export function trailHeader(
  { language, fingerprint, options }: Loaded,
  { name, isOptional }: Pick<ModelCheck, "name" | "isOptional">,
): Omit<Trail, "steps"> {
  return { fingerprint, language, check: name, options: isOptional ? {} : options };
}

export function trailOf(loaded: Loaded, check: ModelCheck, { initial, steps, loop, pumps }: Run): Trail {
  const entries = steps.map((step, index) => entryOf(index === 0 ? initial : steps[index - 1].target, step));
  return { ...trailHeader(loaded, check), initial: [...initial], cycleStart: loop, pumps, steps: entries };
}

export function stepOf(source: State, entry: TrailStep): Step {
  const damaged = (): never => {
    throw new UsageError("the trail is damaged");
  };
  if (entry === "spin" || !(entry[0] >= 0 && entry[0] < entry.length) || (entry.length - entry[0]) % 2 === 0) return damaged();
  const target = source.slice();
  for (let at = entry[0] + 1; at < entry.length; at += 2) {
    if (entry[at] < 0 || entry[at] >= target.length) damaged();
    target[entry[at]] = entry[at + 1];
  }
  return { label: entry.slice(1, entry[0] + 1), target };
}

export function initialOf({ initial = [] }: Trail): State {
  return Int32Array.from(initial);
}

/** The steps are not yet known to be the model's. */
export function runOf(trail: Trail, tick?: () => void): Run {
  const initial = initialOf(trail);
  const steps: Step[] = [];
  for (const entry of trail.steps) {
    steps.push(stepOf(steps.at(-1)?.target ?? initial, entry));
    tick?.();
  }
  return { initial, steps, loop: trail.cycleStart, pumps: trail.pumps };
}
