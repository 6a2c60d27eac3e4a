import type { Files } from "../../../src/lsp/files.js";
import type { Diagnostic } from "../../../src/text/diagnostic.js";
import type { SourceFile } from "../../../src/text/source.js";
import type { CheckResult } from "../../../src/verify/results.js";
import type { Problem, Result } from "./protocol.js";
export declare class Problems {
  private readonly files;
  /** What has no place of its own goes at the start of this. */
  private readonly model;
  constructor(
    files: Files,
    /** What has no place of its own goes at the start of this. */
    model: SourceFile,
  );
  private problem;
  warning({ span, message, hint, code }: Diagnostic): Problem;
  /** Only a check that holds has no problem. */
  result(check: Pick<CheckResult, "name" | "result" | "reason" | "property" | "counterexamples">): Result;
}
