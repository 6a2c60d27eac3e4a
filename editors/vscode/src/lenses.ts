// Verify, and then the verdict, above the file and above each property.
import { isDeepStrictEqual } from "node:util";
import { basename } from "pathe";
import { CodeLens, type Command, Range, type TextDocument, Uri } from "vscode";
import type { Location } from "vscode-languageserver";
import type { ModelOfFile } from "../../../src/lsp/models.js";
import { tally, worstFirst } from "../../../src/report/page/tally.js";
import { filesWith } from "./files.js";
import type { Result, Settings, Target } from "./protocol.js";
import type { Verification } from "./verifications.js";

const ICONS: Readonly<Record<string, string>> = { holds: "$(pass)", violated: "$(error)" };

/** A verdict says what it assumed. */
function assumptions({ fairness, defines }: Settings): string {
  const all = [...(fairness ? [`${fairness} fairness`] : []), ...defines];
  return all.length > 0 ? `, with ${all.join(", ")}` : "";
}

/** A check that was not run is counted too, and keeps the whole from looking like a pass. */
function verdictsOf(results: readonly Result[], count: number): string {
  const counts = tally(results);
  const worst = counts[0].result;
  const missing = count - results.length;
  const texts = count === 1 ? [worst] : [...counts.map(({ text }) => text), ...(missing > 0 ? [`${missing} not checked`] : [])];
  const reasons = [...new Set(results.flatMap(({ reason }) => reason ?? []))];
  const icon = worst === "holds" && missing > 0 ? "" : `${ICONS[worst] ?? "$(warning)"}\u00a0`;
  return `${icon}${texts.join(", ")}${reasons.length > 0 ? ` (${reasons.join("; ")})` : ""}`;
}

export interface LensState {
  readonly models: readonly ModelOfFile[];
  readonly verifications: readonly Verification[];
  readonly running?: Target;
}

export function lensesOf({ uri }: TextDocument, { models, verifications, running }: LensState): CodeLens[] {
  const files = filesWith([]);
  const isSameFile = (first: string, second: string): boolean => files.isSame(files.pathOf(first), files.pathOf(second));
  const isAt = (first: Location | undefined, second: Location): boolean =>
    first !== undefined && isSameFile(first.uri, second.uri) && isDeepStrictEqual(first.range.start, second.range.start);

  const commandsFor = (target: Target): Command[] => {
    const { model, property } = target;
    const isRunning = running?.model === model && (!property || !running.property || isAt(running.property, property));
    if (isRunning) return [{ title: "$(loading~spin) Verifying: cancel", command: "tspin.cancel" }];
    const where = isSameFile(model, uri.toString()) ? "" : ` in ${basename(files.pathOf(model))}`;
    const verify = { title: `${property ? "Verify" : "Verify all"}${where}`, command: "tspin.verifyTarget", arguments: [target] };
    const isOwn = (result: Result): boolean => !property || isAt(result.property, property);
    const own = verifications.filter((each) => each.model === model && each.results.some(isOwn));
    if (own.length === 0) return [verify];
    const results = own.flatMap((each) => each.results.filter(isOwn));
    const [worst] = worstFirst(results);
    const title = verdictsOf(results, property ? results.length : own[0].checkCount) + assumptions(own[0].settings);
    return [verify, { title, tooltip: "Show the page", command: "tspin.show", arguments: [model, worst.name] }];
  };

  return models.flatMap(({ uri: modelUri, properties }) => {
    const model = Uri.parse(modelUri).toString();
    const targets: Target[] = [{ model }, ...properties.map((range) => ({ model, property: { uri: uri.toString(), range } }))];
    return targets.flatMap((target) => {
      const { line = 0, character = 0 } = target.property?.range.start ?? {};
      return commandsFor(target).map((command) => new CodeLens(new Range(line, character, line, character), command));
    });
  });
}
