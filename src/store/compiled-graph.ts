import { labelBits } from "../promela/codegen/fairness.js";
import { buffersOf, type Kernel } from "../promela/codegen/kernel.js";
import type { Layout } from "../promela/codegen/layout/layout.js";
import { Header, LABEL_WORDS } from "../promela/codegen/layout/unpacked.js";
import { Marks } from "../promela/codegen/marks.js";
import type { Outcome, Round } from "../promela/codegen/round.js";
import type { Specialiser } from "../promela/codegen/specialiser.js";
import { sameWords } from "../promela/codegen/words.js";
import type { State } from "../promela/interpreter/stepper.js";
import type { Condition } from "../promela/model/model.js";
import { type Exports, growTo, instantiate } from "../wasm/module.js";
import { collectGarbage } from "./collect.js";
import type { Expansion } from "./graph.js";
import type { Lane } from "./lane.js";
import { ModelGraph } from "./model-graph.js";
import { Counter } from "./space.js";
import type { StateStore } from "./state-store.js";
import { stemOf } from "./stems.js";
import { Storage, type StorageOptions } from "./storage.js";

/** How many choices within one round the kernel follows before it suspects a loop. */
const FIRST_FORK_LIMIT = 4096;

/** The stepper joins paths that meet. The kernel follows each, and is still the quicker with this many times the choices. */
const FORK_HEADROOM = 16;

/** Room for a successor's parent, region and neglected processes. */
const TRAILER_WORDS = 8 + LABEL_WORDS;

/** A lossy table cannot follow its states into a new layout, so its search must start again. */
export class LayoutChanged extends Error {}

/** Expands batches of packed states in a kernel. A state that makes the kernel trap goes to the stepper. */
export class CompiledGraph extends ModelGraph {
  readonly marks: Marks;
  readonly store: StateStore;
  readonly storage: Storage;
  /** Without it, every successor is appended as a new state, and `visit` does the looking up. */
  filters = true;
  private readonly converters = new Map<WebAssembly.Module, Exports[string]>();
  private kernel: Kernel;

  /** It takes over the memory and the space from any earlier graph of the same model. */
  constructor(
    private readonly specialiser: Specialiser,
    private readonly memory: WebAssembly.Memory,
    sample: readonly State[],
    options: Omit<StorageOptions, "maxSuccessorWords">,
  ) {
    super(specialiser.stepper, specialiser.rules);
    const { system, layout } = this.stepper;
    this.kernel = specialiser.kernelFor(sample);
    this.prepare(memory);
    this.marks = new Marks(system, memory);
    const context = { system, cycles: this.rules.cycles !== undefined, labels: this.labels, memory };
    this.storage = new Storage({ ...options, maxSuccessorWords: layout.words + TRAILER_WORDS }, context, this.kernel);
    this.store = this.storage.records;
    this.store.space.counters[Counter.forkLimit] = FIRST_FORK_LIMIT;
    this.insertRoomy(specialiser.initial, 0);
  }

  /** The main thread's. */
  get lane(): Lane {
    return this.storage.lane;
  }

  /** Only a graph with one lane numbers its states without gaps. */
  get size(): number {
    return this.lane.records.next;
  }

  get stored(): number {
    return this.store.stored;
  }

  get transitions(): number {
    return this.store.transitions;
  }

  get stateBytes(): number {
    return 4 * this.kernel.layout.words;
  }

  get memoryBytes(): number {
    return this.storage.memoryBytes;
  }

  /** Labels of more than 31 bits mean something to one lane only. */
  get suitsThreads(): boolean {
    return labelBits(this.stepper.system.model, this.rules, this.kernel.layout.unitsByPid.length) <= 31;
  }

  stemOf(state: number): number[] {
    return stemOf(this.lane, state);
  }

  regionOf(state: number): number {
    return this.store.space.regions[state];
  }

  override get filled(): [from: number, to: number][] {
    return this.storage.filled;
  }

  protected countTransitions(count: number): void {
    this.lane.countTransitions(count);
  }

  /** Makes a memory fit to run the current kernel. */
  prepare(memory: WebAssembly.Memory): void {
    const { system } = this.stepper;
    growTo(memory, buffersOf(system).end);
    system.tables.writeTo(memory);
  }

  private converter(from: Layout, to: Layout): Exports[string] {
    const module = this.specialiser.converter(from, to);
    let convert = this.converters.get(module);
    if (!convert) {
      this.prepare(this.memory);
      convert = instantiate(module, this.memory).convert;
      this.converters.set(module, convert);
    }
    return convert;
  }

  /** Whether there is a newer kernel, or the records are due to be compressed. */
  get isBehind(): boolean {
    return (this.specialiser.kernel ?? this.kernel) !== this.kernel || this.storage.mayCompress;
  }

