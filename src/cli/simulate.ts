// `tspin model.pml`.

import { formatPrint } from "../promela/interpreter/print-format.js";
import { stdinOf } from "../promela/interpreter/stdin.js";
import { EventDecoder } from "../promela/interpreter/values.js";
import { warningsOf } from "../promela/interpreter/warnings.js";
import { counted } from "../promela/interpreter/wording.js";
import type { StepListener } from "../promela/simulation/random-walk.js";
import { type RunOptions, Simulation, type StopReason, setUp } from "../promela/simulation/simulation.js";
import type { ReadOptions } from "../promela/syntax/parse.js";
import { placed } from "../report/json.js";
import { simulationPage } from "../report/page/pages.js";
import { finishedText, violationLines } from "../report/run-ending.js";
import { SpinSteps } from "../report/spin-steps.js";
import { UsageError } from "../text/usage-error.js";
import { type DisplayOptions, showsSteps } from "./display.js";
import { EXIT } from "./exit-codes.js";
import { interactiveCommand } from "./interactive.js";
import { savePage } from "./page.js";
import type { SimulateCommandOptions } from "./simulate-options.js";
import { saveSimulation } from "./simulation-trail.js";
import { isAboutC, printWarnings, warnOfEmbeddedC } from "./simulation-warnings.js";
import { StandardInput } from "./standard-input.js";
import { Output, styleOf } from "./terminal.js";

const EXIT_BY_REASON: Readonly<Record<StopReason, number>> = {
  finished: EXIT.holds,
  "step-limit": EXIT.holds,
  violation: EXIT.violated,
  interrupted: EXIT.incomplete,
};

async function runUntilInterrupted(
  simulation: Simulation,
  listener: StepListener,
  output: Output,
  { maxSteps }: RunOptions,
): Promise<StopReason> {
  const interruption = new AbortController();
  const interrupt = (): void => interruption.abort();
  const onPause = (): void => {
    output.flush();
    if (output.closed) interrupt();
  };
  // A handler cannot run during a blocking read, so a model that reads STDIN keeps the default for Ctrl-C.
  if (!stdinOf(simulation.setup.stepper.system.model)) process.once("SIGINT", interrupt);
  try {
    return await simulation.run(listener, { maxSteps, signal: interruption.signal, onPause });
  } finally {
    process.off("SIGINT", interrupt);
    output.flush();
  }
}

/** The last line. It gives no reason for a step limit or an error, which the lines in SPIN's format have reported. */
function closingText(stopped: StopReason, { setup, state, length, seed }: Simulation): string {
  const steps = counted(length, "step");
  if (stopped === "step-limit" || stopped === "violation") return `Repeat this run of ${steps} with -n${seed}.`;
  const reason = stopped === "finished" ? finishedText(setup.stepper.layout, state) : "it was interrupted";
  return `The simulation stopped after ${steps}: ${reason}. Repeat it with -n${seed}.`;
}

/** Ends a run in SPIN's format. Gives whether a statement has failed. */
export function printEnding(simulation: Simulation, stopped: StopReason, printer: SpinSteps, options: DisplayOptions): boolean {
  const { state, length, setup } = simulation;
  const fault = simulation.fault();
  const hasFailed = fault !== undefined && printer.error(fault);
  if (stopped === "step-limit") printer.stepLimit(length);
  const isBlocked =
    stopped === "finished" ? setup.stepper.layout.processCount.valueIn(state, 0) > 0 : fault?.kind === "invalid-end-state";
  if (isBlocked) printer.line(`${options.noIndent ? "" : "      "}timeout${options.asSpin ? "" : " (no process can move)"}`);
  printer.finish(state, length);
  return hasFailed;
}

async function simulateAsText(
  simulation: Simulation,
  model: string,
  options: SimulateCommandOptions,
  output: Output,
): Promise<number> {
  const { layout } = simulation.setup.stepper;
  const printer = new SpinSteps(layout, options, (text) => output.write(text));
  const seeBatch = printer.batchPrinter((bytes) => output.writeBytes(bytes));
  const listener: StepListener = {
    seeBatch:
      seeBatch &&
      ((batch) => {
        seeBatch(batch);
        return !output.closed;
      }),
    hears: printer.hears,
    everyStep: printer.everyStep,
    see(step) {
      printer.step(step, step.index + 1);
      return !output.closed;
    },
  };
  warnOfEmbeddedC(simulation);
  printer.start(simulation.state);
  const stopped = await runUntilInterrupted(simulation, listener, output, options);
  if (output.closed && stopped !== "violation") return EXIT.holds;

  const fault = simulation.fault();
  const isPrinted = printEnding(simulation, stopped, printer, options);
  if (!options.asSpin) {
    if (fault && !isPrinted) output.line(["", ...violationLines(fault, layout, simulation.state, model, styleOf())].join("\n"));
    output.line(closingText(stopped, simulation));
    output.flush();
    if (fault) output.line((await saveSimulation(simulation, options.trails)).message);
  }
  output.flush();
  printWarnings(warningsOf(simulation.setup.stepper).filter((warning) => !isAboutC(warning)));
  // For SPIN a deadlock is no failure of a simulation.
  return options.asSpin && fault && !isPrinted ? EXIT.holds : EXIT_BY_REASON[stopped];
}

/** The model's output is written as it comes, since it may not fit in a string. */
async function simulateAsJson(
  simulation: Simulation,
  model: string,
  options: SimulateCommandOptions,
  output: Output,
): Promise<number> {
  const decoder = new EventDecoder(simulation.setup.stepper.layout);
  const write = (text: string): void => output.write(JSON.stringify(text).slice(1, -1));
  const listener: StepListener = {
    hears: options.noPrint ? "nothing" : "prints",
    everyStep: false,
    seeBatch(batch) {
      batch.forEachPrint((_, statementId, values) => write(formatPrint(decoder.printOf(statementId), values)));
      return !output.closed;
    },
    see({ move }) {
      for (const event of decoder.eventsOf(move.notes, move.state)) {
        if (event.kind === "print") write(event.text);
      }
      return !output.closed;
    },
  };
  output.write(JSON.stringify({ model, seed: simulation.seed, output: "" }).slice(0, -2));
  const stopped = await runUntilInterrupted(simulation, listener, output, options);
  if (output.closed && stopped !== "violation") return EXIT.holds;

  const fault = simulation.fault();
  const trail = fault && (await simulation.trail());
  const ending = {
    steps: simulation.length,
    stopped,
    violation: fault && placed(fault),
    trail: trail && options.trails.saveSimulated(trail) ? options.trails.pathOf() : undefined,
    warnings: warningsOf(simulation.setup.stepper).map(placed),
  };
  output.line(`",${JSON.stringify(ending).slice(1)}`);
  return EXIT_BY_REASON[stopped];
}

/** Gives the exit code. */
export async function simulateCommand(source: ReadOptions, options: SimulateCommandOptions): Promise<number> {
  if (options.json && options.interactive) throw new UsageError("--json cannot go with -i");
  if (options.json && showsSteps(options)) throw new UsageError("--json cannot go with the flags that print SPIN's step lines");
  const output = new Output();
  const input = new StandardInput();
  const read = (): Uint8Array => {
    output.flush();
    return input.chunk();
  };
  try {
    if (options.interactive) return await interactiveCommand(source, options, input, output);
    const simulation = new Simulation(setUp(source, options.loseMessages, read), options.seed);
    const code = await (options.json ? simulateAsJson : simulateAsText)(simulation, source.path, options, output);
    output.flush();
    await savePage(options.html, () => simulationPage(source, simulation, true));
    return code;
  } finally {
    output.flush();
  }
}
