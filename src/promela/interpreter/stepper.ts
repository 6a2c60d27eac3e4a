import type { Span } from "../../text/source.js";
import { LimitReached } from "../../wasm/limit.js";
import { type Exports, growTo, instantiate, newMemory } from "../../wasm/module.js";
import type { Rules } from "../analysis/rules.js";
import { MAX_STATE_BYTES } from "../codegen/addresses.js";
import type { Layout } from "../codegen/layout/layout.js";
import { Header, unpackedLayout } from "../codegen/layout/unpacked.js";
import { type FaultKind, type FaultSite, Note, SWITCH_NAMES, switchValue, Turn } from "../codegen/lower/target.js";
import { Marks } from "../codegen/marks.js";
import { Slabs } from "../codegen/slabs.js";
import { TracedTarget } from "../codegen/stepper-module.js";
import type { System } from "../codegen/system.js";
import { copyWords } from "../codegen/words.js";
import type { Condition, Statement } from "../model/model.js";

const MAX_MEMORY_BYTES = 2 ** 30;

/** A state in the roomy layout. Its `Header` tells of the move that led to it, so it also stands for that move. */
export type State = Int32Array;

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

const NO_NOTES: readonly HeardNote[] = [];

/** Gives the moves of a state, one step each. Small searches, trails, replay and simulation all run on it. */
export class Stepper {
  readonly layout: Layout;
  readonly marks: Marks;
  readonly slabs = new Slabs();
  /** How many times it has been asked for moves, weighted by their size. */
  work = 0;
  /** The whole memory. */
  private words: Int32Array;
  private readonly memory: WebAssembly.Memory;
  private readonly code: Exports;
  private readonly faults: readonly FaultSite[];
  private readonly input: number;
  private readonly output: number;
  private rules?: Rules;
  /** Four numbers for each note of the last call: its move, its kind, its statement and its value. */
  readonly heard: number[] = [];
  heardLength = 0;
  private hearing: Hearing = "nothing";

  /** Only one that `walks` has `walk`. It does not observe the ranges that a kernel needs. */
  constructor(
    readonly system: System,
    walks = false,
  ) {
    // The turn of an atomic's holder gives the moves of one process alone, which a random walk asks for in any model.
    this.layout = unpackedLayout({ ...system, usesAtomic: true });
    const target = new TracedTarget(this.layout, walks);
    target.defineExports();
    const module = target.module.compile();
    this.faults = target.faults;
    this.input = system.addresses.end;
    this.output = this.input + MAX_STATE_BYTES;
    this.memory = newMemory(this.output + 2 * MAX_STATE_BYTES);
    this.words = new Int32Array(this.memory.buffer);
    this.marks = new Marks(system, this.memory);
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
    this.code = instantiate(module, this.memory, { note });
  }

  private configure(rules: Rules): void {
    if (rules !== this.rules) this.code.configure(...SWITCH_NAMES.map((name) => switchValue(rules, name)));
    this.rules = rules;
  }

  /** Gives the address of the end of the records. */
  private produce(producer: Exports[string], source: number, out: number): number {
    this.heardLength = 0;
    try {
      return producer(source, out);
    } catch (error) {
      if (!(error instanceof WebAssembly.RuntimeError)) throw error;
      // The only trap in this code is running out of room for the records.
      const bytes = this.memory.buffer.byteLength;
      if (bytes >= MAX_MEMORY_BYTES) throw new LimitReached("the moves of one state need more than 1 GiB", { cause: error });
      growTo(this.memory, 2 * bytes);
      this.words = new Int32Array(this.memory.buffer);
      return this.produce(producer, source, out);
    }
  }

  private records(producer: Exports[string]): State[] {
    const end = this.produce(producer, this.input, this.output) >> 2;
    const { words, slabs } = this;
    const first = this.output >> 2;
    this.work += 1 + ((end - first) >> 8);
    const records: State[] = [];
    for (let at = first; at < end; at += words[at + Header.words]) records.push(slabs.copy(words, at, words[at + Header.words]));
    return records;
  }

  /** It has a fault if an initialiser fails. */
  initial(rules: Rules): State {
    this.configure(rules);
    const [state] = this.records(this.code.initial);
    return state[Header.faultSite] ? state : this.settle(rules, state, rules.claim?.firstCode ?? 0);
  }

