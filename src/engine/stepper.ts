import type { Statement } from "../model/model.js";
import type { Span } from "../syntax/source.js";
import { growTo, MAX_STATE_BYTES, newMemory } from "./addresses.js";
import type { Layout } from "./layout/layout.js";
import { Header, roomyLayout } from "./layout/roomy.js";
import { LimitReached } from "./limit.js";
import { type FaultKind, type FaultSite, SWITCH_NAMES, switchValue, Turn } from "./lower/target.js";
import { Marks } from "./marks.js";
import { buildStepper } from "./stepper-module.js";
import type { Rules, System } from "./system.js";
import { type Exports, instantiate } from "./wasm/module.js";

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

/** Gives the moves of a state, one step each. Small searches, trails, replay and simulation all run on it. */
export class Stepper {
  readonly layout: Layout;
  readonly marks: Marks;
  /** How many times it has been asked for moves, weighted by their size. */
  work = 0;
  private readonly memory: WebAssembly.Memory;
  private readonly code: Exports;
  private readonly faults: readonly FaultSite[];
  private readonly input: number;
  private readonly output: number;
  private words: Int32Array;
  private rules?: Rules;
  private heard: (HeardNote & { readonly address: number })[] = [];

  constructor(readonly system: System) {
    this.layout = roomyLayout(system);
    const { module, faults } = buildStepper(this.layout);
    this.faults = faults;
    this.input = system.addresses.end;
    this.output = this.input + MAX_STATE_BYTES;
    this.memory = newMemory(this.output + 2 * MAX_STATE_BYTES);
    this.words = new Int32Array(this.memory.buffer);
    this.marks = new Marks(system, this.memory);
    system.tables.writeTo(this.memory);
    const note = (address: number, kind: number, statement: number, value: number): void => {
      this.heard.push({ address, note: kind, statement: system.model.statements[statement], value });
    };
    this.code = instantiate(module, this.memory, { note });
  }

  private configure(rules: Rules): void {
    if (rules !== this.rules) this.code.configure(...SWITCH_NAMES.map((name) => switchValue(rules, name)));
    this.rules = rules;
  }

  private records(produce: Exports[string]): State[] {
    let end: number;
    try {
      end = produce(this.input, this.output);
    } catch (error) {
      if (!(error instanceof WebAssembly.RuntimeError)) throw error;
      // The only trap in this code is running out of room for the records.
      const bytes = this.memory.buffer.byteLength;
      if (bytes >= MAX_MEMORY_BYTES) throw new LimitReached("the moves of one state need more than 1 GiB", { cause: error });
      growTo(this.memory, 2 * bytes);
      this.words = new Int32Array(this.memory.buffer);
      this.heard = [];
      return this.records(produce);
    }
    const all = this.words.slice(this.output / 4, end / 4);
    this.work += 1 + (all.length >> 8);
    const records: State[] = [];
    for (let at = 0; at < all.length; at += all[at + Header.words]) records.push(all.subarray(at, at + all[at + Header.words]));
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
    this.configure(rules);
    const at = this.input / 4;
    this.words.set(state, at);
    this.words[at + Header.turn] = Turn.stored;
    this.code.settle(this.input, claimCode);
    return this.words.slice(at, at + state.length);
  }

  /** Highest pid first, then in the order of the guards. The order is the same in every run. */
  moves(rules: Rules, state: State): State[] {
    this.configure(rules);
    const at = this.input / 4;
    this.words.set(state, at);
    if (state[Header.turn] === Turn.stored) {
      this.words[at + Header.turn] = rules.claim ? Turn.claim : Turn.everyone;
      this.words.fill(0, at + Header.neglected, at + Header.body);
    }
    return this.records(this.code.step);
  }

  /** The moves, each with what it prints, sends and receives. */
  narratedMoves(rules: Rules, state: State): { readonly move: State; readonly notes: readonly HeardNote[] }[] {
    this.heard = [];
    this.code.listen(1);
    const moves = this.moves(rules, state);
    this.code.listen(0);
    return moves.map((move) => ({ move, notes: this.heard.filter(({ address }) => address === this.output + move.byteOffset) }));
  }

  /** A move with a fault holds the state from before it. */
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
