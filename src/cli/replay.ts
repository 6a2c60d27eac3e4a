// `tspin -t`.

import { Budget } from "../budget/budget.js";
import { languageOf } from "../language/languages.js";
import { nodeHost } from "../node/host.js";
import { grant } from "../node/limits.js";
import type { CheckOptions } from "../promela/checks.js";
import type { Trail } from "../promela/interpreter/trail.js";
import { watchOf } from "../promela/interpreter/watch.js";
import { loadAsRecorded, loadForTrail } from "../promela/load.js";
import type { ReadOptions } from "../promela/syntax/parse.js";
import { writeReplayAsJson } from "../report/json.js";
import { reportPage } from "../report/page/pages.js";
import { printReport, printSteps } from "../report/text.js";
import { ModelError } from "../text/diagnostic.js";
import { listOf } from "../text/one-or-many.js";
import { UsageError } from "../text/usage-error.js";
import { fitTrail, ImpossibleStep } from "../verify/fit-trail.js";
import { loadWithRun } from "../verify/languages/replay.js";
import { overallVerdict } from "../verify/results.js";
import { replay } from "../verify/verify.js";
import type { Request } from "./command-line.js";
import { EXIT } from "./exit-codes.js";
import { readTrailFile } from "./files.js";
import { flagName, type OptionName } from "./options.js";
import { refuseOverwriting } from "./outputs.js";
import { savePage } from "./page.js";
import { replayStepsCommand, warnOfChange } from "./replay-steps.js";
import { CHECK_FLAGS, displayOf, propertiesOf, sourceOf } from "./request.js";
import { checksNamed } from "./selection.js";
import { simulateCommand } from "./simulate.js";
import { Output, styleOf } from "./terminal.js";
import { trailFolderOf } from "./trail-folder.js";
import { walkCommand } from "./walk.js";

/** Thrown to end a replay when standard output is closed, as after `| head`. */
class OutputClosed extends Error {}

/** Scripts repeat the flags of the search. They cannot change a replay, so they must agree with the trail. */
function refuseDisagreement(request: Request, { check, options }: Trail, file: string): void {
  const { given } = request;
  const { formula, ctlFormula, claimFile, propertiesFile, names } = propertiesOf(request);
  const claimTexts = listOf(options.claimFile).map(({ text }) => text);
  const hasFiles = claimFile.every(({ text }) => claimTexts.includes(text));
  // The search ran `safety` and every other property that it was given too, so the trail may be of any of them.
  const isOfOther = check === "safety" || [options.formula, options.ctlFormula, options.claimFile].some(Boolean);
  const isChosen = isOfOther || [...(given.check ?? []), ...names.flatMap((name) => checksNamed(name, [check]))].includes(check);
  const flags = Object.entries(CHECK_FLAGS) as [keyof CheckOptions, OptionName][];
  const agreements: [OptionName, boolean | undefined][] = [
    ...flags.map(([option, flag]): [OptionName, boolean | undefined] => [flag, options[option]]),
    [
      "check",
      given.check?.some((name) => name === check || checksNamed(name, [check]).includes(check)) ||
        (isChosen && [given.ltl, given.ctl, given.claim].some(Boolean)),
    ],
    ["ltl", formula.every((text) => listOf(options.formula).includes(text))],
    ["ctl", ctlFormula.every((text) => listOf(options.ctlFormula).includes(text))],
    ["properties", propertiesFile?.text === options.propertiesFile?.text],
    ["claim", hasFiles && (names.length === 0 || isChosen)],
  ];
  const [flag] = agreements.find(([name, agrees]) => given[name] !== undefined && !agrees) ?? [];
  if (flag) throw new UsageError(`${flagName(flag)} does not agree with ${file}, which carries the options that it needs`);
}

/** The first that was made from this very model, or else the very first, which its replay will fit to the model or refuse. */
export async function chooseTrail(source: ReadOptions, candidates: readonly string[]): Promise<{ file: string; trail: Trail }> {
  for (const file of candidates.length > 1 ? candidates : []) {
    try {
      const trail = readTrailFile(file);
      await ((trail.language ?? languageOf(source.path))
        ? loadWithRun(source, trail, new Budget())
        : loadForTrail(source, trail));
      return { file, trail };
    } catch (error) {
      if (!(error instanceof UsageError || error instanceof ModelError)) throw error;
    }
  }
  return { file: candidates[0], trail: readTrailFile(candidates[0]) };
}

export async function replayCommand(request: Request): Promise<number> {
  const { given } = request;
  const source = sourceOf(request);
  const trails = trailFolderOf(given, source.path, given.interactive === true);
  const { file, trail } = await chooseTrail(
    source,
    given.trail === undefined ? trails.candidates(request.trailNumber) : [given.trail],
  );
  refuseOverwriting(request, file);
  trails.protect(file);
  refuseDisagreement(request, trail, file);
  const language = trail.language ?? languageOf(source.path);
  if (language && given.interactive) return walkCommand(source, given, trails, trail);
  if (language && given["max-steps"] !== undefined)
    throw new UsageError(`${flagName("max-steps")} does not apply to this replay`);
  const display = language ? {} : displayOf(given);
  const { interactive, seed, json, html, expand, watch } = given;
  const isSpinStyle = Object.values(display).some((value) => value !== undefined);
  if ((interactive || isSpinStyle) && (expand || watch))
    throw new UsageError(
      `${flagName(expand ? "expand" : "watch")} shapes tspin's table, so it cannot go with -i or SPIN's output`,
    );
  if (interactive) {
    const fitted = await fitTrail(source, trail);
    if (fitted.modelChanged) warnOfChange();
    return simulateCommand(source, { ...display, interactive, seed, json, html, trail: fitted.trail, trails });
  }
  if (isSpinStyle) {
    if (json) throw new UsageError("--json gives every step in full, so it cannot go with the flags that shape SPIN's output");
    const code = await replayStepsCommand(source, trail, display);
    await savePage(html, async () => reportPage(source, await replay(source, trail)));
    return code;
  }

  if (watch && !language) watchOf(watch)?.variablesIn(loadAsRecorded(source, trail).model);
  const output = new Output();
  const options = { style: styleOf(), expand, watch };
  const limits = language && {
    host: nodeHost(),
    memoryBytes: grant({ memoryBytes: given.memory }).memoryBytes,
    timeoutSeconds: given.timeout,
  };
  const report = await replay(source, trail, limits).catch(async (error) => {
    if (error instanceof ImpossibleStep && !json)
      printSteps(await replay(source, error.prefix), options, (line) => output.line(line));
    output.flush();
    throw error;
  });
  const write = (text: string): void => {
    if (output.closed) throw new OutputClosed();
    output.write(text);
  };
  try {
    if (json) writeReplayAsJson(report, new Map([[report.checks[0].trail ?? trail, file]]), write, watch);
    else printReport(report, options, (line) => write(`${line}\n`));
  } catch (error) {
    if (!(error instanceof OutputClosed)) throw error;
  }
  output.flush();
  await savePage(html, () => reportPage(source, report, { watch }));
  return EXIT[overallVerdict(report)];
}
