import type { Simulation } from "../promela/simulation/simulation.js";
import { formatDiagnostic } from "../report/diagnostics.js";
import type { Diagnostic } from "../text/diagnostic.js";
import { STDERR, styleOf, writeError } from "./terminal.js";

export function isAboutC({ code }: Diagnostic): boolean {
  return code === "embedded-c";
}

export function printWarnings(warnings: readonly Diagnostic[]): void {
  for (const warning of warnings) writeError(`${formatDiagnostic(warning, "warning", styleOf(STDERR)).join("\n")}\n`);
}

/** This warning comes before the run, which may never end, since it changes what every step means. */
export function warnOfEmbeddedC({ setup }: Simulation): void {
  printWarnings(setup.stepper.system.model.warnings.filter(isAboutC));
}
