import { CodeLens, type TextDocument } from "vscode";
import type { ModelOfFile } from "../../../src/lsp/models.js";
import type { Target } from "./protocol.js";
import type { Verification } from "./verifications.js";
export interface LensState {
  readonly models: readonly ModelOfFile[];
  readonly verifications: readonly Verification[];
  readonly running?: Target;
}
export declare function lensesOf({ uri }: TextDocument, { models, verifications, running }: LensState): CodeLens[];
