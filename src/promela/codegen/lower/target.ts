// The lowering from Promela to WebAssembly is written once, against `Target`. The stepper and the kernel each implement it.

import type { Span } from "../../../text/source.js";
import type { Effect, Int } from "../../../wasm/code.js";
import type { Mutable } from "../../../wasm/control.js";
import { and, int, or } from "../../../wasm/integers.js";
import type { ModuleBuilder } from "../../../wasm/module.js";
import { type CheckConfig, type Claim, premisesIn } from "../../analysis/check-config.js";
import type { Expression, Proctype, Statement } from "../../model/model.js";
import type { Column } from "../layout/column.js";
import type { Frame } from "../layout/frames.js";
import type { Layout } from "../layout/layout.js";

/** Who moves next. A state is only stored between macro steps. `holder` plus a pid is a process inside an `atomic`. */
export const Turn = { stored: 0, claim: 1, everyone: 2, holder: 3 } as const;

export function firstTurnOf({ claim }: CheckConfig): number {
  return claim ? Turn.claim : Turn.everyone;
}

/** A mover is a pid or one of these in its low bits, with the index of the transition at its location above them. */
export const Actor = { claim: 255, nobody: 256 } as const;
export const ACTOR_BITS = 9;
/** The choices of `Actor.nobody`, which moves when an `atomic` blocks or the whole system is stuck. */
export const Idle = { pause: 0, stuck: 1 } as const;
export const NO_PARTNER = -1;

export interface MoveLabel {
  readonly mover: Int;
  /** The receiver of a rendezvous. */
  readonly partner: Int;
}

export function moverOf(actor: Int | number, choice: number): Int {
  return or(actor, choice << ACTOR_BITS);
}

export function actorOf(mover: Int): Int {
  return and(mover, 2 ** ACTOR_BITS - 1);
}

export function soloLabel(actor: Int | number, choice: number): MoveLabel {
  return { mover: moverOf(actor, choice), partner: int(NO_PARTNER) };
}

/** `limit` means that tspin cannot go on, not that the model is wrong. */
export type FaultKind = "assertion" | "invalid-end-state" | "runtime-error" | "trace" | "property" | "limit";

export interface FaultSite {
  readonly kind: FaultKind;
  readonly span?: Span;
  readonly describe: (value: number) => string;
}

export const SWITCH_NAMES = [
  "assertions",
  "endStates",
  "trace",
  "stutter",
  "fair",
  "strongFair",
  "constrained",
  "premises",
  "fairOptions",
  "anyCycle",
  "acceptLabels",
  "noProgress",
  "emptyChannels",
  "loseMessages",
  "stubborn",
  "symmetry",
] as const;
type SwitchName = (typeof SWITCH_NAMES)[number];

/** The switches are constants in a kernel. The stepper serves every check, so there they are globals. */
export type Switches = Readonly<Record<SwitchName, Int>>;

export function switchesFrom(codeFor: (name: SwitchName) => Int): Switches {
  return Object.fromEntries(SWITCH_NAMES.map((name) => [name, codeFor(name)])) as Switches;
}

export function switchValue(config: CheckConfig, name: SwitchName): number {
  if (name === "acceptLabels") return Number(config.cycles === "accept-labels");
  if (name === "premises") return Number(premisesIn(config).length > 0);
  if (name === "anyCycle") return Number(config.cycles === "any");
  return Number(name === "noProgress" ? config.cycles === "no-progress" : (config[name] ?? false));
}

/** The kinds of event that a step reports to replay and simulation. */
export const Note = { print: 0, send: 1, receive: 2, value: 3 } as const;

/**
 * The two operators whose code contains expressions again: `enabled` evaluates another process's guards, and `run` the
 * new process's initialisers. They are built on `evaluate`, which therefore reaches them through the target.
 */
export interface ProcessOperators {
  enabled(site: Site, pid: Int): Int;
  /** Starts a process and gives its pid. */
  run(site: Site, proctype: Proctype, args: readonly Int[], priority: number): Int;
}

/** How a target that runs one group of moves at a time leaves out the others. */
export interface GroupSelector {
  /** Takes the place of everyone's turn. */
  open(state: Int, out: Mutable): Effect;
  /** Wraps the code for the transition with this index at a location. */
  transition(index: number, code: Effect): Effect;
  /** Visits the processes that a rendezvous is offered to. */
  eachReceiver(state: Int, visit: (frame: Frame) => Effect): Effect;
  /** The truth of an expression in a claim, which is worked out elsewhere. */
  valueInClaim(expression: Expression): Int;
  /** Whether the run has only read what it was given, so that what it meets can really happen. */
  readonly isReal: Int;
}

export interface Target {
  readonly groups?: GroupSelector;
  readonly module: ModuleBuilder;
  readonly layout: Layout;
  readonly operators: ProcessOperators;
  readonly switches: Switches;
  readonly claims: readonly Claim[];
  /** Whether a process that holds control runs on in place, with no record of the steps. */
  readonly runsOn: boolean;
  /** Whether the fields that a receive discards must still be read, for notes or for the trace. */
  readonly hearsMessages: boolean;
  /** The fairness label of the current macro step. vector-layout.ts says where its bits lie. */
  readonly neglected: Column;
  /** The byte offset at which `finishState` writes a state's `Region`, if it is wanted. */
  readonly regionOffset?: number;

  stateBytes(state: Int): Int;
  /** Copies `source` to `out`, to become a successor. */
  begin(out: Int, source: Int): Effect;
  /** Emits the successor at `out`, and advances `out`. */
  commit(out: Mutable, turn: Int, label: MoveLabel): Effect;
  /** Gives a value that changes with every commit, so that callers can tell whether anything has moved. */
  mark(out: Int): Int;
  /** Notes where the successors of a turn will start. */
  startTurn(out: Int): Effect;
  /** Visits those that the turn has committed so far. */
  eachOfTurn(out: Int, visit: (state: Int) => Effect): Effect;

  /** Runs `body` as one move. `abandon` is how it leaves after a fault. */
  attempt(source: Int, out: Mutable, label: MoveLabel, body: (abandon: Effect) => Effect): Effect;
  fail(fault: FaultSite, value: Int, abandon: Effect): Effect;
  /** Comes before a `d_step` is abandoned, so that the record of the fault shows what it had done by then. */
  readonly keepEffects?: Effect;

  /** Lets the host look at its limits during a loop that has made so many passes. */
  poll(passes: Int): Effect;

  /** Comes before each write to a column with an observed range. */
  admit(column: Column, value: Int, pid?: Int): Effect;
  /** Comes before a process is written into its frame, which it leaves zeroed. */
  admitProcess(state: Int, frame: Frame): Effect;
  cover(statement: Statement): Effect;
  /** Covers the send of a rendezvous, from the code of the receiver. */
  coverOffer(statementId: Int): Effect;
  /** Reports a `Note` about the successor at `state`, or only evaluates `value`. */
  note(state: Int, note: number, statement: Statement, value: Int): Effect;
}

/** Where an expression or an action is being lowered. */
export interface Site {
  readonly target: Target;
  readonly state: Int;
  /** The executing process. There is none in claims, traces and global initialisers. */
  readonly frame?: Frame;
  readonly statement?: Statement;
  /** Leaves the move or the function after a fault. */
  readonly abandon: Effect;
  readonly timeout: Int;
  readonly inDStep?: boolean;
  /** Whether a fault only abandons the evaluation, and is not reported. Functions called from here still report theirs. */
  readonly speculative?: boolean;
}
