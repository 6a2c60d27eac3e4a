// A report, as results and problems on their lines.
import { DiagnosticSeverity } from "vscode-languageserver-protocol";
import type { Files } from "../../../src/lsp/files.js";
import { processLabel } from "../../../src/promela/interpreter/wording.js";
import { plainLine } from "../../../src/report/escape.js";
import { titleOf } from "../../../src/report/page/record.js";
import { atMost } from "../../../src/report/style.js";
import type { Diagnostic } from "../../../src/text/diagnostic.js";
import type { SourceFile, Span } from "../../../src/text/source.js";
import { placeKey } from "../../../src/text/source.js";
import type { Counterexample } from "../../../src/verify/counterexample.js";
import type { CheckResult } from "../../../src/verify/results.js";
import type { Problem, Result } from "./protocol.js";

const MOST_NAMED = 4;

interface Finding {
  readonly span?: Span;
  readonly message: string;
}

/** A deadlock is at each statement where a process is stuck, and a cycle with no property at its first statement. */
function findingsOf({ violation, story }: Counterexample, property?: Span): Finding[] {
  const message = `${titleOf(violation.kind)}: ${violation.message}`;
  const stuck = violation.kind === "invalid-end-state" ? story.finalState().processes.filter(({ validEnd }) => !validEnd) : [];
  if (stuck.length === 0) {
    const steps = story.excerpt();
    const step = steps.find(({ inCycle }) => inCycle) ?? steps.at(-1);
    const starved = violation.starved?.length ? ". Weak fairness rules this cycle out: see the setting tspin.fairness" : "";
    return [{ span: violation.span ?? property ?? step?.actions[0].span, message: message + starved }];
  }
  return [...new Map(stuck.map(({ span }) => [placeKey(span), span]))].map(([key, span]) => {
    const names = stuck.filter((process) => placeKey(process.span) === key).map(processLabel);
    const who = `${atMost(names, MOST_NAMED).join(", ")} ${names.length > 1 ? "are" : "is"}`;
    return { span, message: `${titleOf(violation.kind)}: ${who} stuck here` };
  });
}

export class Problems {
  constructor(
    private readonly files: Files,
    /** What has no place of its own goes at the start of this. */
    private readonly model: SourceFile,
  ) {}

  private problem({ span, message }: Finding, severity: DiagnosticSeverity, code: string): Problem {
    const { uri, range } = this.files.locationOf(span ?? { file: this.model, start: 0, end: 0 });
    return { uri, diagnostic: { range, severity, code, source: "tspin", message: plainLine(message) } };
  }

  warning({ span, message, hint, code }: Diagnostic): Problem {
    return this.problem({ span, message: hint ? `${message}; ${hint}` : message }, DiagnosticSeverity.Warning, code);
  }

  /** Only a check that holds has no problem. */
  result(check: Pick<CheckResult, "name" | "result" | "reason" | "property" | "counterexamples">): Result {
    const { name, result, reason = result, property, counterexamples } = check;
    const failures = counterexamples
      .flatMap((counterexample) => findingsOf(counterexample, property?.span))
      .map((finding) => this.problem(finding, DiagnosticSeverity.Error, name));
    const undecided = result !== "holds" && result !== "violated";
    const doubt = { span: property?.span, message: `No verdict on ${name}: ${reason}` };
    return {
      name,
      result,
      reason: undecided ? reason : undefined,
      property: property && this.files.locationOf(property.span),
      problems: undecided ? [this.problem(doubt, DiagnosticSeverity.Warning, name)] : failures,
    };
  }
}
