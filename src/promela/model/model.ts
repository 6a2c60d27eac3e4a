// A model with its names resolved, its structures flattened and each body turned into an automaton.

import type { Ctl as GenericCtl, PathFormula as GenericPathFormula } from "../../logic/ctl.js";
import type { Formula } from "../../logic/formula.js";
import type { Checkpoint } from "../../text/checkpoint.js";
import type { Diagnostic } from "../../text/diagnostic.js";
import type { Span } from "../../text/source.js";
import type { BinaryOperator, UnaryOperator } from "../syntax/tree.js";

export const MAX_PROCESSES = 255;
export const MAX_CHANNELS = 255;
export const MAX_CONSTRAINTS = 64;

export interface ScalarType {
  /** As declared, for messages: `byte`, `bool`, `unsigned : 3`, `mtype:fruit`, `chan`. */
  readonly name: string;
  /** How many bits an assignment keeps. An element of a bit array, like a lone bit field of a message, keeps 8. */
  readonly bits: number;
  readonly signed: boolean;
  /** For an mtype, the name of value v at index v - 1. */
  readonly symbols?: readonly string[];
}

/** A flat array of scalars. A structure becomes one variable per scalar field: `a[2].b[3]` has 6 cells, row-major. */
export interface Variable {
  /** Index into `Model.variables`. */
  readonly id: number;
  /** The declared name, then each field on the way to the scalar; `length` marks the arrays. */
  readonly path: readonly { readonly name: string; readonly length?: number }[];
  readonly type: ScalarType;
  readonly cells: number;
  /** The id of the proctype that it is local to. */
  readonly owner?: number;
  readonly span: Span;
}

/** One cell of a variable, with a subscript for each array on its path. */
export interface Reference {
  readonly variable: Variable;
  readonly subscripts: readonly { readonly index: Expression; readonly length: number }[];
}

/** One `[n] of {...}`, shared by all the channels made from it. Structures in a message are flattened. */
export interface ChannelType {
  /** Index into `Model.channelTypes`. */
  readonly id: number;
  readonly capacity: number;
  readonly fields: readonly ScalarType[];
}

/** A channel that is created with its scope. Its id goes into one cell of `variable`. */
export interface Channel {
  readonly type: ChannelType;
  readonly variable: Variable;
  readonly cell: number;
}

/** Cell i gets `values[i % values.length]` if `cyclic`; otherwise the last value repeats. */
export interface Initialiser {
  readonly variable: Variable;
  readonly values: readonly Expression[];
  readonly cyclic: boolean;
  /** Where to report a run-time error or a truncation. */
  readonly statement: Statement;
}

/** Creating a scope zeroes its variables, sets the parameters, makes the channels, then runs the initialisers in order. */
export interface Scope {
  readonly variables: readonly Variable[];
  /** In the order of their ids. */
  readonly channels: readonly Channel[];
  readonly initialisers: readonly Initialiser[];
}

export type Pattern =
  | { readonly kind: "match"; readonly value: Expression }
  | { readonly kind: "store"; readonly target: Reference }
  | { readonly kind: "ignore" };

export type Expression =
  | { readonly kind: "constant"; readonly value: number }
  | { readonly kind: "variable"; readonly reference: Reference }
  | { readonly kind: "unary"; readonly operator: UnaryOperator; readonly operand: Expression }
  | { readonly kind: "binary"; readonly operator: BinaryOperator; readonly left: Expression; readonly right: Expression }
  | { readonly kind: "conditional"; readonly test: Expression; readonly ifTrue: Expression; readonly ifFalse: Expression }
  /** `empty`, `nempty` and `nfull` are written with these two. */
  | { readonly kind: "length" | "full"; readonly channel: Reference }
  /** Its patterns never store. */
  | { readonly kind: "poll"; readonly channel: Reference; readonly random: boolean; readonly patterns: readonly Pattern[] }
  | { readonly kind: "pid" | "process-count" | "last" | "timeout" | "non-progress" }
  | { readonly kind: "enabled" | "pc-value" | "priority"; readonly pid: Expression }
  /** Without `pid`, the lowest live instance. `locations` is empty if no process can rest at the label. */
  | { readonly kind: "remote-label"; readonly proctype: number; readonly pid?: Expression; readonly locations: readonly number[] }
  /** The subscripts are evaluated by the process that asks. */
  | { readonly kind: "remote-variable"; readonly proctype: number; readonly pid?: Expression; readonly reference: Reference }
  /** One argument per cell of the parameters. Never part of a guard. */
  | { readonly kind: "run"; readonly proctype: number; readonly args: readonly Expression[]; readonly priority: number };

