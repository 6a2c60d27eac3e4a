// The kernel's side of the lowering. At anything unusual (a fault, a value with no room, a full buffer) its code just traps.

import type { VectorLayout } from "../../lts/next-state.js";
import { labelledWordsOf, labelWordsOf, MAX_SOURCES, MAX_SUCCESSORS, successorWordsOf } from "../../lts/next-state.js";
import type { Effect, Int } from "../../wasm/code.js";
import { NOTHING } from "../../wasm/code.js";
import type { Mutable } from "../../wasm/control.js";
import { bind, discard, steps, TRAP, when } from "../../wasm/control.js";
import { above, add, constantOf, int } from "../../wasm/integers.js";
import { copyWords, load, store } from "../../wasm/memory.js";
import type { Callable } from "../../wasm/module.js";
import { GROWABLE, ModuleBuilder } from "../../wasm/module.js";
import type { CheckConfig, Claim } from "../analysis/check-config.js";
import type { Statement } from "../model/model.js";
import { allocator, MAX_STATE_BYTES, snapshotsOf } from "./addresses.js";
import { Column } from "./layout/column.js";
import type { Layout } from "./layout/layout.js";
import { PROCESS_OPERATORS } from "./lower/operators.js";
import { takeTurn } from "./lower/scheduler.js";
import { eachRecord } from "./lower/support.js";
import type { FaultSite, Switches } from "./lower/target.js";
import { switchesFrom, switchValue, Turn } from "./lower/target.js";
import type { SchedulingTarget } from "./macro-step.js";
import { FRAME_BYTES } from "./macro-step.js";
import { recordValue } from "./record-value.js";
import { hasLabels, vectorLayoutOf } from "./vector-layout.js";

/** A batch of sources stops at this size, unless it is one state. */
const SOURCE_WORDS = 2 ** 13;
/** The most that the successors of one batch, or the states that one turn leads to, may take. */
const BUFFER_BYTES = 4 * MAX_STATE_BYTES;
const TURN_ENTRIES = 2 ** 17;
/** A thousand passes of a loop count as this much of a batch's cost. */
const POLL_COST = 2 ** 12;

export interface KernelExports {
  /** Expands some of the sources. */
  generate(count: number, strideBytes: number): void;
  /** Runs the scheduler with the host listening. The stack may grow up to `limit`. */
  resume(cursor: number, end: number, depth: number, limit: number): number;
  /** Readies the successors that `resume` has left below this address to be stored. */
  finish(end: number): void;
  /** Puts a byte for each source among the successors. It is only there if the check observes a condition. */
  evaluate(id: number, count: number, strideBytes: number): void;
}

/** The working space of a kernel, as byte addresses. Plain data. */
export interface Buffers {
  readonly sources: number;
  readonly maxSources: number;
  /** How many of the sources are done. */
  readonly done: number;
  /** For each, the count of successors up to its last. */
  readonly ends: number;
  readonly successors: number;
  readonly successorBytes: number;
  /** Of the scheduler. An entry is a word for its turn, then a successor. */
  readonly stack: number;
  readonly entryBytes: number;
  /** The words of an entry that tell it from any other. */
  readonly identityWords: number;
  /** The room that the stack needs above its top for one turn. */
  readonly turnBytes: number;
  readonly end: number;
}

function buffersOf(layout: Layout, vector: VectorLayout, copiedWords: number, identityWords: number): Buffers {
  const take = allocator(snapshotsOf(layout).end);
  const words = successorWordsOf(vector);
  const entryBytes = 4 + 4 * Math.max(words, copiedWords);
  const maxSources = Math.min(MAX_SOURCES, Math.ceil(SOURCE_WORDS / (vector.stateWords + 1)));
  const successorBytes = Math.min(4 * words * MAX_SUCCESSORS, BUFFER_BYTES);
  const turnBytes = Math.min(TURN_ENTRIES * entryBytes, BUFFER_BYTES);
  // A copy may read or write a little past the end of its state.
  const sources = take(4 * maxSources * (vector.stateWords + 1) + entryBytes);
  const [done, ends, successors, stack] = [
    4,
    4 * MAX_SOURCES,
    successorBytes + entryBytes,
    turnBytes + 2 * entryBytes + FRAME_BYTES,
  ].map(take);
  return {
    sources,
    maxSources,
    done,
    ends,
    successors,
    successorBytes,
    stack,
    entryBytes,
    identityWords,
    turnBytes,
    end: take(0),
  };
}

export class KernelTarget implements SchedulingTarget {
  readonly module: ModuleBuilder<KernelExports>;
  readonly visit: Callable<"i32">;
  readonly operators = PROCESS_OPERATORS;
  readonly runsOn: boolean = true;
  readonly hearsMessages: boolean;
  readonly switches: Switches;
  readonly claims: readonly Claim[];
  readonly neglected: Column;
  readonly regionOffset?: number;
  readonly vector: VectorLayout;
  readonly buffers: Buffers;
  readonly stackTop: Mutable;
  readonly stackLimit: Mutable;
  /** Roughly how long the batch has taken, beyond one turn for each source. */
  readonly batchCost: Mutable;
  /** Whether a state can be in mid-step. */
  readonly usesStack: boolean;
  private readonly hostPoll: Callable<"none">;
  private readonly copiedWords: number;

