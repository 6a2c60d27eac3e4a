// Lets the stepper's code take one move in place, so that a step of a simulation costs nothing for the size of the state.

import { type Effect, type Int, NOTHING } from "../../wasm/code.js";
import {
  after,
  bind,
  both,
  choose,
  either,
  jump,
  jumpIf,
  type Mutable,
  newLabel,
  sections,
  steps,
  when,
} from "../../wasm/control.js";
import { add, and, equal, int, less, not, notEqual, select, shiftLeft } from "../../wasm/integers.js";
import { store } from "../../wasm/memory.js";
import type { ModuleBuilder } from "../../wasm/module.js";
import { frameOffset } from "./layout/frames.js";
import type { Layout } from "./layout/layout.js";
import { valueIf } from "./lower/support.js";
import { Actor, actorOf, type MoveLabel, NO_PARTNER } from "./lower/target.js";

/** The most steps in one call of `walk`. */
export const MAX_WALK = 8192;
/** The most executable moves of one state that are listed. Any more overwrite the first. */
const MAX_LISTED = 1 << 19;

/**
 * An `unusual` step has a fault, or starts a process if the walk stops at those. It is in the log, but not counted.
 * With `invariant`, that of the model is not true in the state that the walk has reached.
 */
export const Ending = { limit: 0, stuck: 1, unusual: 2, invariant: 3 } as const;

/**
 * The words that a walk reads and writes beside the state. `random` is the state of the random numbers. `turns` counts
 * the steps and the blocked atomics before the `ending`, and `started` the new processes. For each step, `moves` has the
 * mover and the partner, and `codes` where the two were before it. `listed` has the executable moves of the last pass.
 */
export const WalkLog = {
  random: 0,
  ending: 1,
  turns: 2,
  started: 3,
  moves: 4,
  codes: 4 + 2 * MAX_WALK,
  listed: 4 + 4 * MAX_WALK,
} as const;

/**
 * A pass runs the code of all the moves of a turn, and takes the one that is wanted. It starts in `listing`.
 *
 *     phase      event                           what happens                    next phase
 *     listing    another move begins or fails    it is listed and skipped        listing
 *     listing    the wanted move begins          it is listed and logged         executing
 *     listing    the wanted move fails           the same, with its fault        done
 *     executing  it commits or fails             the state keeps its effects     done
 *     done       a later move is attempted       it is skipped, guard and all    done
 */
const Phase = { listing: 0, executing: 1, done: 2 } as const;

function storeLabel(address: Int, { mover, partner }: MoveLabel): Effect {
  return bind(address, (at) => steps(store(at, 0, mover), store(at, 4, partner)));
}

/** The state machine of a pass. The stepper's target reports the events to it, and walker.ts starts the passes. */
export class MoveSelector {
  /** Outside a walk the phase stays `listing`, and the stepper writes a record of each move as usual. */
  readonly walking: Mutable;
  private readonly phase: Mutable;
  /** How many moves this pass has listed. */
  readonly count: Mutable;
  private readonly wanted: Record<keyof MoveLabel, Mutable>;
  /** The address of the `WalkLog`. */
  readonly log: Mutable;
  readonly stepsTaken: Mutable;
  readonly notesMade: Mutable;
  /** The moves whose code is being built, innermost last, each with the jump that skips the rest of it. */
  private readonly attempts: { readonly label: MoveLabel; readonly skip: Effect }[] = [];

  constructor(
    private readonly module: ModuleBuilder,
    private readonly layout: Layout,
  ) {
    this.walking = module.global("walking");
    this.phase = module.global("phase");
    this.count = module.global("moves listed");
    this.wanted = { mover: module.global("mover wanted"), partner: module.global("partner wanted") };
    this.log = module.global("walk log");
    this.stepsTaken = module.global("steps taken");
    this.notesMade = module.global("notes made");
  }

