// Under symmetry the stored states are permutations of the real ones. This follows who is really who, and finds the real steps.

import type { Work } from "../../budget/work.js";
import { bitsOf } from "../../lts/fairness.js";
import type { CheckConfig } from "../analysis/check-config.js";
import { Header } from "../codegen/layout/unpacked.js";
import { Turn } from "../codegen/lower/target.js";
import { endOf } from "../model/traverse.js";
import { differenceOf, imageOf, type Permutation } from "../reduce/symmetry/sorts.js";
import type { Symmetry } from "../reduce/symmetry/tables.js";
import { isStarved } from "./fair-cycle.js";
import { processIn, snapshotOf } from "./inspect.js";
import { isNamedBy } from "./interpreter.js";
import { type Ending, isFailure, macroStep, stepsOf } from "./macro-step.js";
import { neglectedIn, type State, type Stepper } from "./stepper.js";
import type { TrailStep } from "./trail.js";

type Choices = readonly number[];

/** The steps of one process, up to where it gives up control. */
interface Stretch {
  readonly steps: readonly Choices[];
  /** It is absent if the steps fail, or loop within an `atomic`. */
  readonly end?: State;
  readonly isRemoval: boolean;
}

const pidsIn = (steps: readonly Choices[]): number[] => steps.flatMap((step) => step.filter((_, index) => index % 2 === 0));

export class RealRun {
  /** From the members of the stored state to the real ones. */
  private permutation: Permutation = new Map();
  private real: State;
  /** For the processes alone, each stretch a step of its own. */
  private readonly config: CheckConfig;

  constructor(
    private readonly stepper: Stepper,
    plain: CheckConfig,
    private readonly symmetry: Symmetry,
  ) {
    const { assertions, trace, cycles, loseMessages, fair } = plain;
    this.config = { assertions, trace, cycles, loseMessages, endStates: false, stutter: false, fair };
    this.real = stepper.initial(plain);
  }

  /** Takes in how the next stored state was sorted. */
  sort(formerPids: readonly number[]): void {
    const { groups, members } = this.symmetry;
    const entries = groups.flatMap(({ first, roles: [pids] }) =>
      pids.map((pid, index) => {
        const former = members[first + pids.indexOf(formerPids[pid] ?? pid)];
        return [members[first + index], this.permutation.get(former) ?? former] as const;
      }),
    );
    this.permutation = new Map(entries);
  }

  /** Equal if the real states are that this stored state stands for. */
  keyOf(stored: State): string {
    const { layout, system } = this.stepper;
    const claim = layout.claim.valueIn(stored, 0) - (system.claims[0]?.firstCode ?? 0);
    return [this.symmetry.sorts.locationsOf(undefined).image(claim, this.permutation), ...[...this.imageOf(stored)].sort()].join(
      " ",
    );
  }

  /** The real steps for these from a stored state. */
  *follow(from: State, steps: readonly TrailStep[]): Work<readonly TrailStep[]> {
    const { keepsChoices, lastExactRemoval, proctypes } = this.symmetry;
    const spins = steps.at(-1) === "spin";
    if (keepsChoices && (spins || lastExactRemoval === proctypes.length))
      return steps.map((step) =>
        step === "spin" ? step : step.map((choice, index) => (index % 2 ? choice : this.realPid(choice))),
      );
    const found: TrailStep[] = [];
    for (const stretch of this.stretchesOf(
      from,
      steps.filter((step) => step !== "spin"),
    )) {
      if (stretch.isRemoval) {
        if (stretch.steps[0][0] <= lastExactRemoval) found.push(this.remove(stretch.steps[0][0]));
        continue;
      }
      const ending = yield* this.counterpartOf(stretch, spins);
      for (const step of stepsOf(ending.path)) found.push(step);
      if (isFailure(ending) || ending.spins) return spins ? [...found, "spin"] : found;
      this.real = ending.state;
      found.push(...this.removeEnded());
    }
    return found;
  }

