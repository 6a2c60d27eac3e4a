// The kernel's code: whole rounds for a batch of states in a fitted layout. At anything unusual (a fault, a value
// with no room, a long atomic) it just traps, and the stepper takes that state over.

import { type Effect, type Int, NOTHING } from "../../wasm/code.js";
import { bind, discard, forRange, jumpIf, type Mutable, mutable, repeatWhile, steps, TRAP, when } from "../../wasm/control.js";
import { above, add, constantOf, divide, int, multiply, notEqual, shiftLeft, subtract } from "../../wasm/integers.js";
import { copyWords, load, store } from "../../wasm/memory.js";
import { ModuleBuilder } from "../../wasm/module.js";
import type { Claim, Rules } from "../analysis/rules.js";
import type { Statement } from "../model/model.js";
import { allocator, MAX_STATE_BYTES } from "./addresses.js";
import { hasLabels, labelBits } from "./fairness.js";
import { Column } from "./layout/column.js";
import type { Layout } from "./layout/layout.js";
import { valueById } from "./lower/conditions.js";
import { PROCESS_OPERATORS } from "./lower/operators.js";
import { finishState, takeTurn } from "./lower/scheduler.js";
import { timeoutFlag } from "./lower/support.js";
import { type Switches, switchesFrom, switchValue, type Target, Turn } from "./lower/target.js";
import type { System } from "./system.js";

export const MAX_SOURCES = 1024;
/** A batch of sources stops at this size, unless it is one state. */
export const SOURCE_WORDS = 2 ** 13;
export const MAX_SUCCESSORS = 2 ** 18;
export const BUFFER_BYTES = 4 * MAX_STATE_BYTES;
/** Enough successors for their cache misses to overlap, and few enough to stay in the cache themselves. */
const BATCH_SUCCESSORS = 960;
const BATCH_BYTES = 2 ** 15;

/** The working space of a kernel, after the fixed addresses of its memory. */
export interface Buffers {
  /** The records of the states to expand. */
  readonly sources: number;
  /** How many of them are done. */
  readonly done: number;
  /** For each, the count of successors up to its last. */
  readonly ends: number;
  readonly successors: number;
  /** States in mid-round, each after a word for its turn. */
  readonly pending: number;
  readonly end: number;
}

export function buffersOf(system: System): Buffers {
  const take = allocator(system.addresses.end);
  return {
    sources: take(4 * SOURCE_WORDS + MAX_STATE_BYTES),
    done: take(4),
    ends: take(4 * MAX_SOURCES),
    successors: take(BUFFER_BYTES),
    pending: take(BUFFER_BYTES),
    end: take(0),
  };
}

/** A successor is a state, for a lossy store the number of its source, then for a cycle check its region and neglected processes. */
export interface SuccessorShape {
  readonly stateWords: number;
  readonly parentWord?: number;
  readonly regionWord: number;
  readonly neglectedWord: number;
  readonly neglectedWords: number;
  readonly words: number;
}

function shapeOf({ words: stateWords, unitsByPid, system }: Layout, rules: Rules, parents: boolean): SuccessorShape {
  const neglectedWords = Math.ceil(labelBits(system.model, rules, unitsByPid.length) / 32);
  const regionWord = stateWords + Number(parents);
  const words = regionWord + (rules.cycles ? 1 : 0) + neglectedWords;
  return {
    stateWords,
    parentWord: parents ? stateWords : undefined,
    regionWord,
    neglectedWord: regionWord + 1,
    neglectedWords,
    words,
  };
}

class FastTarget implements Target {
  readonly module = new ModuleBuilder();
  readonly operators = PROCESS_OPERATORS;
  readonly runsOn = true;
  readonly hearsMessages: boolean;
  readonly switches: Switches;
  readonly claims: readonly Claim[];
  readonly neglected: Column;
  readonly regionOffset?: number;
  readonly shape: SuccessorShape;
  readonly buffers: Buffers;
  readonly source: Mutable = this.module.global("source");
  readonly pendingTop: Mutable = this.module.global("pending top");
  readonly pendingLimit: Mutable = this.module.global("pending limit");
  readonly hasPending: boolean;
  private readonly copiedWords: number;

  constructor(
    readonly layout: Layout,
    rules: Rules,
    private readonly unreached: ReadonlySet<Statement>,
    parents: boolean,
  ) {
    const shape = shapeOf(layout, rules, parents);
    this.shape = shape;
    this.buffers = buffersOf(layout.system);
    this.hearsMessages = layout.plan.followsTrace;
    this.switches = switchesFrom((name) => int(switchValue(rules, name)));
    this.claims = rules.claim ? [rules.claim] : [];
    this.neglected = new Column({ min: 0, max: 1 }, 32 * shape.neglectedWords, () => 32 * shape.neglectedWord);
    this.regionOffset = rules.cycles && 4 * shape.regionWord;
    this.hasPending = layout.system.usesAtomic || rules.claim !== undefined || hasLabels(rules);
    // Copying a little too much is harmless, and can save an instruction.
    const needed = hasLabels(rules) ? shape.words : shape.stateWords;
    this.copiedWords = needed > 2 ? Math.ceil(needed / 4) * 4 : needed;
  }

  stateBytes(): Int {
    return int(4 * this.layout.words);
  }

  begin(out: Int, source: Int): Effect {
    const bytes = 4 * this.shape.words;
    const last = this.buffers.successors + Math.min((MAX_SUCCESSORS - 1) * bytes, BUFFER_BYTES - bytes - 16);
    return steps(
      when(above(out, last), () => TRAP),
      copyWords(out, source, this.copiedWords),
    );
  }

