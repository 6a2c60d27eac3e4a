export { UsageError } from "./run/load.js";
export type { Violation, ViolationKind } from "./run/replay.js";
export { formatTrail, parseTrail, type Trail } from "./run/trail.js";
export { type Diagnostic, ModelError } from "./syntax/diagnostic.js";
export type { ReadOptions } from "./syntax/parse.js";
export { type Position, positionOf, type Span } from "./syntax/source.js";
export type { Statistics } from "./verify/explore.js";
export type { CheckResult, Report, Step, Verdict } from "./verify/results.js";
export { replay, type VerifyOptions, verify } from "./verify/verify.js";
