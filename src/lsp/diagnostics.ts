// A model's mistakes and warnings, in the protocol's terms.
import { basename } from "pathe";
import { type Diagnostic, DiagnosticSeverity } from "vscode-languageserver";
import { plainLine } from "../report/escape.js";
import type * as Syntax from "../text/diagnostic.js";
import { positionOf, type Span } from "../text/source.js";
import type { Analysis } from "./analysis.js";
import type { Files } from "./files.js";

export interface PlacedDiagnostic {
  readonly path: string;
  readonly diagnostic: Diagnostic;
}

const FRAGMENT_NOTE = "if this file is included by a model, open that model too";

export function diagnosticsOf(model: Analysis, files: Files): PlacedDiagnostic[] {
  const { errors, warnings } = model.findings;
  if (errors.length === 0) return warnings.flatMap((warning) => place(warning, DiagnosticSeverity.Warning, model, files));
  const kinds = new Set(model.preprocessed.tokens.map(({ kind }) => kind));
  // With no process to start, this may be a fragment of a model that was not found, which may hold what is missing.
  const mayBeFragment = !kinds.has("active") && !kinds.has("init");
  return errors.flatMap((error) => {
    const isAboutMissing = error.code === "no-process" || error.code.startsWith("undeclared-");
    if (!mayBeFragment || !isAboutMissing) return place(error, DiagnosticSeverity.Error, model, files);
    if (error.code === "no-process" && !kinds.has("proctype") && !kinds.has("D_proctype")) return [];
    const hint = error.hint ? `${error.hint}; ${FRAGMENT_NOTE}` : FRAGMENT_NOTE;
    return place({ ...error, hint }, DiagnosticSeverity.Information, model, files);
  });
}

/** At its own place, and for an error also at each `#include` that leads there. */
function place(finding: Syntax.Diagnostic, severity: DiagnosticSeverity, model: Analysis, files: Files): PlacedDiagnostic[] {
  const { code, span, hint } = finding;
  const common = { severity, code, source: "tspin" };
  const message = plainLine(finding.message) + (hint ? `\nhint: ${plainLine(hint)}` : "");
  const { path } = span.file;
  if (!model.preprocessed.files.has(path)) {
    const range = { start: { line: 0, character: 0 }, end: { line: 0, character: 0 } };
    return [{ path: model.path, diagnostic: { ...common, range, message: `in ${path}: ${message}` } }];
  }
  const own = { path, diagnostic: { ...common, range: files.rangeOf(span), message } };
  if (severity !== DiagnosticSeverity.Error) return [own];
  const echo = {
    ...common,
    message: `in ${plainLine(basename(path))}:${positionOf(span).line}: ${message}`,
    relatedInformation: [{ location: files.locationOf(span), message: plainLine(finding.message) }],
  };
  const echoes = includeChain(path, model).map((directive) => ({
    path: directive.file.path,
    diagnostic: { ...echo, range: files.rangeOf(directive) },
  }));
  return [own, ...echoes];
}

/** A file's first inclusion comes after that of its includer, so this ends even if files include each other. */
function includeChain(path: string, model: Analysis): Span[] {
  const include = path === model.path ? undefined : model.preprocessed.includes.find(({ file }) => file.path === path);
  return include ? [include.directive, ...includeChain(include.directive.file.path, model)] : [];
}
