// The stepper's code: one step at a time on unpacked states, with a record of each move, fault and value.

import { type Effect, type Int, NOTHING } from "../../wasm/code.js";
import {
  after,
  bind,
  choose,
  discard,
  jump,
  type Mutable,
  mutable,
  newLabel,
  sections,
  sequence,
  steps,
  when,
} from "../../wasm/control.js";
import { add, equal, int, not, shiftLeft, shiftRightUnsigned, subtract } from "../../wasm/integers.js";
import { copyBytes, load, store, zeroBytes } from "../../wasm/memory.js";
import type { Callable, ModuleBuilder } from "../../wasm/module.js";
import type { Claim } from "../analysis/check-config.js";
import { MAX_PROCESSES, type Statement } from "../model/model.js";
import { Column } from "./layout/column.js";
import { addressIn, type Frame, frameOffset } from "./layout/frames.js";
import type { Layout } from "./layout/layout.js";
import { Header, LABEL_WORDS } from "./layout/unpacked.js";
import { withChannel } from "./lower/channels.js";
import { valueById } from "./lower/conditions.js";
import { PROCESS_OPERATORS } from "./lower/operators.js";
import { finishState, takeTurn } from "./lower/scheduler.js";
import { createScope, spawn } from "./lower/spawn.js";
import { calleeSite, eachRecord, resetGlobals } from "./lower/support.js";
import {
  Actor,
  type FaultSite,
  Idle,
  type MoveLabel,
  SWITCH_NAMES,
  type Switches,
  soloLabel,
  switchesFrom,
  Turn,
} from "./lower/target.js";
import type { SchedulingTarget } from "./macro-step.js";
import { schedule } from "./macro-step.js";
import { MoveSelector } from "./move-selector.js";
import { recordValue } from "./record-value.js";
import { walk } from "./walker.js";

const CYCLE_SWITCHES = ["fair", "strongFair", "constrained", "premises", "fairOptions", "anyCycle", "acceptLabels", "noProgress"];

/** States and records are given by their byte addresses. Those that make records return the end of the last. */
export interface StepperExports {
  initial(blank: number, out: number): number;
  /** Makes a record for each move of a state. */
  step(state: number, out: number): number;
  /** Runs the scheduler of a macro step, with the host listening. */
  schedule(cursor: number, end: number, depth: number, allowance: number): number;
  /** Readies a state to be stored, with the claim at this code. */
  settle(state: number, claim: number): void;
  /** 1 or 0, or -1 after a fault. It is only there if the model has conditions. */
  evaluate(state: number, id: number): number;
  /** Writes the last fault into a record. */
  blame(record: number): void;
  /** Takes a value for each of `SWITCH_NAMES`. */
  configure(...switches: number[]): void;
  /** The channel must have one field, and room. */
  feed(state: number, id: number, value: number): number;
  listen(on: number): void;
  /** Only a stepper that walks has it. */
  walk(state: number, log: number, turns: number, stopsAtRun: number): number;
}

export class TracedTarget implements SchedulingTarget {
  readonly operators = PROCESS_OPERATORS;
  /** A record's `faultSite` is an index into these, plus one. */
  readonly faults: FaultSite[] = [];
  readonly runsOn = false;
  readonly hearsMessages = true;
  readonly neglected = new Column({ min: 0, max: 1 }, 32 * LABEL_WORDS, () => 32 * Header.neglected);
  readonly regionOffset = 4 * Header.region;
  readonly claims: readonly Claim[];
  readonly switches: Switches;
  readonly keepsEffects: Mutable;
  readonly keepEffects: Effect;
  readonly visit: Callable<"i32">;
  readonly poll: Callable<"none">;
  private readonly hostNote: Callable<"none">;
  private readonly selector?: MoveSelector;

  /** One that `walks` can also take random moves in place. It observes no ranges, which only a kernel needs. */
  constructor(
    readonly layout: Layout,
    readonly module: ModuleBuilder<StepperExports>,
    walks: boolean,
  ) {
    this.hostNote = module.import("note", 4, "none");
    this.visit = module.import("visit", 5, "i32");
    this.poll = module.import("poll", 1, "none");
    this.keepsEffects = module.global("keeps effects");
    this.keepEffects = this.keepsEffects.set(int(1));
    this.claims = layout.system.claims;
    this.switches = switchesFrom((name) =>
      layout.system.seeksCycles || !CYCLE_SWITCHES.includes(name) ? module.global(name).value : int(0),
    );
    this.selector = walks ? new MoveSelector(this.module, layout) : undefined;
  }

