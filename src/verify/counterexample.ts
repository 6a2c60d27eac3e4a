// Replays a trail, and keeps only what a report needs of it: a trail may have millions of steps.

import type { Work } from "../budget/work.js";
import type { Check } from "../promela/checks.js";
import { Header } from "../promela/codegen/layout/unpacked.js";
import { NO_PARTNER } from "../promela/codegen/lower/target.js";
import type { Conclusion } from "../promela/interpreter/conclusion.js";
import { Describer, nameOf, type ProcessName, type Snapshot } from "../promela/interpreter/describe.js";
import { type ProcessView, processesIn } from "../promela/interpreter/inspect.js";
import { pidOf } from "../promela/interpreter/interpreter.js";
import { type ReplayedStep, replaying, type ViolationKind } from "../promela/interpreter/replay.js";
import type { Move, Stepper } from "../promela/interpreter/stepper.js";
import type { Run, Trail } from "../promela/interpreter/trail.js";
import { type Story, StoryTeller } from "./story.js";

/** What a run that makes a CTL formula true shows. */
export type Witness = Conclusion<Snapshot>;

export interface Violation extends Conclusion<Snapshot> {
  /** A Petri net has a `deadlock` where Promela has an `invalid-end-state`. */
  readonly kind: ViolationKind | "deadlock";
  /** On a cycle, the processes that could always move and never do. Weak fairness rules such a cycle out. */
  readonly starved?: readonly ProcessName[];
  /** On a cycle, the other processes that take no step in it and have not finished. */
  readonly idle?: readonly IdleProcess[];
}

export interface IdleProcess extends ProcessName {
  /** Whether it could move in some state of the cycle. */
  readonly everEnabled: boolean;
}

export type { Story };

export interface Counterexample {
  readonly violation: Violation;
  readonly trail: Trail;
  readonly story: Story;
}

export interface Retelling {
  /** There is none if the steps lead to none, as those saved from a simulation may. */
  readonly violation?: Violation;
  readonly witness?: Witness;
  readonly story: Story;
}

/** Finds the processes that take no step in a cycle. Those that have finished, and those that are starved, do not count. */
class IdleFinder {
  private readonly moved = new Set<number>();
  private readonly enabled = new Set<number>();

  add({ participants }: ReplayedStep, moves: readonly Move[]): void {
    for (const { pid } of participants) this.moved.add(pid);
    for (const { state } of moves) {
      this.enabled.add(pidOf(state[Header.mover]));
      if (state[Header.partner] !== NO_PARTNER) this.enabled.add(pidOf(state[Header.partner]));
    }
  }

  idleAmong(processes: readonly ProcessView[], starved: readonly ProcessView[]): IdleProcess[] {
    return processes
      .filter(({ pid }) => !this.moved.has(pid) && !starved.some((process) => process.pid === pid))
      .filter(({ location }) => location.transitions[0]?.action.kind !== "exit")
      .map((process) => ({ ...nameOf(process), everEnabled: this.enabled.has(process.pid) }));
  }
}

export function* retell(stepper: Stepper, check: Check, trail: Run): Work<Retelling> {
  const teller = new StoryTeller(stepper, check, trail);
  const idleFinder = new IdleFinder();
  const replay = yield* replaying(stepper, check, trail, (step, moves) => {
    teller.add(step);
    if (moves) idleFinder.add(step, moves);
  });
  const { violation, witness, finalState } = replay;
  const described = ({ subformula, ...rest }: Conclusion): Conclusion<Snapshot> =>
    subformula
      ? { ...rest, subformula: { ...subformula, state: new Describer(stepper.layout).snapshot(subformula.state) } }
      : rest;
  const idle = violation?.starved && idleFinder.idleAmong(processesIn(stepper.layout, finalState), violation.starved);
  const told = violation && { kind: violation.kind, ...described(violation), starved: violation.starved?.map(nameOf), idle };
  return { violation: told, witness: witness && described(witness), story: teller.finish(replay) };
}