  /** The removals that the stored states do not show, as far as they are due. Some may be before the first step. */
  removeEnded(): Choices[] {
    const steps: Choices[] = [];
    for (let top = this.lastProcess; top > this.symmetry.lastExactRemoval && this.hasEnded(this.real, top); top--)
      steps.push(this.remove(top));
    return steps;
  }

  private get lastProcess(): number {
    return this.stepper.layout.processCount.valueIn(this.real, 0) - 1;
  }

  private realPid(pid: number): number {
    return this.symmetry.sorts.pids.image(pid, this.permutation);
  }

  private imageOf(state: State, permutation = this.permutation): Map<string, string> {
    return imageOf(snapshotOf(this.stepper.layout, state), this.symmetry.sorts, permutation, this.symmetry.lastExactRemoval);
  }

  private hasEnded(state: State, pid: number): boolean {
    const { proctype, location } = processIn(this.stepper.layout, state, pid);
    return location === proctype.locations[endOf(proctype)];
  }

  private moveOf(state: State, step: Choices): State | undefined {
    return this.stepper.moves(this.config, state).find((move) => isNamedBy(step, move));
  }

  private remove(pid: number): Choices {
    this.real = this.moveOf(this.real, [pid, 0]) ?? lost();
    return [pid, 0];
  }

  private stretchesOf(from: State, steps: readonly Choices[]): Stretch[] {
    const stretches: Stretch[] = [];
    let [start, state, first] = [from, from, 0];
    for (const [index, step] of steps.entries()) {
      state = this.moveOf(state, step) ?? lost();
      const isHeld = (): boolean => state[Header.turn] !== Turn.stored || state[Header.faultSite] !== 0;
      // A process that is blocked within an `atomic` gives up control by a move of nobody.
      if (isHeld() && !state[Header.faultSite]) state = this.moveOf(state, []) ?? state;
      if (isHeld() && index < steps.length - 1) continue;
      const isRemoval = this.hasEnded(start, steps[first][0]);
      stretches.push({ steps: steps.slice(first, index + 1), end: isHeld() ? undefined : state, isRemoval });
      [start, first] = [state, index + 1];
    }
    return stretches;
  }

  /** The real step that gets to the same state, or that fails or loops as well. */
  private *counterpartOf(stretch: Stretch, spins: boolean): Work<Ending> {
    const pids = pidsIn(stretch.steps).map((pid) => this.realPid(pid));
    const setOf = (list: readonly number[]): string => [...new Set(list)].sort().join();
    const isBySame = (own: readonly number[], ending: Ending): boolean =>
      own[0] === pids[0] && (isFailure(ending) || setOf(own) === setOf(pids));
    // A large step keeps one of the paths that meet, and one loop for each label. That one may be by other processes.
    const isAsFair = (own: readonly number[], ending: Ending): boolean =>
      own.length > 0 &&
      !this.hasEnded(this.real, own[0]) &&
      (isFailure(ending) || !pids.some((pid) => this.neglects(ending.state, pid)));
    return (yield* this.firstLike(stretch, spins, isBySame)) ?? (yield* this.firstLike(stretch, spins, isAsFair)) ?? lost();
  }

  private neglects(state: State, pid: number): boolean {
    const labels = { all: bitsOf(neglectedIn(state)), any: 0n };
    return this.config.fair && isStarved(this.stepper.system, this.config, labels, pid);
  }

  private *firstLike(
    { end }: Stretch,
    spins: boolean,
    suits: (pids: readonly number[], ending: Ending) => boolean,
  ): Work<Ending | undefined> {
    let wanted: Map<string, string> | undefined;
    for (const endings of macroStep(this.stepper, this.config, this.real)) {
      for (const ending of endings) {
        if (!suits(pidsIn(stepsOf(ending.path)), ending)) continue;
        if (isFailure(ending) || ending.spins || !end) {
          if (!end && (isFailure(ending) ? !spins : spins && ending.spins)) return ending;
          continue;
        }
        wanted ??= this.imageOf(end);
        if (!differenceOf(wanted, this.imageOf(ending.state, new Map()))) return ending;
      }
      yield;
    }
    return undefined;
  }
}

function lost(): never {
  throw new Error("a step of a permuted state has no counterpart in the real one");
}
