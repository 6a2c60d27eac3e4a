// The steps of a replayed trail, worked out again when they are asked for.

import type { Check } from "../promela/checks.js";
import { Describer, nameOf, type ProcessName, type Snapshot, type Step } from "../promela/interpreter/describe.js";
import { Excerpter } from "../promela/interpreter/excerpt.js";
import type { Participant } from "../promela/interpreter/interpreter.js";
import type { Replay } from "../promela/interpreter/replay.js";
import { RowBuilder, RowSplitter } from "../promela/interpreter/rows.js";
import type { Stepper } from "../promela/interpreter/stepper.js";
import type { Run } from "../promela/interpreter/trail.js";
import { type NumberedStep, SelectJoiner, TrailWalk } from "../promela/interpreter/trail-walk.js";
import { watchOf } from "../promela/interpreter/watch.js";
import { processLabel } from "../promela/interpreter/wording.js";

export interface StoryOptions {
  /** Whether the steps that an `atomic` takes without a break come as one row. */
  readonly rows?: boolean;
  /** The variables and channels whose changes are given, named as for `--watch`. By default, every variable. */
  readonly watch?: readonly string[];
}

/** What the story of an SMV model or a Petri net has in place of processes. */
export interface StateTable {
  readonly style: "variables" | "marking";
  initialState(options?: StoryOptions): Snapshot;
  finalState(options?: StoryOptions): Snapshot;
}

/** Its methods throw a `UsageError` if `watch` names something that the model lacks. */
export interface Story {
  readonly length: number;
  /** Those that take a step, by pid. */
  readonly processes: readonly ProcessName[];
  readonly table?: StateTable;
  /** All the steps of a short run. Of a long one, those at its end, at the ends of its cycle, and those that these depend on. */
  excerpt(options?: StoryOptions): Step[];
  /** Executes the whole run again, in constant memory for the steps. */
  forEachStep(visit: (step: Step) => void, options?: StoryOptions): void;
  finalState(): Snapshot;
}

/** Hears each step of a replay. */
export class StoryTeller {
  private readonly walk: TrailWalk;
  private readonly excerpter: Excerpter;
  private readonly participants = new Set<Participant>();
  private length = 0;
  private readonly joiner = new SelectJoiner((step, lastIndex) => {
    this.length = step.number;
    this.walk.note(step, lastIndex);
    this.excerpter.add(step);
    for (const participant of step.participants) this.participants.add(participant);
  });

  constructor(
    private readonly stepper: Stepper,
    check: Check,
    private readonly run: Run,
  ) {
    this.walk = new TrailWalk(stepper, check.config, run);
    this.excerpter = new Excerpter(stepper.layout, check, run, this.walk);
  }

  add(step: NumberedStep): void {
    this.joiner.add(step);
  }

  /** Visits the rows, or steps, that start with these numbers, which must rise. Without numbers, it visits all. */
  private tell(visit: (step: Step) => void, { rows, watch }: StoryOptions, numbers?: readonly number[]): void {
    const { cycleStart = Number.POSITIVE_INFINITY } = this.run;
    const describer = new Describer(this.stepper.layout, watchOf(watch));
    let next = 0;
    do {
      const splitter = new RowSplitter();
      let open: { readonly builder: RowBuilder; readonly inCycle: boolean } | undefined;
      const first = next;
      this.walk.walk(numbers?.[next] ?? 1, (step) => {
        if (rows && !splitter.startsRow(step)) {
          open?.builder.add(step);
          return true;
        }
        if (open) visit(open.builder.row(open.inCycle));
        open = undefined;
        if (numbers && step.number !== numbers[next])
          return next < numbers.length && (next === first || this.walk.startFor(numbers[next]) <= step.number);
        open = { builder: new RowBuilder(describer, step), inCycle: step.index >= cycleStart };
        next++;
        return true;
      });
      if (open) visit(open.builder.row(open.inCycle));
      if (next === first) return;
    } while (numbers && next < numbers.length);
  }

  finish({ violation, finalState }: Replay): Story {
    this.joiner.flush();
    const { layout, system } = this.stepper;
    const names = new Map([...this.participants].map(nameOf).map((name) => [processLabel(name), name]));
    const watched = ({ watch }: StoryOptions) => watchOf(watch)?.variablesIn(system.model);
    return {
      length: this.length,
      processes: [...names.values()].sort((first, second) => first.pid - second.pid),
      excerpt: (options = {}) => {
        const steps: Step[] = [];
        const numbers = this.excerpter.choose({ violation, finalState }, options.rows === true, watched(options));
        this.tell((step) => steps.push(step), options, numbers);
        return steps;
      },
      forEachStep: (visit, options = {}) => {
        watched(options);
        this.tell(visit, options);
      },
      finalState: () => new Describer(layout).snapshot(finalState),
    };
  }
}
