// One run of a model in a language other than Promela, with random choices or the user's. It stops at a violated invariant or a deadlock.

import { Budget } from "../../budget/budget.js";
import type { Work } from "../../budget/work.js";
import type { Random, State, Step } from "../../language/interpreter.js";
import type { ModelCheck } from "../../language/model.js";
import { seededRandom } from "../../lts/random.js";
import type { Step as ToldStep } from "../../promela/interpreter/describe.js";
import type { Trail, TrailStep } from "../../promela/interpreter/trail.js";
import { refuseBadSimulation, type SimulateOptions, type SimulationResult } from "../../promela/simulation/simulate.js";
import type { StopReason } from "../../promela/simulation/simulation.js";
import { UsageError } from "../../text/usage-error.js";
import type { Violation } from "../counterexample.js";
import type { Story } from "../story.js";
import { isDeadEnd } from "./judge.js";
import { type LanguageSource, type Loaded, load, refuseForLanguage } from "./load.js";
import { loadWithRun, SIMULATION } from "./replay.js";
import { violationOf } from "./results.js";
import { describeStep, snapshotOf, storyOf } from "./story.js";
import { entryOf, trailHeader } from "./trails.js";

/** Most of these models never end, so a run has a limit even if none is given. */
export const STEP_LIMITS = { usual: 100, most: 1_000_000 };

export function firstOf<Item>(items: Iterable<Item>, most: number): Item[] {
  const first: Item[] = [];
  for (const item of items) if (first.push(item) >= most) break;
  return first;
}

export class Walk {
  /** The check that the run has violated. */
  private violated?: ModelCheck;
  private readonly random: Random;
  private readonly initial: State;
  private readonly entries: TrailStep[] = [];
  state: State;

  private constructor(
    readonly loaded: Loaded,
    readonly seed: number = 1 + Math.floor(Math.random() * 999_999),
    initial?: State,
  ) {
    this.random = seededRandom(seed);
    const first = initial ?? firstOf(loaded.model.interpreter.initialStates(this.random), 1).at(0);
    if (!first) throw new UsageError("the model has no initial state");
    this.initial = this.state = first.slice();
    this.judge();
  }

  /** With a trail, it first takes the trail's steps. */
  static async start(source: LanguageSource, seed?: number, trail?: Trail): Promise<Walk> {
    if (!trail) return new Walk(await load(source, new Budget()), seed);
    const [loaded, { initial, steps }] = await loadWithRun(source, trail, new Budget());
    const walk = new Walk(loaded, seed, initial);
    for (const step of steps) walk.take(step);
    return walk;
  }

  get length(): number {
    return this.entries.length;
  }

  get violation(): Violation | undefined {
    return this.violated && violationOf(this.violated);
  }

  get trail(): Trail {
    const header = trailHeader(this.loaded, this.violated ?? SIMULATION);
    return { ...header, options: { ...header.options, simulated: true }, initial: [...this.initial], steps: [...this.entries] };
  }

  get story(): Story {
    return storyOf(this.loaded.model.display, this.trail);
  }

  private judge(source?: State, step?: Step): void {
    const { checks, interpreter } = this.loaded.model;
    this.violated = checks.find(({ question, isOptional }) => {
      if (isOptional) return false;
      if (question.kind !== "invariant") return question.kind === "deadlock-free" && isDeadEnd(interpreter, this.state);
      if (!question.readsStep) return !interpreter.isTrue(question.proposition, this.state);
      return source !== undefined && !interpreter.isTrue(question.proposition, source, step);
    });
  }

  /** Some of the steps that are possible now. */
  choices(most: number): Step[] {
    return this.violated ? [] : firstOf(this.loaded.model.interpreter.stepsFrom(this.state), most);
  }

  randomStep(): Step | undefined {
    return firstOf(this.loaded.model.interpreter.stepsFrom(this.state, this.random), 1).at(0);
  }

  /** One of the choices, as the next step of the story. */
  describe(step: Step): ToldStep {
    return { number: this.length + 1, ...describeStep(this.loaded.model.display, this.state, step), inCycle: false };
  }

  /** The state as the changes that would make it. */
  get now(): Pick<ToldStep, "changes"> {
    const { globals } = snapshotOf(this.loaded.model.display, this.state);
    return { changes: globals.map(({ name, values }) => ({ name, value: values[0] })) };
  }

  take(step: Step): void {
    const source = this.state;
    this.entries.push(entryOf(source, step));
    this.state = step.target.slice();
    this.judge(source, step);
  }

  /** Takes up to so many random steps. */
  *run(
    steps: number,
    { signal, onStep }: Pick<SimulateOptions, "onStep"> & { readonly signal?: { readonly aborted: boolean } } = {},
  ): Work<StopReason> {
    if (steps > STEP_LIMITS.most) throw new UsageError("a simulation of this model takes at most a million steps");
    for (let taken = 0; !this.violated; taken++, yield) {
      const step = this.randomStep();
      if (!step) return "finished";
      if (taken >= steps) return "step-limit";
      if (signal?.aborted) return "interrupted";
      onStep?.(this.describe(step));
      this.take(step);
    }
    return "violation";
  }
}

export async function simulateInLanguage(
  source: LanguageSource,
  options: SimulateOptions = {},
): Promise<SimulationResult<Violation>> {
  const { maxSteps = STEP_LIMITS.usual, loseMessages, input, onProgress } = options;
  refuseBadSimulation(options);
  const walk = await Walk.start(source, options.seed);
  const { language, model } = walk.loaded;
  refuseForLanguage(language, { loseMessages, input });
  const stopped = await new Budget().run(walk.run(maxSteps, options), () => onProgress?.(walk.length));
  const { seed, length: steps, violation } = walk;
  const finalState = snapshotOf(model.display, walk.state);
  return { seed, steps, stopped, violation, trail: violation && walk.trail, finalState, warnings: model.warnings };
}
