// The library. It never prints or exits.
export { replay, simulate, verify } from "./node/library.js";
export type { Subformula } from "./promela/interpreter/conclusion.js";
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
} from "./promela/interpreter/describe.js";
export type { ViolationKind } from "./promela/interpreter/replay.js";
export { formatTrail, parseTrail, type Trail } from "./promela/interpreter/trail.js";
export type { SimulateOptions, SimulationResult, SimulationStep } from "./promela/simulation/simulate.js";
export type { StopReason } from "./promela/simulation/simulation.js";
export type { ReadOptions } from "./promela/syntax/parse.js";
export type { Estimate, StoreKind } from "./store/tables/table.js";
export { type Diagnostic, ModelError } from "./text/diagnostic.js";
export { type Position, positionOf, type Span } from "./text/source.js";
export { UsageError } from "./text/usage-error.js";
export type { Counterexample, IdleProcess, Story, Violation, Witness } from "./verify/counterexample.js";
export type { Engine } from "./verify/engine-choice.js";
export { ImpossibleStep } from "./verify/fit-trail.js";
export type { Extreme, RandomRuns, Values } from "./verify/question-results.js";
export type { ReductionSummary } from "./verify/reduced-search.js";
export { type CheckResult, overallVerdict, type Report, type SwarmTask, type Unreached, type Verdict } from "./verify/results.js";
export type { Statistics } from "./verify/statistics.js";
export type { StateTable, StoryOptions } from "./verify/story.js";
export type { Variety, Varying } from "./verify/variety.js";
export type { ReplayOptions, VerifyOptions } from "./verify/verify.js";
