import { Budget, LimitReached } from "../../budget/budget.js";
import { copyWords } from "../../lts/vectors.js";
import { memoize } from "../../text/memoize.js";
import type { Span } from "../../text/source.js";
import { GROWABLE, growTo, instantiate, type Module, ModuleBuilder } from "../../wasm/module.js";
import type { CheckConfig } from "../analysis/check-config.js";
import { allocator, snapshotsOf } from "../codegen/addresses.js";
import type { Layout } from "../codegen/layout/layout.js";
import { Header, unpackedLayout } from "../codegen/layout/unpacked.js";
import { type FaultKind, type FaultSite, firstTurnOf, Note, SWITCH_NAMES, switchValue, Turn } from "../codegen/lower/target.js";
import type { Visitor } from "../codegen/macro-step.js";
import { FRAME_BYTES, Stopped, Visit, writeBottom } from "../codegen/macro-step.js";
import { Profile } from "../codegen/profile.js";
import type { StepperExports } from "../codegen/stepper-module.js";
import { TracedTarget } from "../codegen/stepper-module.js";
import type { System } from "../codegen/system.js";
import type { Condition, Statement } from "../model/model.js";
import { checkPasses, codeMemory } from "./code-host.js";
import { Slabs } from "./slabs.js";
import type { State } from "./state.js";

export { keyOf, neglectedIn, type State, sameState } from "./state.js";

/** The room for records at first. A walk keeps its log there. */
const FIRST_OUTPUT_BYTES = 2 ** 20;
const WALK_LOG_BYTES = 2 ** 23;
/** A unit of work is about one move of a state of this many words, or this share of the loop passes between two polls. */
const WORK = { words: 256, perPoll: 4, perCheck: 16 };

export interface Fault {
  readonly kind: Exclude<FaultKind, "limit">;
  readonly message: string;
  readonly span?: Span;
}

export interface HeardNote {
  /** One of `Note`. */
  readonly note: number;
  readonly statement: Statement;
  readonly value: number;
}

export interface Move {
  /** The state after it. With a fault, the state before it, or the state at the fault within a `d_step`. */
  readonly state: State;
  readonly notes: readonly HeardNote[];
}

export type Hearing = "nothing" | "prints" | "everything";

/** Like a `Visitor`, with indexes into `words` for addresses. */
export type StepVisitor = (words: Int32Array, at: number, end: number, depth: number, isOnly: boolean) => number;

/** Where the scheduler is in a macro step. */
export interface StepPlace {
  readonly start: number;
  cursor: number;
  end: number;
  depth: number;
  /** What the visitor made of the record at `cursor`, if it has been asked already. */
  answer?: number;
}

/** The stepper has reached its `workLimit`. */
export class WorkExhausted extends LimitReached {}

export interface StepperOptions {
  /** Only a stepper that walks has `walk`. It does not observe the ranges that a kernel needs. */
  readonly walks?: boolean;
  readonly budget?: Budget;
}

const switchesOf = memoize((config: CheckConfig) => SWITCH_NAMES.map((name) => switchValue(config, name)));

const NO_NOTES: readonly HeardNote[] = [];

/** Gives the moves of a state, one step each. Small searches, trails, replay and simulation all run on it. */
export class Stepper {
  readonly layout: Layout;
  readonly profile: Profile;
  readonly slabs = new Slabs();
  /** How many times it has been asked for moves, weighted by their size. */
  work = 0;
  /** Past this it throws `WorkExhausted`, even in the middle of a step. */
  workLimit = Number.POSITIVE_INFINITY;
  readonly budget: Budget;
  /** The whole memory. Any call may replace it. */
  words: Int32Array;
  private readonly memory: WebAssembly.Memory;
  /** For another instance of the code, which needs a memory of its own. */
  readonly module: Module<StepperExports>;
  private readonly code: StepperExports;
  private readonly faults: readonly FaultSite[];
  private readonly input: number;
  /** Where records go. It lies above any macro step that has paused. */
  private output: number;
  private visitor: Visitor = () => Visit.pause;
  private config?: CheckConfig;
  private nextCheck = 0;
  /** Four numbers for each note of the last call: its move, its kind, its statement and its value. */
  readonly heard: number[] = [];
  heardLength = 0;
  private hearing: Hearing = "nothing";

