import type { Outcome, Request } from "./protocol.js";
export interface Verification extends Outcome, Pick<Request, "model" | "settings"> {
  readonly html?: string;
}
export declare class Verifications {
  /** Those that count. Of one model, no two have a result for the same check. */
  current: readonly Verification[];
  private all;
  private watchers;
  private readonly changed;
  readonly onDidChange: import("vscode").Event<void>;
  private readonly listeners;
  /** It replaces its model's results for the same checks, and those that no longer count. */
  add(added: Verification): void;
  forget(model: string): void;
  private replace;
  private review;
  dispose(): void;
}