export type Action =
  | { readonly kind: "condition"; readonly value: Expression }
  /** Executable when no transition before it at its location is. */
  | { readonly kind: "else" }
  | { readonly kind: "assign"; readonly target: Reference; readonly value: Expression }
  /** A declaration that is a step. */
  | { readonly kind: "initialise"; readonly initialisers: readonly Initialiser[] }
  /** Always executable: `run`, `_ = e`, and with no values `skip` and any jump that is a step. */
  | { readonly kind: "evaluate"; readonly values: readonly Expression[] }
  | { readonly kind: "assert"; readonly value: Expression }
  /** `printm(x)` is `printf("%e", x)`. `symbols` are the mtype names that `%e` uses for that argument. */
  | {
      readonly kind: "print";
      readonly format: string;
      readonly args: readonly { readonly value: Expression; readonly symbols: readonly string[] }[];
    }
  | { readonly kind: "send"; readonly channel: Reference; readonly sorted: boolean; readonly values: readonly Expression[] }
  | {
      readonly kind: "receive";
      readonly channel: Reference;
      readonly random: boolean;
      readonly copy: boolean;
      readonly patterns: readonly Pattern[];
    }
  | { readonly kind: "set-priority"; readonly pid: Expression; readonly priority: Expression }
  /** The body starts at its location 0, ends at `LEAVE_D_STEP`, and holds no further `d_step`. */
  | { readonly kind: "d_step"; readonly body: readonly Location[] }
  /** The removal of a process at its closing brace. Its target is its own location. */
  | { readonly kind: "exit" };

export const LEAVE_D_STEP = -1;

/** What the user wrote. Several transitions share one when it is a guard of several locations. */
export interface Statement {
  /** Index into `Model.statements`. */
  readonly id: number;
  readonly span: Span;
  /** Printed on one line, with macros and inlines expanded. */
  readonly text: string;
}

export interface Transition {
  readonly statement: Statement;
  readonly action: Action;
  /** Index into the same list of locations. */
  readonly target: number;
  /** Whether the process goes on alone afterwards, inside an `atomic`. */
  readonly keepsControl: boolean;
  /** 0 for the main sequence, higher for each `unless` further out. An executable transition disables lower ranks. */
  readonly rank: number;
  /** Variables that no path reads again before writing them. After its action it sets each cell of them to `value`. */
  readonly resets?: readonly { readonly variable: Variable; readonly value: number }[];
}

export interface Location {
  /** Sorted by falling rank, then in SPIN's order of guards. */
  readonly transitions: readonly Transition[];
  /** Whether a process may stop here: an `end` label or the closing brace. */
  readonly validEnd: boolean;
  readonly accepting: boolean;
  readonly progress: boolean;
  /** SPIN's number for it, which `pc_value` gives. */
  readonly number: number;
  readonly span: Span;
}

export interface Automaton {
  /** It starts at location 0. Only those that a path of transitions leads to are listed. */
  readonly locations: readonly Location[];
  /** Every statement that would be a step, in text order: those in dead code and inside a `d_step` too. */
  readonly statements: readonly Statement[];
  /** SPIN's number for each of `statements`. A claim that was made from a formula has none. */
  readonly stateNumbers?: readonly number[];
  /** A claim that has these accepts only the runs that meet them. */
  readonly premises?: readonly Constraint[];
}

/** An `xr` or `xs`: the promise that no other process receives from a channel, or sends on it. Nothing relies on one. */
export interface Exclusive {
  readonly direction: "send" | "receive";
  readonly channel: Reference;
  readonly span: Span;
}

export interface Proctype extends Automaton {
  /** Index into `Model.proctypes`. */
  readonly id: number;
  readonly name: string;
  readonly span: Span;
  /** Parameters are among its variables. */
  readonly locals: Scope;
  /** Every cell of every parameter, in the order of `run`'s flattened arguments. */
  readonly parameters: readonly Reference[];
  readonly provided?: Expression;
  readonly exclusives: readonly Exclusive[];
  /** The priority of its active instances. */
  readonly priority: number;
  /** A `D_proctype`: it is a run-time error if two of its transitions are ever executable at once. */
  readonly deterministic?: boolean;
}

