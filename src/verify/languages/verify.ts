// Runs the checks of a model in a language other than Promela.
import { type Budget, LimitReached } from "../../budget/budget.js";
import type { Language } from "../../language/languages.js";
import type { ModelCheck } from "../../language/model.js";
import type { Answer } from "../../language/solver.js";
import type { Host } from "../../search/host.js";
import type { Diagnostic } from "../../text/diagnostic.js";
import type { Engine } from "../engine-choice.js";
import { GRACE_MILLISECONDS, whileRetracing } from "../explore.js";
import { type CheckResult, type Report, stoppedBy } from "../results.js";
import type { CheckChoice } from "../select-checks.js";
import type { Statistics } from "../statistics.js";
import { shareTime } from "../time-share.js";
import { Engines } from "./engines.js";
import { flawIn, shownBy } from "./judge.js";
import { chosenChecks, type LanguageSource, type Loaded, load, refuseForLanguage } from "./load.js";
import { headOf, reportOn, resultOf } from "./results.js";

const NEEDS_RUN: readonly string[] = ["invariant", "ltl", "deadlock-free"];

/** The options of `verify` that apply. */
export interface LanguageOptions {
  readonly checks?: CheckChoice;
  readonly count?: boolean;
  readonly engine?: Engine;
  readonly host?: Host;
  readonly onProgress?: (check: string, statistics: Statistics) => void;
}

/** These are about the machine or change nothing. Any other option is Promela's. */
const HARMLESS = [
  "threads",
  "memoryBytes",
  "timeoutSeconds",
  "signal",
  "onBusy",
  "baseBytes",
  "reduce",
  "tuning",
  "onStaysInMemory",
];

function refuseOthers(language: Language, { checks, count, engine, host, onProgress, ...rest }: LanguageOptions): void {
  const isUsual = ([name, value]: [string, unknown]): boolean =>
    HARMLESS.includes(name) || (name === "maxErrors" && value === 1) || (name === "store" && value === "exact");
  refuseForLanguage(language, Object.fromEntries(Object.entries(rest).filter((entry) => !isUsual(entry))));
}

/** Why an answer cannot be right, if the interpreter can tell. */
function doubtAbout(
  { model: { interpreter } }: Loaded,
  { question }: ModelCheck,
  answer: Answer,
  tick: () => void,
): string | undefined {
  const { result, run } = answer;
  if (!run) return result === "violated" && NEEDS_RUN.includes(question.kind) ? "there is none" : undefined;
  const flaw = flawIn(interpreter, run, tick);
  if (flaw || result === "incomplete") return flaw;
  const shown = shownBy(interpreter, question, run, tick);
  if (result === "holds") return shown === "violation" ? "it shows a violation" : undefined;
  return shown === "violation" || shown === "open" ? undefined : "it shows no violation";
}

class Verifier {
  readonly engines: Engines;

  constructor(
    private readonly loaded: Loaded,
    private readonly budget: Budget,
    private readonly options: LanguageOptions,
  ) {
    this.engines = new Engines(loaded.model, budget, options.engine, options.host);
  }

  private progressOf(name: string): (statistics: Statistics) => void {
    return (statistics) => this.options.onProgress?.(name, statistics);
  }

  async count(): Promise<CheckResult> {
    const outcome = await this.engines.count(this.progressOf("count"));
    const common = { name: "count", fair: false, counterexamples: [], statistics: outcome.statistics };
    if ("stopped" in outcome) return { ...common, result: "incomplete", reason: outcome.stopped };
    return { ...common, result: "holds", count: String(outcome.found) };
  }

  async check(check: ModelCheck, deadline: number): Promise<CheckResult> {
    const { loaded, budget } = this;
    const incomplete = (reason: string): CheckResult => ({ ...headOf(check), result: "incomplete", reason });
    if (check.question.kind === "unsupported") return incomplete(check.question.reason);
    const outcome = await this.engines.answer(check, deadline, this.progressOf(check.name));
    const { statistics } = outcome;
    if ("stopped" in outcome) return { ...incomplete(outcome.stopped), statistics };
    try {
      const doubt = doubtAbout(loaded, check, outcome.found, budget.until(budget.end, GRACE_MILLISECONDS).check);
      if (doubt) return { ...incomplete(`internal error, please report it: the engine's run is wrong, as ${doubt}`), statistics };
      return { ...resultOf(loaded, check, outcome.found), statistics };
    } catch (error) {
      if (!(error instanceof LimitReached)) throw error;
      return { ...incomplete(whileRetracing(error)), statistics };
    }
  }
}

function nothingToCheck({ file }: Loaded): Diagnostic {
  const message = "there is nothing to check, so the states were only counted";
  return {
    code: "no-checks",
    span: { file, start: 0, end: 0 },
    message,
    hint: "add a specification, or give `--ltl` or `--ctl`",
  };
}

export async function verifyInLanguage(
  language: Language,
  source: LanguageSource,
  options: LanguageOptions,
  budget: Budget,
): Promise<Report> {
  refuseOthers(language, options);
  let loaded: Loaded;
  try {
    loaded = await load(source, budget.until(budget.end, GRACE_MILLISECONDS));
  } catch (error) {
    const stopped = stoppedBy(error, { name: options.count ? "count" : "model", fair: false });
    return { model: source.path, language, proctypes: [], checks: [{ ...stopped, statistics: undefined }], warnings: [] };
  }
  const checks = options.count ? [] : chosenChecks(loaded, options.checks);
  const verifier = new Verifier(loaded, budget, options);
  try {
    await budget.pause();
    const results =
      checks.length === 0
        ? [await verifier.count()]
        : await shareTime(checks, budget.end, (check, deadline) => verifier.check(check, deadline), true);
    const unasked = checks.length === 0 && !options.count ? [nothingToCheck(loaded)] : [];
    return reportOn(loaded, results, [...verifier.engines.warnings, ...unasked]);
  } finally {
    verifier.engines.release();
  }
}