  startPass({ mover, partner }: MoveLabel): Effect {
    const { wanted, count, phase } = this;
    return steps(wanted.mover.set(mover), wanted.partner.set(partner), count.set(int(0)), phase.set(int(Phase.listing)));
  }

  endWalk(): Effect {
    return steps(this.walking.set(int(0)), this.phase.set(int(Phase.listing)));
  }

  /** Skips the move that `build` gives once the phase is past `listing`, because its guard would see a changed state. */
  onAttempt(label: MoveLabel, build: () => Effect): Effect {
    const end = newLabel();
    this.attempts.push({ label, skip: jump(end) });
    const code = build();
    this.attempts.pop();
    if (code.pure) return NOTHING;
    return sections([{ code: steps(jumpIf(this.phase.value, end), code) }, { label: end, code: NOTHING }]);
  }

  /** A move's guard has held. In a walk `out` is the state itself, so only the wanted move goes on, and without a `copy`. */
  onBegin(out: Int, source: Int, copy: (to: Int, from: Int) => Effect): Effect {
    const attempt = this.attempts.at(-1);
    if (!attempt) return when(not(this.walking.value), () => copy(out, source));
    const goesOn = this.module.function("begin or skip", 4, "i32", (to, from, mover, partner) =>
      choose(
        this.walking.value,
        () => both(not(this.phase.value), () => this.list(from, { mover, partner })),
        () => after(copy(to, from), int(1)),
      ),
    );
    return when(not(goesOn(out, source, attempt.label.mover, attempt.label.partner)), () => attempt.skip);
  }

  /** Only for use in a walk. */
  onCommit(): Effect {
    return this.phase.set(int(Phase.done));
  }

  /** Only for use in a walk. A move whose guard fails has not begun, so it is listed here. */
  onFault(source: Int, label: MoveLabel, storeFault: Effect): Effect {
    const { phase } = this;
    const isWanted = either(equal(phase.value, Phase.executing), () => this.list(source, label));
    return when(not(equal(phase.value, Phase.done)), () => when(isWanted, () => steps(storeFault, this.onCommit())));
  }

  /** Counts a note and tells it. Its subject is the successor, or in a walk the index of the step. */
  onNote(successor: Int, tell: (subject: Int) => Effect): Effect {
    const { walking, stepsTaken, notesMade } = this;
    return steps(notesMade.set(add(notesMade.value, 1)), tell(select(walking.value, stepsTaken.value, successor)));
  }

  /** The address of the label of a listed move. */
  listed(index: Int): Int {
    return add(add(this.log.value, shiftLeft(and(index, MAX_LISTED - 1), 3)), 4 * WalkLog.listed);
  }

  /** The location code of a process. */
  codeOf(state: Int, pid: Int): Int {
    return this.layout.processes.at(0)?.code.read(add(state, frameOffset(this.layout, pid))) ?? int(0);
  }

  /** Lists a move, and gives whether it is the wanted one. That one is logged, and starts `executing`. */
  private list(state: Int, label: MoveLabel): Int {
    const { phase, count, wanted } = this;
    const isWanted = and(equal(label.mover, wanted.mover.value), equal(label.partner, wanted.partner.value));
    return after(
      steps(storeLabel(this.listed(count.value), label), count.set(add(count.value, 1))),
      valueIf(isWanted, () => after(steps(phase.set(int(Phase.executing)), this.logStep(state, label)), int(1))),
    );
  }

  private logStep(state: Int, label: MoveLabel): Effect {
    const codeOf = (mover: Int): Int => valueIf(less(actorOf(mover), Actor.claim), () => this.codeOf(state, actorOf(mover)));
    return bind(add(this.log.value, shiftLeft(this.stepsTaken.value, 3)), (entry) =>
      steps(
        storeLabel(add(entry, 4 * WalkLog.moves), label),
        store(entry, 4 * WalkLog.codes, codeOf(label.mover)),
        when(notEqual(label.partner, NO_PARTNER), () => store(entry, 4 * WalkLog.codes + 4, codeOf(label.partner))),
      ),
    );
  }
}