  /** Gives the end of the records. That is `recorded`, but a walk writes none: it does `inWalk` and stays at `record`. */
  private endOfRecords(record: Int, inWalk: (selector: MoveSelector) => Effect, recorded: () => Int): Int {
    const { selector } = this;
    return selector ? choose(selector.walking.value, () => after(inWalk(selector), record), recorded) : recorded();
  }

  stateBytes(state: Int): Int {
    return frameOffset(this.layout, this.layout.processCount.read(state));
  }

  begin(out: Int, source: Int): Effect {
    const copy = (...states: Int[]): Effect =>
      this.module.function("begin", 2, "none", (to, from) => copyBytes(to, from, this.stateBytes(from)))(...states);
    return this.selector ? this.selector.onBegin(out, source, copy) : copy(out, source);
  }

  commit(out: Mutable, turn: Int, label: MoveLabel): Effect {
    const commit = this.module.function("commit", 4, "i32", (state, next, mover, partner) =>
      bind(this.stateBytes(state), (bytes) => {
        const header = { turn: next, mover, partner, faultSite: int(0), words: shiftRightUnsigned(bytes, 2) };
        const writes = Object.entries(header).map(([name, value]) =>
          store(state, 4 * Header[name as keyof typeof header], value),
        );
        return after(
          steps(
            ...writes,
            when(equal(next, Turn.stored), () => finishState(this, state)),
          ),
          this.endOfRecords(
            state,
            (selector) => selector.onCommit(),
            () => add(state, bytes),
          ),
        );
      }),
    );
    return out.set(commit(out.value, turn, label.mover, label.partner));
  }

  mark(out: Int): Int {
    return this.selector ? add(out, this.selector.count.value) : out;
  }

  startTurn(out: Int): Effect {
    return this.module.global("turn start").set(out);
  }

  eachOfTurn(out: Int, visit: (state: Int) => Effect): Effect {
    return eachRecord(this.module.global("turn start").value, out, (record) => this.entryBytes(record), visit);
  }

  attempt(source: Int, out: Mutable, label: MoveLabel, body: (abandon: Effect) => Effect): Effect {
    const build = (): Effect => this.catchFault(source, out, label, body);
    return this.selector ? this.selector.onAttempt(label, build) : build();
  }

  private catchFault(source: Int, out: Mutable, label: MoveLabel, body: (abandon: Effect) => Effect): Effect {
    const failed = newLabel();
    const done = newLabel();
    const code = body(jump(failed));
    if (code.pure) return NOTHING;
    const commitFault = this.module.function("commit fault", 4, "i32", (from, record, mover, partner) =>
      this.endOfRecords(
        record,
        (selector) => selector.onFault(from, { mover, partner }, this.storeFault(from)),
        () => this.recordFault(from, record, { mover, partner }),
      ),
    );
    return sections([
      { code: steps(code, jump(done)) },
      { label: failed, code: out.set(commitFault(source, out.value, label.mover, label.partner)) },
      { label: done, code: NOTHING },
    ]);
  }

  /** The record of a fault holds the state from before the move, or that at the fault within a `d_step`. Gives its end. */
  private recordFault(source: Int, record: Int, label: MoveLabel): Int {
    return mutable(record, (next) =>
      after(
        steps(
          when(not(this.keepsEffects.value), () => this.begin(record, source)),
          this.commit(next, int(Turn.everyone), label),
          this.storeFault(record),
        ),
        next.value,
      ),
    );
  }

  storeFault(record: Int): Effect {
    return steps(
      this.keepsEffects.set(int(0)),
      store(record, 4 * Header.faultSite, this.module.global("fault site").value),
      store(record, 4 * Header.faultValue, this.module.global("fault value").value),
    );
  }

  fail(fault: FaultSite, value: Int, abandon: Effect): Effect {
    const { module } = this;
    return steps(module.global("fault site").set(int(this.faults.push(fault))), module.global("fault value").set(value), abandon);
  }

  entryBytes(record: Int): Int {
    return shiftLeft(load(record, 4 * Header.words), 2);
  }