  constructor(
    readonly system: System,
    { walks = false, budget = new Budget() }: StepperOptions = {},
  ) {
    this.budget = budget;
    // The turn of an atomic's holder gives the moves of one process alone, which a random walk asks for in any model.
    this.layout = unpackedLayout({ ...system, usesAtomic: true });
    const target = new TracedTarget(this.layout, new ModuleBuilder(GROWABLE, budget.check), walks);
    target.defineExports();
    this.module = target.module.compile();
    this.faults = target.faults;
    const take = allocator(snapshotsOf(this.layout).end);
    this.input = take(4 * this.layout.words);
    this.output = take(4 * this.layout.words + FRAME_BYTES);
    this.memory = codeMemory(take(0) + (walks ? WALK_LOG_BYTES : FIRST_OUTPUT_BYTES), budget);
    this.words = new Int32Array(this.memory.buffer);
    this.profile = new Profile(system, this.memory);
    system.tables.writeTo(this.memory);
    let wanted = false;
    const note = (address: number, kind: number, statement: number, value: number): void => {
      if (kind !== Note.value) wanted = kind === Note.print || this.hearing === "everything";
      if (!wanted) return;
      this.heard[this.heardLength++] = address;
      this.heard[this.heardLength++] = kind;
      this.heard[this.heardLength++] = statement;
      this.heard[this.heardLength++] = value;
    };
    const poll = (passes: number): void => {
      checkPasses(passes);
      this.spend(WORK.perPoll);
    };
    const visit: Visitor = (entry, end, depth, out, isOnly) => this.visitor(entry, end, depth, out, isOnly);
    this.code = instantiate(this.module, this.memory, { note, poll, visit });
  }

  private spend(work: number): void {
    if (this.work >= this.workLimit) throw new WorkExhausted("the stepper has done its share");
    this.work += work;
    if (this.work < this.nextCheck) return;
    this.nextCheck = this.work + WORK.perCheck;
    this.budget.check();
  }

  /** Returns nothing if the action takes more than this much work. */
  within<Result>(work: number, action: () => Result): Result | undefined {
    const outer = this.workLimit;
    this.workLimit = this.work + work;
    try {
      return action();
    } catch (error) {
      if (!(error instanceof WorkExhausted)) throw error;
      return undefined;
    } finally {
      this.workLimit = outer;
    }
  }

  private configure(config: CheckConfig): void {
    if (config !== this.config) this.code.configure(...switchesOf(config));
    this.config = config;
  }

  /** Calls code that makes records, and calls it again if it needs more memory for them. */
  private produce(config: CheckConfig, call: () => number): number {
    for (;;) {
      this.configure(config);
      this.heardLength = 0;
      try {
        return call();
      } catch (error) {
        // The code has been left in the middle, so its globals must be set anew.
        this.config = undefined;
        // The only trap in this code is running out of room for the records.
        if (!(error instanceof WebAssembly.RuntimeError)) throw error;
        this.grow();
      }
    }
  }

  private grow(): void {
    const more = Math.max(4 * this.layout.words + FRAME_BYTES, Math.ceil((this.words.byteLength - this.input) / 2));
    this.budget.allocate(more, () => growTo(this.memory, this.words.byteLength + more));
    this.words = new Int32Array(this.memory.buffer);
  }

  recordAt(at: number): State {
    return this.slabs.copy(this.words, at, this.words[at + Header.words]);
  }

  /** Gives the index in `words` at which the records end. */
  private fill(config: CheckConfig, producer: (state: number, out: number) => number): number {
    const end = this.produce(config, () => producer(this.input, this.output)) >> 2;
    this.spend(1 + Math.floor((end - (this.output >> 2)) / WORK.words));
    return end;
  }

