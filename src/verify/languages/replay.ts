// Replays a trail of a model in a language other than Promela.
import type { Budget } from "../../budget/budget.js";
import type { Run } from "../../language/interpreter.js";
import { LANGUAGES, languageOf } from "../../language/languages.js";
import type { ModelCheck } from "../../language/model.js";
import type { Answer } from "../../language/solver.js";
import type { Trail } from "../../promela/interpreter/trail.js";
import { ANOTHER_MODEL } from "../../promela/load.js";
import { UsageError } from "../../text/usage-error.js";
import type { Report } from "../results.js";
import { Engines } from "./engines.js";
import { flawIn, shownBy } from "./judge.js";
import { checkNamed, type LanguageSource, type Loaded, load } from "./load.js";
import { reportOn, resultOf } from "./results.js";
import { runOf, trailOf } from "./trails.js";

/** The check of a simulation's trail that has met no violation. */
export const SIMULATION: ModelCheck = { name: "simulation", question: { kind: "unsupported", reason: "it is only one run" } };

/** Reads the model as the trail's search did. Throws a `UsageError` unless the trail is a run of it. */
export async function loadWithRun(source: LanguageSource, trail: Trail, budget: Budget): Promise<[Loaded, Run]> {
  if (trail.language !== languageOf(source.path))
    throw new UsageError(`this is the trail of ${trail.language ? LANGUAGES[trail.language].model : "a Promela model"}`);
  const { formula, ctlFormula, formulaFile } = trail.options;
  const loaded = await load({ ...source, formula, ctlFormula, formulaFile }, budget);
  const tick = budget.check;
  const run = runOf(trail, tick);
  const flaw = flawIn(loaded.model.interpreter, run, tick);
  if (!flaw) return [loaded, run];
  throw new UsageError(`${loaded.fingerprint === trail.fingerprint ? "the trail is damaged" : ANOTHER_MODEL} (${flaw})`);
}

/** What the run cannot show by itself is searched for again. */
async function answerAlong(run: Run, check: ModelCheck, loaded: Loaded, isSameModel: boolean, budget: Budget): Promise<Answer> {
  const { model } = loaded;
  const shown = shownBy(model.interpreter, check.question, run, budget.check);
  if (shown === "nothing") return { result: "incomplete", message: "the trail ends without a violation" };
  if (shown === "violation" && check.question.kind !== "other") return { result: "violated" };
  if (shown === "violation")
    return { result: "violated", message: "this run shows it", value: run.pumps ? "infinite" : undefined };
  const engines = new Engines(model, budget);
  try {
    const outcome = await engines.answer(check, budget.end);
    if ("stopped" in outcome) return { result: "incomplete", message: outcome.stopped };
    const { found } = outcome;
    const textOf = (each: Run): string => JSON.stringify(trailOf(loaded, check, each));
    if (found.result === "incomplete" || (found.run && textOf(found.run) === textOf(run))) return found;
    if (found.result === "violated") return { ...found, message: "a new search finds it false, though not by this very run" };
    if (shown === "witness") return found;
    // Of the same model, it can only have been a witness.
    return isSameModel
      ? { ...found, message: "a new search finds it true, though not by this very run" }
      : { result: "incomplete", message: "the trail shows nothing, and a new search finds that it holds" };
  } finally {
    engines.release();
  }
}

export async function replayInLanguage(source: LanguageSource, trail: Trail, budget: Budget): Promise<Report> {
  const [loaded, run] = await loadWithRun(source, trail, budget);
  const check = trail.options.simulated && trail.check === SIMULATION.name ? SIMULATION : checkNamed(loaded.model, trail.check);
  const modelChanged = loaded.fingerprint !== trail.fingerprint;
  const answer = await answerAlong(run, check, loaded, !modelChanged, budget);
  return { ...reportOn(loaded, [resultOf(loaded, check, { ...answer, run })], []), modelChanged };
}
