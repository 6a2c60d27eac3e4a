import { BUFFER_BYTES, type Buffers, buffersOf, type Kernel, MAX_SOURCES, MAX_SUCCESSORS } from "../engine/kernel.js";
import type { Layout } from "../engine/layout/layout.js";
import { Header } from "../engine/layout/roomy.js";
import { Marks } from "../engine/marks.js";
import type { Outcome, Round } from "../engine/round.js";
import type { Specialiser } from "../engine/specialiser.js";
import type { State } from "../engine/stepper.js";
import { type Exports, growTo, instantiate } from "../engine/wasm/module.js";
import { type Convert, ExactStore } from "./exact-store.js";
import type { Expansion } from "./graph.js";
import { withRoom } from "./growing.js";
import { ModelGraph } from "./model-graph.js";

/** How many choices within one round the kernel follows before it suspects a loop. */
const FIRST_FORK_LIMIT = 4096;

interface MutableExpansion extends Expansion {
  count: number;
}

/** Expands batches of packed states in a kernel. A state that makes the kernel trap goes to the stepper. */
export class CompiledGraph extends ModelGraph {
  readonly marks: Marks;

  private readonly buffers: Buffers;
  private readonly store: ExactStore;
  private readonly converters = new Map<WebAssembly.Module, Convert>();
  private readonly batch: MutableExpansion;
  private kernel: Kernel;
  private code: Exports;
  private forkLimit = FIRST_FORK_LIMIT;
  private regions = new Uint8Array(0);

  /** It takes over `memory` from any earlier graph of the same model. `allowance` gives the bytes that it may use. */
  constructor(
    private readonly specialiser: Specialiser,
    private readonly memory: WebAssembly.Memory,
    sample: readonly State[],
    allowance: () => number,
  ) {
    super(specialiser.stepper, specialiser.rules);
    const { system } = this.stepper;
    this.buffers = buffersOf(system);
    growTo(memory, this.buffers.end);
    this.marks = new Marks(system, this.memory);
    this.kernel = specialiser.kernelFor(sample);
    this.code = this.load(this.kernel.module);
    this.store = new ExactStore(this.memory, this.buffers.end, this.kernel.shape, allowance);
    this.batch = {
      count: 0,
      ends: new Int32Array(memory.buffer, this.buffers.ends, MAX_SOURCES),
      targets: new Int32Array(memory.buffer, this.store.results, MAX_SUCCESSORS),
      labels: new Int32Array(this.fair ? MAX_SUCCESSORS : 0),
      status: "complete",
    };
    this.insertRoomy(specialiser.initial, 0);
  }

  get size(): number {
    return this.store.size;
  }

  get stateBytes(): number {
    return 4 * this.kernel.layout.words;
  }

  get memoryBytes(): number {
    return this.store.memoryBytes + this.regions.length;
  }

  parentOf(state: number): number {
    return this.store.parentOf(state);
  }

  regionOf(state: number): number {
    return this.regions[state];
  }

  private load(module: WebAssembly.Module): Exports {
    this.stepper.system.tables.writeTo(this.memory);
    return instantiate(module, this.memory);
  }

  private converter(from: Layout, to: Layout): Convert {
    const module = this.specialiser.converter(from, to);
    const convert = this.converters.get(module) ?? this.load(module).convert;
    this.converters.set(module, convert);
    return convert;
  }

  private adopt(kernel: Kernel): void {
    if (kernel === this.kernel) return;
    this.store.reshape(kernel.shape, this.converter(this.kernel.layout, kernel.layout), this.buffers.pending);
    this.kernel = kernel;
    this.code = this.load(kernel.module);
  }

  expand(states: Int32Array, count: number): Expansion {
    // What another graph of this check has met, this one will meet too, and converting only gets dearer.
    this.adopt(this.specialiser.kernel ?? this.kernel);
    if (this.isUnfinished(states[0])) return this.expandByStepper(states[0]);
    const { buffers, store } = this;
    const offered = Math.min(count, MAX_SOURCES);
    const { words } = store;
    for (let index = 0, at = buffers.sources >> 2; index < offered; index++) words[at + index] = states[index];
    try {
      this.code.generate(
        offered,
        store.arena,
        store.recordBytes,
        Math.min(BUFFER_BYTES, this.forkLimit * (store.recordBytes + 48)),
      );
    } catch (error) {
      if (!(error instanceof WebAssembly.RuntimeError)) throw error;
    }
    const done = words[buffers.done >> 2];
    if (done === 0) return this.expandByStepper(states[0]);
    const successors = words[(buffers.ends >> 2) + done - 1];
    const before = store.size;
    store.insert(buffers.successors, successors);
    this.transitions += successors;
    const { batch } = this;
    batch.count = done;
    if (this.rules.cycles) this.readTrailers(batch, successors, before);
    return batch;
  }

  private readTrailers({ targets, labels }: Expansion, successors: number, firstNew: number): void {
    const { shape } = this.kernel;
    const { words } = this.store;
    const regions = withRoom(this.regions, this.size);
    this.regions = regions;
    for (let index = 0, at = this.buffers.successors >> 2; index < successors; index++, at += shape.words) {
      if (targets[index] >= firstNew) regions[targets[index]] = words[at + shape.regionWord];
      if (shape.neglectedWords > 0) labels[index] = this.labels.of(words, at + shape.neglectedWord, shape.neglectedWords);
    }
  }

  stateOf(state: number): State {
    const { layout } = this.stepper;
    const at = this.buffers.pending;
    const longest = layout.frameOffsets[this.kernel.layout.unitsByPid.length];
    this.converter(this.kernel.layout, layout)(this.store.addressOf(state), 0, at, longest, 1);
    const roomy = this.store.words.subarray(at / 4);
    roomy[Header.words] = layout.frameOffsets[layout.processCount.valueIn(roomy, 0)] / 4;
    return roomy.slice(0, roomy[Header.words]);
  }

  private insertRoomy(state: State, parent: number): number {
    const { buffers, store, kernel } = this;
    store.words.set(state, buffers.pending / 4);
    this.converter(this.stepper.layout, kernel.layout)(buffers.pending, 0, buffers.successors, this.stateBytes, 1);
    store.words[buffers.successors / 4 + kernel.shape.parentWord] = parent;
    store.insert(buffers.successors, 1);
    const number = store.words[store.results / 4];
    if (this.rules.cycles) {
      this.regions = withRoom(this.regions, this.size);
      this.regions[number] = state[Header.region];
    }
    return number;
  }

  protected add(outcomes: readonly Outcome[], parent: number, round: Round): Int32Array {
    if (round.failure) return new Int32Array(0);
    this.adopt(this.specialiser.kernelFor(outcomes.map(({ state }) => state)));
    // A round that was merely large is the kernel's work next time.
    if (round.finished && !round.loops) this.forkLimit = Math.max(this.forkLimit, 4 * round.forks.length);
    return Int32Array.from(outcomes, ({ state }) => this.insertRoomy(state, parent));
  }
}
