// `tspin -i`: a dialogue in whole lines, so that it reads the same from a terminal and from a pipe.

import { lstatSync } from "node:fs";
import { Describer } from "../promela/interpreter/describe.js";
import type { Move } from "../promela/interpreter/interpreter.js";
import type { ReplayedStep } from "../promela/interpreter/replay.js";
import type { TrailStep } from "../promela/interpreter/trail.js";
import { counted, grouped } from "../promela/interpreter/wording.js";
import { NO_LISTENER } from "../promela/simulation/random-walk.js";
import { resume } from "../promela/simulation/resume.js";
import { Simulation, setUp } from "../promela/simulation/simulation.js";
import { MAX_TRAIL_STEPS } from "../promela/simulation/step-log.js";
import type { ReadOptions } from "../promela/syntax/parse.js";
import { menuLines, takenLines } from "../report/choices.js";
import { plainLine } from "../report/escape.js";
import { stateLines } from "../report/final-state.js";
import { simulationPage } from "../report/page/pages.js";
import { finishedText, violationLines } from "../report/run-ending.js";
import { SpinSteps } from "../report/spin-steps.js";
import { showsSteps } from "./display.js";
import { EXIT } from "./exit-codes.js";
import { ifAccessible } from "./files.js";
import { savePage } from "./page.js";
import type { SimulateCommandOptions } from "./simulate-options.js";
import { saveSimulation } from "./simulation-trail.js";
import { warnOfEmbeddedC } from "./simulation-warnings.js";
import type { StandardInput } from "./standard-input.js";
import { type Output, styleOf } from "./terminal.js";
import { readTrailHeader } from "./trail-file.js";
import { TRAIL_EXTENSION } from "./trail-names.js";

const DEFAULT_RUN_STEPS = 100;

const HELP = `  NUMBER    take that move
  Enter     take the move marked >, or else a random one
  b [N]     step back
  f [N]     step forward again, along the trail or the steps that were undone
  g N       go to step N of this run; 0 is the start
  r [N]     run on at random, for ${DEFAULT_RUN_STEPS} steps or N
  v         show every variable and channel, and where each process is
  s [FILE]  save the run so far as a trail
  q         quit`;

/** Shows a prompt and gives the line that answers it, which is empty at the end of the input. */
type Ask = (prompt: string) => Buffer;

class InteractiveSession {
  private readonly style = styleOf();
  private readonly describer: Describer;
  private readonly spinSteps: SpinSteps;
  private readonly limit: number;
  /** The whole run as it was before stepping back, so that `f` can redo its steps. */
  private recorded: readonly TrailStep[] = [];
  /** Whether the run has steps that no trail file holds. */
  private unsaved: boolean;

  constructor(
    private readonly simulation: Simulation,
    private readonly model: string,
    private readonly options: SimulateCommandOptions,
    private readonly ask: Ask,
    private readonly output: Output,
  ) {
    const { layout } = simulation.setup.stepper;
    this.describer = new Describer(layout);
    this.spinSteps = new SpinSteps(layout, { ...options, steps: true }, (text) => output.write(text));
    this.limit = Math.min(options.maxSteps ?? MAX_TRAIL_STEPS, MAX_TRAIL_STEPS);
    this.unsaved = options.trail === undefined;
  }

  async run(): Promise<number> {
    const { simulation, output } = this;
    await this.begin();
    this.showChoices();
    while (!output.closed) {
      const count = this.moves().length;
      const select = count === 0 ? "" : `Select [1${count > 1 ? `-${count}` : ""}], r run, `;
      const answer = this.ask(`${select}b back, s save, q quit, ? help: `);
      const text = answer.toString().trim();
      if (answer.length === 0 || text === "q" || text === "quit") break;
      if (await this.handleAnswer(text)) this.showChoices();
    }
    if (!simulation.fault()) return EXIT.holds;
    if (this.unsaved) await this.save();
    return EXIT.violated;
  }

  private async begin(): Promise<void> {
    const { simulation, output } = this;
    const { trail, skip } = this.options;
    if (trail) {
      const cycle = trail.cycleStart === undefined ? "" : ` Its cycle starts after step ${grouped(trail.cycleStart)}.`;
      output.line(
        `The trail has ${counted(simulation.length, "step")}.${cycle} b and f move along it, and g 0 goes to its start.`,
      );
      this.goTo(Math.min(skip ?? simulation.length, this.limit));
    } else if (skip) await simulation.run(NO_LISTENER, { maxSteps: Math.min(skip, this.limit) });
    if (this.options.columns) this.spinSteps.start(simulation.state);
  }

  /** The enabled moves, in ascending order of pid. */
  private moves(): Move[] {
    const { simulation } = this;
    const pidOf = (move: Move): number => simulation.preview(move).participants[0].pid;
    return simulation.length < this.limit ? simulation.moves().toSorted((first, second) => pidOf(first) - pidOf(second)) : [];
  }

  private nextRecordedMove(): Move | undefined {
    const { simulation } = this;
    const step = simulation.length < this.limit ? this.recorded[simulation.length] : undefined;
    return step && simulation.find(step);
  }