/** In a claim, the closing brace is the location whose one transition is `exit`. */
export type Property = { readonly name: string; readonly span: Span } & (
  | {
      readonly kind: "ltl";
      readonly formula: Formula<Proposition>;
      readonly premises: readonly Premise[];
      readonly fairPremises?: FairPremises;
    }
  | { readonly kind: "ctl"; readonly formula: Ctl; readonly premises: readonly Premise[] }
  | { readonly kind: "never"; readonly claim: Automaton }
);

/** Equal propositions of one formula are the same object. */
export interface Proposition {
  readonly value: Expression;
  readonly statement: Statement;
}

/** An expression that a check can ask of any stored state. */
export interface Condition {
  /** Index into `Model.conditions`. */
  readonly id: number;
  readonly value: Expression;
  readonly span: Span;
  /** Whether its value is a number from 0 to 255, and not just true or false. */
  readonly isByte?: boolean;
}

/** An expression whose values are wanted, in the states where a condition holds. */
export interface Query {
  readonly where: Condition;
  /** Those of its value, lowest first. They are 0 in the other states. */
  readonly bytes: readonly Condition[];
  /** For an mtype, the name of value v at index v - 1. */
  readonly symbols?: readonly string[];
}

/** The premise of an implication cannot be true unless its condition, whose span is the implication's, is true in some state. */
export interface Premise {
  readonly condition: Condition;
  /** Whether the premise has a temporal operator. If it has none, the condition is the whole premise. */
  readonly temporal: boolean;
  /** Whether the implication is outside every temporal operator, and so applies to the initial state alone. */
  readonly outermost: boolean;
}

/** A run meets it if `response` is true infinitely often, or if there is a `request` and that is not. */
export interface Constraint {
  readonly request?: Condition;
  readonly response: Condition;
  readonly span: Span;
}

/** An LTL formula is false on exactly those runs that meet the `constraints` and on which `rest` is false. */
export interface FairPremises {
  readonly constraints: readonly Constraint[];
  readonly rest: Formula<Proposition>;
}

/** An option that each instance of a proctype is fair to. */
export interface FairOption {
  readonly proctype: number;
  /** If only one instance is. */
  readonly pid?: number;
  readonly strong: boolean;
  /** It is taken by any transition that has one of these. */
  readonly statements: readonly Statement[];
  readonly span: Span;
}

export type Ctl = GenericCtl<Condition>;
export type PathFormula = GenericPathFormula<Condition>;

/** An automaton that follows sends and receives. */
export interface Trace {
  readonly kind: "trace" | "notrace";
  readonly span: Span;
  /** It starts at location 0. */
  readonly locations: readonly TraceLocation[];
}

export interface TraceLocation {
  readonly events: readonly TraceEvent[];
  /** Whether this is the closing brace. */
  readonly finished: boolean;
  readonly validEnd: boolean;
  readonly span: Span;
}

export interface TraceEvent {
  readonly direction: "send" | "receive";
  readonly channel: Reference;
  /** None of them is a `store`. */
  readonly patterns: readonly Pattern[];
  readonly target: number;
}

export interface Model {
  readonly globals: Scope;
  readonly proctypes: readonly Proctype[];
  /** The processes of the initial state, by pid. */
  readonly initialProcesses: readonly Proctype[];
  /** Each has the name of its check: `ltl_0`, `never_0`, `ltl:progress`. */
  readonly properties: readonly Property[];
  /** Only the runs count that meet all of these. */
  readonly fairness: readonly Constraint[];
  readonly fairOptions: readonly FairOption[];
  /** Those of the fairness constraints, the propositions of CTL formulas, and the premises. */
  readonly conditions: readonly Condition[];
  /** By the pid of each initial process: a statement of no proctype, which counts as executed once that process moves. Their ids are consecutive. */
  readonly firstMoves: readonly Statement[];
  readonly trace?: Trace;
  readonly query?: Query;
  /** One of the `conditions`. A random walk stops in a state where it is not true. */
  readonly invariant?: Condition;
  readonly variables: readonly Variable[];
  readonly channelTypes: readonly ChannelType[];
  readonly statements: readonly Statement[];
  /** The globals whose value in a stored state cannot matter. They are zeroed before a state is stored. */
  readonly scratch: readonly Variable[];
  readonly warnings: readonly Diagnostic[];
  /** The one that it was read with. Every long pass over the model calls it. */
  readonly checkpoint: Checkpoint;
}
