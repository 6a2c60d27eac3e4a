// Replays a trail, and keeps only what a report needs of it: a trail may have millions of steps.

import type { Work } from "../budget/work.js";
import type { Check } from "../promela/checks.js";
import type { Conclusion } from "../promela/interpreter/conclusion.js";
import { Describer, nameOf, type ProcessName, type Snapshot, type Step } from "../promela/interpreter/describe.js";
import { type ReplayedStep, replaying, replayRun, type ViolationKind } from "../promela/interpreter/replay.js";
import type { Stepper } from "../promela/interpreter/stepper.js";
import type { Run, Trail } from "../promela/interpreter/trail.js";

/** What a run that makes a CTL formula true shows. */
export type Witness = Conclusion<Snapshot>;

export interface Violation extends Conclusion<Snapshot> {
  readonly kind: ViolationKind;
  /** On a cycle, the processes that could always move and never do. Weak fairness rules such a cycle out. */
  readonly starved?: readonly ProcessName[];
}

/** The steps of a trail. They are worked out when they are asked for. */
export interface Story {
  readonly length: number;
  /** Those that take a step, by pid. */
  readonly processes: readonly ProcessName[];
  /** All the steps of a short run. Of a long one, those at its start, at its end and where its cycle begins. */
  excerpt(): Step[];
  /** Executes the whole run again, in constant memory for the steps. */
  forEachStep(visit: (step: Step) => void): void;
  finalState(): Snapshot;
}

export interface Counterexample {
  readonly violation: Violation;
  readonly trail: Trail;
  readonly story: Story;
}

const EXCERPT = { whole: 80, start: 12, aroundCycle: 8, end: 24 };

function isInExcerpt(index: number, { steps, cycleStart = Number.NaN }: Run): boolean {
  if (steps.length <= EXCERPT.whole || index < EXCERPT.start || index >= steps.length - EXCERPT.end) return true;
  return index >= cycleStart - EXCERPT.aroundCycle && index < cycleStart + EXCERPT.aroundCycle;
}

export interface Retelling {
  /** There is none if the steps lead to none, as those saved from a simulation may. */
  readonly violation?: Violation;
  readonly witness?: Witness;
  readonly story: Story;
}

export function* retell(stepper: Stepper, check: Check, trail: Run): Work<Retelling> {
  const kept: { readonly step: ReplayedStep; readonly number: number }[] = [];
  const processes = new Map<number, ProcessName>();
  const { proctypes } = stepper.system.model;
  let length = 0;
  const { violation, witness, finalState } = yield* replaying(stepper, check, trail, (step) => {
    length++;
    if (isInExcerpt(step.index, trail)) kept.push({ step, number: length });
    for (const process of step.participants) {
      const key = process.pid * proctypes.length + process.proctype.id;
      if (!processes.has(key)) processes.set(key, nameOf(process));
    }
  });

  let made: Describer | undefined;
  const describer = (): Describer => {
    made ??= new Describer(stepper.layout);
    return made;
  };
  const describe = (step: ReplayedStep, number: number): Step =>
    describer().step(step, number, step.index >= (trail.cycleStart ?? Number.POSITIVE_INFINITY));
  const story: Story = {
    length,
    processes: [...processes.values()].sort((first, second) => first.pid - second.pid),
    excerpt: () => kept.map(({ step, number }) => describe(step, number)),
    forEachStep(visit) {
      let number = 0;
      replayRun(stepper, check, trail, (step) => visit(describe(step, ++number)));
    },
    finalState: () => describer().snapshot(finalState),
  };
  const described = ({ subformula, ...rest }: Conclusion): Conclusion<Snapshot> =>
    subformula ? { ...rest, subformula: { ...subformula, state: describer().snapshot(subformula.state) } } : rest;
  const told = violation && { kind: violation.kind, ...described(violation), starved: violation.starved?.map(nameOf) };
  return { violation: told, witness: witness && described(witness), story };
}