  /** Gives the index of each record in `words`. */
  private records(config: CheckConfig, producer: (state: number, out: number) => number): number[] {
    const end = this.fill(config, producer);
    const records: number[] = [];
    for (let at = this.output >> 2; at < end; at += this.words[at + Header.words]) records.push(at);
    return records;
  }

  /** Makes a stored state, which has been placed at this index, ready for the first turn of a macro step. */
  private beginTurn(config: CheckConfig, at: number): void {
    if (this.words[at + Header.turn] !== Turn.stored) return;
    this.words[at + Header.turn] = firstTurnOf(config);
    for (let word = Header.neglected; word < Header.body; word++) this.words[at + word] = 0;
  }

  /** Puts a state on the scheduler's stack. */
  startStep(config: CheckConfig, state: State): StepPlace {
    const start = this.output;
    const end = start + 4 * state.length;
    if (end + FRAME_BYTES > this.words.byteLength) this.grow();
    copyWords(state, 0, this.words, start >> 2, state.length);
    this.words[(start >> 2) + Header.faultSite] = 0;
    this.beginTurn(config, start >> 2);
    writeBottom(this.words, end);
    return { start, cursor: start, end, depth: 0 };
  }

  /** Goes on with a macro step until it ends or the work reaches `pauseAt`. Returns one of `Stopped` if it is not done. */
  schedule(
    config: CheckConfig,
    place: StepPlace,
    allowance: number,
    visit: StepVisitor,
    pauseAt = Number.POSITIVE_INFINITY,
  ): number {
    let isResuming = false;
    this.visitor = (entry, end, depth, _, isOnly) => {
      const own = (isResuming ? place.answer : undefined) ?? visit(this.words, entry >> 2, end >> 2, depth, isOnly !== 0);
      isResuming = false;
      if (own < 0) return own;
      place.cursor = entry;
      place.end = end;
      place.depth = depth;
      place.answer = own;
      if (this.work >= pauseAt) return Visit.pause;
      this.spend(1 + Math.floor((end - entry) / 4 / WORK.words));
      return own;
    };
    const result = this.produce(config, () => {
      isResuming = true;
      return this.code.schedule(place.cursor, place.end, place.depth, allowance);
    });
    this.output = result === Stopped.paused ? place.end + FRAME_BYTES : place.start;
    return result;
  }

  /** Frees the stack of a macro step that may have paused. */
  dropStep({ start }: StepPlace): void {
    this.output = start;
  }

  /** It has a fault if an initialiser fails. */
  initial(config: CheckConfig): State {
    const state = this.recordAt(this.records(config, this.code.initial)[0]);
    return state[Header.faultSite] ? state : this.settle(config, state, config.claim?.firstCode ?? 0);
  }

  /** A copy of a state with the claim at this code, ready to be stored. */
  settle(config: CheckConfig, state: State, claimCode: number): State {
    const at = this.place(config, state);
    this.words[at + Header.turn] = Turn.stored;
    this.code.settle(this.input, claimCode);
    return this.slabs.copy(this.words, at, state.length);
  }

  /** The state that is stored for this one under symmetry, and for each pid there, the pid that its process had here. */
  representative(config: CheckConfig, state: State): { readonly state: State; readonly formerPids: readonly number[] } {
    const pids = new Uint8Array(
      this.memory.buffer,
      this.system.addresses.formerPids,
      this.system.reductions.symmetry?.proctypes.length ?? 0,
    );
    for (const pid of pids.keys()) pids[pid] = pid;
    return { state: this.settle(config, state, this.layout.claim.valueIn(state, 0)), formerPids: [...pids] };
  }

  /** Highest pid first, then in the order of the guards. The order is the same in every run. */
  moves(config: CheckConfig, state: State): State[] {
    return this.movesInPlace(config, state).map((at) => this.recordAt(at));
  }

  /** The indexes of the moves in `words`, where they stay until the next call. Copying them is most of their cost. */
  movesInPlace(config: CheckConfig, state: State): number[] {
    this.beginTurn(config, this.place(config, state));
    return this.records(config, this.code.step);
  }

