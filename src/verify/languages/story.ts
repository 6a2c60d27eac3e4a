// The steps of a trail in a language's own names and values, worked out again when they are asked for.
import type { Step as Move, State } from "../../language/interpreter.js";
import type { Display } from "../../language/model.js";
import type { Assignment, Snapshot, Step } from "../../promela/interpreter/describe.js";
import type { Trail } from "../../promela/interpreter/trail.js";
import { didYouMean } from "../../text/suggest.js";
import { UsageError } from "../../text/usage-error.js";
import type { Story, StoryOptions } from "../story.js";
import { initialOf, stepOf } from "./trails.js";

/** A longer run is cut to its first steps, those around the start of its loop, and its last. */
const EXCERPT = { whole: 60, first: 10, aroundLoop: 5, last: 30 };

/** Gives the test for the names that `--watch` picks: each stands for its elements and parts too. Throws for an unknown one. */
export function watchIn({ names }: Display, watch: readonly string[] = []): (name: string) => boolean {
  const wanted = watch
    .flatMap((list) => (names.includes(list) ? list : list.split(/,(?![^([]*[)\]])/)))
    .map((text) => text.trim());
  const covers = (text: string, name: string): boolean => name.startsWith(text) && /^$|^[.[(]/.test(name.slice(text.length));
  for (const text of wanted) {
    if (names.some((name) => covers(text, name))) continue;
    const hint = didYouMean(text, names);
    throw new UsageError(`cannot watch "${text}": the model has no such name${hint ? `; ${hint}` : ""}`);
  }
  return (name) => wanted.length === 0 || wanted.some((text) => covers(text, name));
}

export function snapshotOf(display: Display, state: State, isShown: (name: string) => boolean = () => true): Snapshot {
  const values = display.valuesIn(state);
  const globals = display.names.flatMap((name, index) =>
    values[index] !== "" && isShown(name) ? [{ name, values: [values[index]] }] : [],
  );
  return { globals, channels: [], processes: [] };
}

/** `isWatched` is by the index of a name. */
export function describeStep(
  display: Display,
  source: State,
  step: Move,
  isWatched?: readonly boolean[],
): Omit<Step, "number" | "inCycle"> {
  const [before, after] = [source, step.target].map((state) => display.valuesIn(state));
  const where = (isListed: (at: number) => boolean): Assignment[] =>
    display.names.flatMap((name, at) => (isWatched?.[at] !== false && isListed(at) ? [{ name, value: after[at] || "0" }] : []));
  const { action, inputs, span } = display.describe(source, step);
  return {
    actions: [],
    action: action === undefined ? undefined : { text: action, span },
    inputs: inputs?.length ? inputs.map(([name, value]) => ({ name, value })) : undefined,
    changes: where((at) => before[at] !== after[at]),
    marking: display.style === "marking" ? where((at) => after[at] !== "") : undefined,
    output: "",
  };
}

/** The trail must be one of the model's. */
export function storyOf(display: Display, trail: Trail): Story {
  const { steps, cycleStart = Number.POSITIVE_INFINITY } = trail;
  const { names, style } = display;
  const tell = (visit: (step: Step) => void, { watch }: StoryOptions, isWanted: (number: number) => boolean): void => {
    const isWatched = names.map(watchIn(display, watch));
    let source = initialOf(trail);
    for (const [index, entry] of steps.entries()) {
      const step = stepOf(source, entry);
      if (isWanted(index + 1))
        visit({ number: index + 1, ...describeStep(display, source, step, isWatched), inCycle: index >= cycleStart });
      source = step.target;
    }
  };
  const isInExcerpt = (number: number): boolean =>
    steps.length <= EXCERPT.whole ||
    number <= EXCERPT.first ||
    number > steps.length - EXCERPT.last ||
    Math.abs(number - 0.5 - cycleStart) < EXCERPT.aroundLoop;
  const last = (): State => steps.reduce((state: State, entry) => stepOf(state, entry).target, initialOf(trail));
  return {
    length: steps.length,
    processes: [],
    table: {
      style,
      initialState: ({ watch } = {}) => snapshotOf(display, initialOf(trail), watchIn(display, watch)),
      finalState: ({ watch } = {}) => snapshotOf(display, last(), watchIn(display, watch)),
    },
    excerpt: (options = {}) => {
      const chosen: Step[] = [];
      tell((step) => chosen.push(step), options, isInExcerpt);
      return chosen;
    },
    forEachStep: (visit, options = {}) => tell(visit, options, () => true),
    finalState: () => snapshotOf(display, last()),
  };
}
