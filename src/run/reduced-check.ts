// A check of a reduced model, and the way from its runs back to those of the user's model.
import { channelsIn, codeOf, priorityOf, processesIn, valuesIn } from "../engine/inspect.js";
import type { SymmetricGroup } from "../engine/reductions.js";
import type { State, Stepper } from "../engine/stepper.js";
import { type Rules, System } from "../engine/system.js";
import type { Model, Variable } from "../model/model.js";
import { fieldOf } from "../reduce/channel-flow.js";
import { type Demands, influenceOn, type Reduced, reduce } from "../reduce/reduce.js";
import { type Check, stepperFor } from "./checks.js";
import { choicesIn, Interpreter } from "./interpreter.js";
import type { Run, TrailStep } from "./trail.js";

export interface ReducedCheck extends Pick<Reduced, "used" | "obstacle"> {
  readonly stepper: Stepper;
  readonly check: Check;
}

export function compileReduced(whole: Model, check: Check, demands: Demands): ReducedCheck {
  const { model, reductions, used, obstacle } = reduce(whole, check.rules, check.property, demands);
  const system = new System(model, check.rules.claim ? [check.rules.claim.automaton] : [], reductions);
  const switches = { stubborn: used.includes("partial order"), symmetry: used.includes("symmetry") };
  return {
    stepper: stepperFor(system, false),
    check: { ...check, rules: { ...check.rules, ...switches, claim: system.claims[0] } },
    used,
    obstacle,
  };
}

/** Whether two states differ only in what cannot influence the check. The same steps then lead on from both, for ever. */
export function agreeWhereItMatters({ layout, system }: Stepper, rules: Rules, first: State, second: State): boolean {
  const influence = influenceOn(system.model, rules);
  if (!influence) return false;
  const essenceOf = (state: State): string => {
    const matters = (variable: Variable): boolean => influence.has(variable);
    const globals = system.model.globals.variables.filter(matters).map((variable) => valuesIn(layout, state, variable));
    const processes = processesIn(layout, state).map((process) => [
      codeOf(layout, state, process.pid),
      priorityOf(layout, state, process.pid),
      process.proctype.locals.variables.filter(matters).map((variable) => valuesIn(layout, state, variable, process)),
    ]);
    const channels = channelsIn(layout, state).map(({ channel, messages }) =>
      messages.map((fields) => fields.filter((_, index) => influence.has(fieldOf(channel.type, index)))),
    );
    return JSON.stringify([globals, processes, channels, layout.last.valueIn(state, 0)]);
  };
  return essenceOf(first) === essenceOf(second);
}

/** Sorting lets a process be removed before one with a higher pid. Here each is removed as soon as it really can be. */
export function withRealRemovals(stepper: Stepper, rules: Rules, groups: readonly SymmetricGroup[], run: Run): Run {
  const interpreter = new Interpreter(stepper, rules);
  const steps: TrailStep[] = [];
  const isFinished = (pid: number): boolean => {
    if (!groups.some(({ first, last }) => pid >= first && pid <= last)) return false;
    const process = processesIn(stepper.layout, interpreter.state).at(pid);
    return !process || process.location.transitions.some(({ action }) => action.kind === "exit");
  };
  const take = (step: TrailStep): boolean => {
    const move = interpreter.moves().find(({ state }) => choicesIn(state).join() === String(step));
    if (move && !stepper.faultOf(move.state)) interpreter.goTo(move.state);
    return move !== undefined;
  };
  let cycleStart: number | undefined;
  for (let index = 0; index <= run.steps.length; index++) {
    for (let top = stepper.layout.processCount.valueIn(interpreter.state, 0) - 1; isFinished(top) && take([top, 0]); top--)
      steps.push([top, 0]);
    if (index === run.cycleStart) cycleStart = steps.length;
    const step = run.steps.at(index);
    if (step === undefined || (step !== "spin" && isFinished(step[0]))) continue;
    steps.push(step);
    take(step);
  }
  return { steps, cycleStart };
}