  defer(state: Int, turn: Int): Effect {
    const { pendingTop, pendingLimit } = this;
    return bind(pendingTop.value, (entry) =>
      steps(
        when(above(entry, pendingLimit.value), () => TRAP),
        store(entry, 0, turn),
        copyWords(add(entry, 4), state, this.copiedWords),
        pendingTop.set(add(entry, this.entryBytes)),
      ),
    );
  }

  get entryBytes(): number {
    return 4 + 4 * Math.max(this.shape.words, this.copiedWords);
  }

  commit(out: Mutable, turn: Int): Effect {
    if (constantOf(turn) !== Turn.stored) return this.defer(out.value, turn);
    const { parentWord } = this.shape;
    return steps(
      parentWord === undefined ? NOTHING : store(out.value, 4 * parentWord, this.source.value),
      out.set(add(out.value, 4 * this.shape.words)),
    );
  }

  mark(out: Int): Int {
    return this.hasPending ? add(out, this.pendingTop.value) : out;
  }

  attempt(_source: Int, _out: Mutable, _label: unknown, body: (abandon: Effect) => Effect): Effect {
    return body(TRAP);
  }

  fail(): Effect {
    return TRAP;
  }

  admit(column: Column, value: Int): Effect {
    return when(column.lacksRoomFor(value), () => TRAP);
  }

  admitProcess(): Effect {
    return NOTHING;
  }

  cover(statement: Statement): Effect {
    return this.unreached.has(statement) ? store(statement.id, this.layout.system.addresses.executed, 1, 8) : NOTHING;
  }

  coverOffer(statementId: Int): Effect {
    return this.unreached.size > 0 ? store(statementId, this.layout.system.addresses.executed, 1, 8) : NOTHING;
  }

  noteExchange(): Effect {
    return NOTHING;
  }

  note(_state: Int, _note: number, _statement: Statement, value: Int): Effect {
    return discard(value);
  }
}

function playRound(target: FastTarget, rules: Rules, state: Int, out: Mutable): Effect {
  const { buffers, pendingTop, shape } = target;
  const firstTurn = int(rules.claim ? Turn.claim : Turn.everyone);
  // With fairness everyone's turn writes to its state, so it needs a copy.
  const opening = hasLabels(rules) && !rules.claim ? target.defer(state, firstTurn) : takeTurn(target, state, firstTurn, out);
  const drain = (): Effect =>
    mutable(int(buffers.pending), (entry) =>
      repeatWhile(notEqual(entry.value, pendingTop.value), () =>
        steps(
          bind(load(entry.value), (turn) => takeTurn(target, add(entry.value, 4), turn, out)),
          entry.set(add(entry.value, target.entryBytes)),
        ),
      ),
    );
  return mutable(out.value, (next) => {
    const finish = finishState(target, next.value);
    return steps(
      target.hasPending ? steps(pendingTop.set(int(buffers.pending)), opening, drain()) : opening,
      finish.pure
        ? NOTHING
        : repeatWhile(notEqual(next.value, out.value), () => steps(finish, next.set(add(next.value, 4 * shape.words)))),
    );
  });
}

export interface Kernel {
  readonly layout: Layout;
  readonly shape: SuccessorShape;
  /**
   * Exports `generate(count, firstNumber, recordBytes, pendingBytes)`, which expands some of the first `count` sources.
   * If the rules observe any conditions, `observe(id, count, recordBytes)` puts a byte for each source among the successors.
   */
  readonly module: WebAssembly.Module;
}

/** It marks the statements in `unreached` when they run. */
export function buildKernel(layout: Layout, rules: Rules, unreached: ReadonlySet<Statement>, parents: boolean): Kernel {
  const target = new FastTarget(layout, rules, unreached, parents);
  const { module, buffers, shape, entryBytes } = target;
  const bytes = 4 * shape.words;
  const full = buffers.successors + Math.min(BATCH_BYTES, BATCH_SUCCESSORS * bytes);
  // A trap may have left these set.
  const reset = steps(timeoutFlag(target).set(int(0)), module.global("enabled nesting").set(int(0)), store(0, buffers.done, 0));
  const { observed = [] } = rules;
  if (observed.length > 0) {
    module.export("observe", 3, "none", (id, count, recordBytes) =>
      steps(
        reset,
        forRange(0, count, (index) =>
          steps(
            bind(add(multiply(index, recordBytes), buffers.sources), (state) =>
              store(index, buffers.successors, valueById(target, observed, id, state), 8),
            ),
            store(0, buffers.done, add(index, 1)),
          ),
        ),
      ),
    );
  }
  module.export("generate", 4, "none", (count, firstNumber, recordBytes, pendingBytes) =>
    steps(
      reset,
      target.pendingLimit.set(add(pendingBytes, buffers.pending - entryBytes)),
      mutable(int(buffers.successors), (out) =>
        forRange(0, count, (index, end) =>
          steps(
            parents ? target.source.set(add(firstNumber, index)) : NOTHING,
            bind(add(multiply(index, recordBytes), buffers.sources), (state) => playRound(target, rules, state, out)),
            store(shiftLeft(index, 2), buffers.ends, divide(subtract(out.value, buffers.successors), bytes)),
            store(0, buffers.done, add(index, 1)),
            jumpIf(above(out.value, full), end),
          ),
        ),
      ),
    ),
  );
  return { layout, shape, module: module.compile() };
}
