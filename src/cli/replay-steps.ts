// `tspin -t` with SPIN's flags.

import { Interpreter } from "../promela/interpreter/interpreter.js";
import { type ReplayedStep, replayRun } from "../promela/interpreter/replay.js";
import type { State } from "../promela/interpreter/stepper.js";
import type { Trail } from "../promela/interpreter/trail.js";
import type { ReadOptions } from "../promela/syntax/parse.js";
import { plainLine } from "../report/escape.js";
import { violationLines } from "../report/run-ending.js";
import { SpinSteps } from "../report/spin-steps.js";
import { MODEL_CHANGED } from "../verify/fit-trail.js";
import { prepareReplay } from "../verify/verify.js";
import type { DisplayOptions } from "./display.js";
import { EXIT } from "./exit-codes.js";
import { Output, styleOf, writeError } from "./terminal.js";

/** Ends a replay at the limit of `-u`. */
class StepLimit extends Error {
  constructor(readonly state: State) {
    super();
  }
}

export function warnOfChange(): void {
  writeError(`tspin: warning: ${MODEL_CHANGED}\n`);
}

/** Replays a trail in SPIN's formats, and gives the exit code. */
export async function replayStepsCommand(source: ReadOptions, old: Trail, options: DisplayOptions): Promise<number> {
  const { stepper, check, trail, modelChanged } = await prepareReplay(source, old);
  if (modelChanged) warnOfChange();
  const output = new Output();
  const printer = new SpinSteps(stepper.layout, options, (text) => output.write(text), true);
  let number = 0;
  let cycleStart = trail.cycleStart;
  const markCycle = (index: number): void => {
    if (cycleStart === undefined || index < cycleStart) return;
    printer.cycleStart();
    cycleStart = undefined;
  };
  const show = (step: ReplayedStep): void => {
    if (number === options.maxSteps) throw new StepLimit(step.before);
    markCycle(step.index);
    number++;
    // The replay goes on after standard output has closed, since its end decides the exit code.
    if (!output.closed) printer.step(step, number);
  };

  try {
    printer.start(new Interpreter(stepper, check.config).state);
    const { violation, witness, finalState } = replayRun(stepper, check, trail, show);
    markCycle(trail.steps.length);
    const isPrinted = violation && printer.error(violation);
    // SPIN turns a formula that fails in finitely many steps into an assertion.
    if (options.asSpin && violation && !isPrinted && check.property?.kind === "ltl" && trail.cycleStart === undefined)
      printer.error({ kind: "assertion", message: violation.message, span: check.property.span });
    printer.line(`spin: trail ends after ${number} steps`);
    printer.finish(finalState, number);
    const verdict = violation
      ? violationLines(violation, stepper.layout, finalState, source.path, styleOf())
      : [witness ? `Witness: ${plainLine(witness.message)}.` : "The trail ends without a violation."];
    if (!isPrinted && !options.asSpin) output.line(["", ...verdict].join("\n"));
    return violation ? EXIT.violated : witness ? EXIT.holds : EXIT.incomplete;
  } catch (error) {
    if (!(error instanceof StepLimit)) throw error;
    printer.stepLimit(number);
    printer.finish(error.state, number);
    return EXIT.incomplete;
  } finally {
    output.flush();
  }
}
