// Runs the code for groups, and reads what it leaves in its memory.

import type { Budget } from "../../budget/budget.js";
import { bitsOf } from "../../lts/fairness.js";
import type { Move, MoveLabel, Outcome } from "../../lts/transition-groups.js";
import { NO_LABEL } from "../../lts/transition-groups.js";
import type { Module } from "../../wasm/module.js";
import { growTo, instantiate } from "../../wasm/module.js";
import type { ConverterExports } from "../codegen/converter.js";
import type { GroupCodePlan } from "../codegen/group-target.js";
import { buildGroupCode, groupRunAddresses, Known, Run } from "../codegen/group-target.js";
import type { SlotLayout } from "../codegen/layout/slots.js";
import { SLOT_WORDS } from "../codegen/layout/slots.js";
import { Turn } from "../codegen/lower/target.js";
import { codeMemory } from "../interpreter/code-host.js";
import { KernelRunner } from "../next-state/kernel-runner.js";
import { largeStep } from "../next-state/large-step.js";

/** The words of `Run` that pick a group. */
export type Selection = Int32Array;

export function selectionOf(fields: Partial<Record<keyof typeof Run, number>>): Selection {
  const selection = new Int32Array(Run.words);
  for (const [name, value] of Object.entries(fields)) selection[Run[name as keyof typeof Run]] = value;
  return selection;
}

export interface RunOutcome extends Omit<Outcome, "groups"> {
  /** The pids that might take a rendezvous. */
  readonly receivers: readonly number[];
}

const NONE: readonly never[] = [];

export class GroupRunner {
  readonly memory: WebAssembly.Memory;
  /** What is `Known` of each expression of the claim. */
  readonly expressions: Uint8Array;
  private readonly runner: KernelRunner;
  private readonly header: number;
  private readonly known: Uint8Array;
  private readonly run: Int32Array;
  private readonly lists: Readonly<Record<"reads" | "receivers" | "offers", Int32Array>>;
  private readonly labels = new Map<string, MoveLabel>();

  constructor(
    private readonly plan: GroupCodePlan,
    private readonly layout: SlotLayout,
    private readonly budget: Budget,
  ) {
    const kernel = buildGroupCode(plan, budget.check);
    const memory = codeMemory(kernel.buffers.end, budget);
    layout.system.tables.writeTo(memory);
    const at = groupRunAddresses(layout);
    const wordsAt = (address: number, length: number): Int32Array => new Int32Array(memory.buffer, address, length);
    this.memory = memory;
    this.runner = new KernelRunner({ kernel, memory }, budget.check);
    this.header = layout.plan.headerWords;
    this.known = new Uint8Array(memory.buffer, at.known, layout.slots);
    this.expressions = new Uint8Array(memory.buffer, at.expressions, plan.claimExpressions.size);
    this.run = wordsAt(at.run, Run.words);
    this.lists = {
      reads: wordsAt(at.reads, layout.slots),
      receivers: wordsAt(at.receivers, layout.processesByPid.length),
      offers: wordsAt(at.offers, plan.labelWords),
    };
  }

  give(slot: number, value: number): void {
    this.runner.sources[this.header + SLOT_WORDS * slot] = value;
    this.known[slot] = Known.given;
  }

  /** The code still reads it on its way to the end. Another proctype's value might then take an index past its array, but 0 cannot. */
  withhold(slot: number): void {
    this.runner.sources[this.header + SLOT_WORDS * slot] = 0;
    this.known[slot] = Known.no;
  }

  /** Nothing if it is not given. */
  givenValue(slot: number): number | undefined {
    return this.known[slot] === Known.no ? undefined : this.runner.sources[this.header + SLOT_WORDS * slot];
  }

  /** Every move `offers` these bits, beside those that the code finds. */
  runGroup(selection: Selection, offers: bigint): RunOutcome {
    const { runner, run, lists, known } = this;
    run.set(selection);
    const isDone = runner.expand(1, this.layout.words) > 0;
    let moves: readonly Move[] = NONE;
    if (run[Run.missing] === 0) moves = isDone ? this.movesIn(runner.ends[0], offers) : this.largeMoves(offers);
    const reads: number[] = [];
    for (let index = 0; index < run[Run.readCount]; index++) {
      reads.push(lists.reads[index]);
      known[lists.reads[index]] = Known.given;
    }
    return {
      reads,
      missing: run[Run.missing] === 0 ? undefined : run[Run.missing] - 1,
      moves,
      receivers: run[Run.receiverCount] === 0 ? NONE : [...lists.receivers.subarray(0, run[Run.receiverCount])],
      // A process that has no room looks like a failure. A real one will show again in code that has the room.
      fails: run[Run.fails] !== 0 && run[Run.lacksRoom] === 0,
      lacksRoom: run[Run.lacksRoom] !== 0,
    };
  }

  private movesIn(count: number, offers: bigint): Move[] {
    const { header } = this;
    const { sources, successors } = this.runner;
    const { words } = this.layout;
    const moves: Move[] = [];
    for (let start = 0; start < count * words; start += words) {
      const writes: number[] = [];
      for (let word = header; word < words; word += SLOT_WORDS) {
        const value = successors[start + word];
        if (successors[start + word + 1] !== 0 || value !== sources[word]) writes.push((word - header) / SLOT_WORDS, value);
      }
      moves.push({ writes, label: this.labelAt(successors, start, offers) });
    }
    return moves;
  }

  private labelAt(words: Int32Array, at: number, offered: bigint): MoveLabel {
    const { labelWords } = this.plan;
    if (labelWords === 0) return NO_LABEL;
    const [set, serves] = [at, at + labelWords].map((first) => bitsOf(words.subarray(first, first + labelWords)));
    const offers = offered | bitsOf(this.lists.offers);
    const key = `${set} ${offers} ${serves}`;
    const label = this.labels.get(key) ?? { set, offers, serves };
    this.labels.set(key, label);
    return label;
  }

  /** For a step that is too large for the quick way, has a loop, or meets a value with no room. */
  private largeMoves(offers: bigint): Move[] {
    const { runner, run, budget } = this;
    const moves: Move[] = [];
    run[Run.receiverCount] = 0;
    const step = largeStep(runner, runner.sources.subarray(0, this.layout.words), budget, {
      // An `atomic` that can go round for ever is a cycle on the state that it started from.
      onLoop: (words, entry) => {
        if (this.plan.config.cycles && words[entry] >= Turn.holder)
          moves.push({ writes: [], label: this.labelAt(words, entry + 1, offers) });
      },
      onEndless: () => {
        run[Run.fails] = 1;
      },
    });
    for (let piece = step.next(); ; piece = step.next()) {
      budget.check();
      if (piece.done) {
        if (!piece.value) run[Run.lacksRoom] = 1;
        return moves;
      }
      if (piece.value.kind === "successors") for (const move of this.movesIn(piece.value.count, offers)) moves.push(move);
    }
  }

  /** Rewrites one state in another layout, for which this many words are enough. */
  convert(module: Module<ConverterExports>, state: Int32Array, words: number): Int32Array {
    const { memory, budget } = this;
    const source = this.runner.shared.kernel.buffers.stack;
    const target = source + state.byteLength;
    budget.allocate(0, () => growTo(memory, target + 4 * words));
    this.layout.system.tables.writeTo(memory);
    new Int32Array(memory.buffer, source, state.length).set(state);
    instantiate(module, memory).convert(source, 0, target, 4 * words, 1);
    return new Int32Array(memory.buffer, target, words);
  }
}
