import type { Diagnostic } from "../syntax/diagnostic.js";
import { positionOf, type Span } from "../syntax/source.js";
import type { CheckResult, Report } from "../verify/results.js";

export function located(span: Span): string {
  const { file, line, column } = positionOf(span);
  return `${file}:${line}:${column}`;
}

export function formatDiagnostic({ span, message, hint }: Diagnostic, severity: "error" | "warning"): string {
  const line = span.file.text.split("\n")[positionOf(span).line - 1];
  return [`${located(span)}: ${severity}: ${message}`, line, ...(hint ? [hint] : [])].join("\n");
}

function checkAsText(
  { name, result, statistics, reason, violation, steps = [], unreached = [] }: CheckResult,
  trail?: string,
): string[] {
  return [
    `${name}: ${result}${reason ? ` (${reason})` : ""}`,
    ...(violation ? [`  ${violation.span ? `${located(violation.span)}: ` : ""}${violation.message}`] : []),
    ...steps.flatMap(({ actions, inCycle }) =>
      actions.map(({ pid, proctype, statement }) => `  ${inCycle ? "|" : " "} ${proctype}[${pid}] ${statement}`),
    ),
    ...(statistics ? [`  ${JSON.stringify(statistics)}`] : []),
    ...unreached.map(({ span, statement }) => `  never reached: ${located(span)}: ${statement}`),
    ...(trail ? [`  trail: ${trail}`] : []),
  ];
}

export function reportAsText({ checks, warnings }: Report, trails: ReadonlyMap<string, string>): string {
  return [
    ...warnings.map((warning) => formatDiagnostic(warning, "warning")),
    ...checks.flatMap((check) => checkAsText(check, trails.get(check.name))),
  ].join("\n");
}
