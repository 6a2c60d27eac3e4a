// Reads the model for a trail, and fits the trail to it if it has changed.

import { type Check, compileChecks } from "../promela/checks.js";
import { fitRun } from "../promela/interpreter/fit-run.js";
import { ModelEdit } from "../promela/interpreter/model-edit.js";
import { outlineOf, wholeOutline } from "../promela/interpreter/outline.js";
import { replayRun } from "../promela/interpreter/replay.js";
import { sourceText } from "../promela/interpreter/statement-text.js";
import type { Stepper } from "../promela/interpreter/stepper.js";
import type { Trail } from "../promela/interpreter/trail.js";
import { grouped } from "../promela/interpreter/wording.js";
import { ANOTHER_MODEL, loadAsRecorded } from "../promela/load.js";
import type { Model } from "../promela/model/model.js";
import type { ReadOptions } from "../promela/syntax/parse.js";
import { UsageError } from "../text/usage-error.js";
import { refuseUnknownChecks } from "./select-checks.js";

export const MODEL_CHANGED = "the model has changed since this trail was made";

/** The model has changed so that a step of the trail cannot be taken. */
export class ImpossibleStep extends UsageError {
  constructor(
    /** Its number in the old run. */
    readonly step: number,
    reason: string,
    /** The steps before it, as a trail of the new model. */
    readonly prefix: Trail,
  ) {
    super(`${MODEL_CHANGED}, and step ${grouped(step)} of the old run is no longer possible: ${reason}`);
  }
}

export interface FittedTrail {
  readonly stepper: Stepper;
  readonly check: Check;
  /** A trail of the model as it is now. */
  readonly trail: Trail;
  readonly modelChanged?: boolean;
  /** Why the trail has lost its cycle. */
  readonly lostCycle?: string;
}

/** A property without a name is numbered, so one that is added before it takes its name. One may also have been renamed. */
function checkNameIn({ properties }: Model, { check, outline }: Trail): string {
  const isGone = !properties.some(({ name }) => name === check);
  const keyOf = (text: string): string => (isGone ? text.replace(/^(\w+)[^{]*/, "$1") : text);
  const same = properties
    .filter(({ span }) => keyOf(sourceText(span)) === keyOf(outline?.property ?? ""))
    .map(({ name }) => name);
  return same.includes(check) ? check : (same[0] ?? check);
}

function refusalOf(stepper: Stepper, check: Check, trail: Trail): string | undefined {
  try {
    replayRun(stepper, check, trail);
    return undefined;
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return error.message;
  }
}

/** Throws an `ImpossibleStep`, another `UsageError`, or a `ModelError`. It gives no verdict: the result must still be replayed. */
export async function fitTrail(source: ReadOptions, old: Trail): Promise<FittedTrail> {
  const loaded = loadAsRecorded(source, old);
  const { model } = loaded;
  const fingerprint = await loaded.fingerprint();
  const isSame = fingerprint === old.fingerprint;
  // Without an outline, the best guess is that every statement is where it was.
  const edit = isSame ? undefined : new ModelEdit(old.outline ?? wholeOutline(model), model);
  if (edit && !edit.hasCommonText) throw new UsageError(ANOTHER_MODEL);
  const name = isSame ? old.check : checkNameIn(model, old);
  refuseUnknownChecks(model, [name]);
  const { stepper, checks } = compileChecks(model, [name], old.options);
  const [check] = checks;
  if (!edit) return { stepper, check, trail: old };

  const { run, obstacle } = fitRun(stepper, check.config, edit, old);
  const finite = { fingerprint, check: name, options: old.options, outline: outlineOf(model, check.property), steps: run.steps };
  if (obstacle && !old.outline)
    throw new UsageError(`${ANOTHER_MODEL} (step ${grouped(obstacle.step)} of the trail does not fit)`);
  if (obstacle) throw new ImpossibleStep(obstacle.step, obstacle.reason, finite);
  const trail = { ...finite, cycleStart: run.cycleStart };
  const lostCycle = refusalOf(stepper, check, trail);
  if (lostCycle && refusalOf(stepper, check, finite)) throw new UsageError(`${MODEL_CHANGED}, and ${lostCycle}`);
  return { stepper, check, trail: lostCycle ? finite : trail, modelChanged: true, lostCycle };
}