  /** What another graph of this check has met, this one will meet too, and converting only gets dearer. No other lane may be at work. */
  *catchUp(): Generator<void> {
    while (this.isBehind) {
      const { kernel = this.kernel } = this.specialiser;
      if (kernel === this.kernel) yield* this.storage.compress();
      else if (this.store.lossy) throw new LayoutChanged();
      else {
        this.prepare(this.memory);
        yield* this.storage.reshape(kernel, this.converter(this.kernel.layout, kernel.layout));
        this.kernel = kernel;
      }
    }
  }

  private catchUpAtOnce(): void {
    if (this.isBehind) Array.from(this.catchUp());
  }

  private insertAll(count: number, sources: readonly [number, number]): void {
    const { lane, filters, storage } = this;
    for (let done = 0; done < count; ) {
      done = lane.insert(done, count, sources, true, filters);
      if (done < count) storage.doChores(storage.makeRoom());
    }
  }

  expand(states: Int32Array, count: number): Expansion {
    this.catchUpAtOnce();
    if (this.isUnfinished(states[0])) return this.expandByStepper(states[0]);
    const { lane } = this;
    const offered = Math.min(count, lane.maxSources);
    for (let index = 0; index < offered; index++) lane.fetch(index, states[index], 1);
    const done = lane.generate(offered, states[0]);
    if (done === 0) return this.expandByStepper(states[0]);
    const sources: [number, number] = [states[0], states[0] + 1];
    for (let index = 1; index < done; index++) {
      sources[0] = Math.min(sources[0], states[index]);
      sources[1] = Math.max(sources[1], states[index] + 1);
    }
    this.insertAll(lane.successors, sources);
    lane.countTransitions(lane.successors);
    return lane.expansion;
  }

  override observe(condition: Condition, first: number, count: number): Uint8Array {
    const isCompiled = this.rules.observed?.includes(condition);
    return isCompiled ? this.lane.observe(condition.id, first, count) : super.observe(condition, first, count);
  }

  stateOf(state: number): State {
    const { layout, slabs } = this.stepper;
    const { own, setup } = this.lane;
    const { sources, pending } = setup.buffers;
    this.lane.fetch(0, state, 1);
    this.converter(this.kernel.layout, layout)(sources, 0, pending, layout.frameOffsets[this.kernel.layout.unitsByPid.length], 1);
    const at = pending >> 2;
    own[at + Header.words] = layout.frameOffsets[layout.processCount.valueIn(own, at)] / 4;
    return slabs.copy(own, at, own[at + Header.words]);
  }

  private insertRoomy(state: State, parent: number): number {
    const { own, setup, expansion } = this.lane;
    const { buffers, shape } = setup;
    const successor = buffers.successors / 4;
    own.set(state, buffers.pending / 4);
    this.converter(this.stepper.layout, this.kernel.layout)(buffers.pending, 0, buffers.successors, 4 * shape.words, 1);
    if (shape.parentWord !== undefined) own[successor + shape.parentWord] = parent;
    if (setup.cycles) own[successor + shape.regionWord] = state[Header.region];
    this.insertAll(1, [parent, parent + 1]);
    return expansion.targets[0];
  }

  /** Stores the states of another graph of the same check, and gives their numbers here. They get no parents. */
  import(other: ModelGraph, states: readonly number[]): number[] {
    this.catchUpAtOnce();
    return states.map((number) => {
      const state = other.stateOf(number);
      state[Header.region] = this.rules.cycles ? other.regionOf(number) : 0;
      return this.insertRoomy(state, 0);
    });
  }

  protected add(outcomes: readonly Outcome[], parent: number, round: Round): Int32Array {
    if (round.failure) return new Int32Array(0);
    this.specialiser.kernelFor(outcomes.map(({ state }) => state));
    this.catchUpAtOnce();
    // A round that was merely large is the kernel's work next time.
    const { counters } = this.store.space;
    if (round.finished && !round.loops)
      counters[Counter.forkLimit] = Math.max(counters[Counter.forkLimit], FORK_HEADROOM * round.forks.length);
    return Int32Array.from(outcomes, ({ state }) => this.insertRoomy(state, parent));
  }

  /** Enters a state into a lossy table under one of several names, and gives whether it was new there. */
  visit(state: number, name: number): boolean {
    const { store } = this;
    for (;;) {
      const isNew = store.tableIsFull ? undefined : this.lane.visit(state, this.lane.setup.salt + name);
      if (isNew !== undefined) return isNew;
      this.storage.doChores(store.makeRoom());
    }
  }

  equal(first: number, second: number): boolean {
    const { records, setup } = this.lane;
    return sameWords(records.words, records.recordOf(first), records.words, records.recordOf(second), setup.shape.stateWords);
  }

  /** Drops the records of a lossy store that these queues of ranges do not need, if that is due. */
  collectIfDue(queues: readonly number[][]): void {
    if (this.store.wantsCollection && !this.hasUnfinished)
      this.store.keepOnly(collectGarbage(this.lane.records, this.store.top, queues));
  }
}
