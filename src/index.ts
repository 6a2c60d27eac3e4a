// The library. It never prints or exits.
export { verify } from "./node/library.js";
export type { Subformula } from "./run/conclusion.js";
export type {
  Assignment,
  ChannelState,
  Guard,
  Message,
  ProcessName,
  ProcessState,
  Snapshot,
  Step,
  StepAction,
  VariableValues,
} from "./run/describe.js";
export { UsageError } from "./run/load.js";
export type { ViolationKind } from "./run/replay.js";
export { type SimulateOptions, type SimulationResult, type SimulationStep, simulate } from "./run/simulate.js";
export type { StopReason } from "./run/simulation.js";
export { formatTrail, parseTrail, type Trail } from "./run/trail.js";
export type { Estimate, StoreKind } from "./store/tables/table.js";
export { type Diagnostic, ModelError } from "./syntax/diagnostic.js";
export type { ReadOptions } from "./syntax/parse.js";
export { type Position, positionOf, type Span } from "./syntax/source.js";
export type { Counterexample, Story, Violation, Witness } from "./verify/counterexample.js";
export type { Statistics } from "./verify/explore.js";
export type { ReductionSummary } from "./verify/reduced-search.js";
export { type CheckResult, overallVerdict, type Report, type SwarmTask, type Unreached, type Verdict } from "./verify/results.js";
export type { Variety, Varying } from "./verify/variety.js";
export { replay, type VerifyOptions } from "./verify/verify.js";