  /** It marks the statements in `unreached` when they run. */
  constructor(
    readonly layout: Layout,
    config: CheckConfig,
    private readonly unreached: ReadonlySet<Statement>,
    checkpoint: () => void,
  ) {
    const module = new ModuleBuilder<KernelExports>(GROWABLE, checkpoint);
    this.module = module;
    this.visit = module.import("visit", 5, "i32");
    this.hostPoll = module.import("poll", 1, "none");
    [this.stackTop, this.stackLimit, this.batchCost] = ["stack top", "stack limit", "batch cost"].map((name) =>
      module.global(name),
    );
    const vector = vectorLayoutOf(layout.system, config, layout.words, layout.processesByPid.length);
    this.vector = vector;
    this.hearsMessages = layout.plan.followsTrace;
    this.switches = switchesFrom((name) => int(switchValue(config, name)));
    this.claims = config.claim ? [config.claim] : [];
    this.neglected = new Column({ min: 0, max: 1 }, 32 * labelWordsOf(vector), () => 32 * (vector.stateWords + 1));
    this.regionOffset = config.cycles && 4 * vector.stateWords;
    this.usesStack = layout.system.usesAtomic || config.claim !== undefined || hasLabels(config);
    // Copying a little too much is harmless, and can save an instruction.
    const needed = hasLabels(config) ? labelledWordsOf(vector) : vector.stateWords;
    this.copiedWords = needed > 2 ? Math.ceil(needed / 4) * 4 : needed;
    this.buffers = buffersOf(layout, vector, this.copiedWords, 1 + needed);
  }

  stateBytes(): Int {
    return int(4 * this.layout.words);
  }

  begin(out: Int, source: Int): Effect {
    const { successors, successorBytes } = this.buffers;
    return steps(
      when(above(out, successors + successorBytes - 4 * successorWordsOf(this.vector)), () => TRAP),
      copyWords(out, source, this.copiedWords),
    );
  }

  push(state: Int, turn: Int): Effect {
    const { stackTop, stackLimit } = this;
    return bind(stackTop.value, (entry) =>
      steps(
        when(above(entry, stackLimit.value), () => TRAP),
        store(entry, 0, turn),
        copyWords(add(entry, 4), state, this.copiedWords),
        stackTop.set(add(entry, this.buffers.entryBytes)),
      ),
    );
  }

  commit(out: Mutable, turn: Int): Effect {
    return constantOf(turn) === Turn.stored
      ? out.set(add(out.value, 4 * successorWordsOf(this.vector)))
      : this.push(out.value, turn);
  }

  mark(out: Int): Int {
    return this.usesStack ? add(out, this.stackTop.value) : out;
  }

  startTurn(out: Int): Effect {
    return steps(this.module.global("turn start").set(out), this.module.global("turn's first entry").set(this.stackTop.value));
  }

  eachOfTurn(out: Int, visit: (state: Int) => Effect): Effect {
    const { module, stackTop, vector } = this;
    const visitEntry = (entry: Int): Effect => visit(add(entry, 4));
    return steps(
      eachRecord(module.global("turn start").value, out, () => 4 * successorWordsOf(vector), visit),
      eachRecord(module.global("turn's first entry").value, stackTop.value, () => this.entryBytes(), visitEntry),
    );
  }

  entryBytes(): Int {
    return int(this.buffers.entryBytes);
  }

  identityOf(entry: Int): readonly [Int, Int] {
    return [entry, int(4 * this.buffers.identityWords)];
  }

  expand(entry: Int, top: Mutable, out: Mutable): Effect {
    return steps(
      this.stackTop.set(top.value),
      bind(load(entry), (turn) => takeTurn(this, add(entry, 4), turn, out)),
      top.set(this.stackTop.value),
    );
  }

  charge(cost: Int): Effect {
    return this.batchCost.set(add(this.batchCost.value, cost));
  }

  poll(passes: Int): Effect {
    return steps(this.charge(int(POLL_COST)), this.hostPoll(passes));
  }

  attempt(_source: Int, _out: Mutable, _label: unknown, body: (abandon: Effect) => Effect): Effect {
    return body(TRAP);
  }

  fail(_fault: FaultSite, _value: Int, _abandon: Effect): Effect {
    return TRAP;
  }

  /** It puts the value on record, since the stepper may take far longer to get to it. */
  admit(column: Column, value: Int, pid?: Int): Effect {
    return when(column.lacksRoomFor(value), () => steps(recordValue(this, column, value, pid), TRAP));
  }

  admitProcess(): Effect {
    return NOTHING;
  }

  cover(statement: Statement): Effect {
    return this.unreached.has(statement) ? this.coverOffer(int(statement.id)) : NOTHING;
  }

  coverOffer(statementId: Int): Effect {
    return this.unreached.size > 0 ? store(statementId, this.layout.system.addresses.executed, 1, 8) : NOTHING;
  }

  note(_state: Int, _note: number, _statement: Statement, value: Int): Effect {
    return discard(value);
  }
}