  private showChoices(): void {
    const { simulation, style } = this;
    const { layout } = simulation.setup.stepper;
    const { state, length } = simulation;
    const moves = this.moves();
    const fault = simulation.fault();
    const next = this.nextRecordedMove();
    const menu = moves.map((move) => simulation.preview(move).participants);
    this.print(["", style.colours.bold(length === 0 ? "At the start" : `After step ${grouped(length)}`)]);
    const snapshot = this.describer.snapshot(state);
    this.print(stateLines("Values now", snapshot, snapshot.processes, style));
    this.print(menuLines(menu, next ? moves.indexOf(next) : -1, style));
    if (fault) this.print(violationLines(fault, layout, state, this.model, style));
    else if (simulation.moves().length === 0) this.output.line(`The run is over: ${finishedText(layout, state)}.`);
    else if (moves.length === 0) this.output.line(`The run has reached its limit of ${counted(this.limit, "step")}.`);
  }

  private print(lines: readonly string[]): void {
    for (const line of lines) this.output.line(line);
  }

  /** Carries out one answer, and gives whether the current step has changed. */
  private async handleAnswer(text: string): Promise<boolean> {
    const { simulation } = this;
    if (text === "") return this.nextRecordedMove() ? this.forward(1) : this.runRandomly(1);
    if (/^\d+$/.test(text)) return this.choose(Number(text));
    const [, word = "", argument = ""] = /^([a-z]+|\?)\s*(.*)$/.exec(text) ?? [];
    const is = (command: string): boolean => word === command || word === command[0];
    const count = /^\d+$/.test(argument) ? Number(argument) : undefined;
    if (is("save")) return this.save(argument || undefined);
    if (argument === "" || count !== undefined) {
      if (is("back")) return simulation.length > 0 ? this.goTo(simulation.length - (count ?? 1)) : this.say("This is the start.");
      if (is("forward")) return this.forward(count ?? 1);
      if (is("go") && count !== undefined) return this.goTo(count);
      if (is("run")) return this.runRandomly(count ?? DEFAULT_RUN_STEPS);
    }
    if (!is("variables"))
      return this.say(is("help") || word === "?" ? HELP : `"${plainLine(text)}" is not an answer; ? lists them.`);
    this.spinSteps.showState(simulation.state, simulation.length, true);
    return false;
  }

  private say(text: string): false {
    this.output.line(text);
    return false;
  }

  private show(step: ReplayedStep): void {
    const number = step.index + 1;
    if (showsSteps(this.options)) this.spinSteps.step(step, number);
    else this.print(takenLines(this.describer.step(step, number, false), !this.options.noPrint, this.style));
  }

  private take(move: Move): void {
    this.show(this.simulation.preview(move));
    this.simulation.take(move);
  }

  private branchOff(): void {
    this.recorded = [];
    this.unsaved = true;
  }

  private choose(number: number): boolean {
    const move = this.moves()[number - 1];
    if (!move) return this.say(`There is no move ${number}.`);
    if (move !== this.nextRecordedMove()) this.branchOff();
    this.take(move);
    return true;
  }

  private forward(count: number): boolean {
    if (!this.nextRecordedMove()) return this.say("No steps lie ahead.");
    for (let left = count, move = this.nextRecordedMove(); left > 0 && move; left--, move = this.nextRecordedMove())
      this.take(move);
    return true;
  }

  /** Executes the run again from its start, so that no states need be kept. */
  private goTo(step: number): boolean {
    const { simulation } = this;
    if (step < simulation.length) {
      if (this.recorded.length === 0) this.recorded = simulation.steps() ?? [];
      simulation.restart();
    }
    for (let move = this.nextRecordedMove(); move && simulation.length < step; move = this.nextRecordedMove())
      simulation.take(move);
    return true;
  }

  private async runRandomly(count: number): Promise<boolean> {
    const { simulation, output } = this;
    if (this.moves().length === 0) return this.say("No move is left; b steps back.");
    const see = (step: ReplayedStep): boolean => {
      this.show(step);
      return !output.closed;
    };
    this.branchOff();
    const maxSteps = Math.min(simulation.length + count, this.limit);
    await simulation.run({ hears: "everything", everyStep: true, see }, { maxSteps, onPause: () => output.flush() });
    return true;
  }

  /** A run that started from a trail is saved under another name by default. */
  private async save(path?: string): Promise<false> {
    const { trails, trail } = this.options;
    const usual = trails.pathOf(trail ? "branch" : 1);
    const file = path ?? usual;
    const isTaken = file !== usual && ifAccessible(() => lstatSync(file)) !== undefined;
    if (isTaken && !(file.endsWith(TRAIL_EXTENSION) && readTrailHeader(file)))
      return this.say(`${plainLine(file)} exists, and only a .trail file of tspin's is replaced.`);
    const { saved, message } = await saveSimulation(this.simulation, trails, file);
    if (saved && this.simulation.fault()) this.unsaved = false;
    return this.say(message);
  }
}

/** Gives the exit code. */
export async function interactiveCommand(
  source: ReadOptions,
  options: SimulateCommandOptions,
  input: StandardInput,
  output: Output,
): Promise<number> {
  const isTerminal = process.getBuiltinModule("node:tty").isatty(0);
  const ask: Ask = (prompt) => {
    output.write(prompt);
    output.flush();
    const line = input.line();
    // A terminal has echoed the answer already.
    if (!isTerminal) output.line(plainLine(line.toString().trimEnd()));
    else if (line.length === 0) output.line();
    return line;
  };
  const read = (): Uint8Array => ask("A line for STDIN: ");
  const { trail, seed, loseMessages } = options;
  const simulation = trail ? await resume(source, trail, seed, read) : new Simulation(setUp(source, loseMessages, read), seed);
  warnOfEmbeddedC(simulation);
  const code = await new InteractiveSession(simulation, source.path, options, ask, output).run();
  output.flush();
  await savePage(options.html, () => simulationPage(source, simulation, false));
  return code;
}