  identityOf(record: Int): readonly [Int, Int] {
    return [add(record, 4 * Header.turn), subtract(this.entryBytes(record), 4 * Header.turn)];
  }

  /** Every record goes on the stack, and the host takes those that end the step. */
  expand(record: Int, top: Mutable): Effect {
    return bind(load(record, 4 * Header.turn), (turn) => takeTurn(this, record, turn, top));
  }

  charge(): Effect {
    return NOTHING;
  }

  admit(column: Column, value: Int, pid?: Int): Effect {
    return this.selector ? NOTHING : recordValue(this, column, value, pid);
  }

  admitProcess(state: Int, frame: Frame): Effect {
    const { processesSeen } = this.layout.system.addresses;
    return steps(
      store(frame.pid, processesSeen + frame.process.proctype.id * MAX_PROCESSES, 1, 8),
      zeroBytes(addressIn(state, frame), subtract(frameOffset(this.layout, add(frame.pid, 1)), frame.offset)),
    );
  }

  cover({ id }: Statement): Effect {
    return this.coverOffer(int(id));
  }

  coverOffer(statementId: Int): Effect {
    return store(statementId, this.layout.system.addresses.executed, 1, 8);
  }

  note(state: Int, note: number, statement: Statement, value: Int): Effect {
    const tell = this.module.function("tell", 4, "none", (successor, ...rest) => {
      const tellHost = (subject: Int): Effect => this.hostNote(subject, ...rest);
      return when(this.module.global("listening").value, () => this.selector?.onNote(successor, tellHost) ?? tellHost(successor));
    });
    return tell(state, note, statement.id, value);
  }

  defineExports(): void {
    defineExports(this);
    const { selector } = this;
    if (selector)
      this.module.export("walk", 4, "i32", (state, log, turns, stopsAtRun) =>
        walk(this, selector, state, log, turns, stopsAtRun),
      );
  }
}

function initialState(target: TracedTarget, blank: Int, out: Mutable): Effect {
  const { layout } = target;
  const { globals, initialProcesses } = layout.system.model;
  const label = soloLabel(Actor.nobody, Idle.pause);
  const create = (abandon: Effect): Effect => {
    const site = { ...calleeSite(target, out.value), abandon };
    const processes = initialProcesses.map((proctype) =>
      discard(
        spawn(
          site,
          proctype,
          proctype.parameters.map(() => int(0)),
          proctype.priority,
        ),
      ),
    );
    return steps(
      target.begin(out.value, blank),
      target.admit(layout.last, int(0)),
      createScope(site, globals, int(0)),
      sequence(processes),
      target.commit(out, int(Turn.stored), label),
    );
  };
  return steps(zeroBytes(blank, layout.frameOffsets[0]), target.attempt(blank, out, label, create));
}

function defineExports(target: TracedTarget): void {
  const { module, layout } = target;
  const producing = (body: (state: Int, out: Mutable) => Effect) => (state: Int, first: Int) =>
    mutable(first, (out) => after(body(state, out), out.value));
  module.export(
    "initial",
    2,
    "i32",
    producing((blank, out) => initialState(target, blank, out)),
  );
  module.export(
    "step",
    2,
    "i32",
    producing((state, out) => target.expand(state, out)),
  );
  module.export("schedule", 4, "i32", (cursor, end, depth, allowance) =>
    schedule(target, [cursor, end, depth, int(0)], allowance, int(1)),
  );
  module.export("settle", 2, "none", (state, claim) => steps(layout.claim.write(state, 0, claim), finishState(target, state)));
  const { conditions } = layout.system.model;
  if (conditions.length > 0) {
    module.export("evaluate", 2, "i32", (state, id) => valueById(target, conditions, id, state));
    module.export("blame", 1, "none", (record) => target.storeFault(record));
  }
  module.export("configure", SWITCH_NAMES.length, "none", (...values) =>
    steps(
      resetGlobals(target),
      target.keepsEffects.set(int(0)),
      ...SWITCH_NAMES.map((name, index) => module.global(name).set(values[index])),
    ),
  );
  module.export("feed", 3, "i32", (state, id, value) =>
    after(
      withChannel(calleeSite(target, state), id, (channel) => channel.insert([value])),
      int(0),
    ),
  );
  module.export("listen", 1, "none", (on) => module.global("listening").set(on));
}
