import type { Diagnostic, Location } from "vscode-languageserver";
import type { Verdict } from "../../../src/verify/results.js";
export interface Settings {
  readonly defines: readonly string[];
  readonly includePaths: readonly string[];
  readonly fairness?: "weak" | "strong";
  readonly memoryBytes?: number;
}
/** Text that is not saved. It takes the place of its file. */
export interface Unsaved {
  readonly uri: string;
  readonly text: string;
}
export interface Target {
  /** A URI. */
  readonly model: string;
  /** Without one, every check of the model runs. */
  readonly property?: Location;
}
export interface Request extends Target {
  readonly settings: Settings;
  readonly unsaved: readonly Unsaved[];
}
export interface Problem {
  readonly uri: string;
  readonly diagnostic: Diagnostic;
}
export interface Result {
  readonly name: string;
  readonly result: Verdict;
  /** Why it is incomplete. */
  readonly reason?: string;
  readonly property?: Location;
  readonly problems: readonly Problem[];
}
export interface Outcome {
  /** The text of each file that was asked for, found or not, by path. */
  readonly inputs: ReadonlyMap<string, string | undefined>;
  /** How many checks the whole model has. */
  readonly checkCount: number;
  readonly results: readonly Result[];
  /** Those that only a search finds. The language server has the others. */
  readonly warnings: readonly Problem[];
}
/**
 * Each field replaces that of an earlier message. The first outcome comes before the search and has every check as
 * incomplete, so a verifier that dies leaves no pass behind.
 */
export interface Reply {
  readonly progress?: string;
  readonly outcome?: Outcome;
  readonly html?: string;
  readonly error?: string;
}