  /** A copy of a state with the claim at this code, ready to be stored. */
  settle(rules: Rules, state: State, claimCode: number): State {
    const at = this.place(rules, state);
    this.words[at + Header.turn] = Turn.stored;
    this.code.settle(this.input, claimCode);
    return this.slabs.copy(this.words, at, state.length);
  }

  /** The state that is stored for this one under symmetry, and for each pid there, the pid that its process had here. */
  representative(rules: Rules, state: State): { readonly state: State; readonly formerPids: readonly number[] } {
    const pids = new Uint8Array(this.memory.buffer, this.system.addresses.formerPids, this.layout.processCount.valueIn(state, 0));
    for (const pid of pids.keys()) pids[pid] = pid;
    return { state: this.settle(rules, state, this.layout.claim.valueIn(state, 0)), formerPids: [...pids] };
  }

  /** Highest pid first, then in the order of the guards. The order is the same in every run. */
  moves(rules: Rules, state: State): State[] {
    const at = this.place(rules, state);
    if (state[Header.turn] === Turn.stored) {
      this.words[at + Header.turn] = rules.claim ? Turn.claim : Turn.everyone;
      for (let word = Header.neglected; word < Header.body; word++) this.words[at + word] = 0;
    }
    return this.records(this.code.step);
  }

  /** The moves, each with what it prints, sends and receives. */
  narratedMoves(rules: Rules, state: State): Move[] {
    this.listen("everything");
    const moves = this.moves(rules, state);
    this.listen("nothing");
    let address = this.output;
    return moves.map((state) => {
      const notes = this.notesAt(address);
      address += 4 * state.length;
      return { state, notes };
    });
  }

  listen(hearing: Hearing): void {
    this.hearing = hearing;
    this.code.listen(Number(hearing !== "nothing"));
  }

  /** Copies a state to where the code reads it, and gives its index in `words`. */
  place(rules: Rules, state: State): number {
    this.configure(rules);
    copyWords(state, 0, this.words, this.input >> 2, state.length);
    return this.input / 4;
  }

  /** The placed state, room for a copy, and the `WalkLog`. They are the caller's until it asks for moves. */
  walkingRoom(): [state: Int32Array, spare: Int32Array, journal: Int32Array] {
    const from = (address: number): Int32Array => this.words.subarray(address / 4, (address + MAX_STATE_BYTES) / 4);
    return [from(this.input), from(this.output), from(this.output + MAX_STATE_BYTES)];
  }

  /** Changes the placed state by at most this many random steps, and gives how many. */
  walk(rounds: number, stopsAtRun: boolean): number {
    this.heardLength = 0;
    return this.code.walk(this.input, this.output + MAX_STATE_BYTES, rounds, Number(stopsAtRun));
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
  feed(rules: Rules, state: State, channelId: number, value: number): State {
    const at = this.place(rules, state);
    this.code.feed(this.input, channelId, value);
    return this.words.slice(at, at + state.length);
  }

  /** The value of a condition in a stored state, or what goes wrong in working it out. */
  observe(rules: Rules, state: State, { id }: Condition): boolean | Fault {
    const at = this.place(rules, state);
    const value = this.code.evaluate(this.input, id);
    if (value >= 0) return value === 1;
    this.code.blame(this.input);
    return this.faultOf(this.words.subarray(at)) ?? false;
  }

  faultOf(move: State): Fault | undefined {
    if (move[Header.faultSite] === 0) return undefined;
    const { kind, span, describe } = this.faults[move[Header.faultSite] - 1];
    const message = describe(move[Header.faultValue]);
    if (kind === "limit") throw new LimitReached(message);
    return { kind, message, span };
  }
}

const BYTES_AS_TEXT = new TextDecoder("latin1");

/** Equal for equal states. In the middle of a round, whose turn it is counts too. */
export function keyOf(state: State): string {
  return BYTES_AS_TEXT.decode(state.subarray(identityStart(state)));
}

export function sameState(first: State, second: State): boolean {
  if (first.length !== second.length || first[Header.turn] !== second[Header.turn]) return false;
  for (let word = identityStart(first); word < first.length; word++) if (first[word] !== second[word]) return false;
  return true;
}

function identityStart(state: State): number {
  return state[Header.turn] === Turn.stored ? Header.body : Header.turn;
}

export function neglectedIn(state: State): Int32Array {
  return state.subarray(Header.neglected, Header.body);
}