  /** The moves, each with what it prints, sends and receives. */
  narratedMoves(config: CheckConfig, state: State): Move[] {
    this.listen("everything");
    const moves = this.moves(config, state);
    this.listen("nothing");
    let address = this.output;
    return moves.map((state) => {
      const notes = this.notesAt(address);
      address += 4 * state.length;
      return { state, notes };
    });
  }

  /** Only the first of them whose mover and partner pass the test. The others are not copied, which is most of their cost. */
  narratedMove(config: CheckConfig, state: State, test: (mover: number, partner: number) => boolean): Move | undefined {
    this.listen("everything");
    this.beginTurn(config, this.place(config, state));
    const end = this.fill(config, this.code.step);
    this.listen("nothing");
    const { words } = this;
    let at = this.output >> 2;
    while (at < end && !test(words[at + Header.mover], words[at + Header.partner])) at += words[at + Header.words];
    return at < end ? { state: this.recordAt(at), notes: this.notesAt(4 * at) } : undefined;
  }

  listen(hearing: Hearing): void {
    this.hearing = hearing;
    this.code.listen(Number(hearing !== "nothing"));
  }

  /** Copies a state to where the code reads it, and gives its index in `words`. */
  place(config: CheckConfig, state: State): number {
    this.configure(config);
    copyWords(state, 0, this.words, this.input >> 2, state.length);
    return this.input / 4;
  }

  /** The placed state, room for a copy, and the `WalkLog`. They are the caller's until it asks for moves. */
  walkingRoom(): [state: Int32Array, spare: Int32Array, log: Int32Array] {
    const [input, output, log] = [this.input, this.output, this.walkLog].map((address) => address / 4);
    return [this.words.subarray(input, output), this.words.subarray(output, log), this.words.subarray(log)];
  }

  private get walkLog(): number {
    return this.output + 4 * this.layout.words;
  }

  /** Changes the placed state by at most this many random steps, and gives how many. */
  walk(turns: number, stopsAtRun: boolean): number {
    this.heardLength = 0;
    return this.code.walk(this.input, this.walkLog, turns, Number(stopsAtRun));
  }

  /** What was heard of the move at this address, or of this step of a walk. */
  notesAt(move: number): readonly HeardNote[] {
    const { heard } = this;
    let notes: HeardNote[] | undefined;
    for (let at = 0; at < this.heardLength; at += 4) {
      if (heard[at] !== move) continue;
      notes ??= [];
      notes.push({ note: heard[at + 1], statement: this.system.model.statements[heard[at + 2]], value: heard[at + 3] });
    }
    return notes ?? NO_NOTES;
  }

  /** A copy of a state with one more message in a global channel, which must have one field and room. */
  feed(config: CheckConfig, state: State, channelId: number, value: number): State {
    const at = this.place(config, state);
    this.code.feed(this.input, channelId, value);
    return this.words.slice(at, at + state.length);
  }

  /** The value of a condition in a stored state, or what goes wrong in working it out. */
  observe(config: CheckConfig, state: State, condition: Pick<Condition, "id">): boolean | Fault {
    const value = this.measure(config, state, condition);
    return typeof value === "number" ? value !== 0 : value;
  }

  /** The same as a number, which for a byte may be above 1. */
  measure(config: CheckConfig, state: State, { id }: Pick<Condition, "id">): number | Fault {
    const at = this.place(config, state);
    const value = this.code.evaluate(this.input, id);
    if (value >= 0) return value;
    this.code.blame(this.input);
    return this.faultOf(this.words.subarray(at)) ?? 0;
  }

  faultOf(move: State): Fault | undefined {
    if (move[Header.faultSite] === 0) return undefined;
    const { kind, span, describe } = this.faults[move[Header.faultSite] - 1];
    const message = describe(move[Header.faultValue]);
    if (kind === "limit") throw new LimitReached(message);
    return { kind, message, span };
  }
}
