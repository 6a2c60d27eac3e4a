// `spin -i`, in the words that iSpin and jSpin wait for.
import { priorityOf, processesIn } from "../../promela/interpreter/inspect.js";
import type { Move } from "../../promela/interpreter/interpreter.js";
import type { ReplayedStep } from "../../promela/interpreter/replay.js";
import { Simulation, setUp } from "../../promela/simulation/simulation.js";
import type { ReadOptions } from "../../promela/syntax/parse.js";
import { plainLine } from "../../report/escape.js";
import { processText } from "../../report/spin-format.js";
import { SpinSteps } from "../../report/spin-steps.js";
import { fileAndLine } from "../../report/style.js";
import { printEnding } from "../simulate.js";
import { warnOfEmbeddedC } from "../simulation-warnings.js";
import { StandardInput } from "../standard-input.js";
import { Output } from "../terminal.js";
import type { SpinFlags } from "./spin-flags.js";

interface Choice {
  readonly text: string;
  /** Absent if the statement is not executable. */
  readonly move?: Move;
}

/** Numbered as in SPIN: the highest pid first, and with the statements that cannot be executed. */
function choicesIn(simulation: Simulation): Choice[] {
  const { layout } = simulation.setup.stepper;
  const steps = simulation.moves().map((move) => simulation.preview(move));
  return processesIn(layout, simulation.state)
    .toReversed()
    .flatMap((process) =>
      process.location.transitions.flatMap((transition): Choice[] => {
        const { statement, action } = transition;
        const who = processText(process, priorityOf(layout, simulation.state, process.pid));
        const place = `${who} ${fileAndLine(statement.span)} (state ${process.location.number})`;
        const what = `[${action.kind === "exit" ? "-end-" : plainLine(statement.text)}]`;
        const own = steps.filter(({ participants: [first] }) => first.pid === process.pid && first.transition === transition);
        if (own.length === 0) return [{ text: `${place} unexecutable, ${what}` }];
        return own.map(({ move, participants: [, receiver] }) => ({
          text: `${place} ${what}${own.length > 1 && receiver ? ` to proc ${receiver.pid}` : ""}`,
          move,
        }));
      }),
    );
}

/** Gives the exit code. */
export async function dialogue(source: ReadOptions, { display, frontEnd, loseMessages, seed }: SpinFlags): Promise<number> {
  const [input, output] = [new StandardInput(), new Output()];
  const readLine = (): Buffer => {
    output.flush();
    return input.line();
  };
  const simulation = new Simulation(setUp(source, loseMessages, readLine), seed);
  const printer = new SpinSteps(simulation.setup.stepper.layout, display, (text) => output.write(text));

  /** Gives nothing if the user quits. */
  const choose = (): Move | undefined => {
    const choices = choicesIn(simulation);
    while (!output.closed) {
      printer.line("Select a statement");
      for (const [index, { text, move }] of choices.entries())
        if (move || frontEnd) printer.line(`\tchoice ${index + 1}: ${text}`);
      output.write(frontEnd ? `Make Selection ${choices.length}\n\n` : `Select [1-${choices.length}]: `);
      const answer = readLine().toString();
      if (answer === "" || answer.trim().startsWith("q")) break;
      const move = choices[Number.parseInt(answer, 10) - 1]?.move;
      if (move) return move;
    }
    return undefined;
  };

  try {
    warnOfEmbeddedC(simulation);
    printer.start(simulation.state);
    const { skip = 0, maxSteps = Number.POSITIVE_INFINITY } = display;
    const see = (step: ReplayedStep): boolean => {
      printer.step(step, step.index + 1);
      return !output.closed;
    };
    if (skip > 0) await simulation.run({ hears: "everything", everyStep: true, see }, { maxSteps: Math.min(skip, maxSteps) });
    for (let moves = simulation.moves(); moves.length > 0 && simulation.length < maxSteps; moves = simulation.moves()) {
      const move = moves.length === 1 ? moves[0] : choose();
      if (!move || !see(simulation.preview(move))) return 0;
      simulation.take(move);
    }
    const stopped = simulation.fault() ? "violation" : simulation.moves().length > 0 ? "step-limit" : "finished";
    return Number(printEnding(simulation, stopped, printer, display));
  } finally {
    output.flush();
  }
}
