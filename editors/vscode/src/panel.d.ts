import type { Verification } from "./verifications.js";
export declare class Panel {
  private panel?;
  private shown?;
  /** A verification with no page closes the panel, which would otherwise pass for its result. */
  show(verification: Verification | undefined, check?: string): void;
  private open;
  /** Says whether the page is that of one of these. */
  compare(current: readonly Verification[]): void;
  dispose(): void;
}
